"""Opening a file of any size, gzipped or not."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, BytesIO
from pathlib import Path

from sidecite.engine.errors import InputError
from sidecite.engine.files import LARGEST_FILE, decode

HEAD = 2**16  # how much of a file decides its format
LONGEST_LINE = 16 * 2**20
MOST_BROKEN = 1000


@contextmanager
def opened(path: Path) -> Iterator[BufferedReader]:
    """The unpacked bytes of a file. A failure to read them, at any point, becomes an `InputError`."""
    try:
        with path.open("rb", buffering=HEAD) as file:
            assert isinstance(file, BufferedReader)
            packed = file.peek(2).startswith(b"\x1f\x8b")
            yield BufferedReader(gzip.GzipFile(fileobj=file), HEAD) if packed else file
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path} is a damaged or incomplete gzip file; fetch it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def read_all(file: BufferedReader, name: str) -> bytes:
    """The rest of a file whose format cannot be read in pieces."""
    chunks = []
    while chunk := file.read(2**20):
        chunks.append(chunk)
        if len(chunks) > LARGEST_FILE // 2**20:
            raise InputError(f"{name} is larger than the limit of {LARGEST_FILE // 2**20} MB; split it.")
    return b"".join(chunks)


def numbered_lines(file: BufferedReader, name: str) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, as bytes that a JSON parser can take."""
    head = file.peek(HEAD)
    readline = file.readline
    if b"\0" in head[:4] or (b"\r" in head and b"\n" not in head):  # UTF-16, or a lone CR ends each line
        readline = BytesIO(b"\n".join(decode(read_all(file, name), name).text.encode().splitlines())).readline
    elif head.startswith(codecs.BOM_UTF8):
        file.read(len(codecs.BOM_UTF8))
    number = 0
    while line := readline(LONGEST_LINE):
        number += 1
        if len(line) == LONGEST_LINE:
            raise InputError(f"{name}, line {number}: longer than the limit of {LONGEST_LINE // 2**20} MB.")
        if not line.isspace():
            yield number, line


def refuse_if_hopeless(broken_in_a_row: int, name: str) -> None:
    if broken_in_a_row > MOST_BROKEN:
        raise InputError(f"{name} has over {MOST_BROKEN:,} unreadable records in a row; export it again.")
