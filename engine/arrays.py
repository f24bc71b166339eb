"""Named arrays on disk. Indexes and models are stored this way: memory-mapped, and never pickled."""

import math
import mmap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array = NDArray[Any]
Arrays = dict[str, Array]


def save_arrays(path: Path, arrays: Arrays) -> None:
    """Write one file: the length of a JSON header, the header, then each array's bytes, all aligned."""
    header, end = {}, 0
    for name, array in arrays.items():
        header[name] = (array.dtype.str, array.shape, end)
        end += _aligned(array.nbytes)
    text = msgspec.json.encode(header)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        start = memoryview(len(text).to_bytes(8, "little") + text)
        for part in (start, *(array.ravel().data for array in arrays.values())):
            size = file.write(part)
            file.write(bytes(_aligned(size) - size))


def load_arrays(path: Path) -> Arrays:
    """Map a file's arrays read-only. A file that is not whole raises `ValueError`."""
    try:
        with path.open("rb") as file:
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        end = 8 + int.from_bytes(content[:8], "little")
        header = msgspec.json.decode(content[8:end], type=dict[str, tuple[str, tuple[int, ...], int]])
        return {
            name: np.frombuffer(content, kind, math.prod(shape), _aligned(end) + start).reshape(shape)
            for name, (kind, shape, start) in header.items()
        }
    except (msgspec.DecodeError, ValueError, TypeError, OverflowError) as error:
        raise ValueError(f"{path.name} is damaged") from error


def _aligned(size: int) -> int:
    return -(-size // 64) * 64


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    """Rename a group of arrays so that it can be stored beside others; `section` undoes it."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def section(prefix: str, arrays: Arrays) -> Arrays:
    start = f"{prefix}."
    return {name.removeprefix(start): array for name, array in arrays.items() if name.startswith(start)}


def pack_strings(strings: Iterable[str]) -> Array:
    return np.frombuffer("".join(f"{string}\0" for string in strings).encode(), dtype=np.uint8)


def unpack_strings(packed: Array) -> list[str]:
    return packed.tobytes().decode().split("\0")[:-1]


def pack_matrix(name: str, matrix: csr_array) -> Arrays:
    index = np.int32 if max(matrix.nnz, *matrix.shape) < 2**31 else np.int64
    parts = {
        "data": matrix.data,
        "indices": matrix.indices.astype(index, copy=False),
        "indptr": matrix.indptr.astype(index, copy=False),
        "shape": np.array(matrix.shape),
    }
    return prefixed(name, parts)


def unpack_matrix(name: str, arrays: Arrays) -> csr_array:
    parts = section(name, arrays)
    return csr_array((parts["data"], parts["indices"], parts["indptr"]), shape=tuple(parts["shape"]))
