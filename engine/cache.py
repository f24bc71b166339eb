"""Results kept on disk only to save time. Any trouble with a copy just means doing the work again."""

import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

from sidecite.engine.errors import StorageError
from sidecite.engine.files import make_folder, write_bytes
from sidecite.engine.home import home

KEPT = 12  # of each kind

_Result = TypeVar("_Result")


def remembered(kind: str, source: bytes, shape: type[_Result], compute: Callable[[], _Result]) -> _Result:
    """What `compute` gives. `source` must hold all that this depends on, a format version included."""
    if (result := recalled(kind, source, shape)) is not None:
        return result
    result, copy = compute(), _path(kind, source)
    with suppress(OSError, StorageError):
        make_folder(copy.parent)
        write_bytes(copy, msgspec.msgpack.encode(result))
        for old in sorted(copy.parent.iterdir(), key=os.path.getmtime)[:-KEPT]:
            old.unlink()
    return result


def recalled(kind: str, source: bytes, shape: type[_Result]) -> _Result | None:
    """What `remembered` has kept, if anything."""
    try:
        return msgspec.msgpack.decode(_path(kind, source).read_bytes(), type=shape)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def _path(kind: str, source: bytes) -> Path:
    return home() / "cache" / kind / sha256(source).hexdigest()
