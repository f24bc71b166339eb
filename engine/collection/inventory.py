"""A list of a version's files, by which damage is noticed before it can give a wrong answer."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec

from sidecite.engine.errors import StorageError
from sidecite.engine.files import write_bytes

INVENTORY = "inventory.json"


class _File(msgspec.Struct, array_like=True):
    size: int
    changed: int
    checksum: int


def write_inventory(folder: Path) -> None:
    """Also forces the files to disk, so that a version is whole before it becomes the current one."""
    files = {}
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        status = path.stat()
        files[path.relative_to(folder).as_posix()] = _File(
            status.st_size, status.st_mtime_ns, _checksum(path)
        )
    write_bytes(folder / INVENTORY, msgspec.json.encode(files))


def damaged_parts(folder: Path) -> set[str]:
    """The top-level files and folders in which something differs. Only files that were touched are read."""
    try:
        files = msgspec.json.decode((folder / INVENTORY).read_bytes(), type=dict[str, _File])
    except (OSError, ValueError, msgspec.DecodeError):
        return {"index", "weights"}
    touched = {
        name: file for name, file in files.items() if _stamp(folder / name) != (file.size, file.changed)
    }
    damaged = {name.partition("/")[0] for name, file in touched.items() if not _intact(folder / name, file)}
    if touched and not damaged:
        with suppress(OSError, StorageError):  # The folder was copied. Spare the next opening this check.
            for name, file in touched.items():
                file.changed = (folder / name).stat().st_mtime_ns
            write_bytes(folder / INVENTORY, msgspec.json.encode(files))
    return damaged


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _intact(path: Path, file: _File) -> bool:
    try:
        return _checksum(path) == file.checksum
    except OSError:
        return False


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum
