"""Where collections live. Each is a folder of versions and a file that names the current one.

A new version is written beside the old, which goes on answering, and takes over by one rename.
"""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sidecite.engine.errors import InputError, StorageError
from sidecite.engine.files import make_folder, write_bytes
from sidecite.engine.home import home

_NAME = re.compile(r"\w([\w .+&,'()-]{0,78}[\w)])?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a collection; use up to 80 letters, digits, spaces and hyphens."
        )


def _root() -> Path:
    return home() / "collections"


def current_version(name: str) -> Path | None:
    check_name(name)
    pointer = _root() / name / "current"
    try:
        version = pointer.read_text("ascii", errors="replace").strip()
        return pointer.parent / (version if version.isalnum() else "unknown")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise StorageError(f"Cannot read {pointer}: {error.strerror}.") from error


def installed_names() -> list[str]:
    names = (pointer.parent.name for pointer in _root().glob("*/current"))
    return sorted(filter(_NAME.fullmatch, names), key=str.casefold)


@contextmanager
def locked(name: str, wait: bool = False, root: Path | None = None) -> Iterator[None]:
    """Be the only one to change a collection. A full disk or a read-only folder becomes a `StorageError`."""
    from filelock import FileLock, Timeout

    check_name(name)
    root = root or _root()
    try:
        with FileLock(make_folder(root / ".locks") / name, timeout=-1 if wait else 0):
            yield
    except Timeout as error:
        raise InputError(f"The collection {name!r} is being built; wait for that, or cancel it.") from error
    except OSError as error:
        raise StorageError(f"Cannot change the collection {name!r} in {root}: {error.strerror}.") from error


@contextmanager
def new_version(name: str) -> Iterator[Path]:
    """An empty folder that becomes the current version if the block ends well. Hold the lock."""
    folder = _root() / name / secrets.token_hex(4)
    try:
        folder.mkdir(parents=True)
        yield folder
        write_bytes(folder.parent / "current", folder.name.encode())
    finally:
        _sweep(name)


def _sweep(name: str) -> None:
    """Delete all but the current version. Windows keeps files that are in use; they go next time."""
    current = current_version(name)
    if current is None:
        shutil.rmtree(_root() / name, ignore_errors=True)
    elif current.is_dir():  # Without a version to keep, what is left may be all that can be saved.
        for folder in (_root() / name).iterdir():
            if folder.is_dir() and folder != current:
                shutil.rmtree(folder, ignore_errors=True)


def remove(name: str) -> None:
    with locked(name):
        (_root() / name / "current").unlink()
        _sweep(name)


def rename(old: str, new: str) -> None:
    with locked(old), locked(new):
        if current_version(new):
            raise InputError(f"There is already a collection called {new!r}.")
        _sweep(new)
        (_root() / old).rename(_root() / new)
