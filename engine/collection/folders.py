"""Where collections live. Each is a folder of versions and a file that names the current one.

A new version is written beside the old, which goes on answering, and takes over by one rename.
"""

import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from sidecite.engine.errors import InputError, StorageError
from sidecite.engine.files import make_folder, write_bytes
from sidecite.engine.home import home

_NAME = re.compile(r"\w([\w .+&,'()-]{0,78}[\w)])?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_REMOVED = "removed"  # marks what is left of a collection whose files were in use


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a collection; use up to 80 letters, digits, spaces and hyphens."
        )


def refuse_taken(name: str, names: Iterable[str]) -> None:
    """Windows and macOS take names that differ only in case for one folder, so no system may have both."""
    for other in names:
        if other.casefold() == name.casefold():
            raise InputError(f"There is already a collection called {other!r}; choose another name.")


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
        with FileLock(make_folder(root / ".locks") / name.casefold(), timeout=-1 if wait else 0):
            yield
    except Timeout as error:
        raise InputError(f"The collection {name!r} is being built; wait for that, or cancel it.") from error
    except OSError as error:
        reason = error.strerror or "its files could not be copied"  # `copytree` gives no one reason.
        raise StorageError(f"Cannot change the collection {name!r} in {root}: {reason}.") from error


@contextmanager
def both_locked(old: str, new: str, root: Path | None = None) -> Iterator[None]:
    """Names that differ only in case share one lock."""
    with (
        locked(old, root=root),
        nullcontext() if old.casefold() == new.casefold() else locked(new, root=root),
    ):
        yield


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
        with suppress(OSError):  # Usually the folder has gone.
            (_root() / name / _REMOVED).touch()
    elif current.is_dir():  # Without a version to keep, what is left may be all that can be saved.
        for folder in (_root() / name).iterdir():
            if folder.is_dir() and folder != current:
                shutil.rmtree(folder, ignore_errors=True)


def sweep_removed() -> None:
    """Delete what had to be left of collections that were removed while they were open."""
    for mark in list(_root().glob(f"*/{_REMOVED}")):
        with suppress(InputError, StorageError), locked(mark.parent.name):
            mark.unlink()
            _sweep(mark.parent.name)


def remove(name: str) -> None:
    with locked(name):
        _discard(name)


def _discard(name: str) -> None:
    (_root() / name / "current").unlink()
    _sweep(name)


def rename(old: str, new: str) -> None:
    with both_locked(old, new):
        refuse_taken(new, set(installed_names()) - {old})
        version = current_version(old)
        try:
            move_folder(_root() / old, _root() / new)
        except OSError as error:  # Windows moves no folder whose files are in use.
            if not version or old.casefold() == new.casefold():
                raise InputError(
                    f"Cannot rename {old!r}, which may be in use; close the window and try in a terminal."
                ) from error
            with new_version(new) as folder:
                shutil.copytree(version, folder, dirs_exist_ok=True)
            _discard(old)


def move_folder(old: Path, new: Path) -> None:
    """Move a folder in place of any leftovers. Where case is ignored, `new` may be `old` itself."""
    if new.exists() and not new.samefile(old):
        shutil.rmtree(new, ignore_errors=True)
    old.rename(new)
