"""The one way in which a user's .bib file is written."""

import glob
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sidecite.engine.errors import InputError, StorageError
from sidecite.engine.files import ChangedError, byte_order_mark, make_folder, read_bytes, replacing
from sidecite.engine.formats.bibtex.edits import BibFile, Splice
from sidecite.engine.formats.bibtex.encoding import decode_bibtex
from sidecite.engine.formats.registry import detect
from sidecite.engine.home import home
from sidecite.engine.library.reading import known_entries

_ATTEMPTS = 3
_PATIENCE = 30  # seconds to wait for another copy of Sidecite
_ONLY_COMMENTS = re.compile(r"(?:\s++|%.*+)*+")


def rewrite(path: Path, plan: Callable[[BibFile], tuple[Splice, str]]) -> tuple[str, Splice, str]:
    """Make the splice that `plan` asks for, and return the old text with the plan.

    If another program saves the file meanwhile, its version stands and the plan is made again.
    """
    with _locked():
        for _ in range(_ATTEMPTS):
            data = read_bytes(path)
            mark, text, encoding = _decoded(data, path)
            # A legacy file may really be Latin-1, so only what both have is written as it is.
            writable = "latin-1" if encoding == "cp1252" else encoding
            splice, key = plan(BibFile(text, str(path), writable, known_entries(data)))
            try:
                if (new := splice.applied_to(text)) != text:
                    _replace(path, data, mark + new.encode(encoding))
            except UnicodeEncodeError as error:
                raise InputError(
                    f"{path} is in {encoding}, which has no {error.object[error.start]!r}; save it as UTF-8."
                ) from error
            except ChangedError:
                continue
            return text, splice, key
    raise StorageError(f"Another program keeps changing {path}; nothing was written. Try again.")


@contextmanager
def _locked() -> Iterator[None]:
    """Copies of Sidecite take turns. The lock is not beside the file, where it would be litter."""
    from filelock import FileLock

    lock = FileLock(make_folder(home()) / "libraries.lock", timeout=_PATIENCE)
    try:
        lock.acquire()
    except OSError as error:
        raise StorageError(f"Cannot lock {lock.lock_file}; is another copy of Sidecite stuck?") from error
    try:
        yield
    finally:
        lock.release()


def _decoded(data: bytes, path: Path) -> tuple[bytes, str, str]:
    """The byte-order mark, text and encoding that together give back exactly these bytes."""
    text, encoding = decode_bibtex(data, path)
    if detect(data) != "bibtex" and not (path.suffix.lower() == ".bib" and _ONLY_COMMENTS.fullmatch(text)):
        raise InputError(f"{path} is not a BibTeX or BibLaTeX file, and Sidecite writes to no other kind.")
    mark, encoding = byte_order_mark(data, encoding)
    if mark + text.encode(encoding, "replace") != data:
        raise InputError(f"{path} mixes encodings, so an edit could damage it; save it as UTF-8.")
    return mark, text, encoding


def _replace(path: Path, old: bytes, new: bytes) -> None:
    target = path.resolve()
    if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):  # A rename would not ask.
        raise StorageError(f"{path} is read-only; nothing was written.")
    with replacing(path, expected=old) as file:
        file.write(new)
    for draft in target.parent.glob(f".{glob.escape(target.name)}.{'[0-9a-f]' * 8}.tmp"):  # left by a crash
        draft.unlink(missing_ok=True)
