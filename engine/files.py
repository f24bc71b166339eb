"""Reading users' files, and writing so that a crash leaves either the old file or the new one."""

import codecs
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sidecite.engine.errors import InputError, StorageError

LARGEST_FILE = 512 * 2**20
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


class ChangedError(StorageError):
    """Another program saved a file between our reading and our writing it."""


_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Decoded(NamedTuple):
    text: str  # without a byte-order mark, and with its line ends as they were
    encoding: str


def read_bytes(path: Path, limit: int = LARGEST_FILE) -> bytes:
    """The whole of a file that is at most `limit` bytes long."""
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path} is larger than the limit of {limit // 2**20} MB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def decode(data: bytes, name: object, encodings: list[str] = ENCODINGS) -> Decoded:
    """Turn bytes into text; `name` is the file to blame if they are not text."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=encodings, preemptive_behaviour=False)
    # Its own ranking takes a lone Greek letter for two signs of cp1252, but valid UTF-8 is never an accident.
    best = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if best is None:
        raise InputError(f"{name} is not a text file; save it as UTF-8.")
    return Decoded(str(best), best.encoding)


def byte_order_mark(data: bytes, encoding: str) -> tuple[bytes, str]:
    """The mark that a file begins with, if any, and the encoding in which to write back what follows it."""
    return next(((mark, name) for mark, name in _MARKS.items() if data.startswith(mark)), (b"", encoding))


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path).text


@contextmanager
def replacing(path: Path, expected: bytes | None = None) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of `path` once the block has ended without error.

    If `path` should still hold the bytes `expected` at that moment and does not, it is left alone.
    """
    try:
        if path.exists() and not path.is_file():  # A pipe or a device is written to, never replaced.
            with path.open("wb") as file:
                yield file
        else:
            yield from _draft(path, expected)
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.") from error


def _draft(path: Path, expected: bytes | None) -> Iterator[BinaryIO]:
    target = path.resolve()  # Keep a symbolic link pointing at its file.
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    file = draft.open("xb")
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        if expected is not None and target.read_bytes() != expected:
            raise ChangedError(f"Another program changed {path}; nothing was written.")
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def make_folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"Cannot create {path}: {error.strerror}.") from error
    return path
