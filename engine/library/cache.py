"""Parsed copies of large bibliographies, so that reopening an unchanged one is quick."""

import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from sidecite.engine.errors import StorageError
from sidecite.engine.files import make_folder, write_bytes
from sidecite.engine.formats.entries import Entry, Problem
from sidecite.engine.home import home

FORMAT = 2  # Raise it whenever a reader's results change.
SMALLEST = 2**16  # Below this many bytes, parsing is as quick.
KEPT = 12

_Parsed = tuple[tuple[Entry, ...], tuple[Problem, ...]]


def remembered(path: Path, data: bytes, parse: Callable[[], _Parsed]) -> _Parsed:
    """What `parse` makes of `data`. The copy is only ever a shortcut: any trouble with it means parsing."""
    if len(data) < SMALLEST:
        return parse()
    copy = home() / "cache" / "libraries" / sha256(os.fsencode(path.resolve())).hexdigest()[:32]
    stamp = FORMAT.to_bytes(2) + sha256(data).digest()
    with suppress(OSError, ValueError, msgspec.DecodeError), copy.open("rb") as file:
        if file.read(len(stamp)) == stamp:
            return msgspec.msgpack.decode(file.read(), type=_Parsed)
    parsed = parse()
    with suppress(OSError, StorageError):
        make_folder(copy.parent)
        write_bytes(copy, stamp + msgspec.msgpack.encode(parsed))
        for old in sorted(copy.parent.iterdir(), key=os.path.getmtime)[:-KEPT]:
            old.unlink()
    return parsed
