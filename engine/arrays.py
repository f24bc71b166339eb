"""Named arrays on disk. Indexes and models are stored this way: memory-mapped, and never pickled."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array = NDArray[Any]
Arrays = dict[str, Array]


def save_arrays(folder: Path, arrays: Arrays) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def load_arrays(folder: Path) -> Arrays:
    """Map a folder's arrays read-only, as plain arrays: `numpy.memmap` slows every operation."""
    return {
        path.stem: np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
        for path in folder.iterdir()
        if path.suffix == ".npy"
    }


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
