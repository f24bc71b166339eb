"""A collection as one zip file to pass around. It holds records and weights, and nothing that can run."""

import lzma
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sidecite.engine.collection.contents import CONCEPTS, WORKS
from sidecite.engine.collection.summary import SUMMARY, Summary, decode_summary
from sidecite.engine.errors import InputError
from sidecite.engine.files import replacing

LARGEST_UNPACKED = 16 * 2**30
_LARGEST_SUMMARY = 2**20
_HIGHEST_RATIO = 100  # Real records pack to about a sixth.
_REQUIRED = (SUMMARY, WORKS, CONCEPTS)
_WEIGHTS = re.compile(r"weights/(works|concepts|citations|related|subjects)/[a-z][a-z-]{0,30}")


def write_bundle(folder: Path, summary: bytes, path: Path) -> None:
    members = [folder / WORKS, folder / CONCEPTS, *sorted(folder.glob("weights/*/*"))]
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr(SUMMARY, summary)
        for member in members:
            bundle.write(member, member.relative_to(folder).as_posix())


def bundle_summary(path: Path) -> Summary:
    with _opened(path) as bundle:
        return decode_summary(bundle.read(SUMMARY), path)


def unpack_bundle(path: Path, folder: Path) -> None:
    """Reading stops at each member's declared size, and checks its checksum."""
    with _opened(path) as bundle:
        for name in bundle.namelist():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with bundle.open(name) as source, (folder / name).open("wb") as target:
                shutil.copyfileobj(source, target, 2**14)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        with file, zipfile.ZipFile(file) as bundle:
            _check(bundle, path)
            yield bundle
    except (zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"{path} is damaged, or is not an exported collection ({error}).") from error


def _check(bundle: zipfile.ZipFile, path: Path) -> None:
    sizes = {member.filename: member.file_size for member in bundle.infolist()}
    if not sizes.keys() >= set(_REQUIRED):
        raise InputError(f"{path} is not an exported collection.")
    for name in sizes:
        if name not in _REQUIRED and not _WEIGHTS.fullmatch(name):
            raise InputError(f"{path} holds {name!r}, which is no part of a collection.")
    room = min(LARGEST_UNPACKED, 2**26 + _HIGHEST_RATIO * path.stat().st_size)
    if sum(sizes.values()) > room or sizes[SUMMARY] > _LARGEST_SUMMARY:
        raise InputError(f"{path} would unpack to more than the limit of {room // 2**20:,} MB.")
