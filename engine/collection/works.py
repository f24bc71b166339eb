"""Finds a collection's works by number or by id, without reading the rest of the file."""

import mmap
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from pathlib import Path

import msgspec
import numpy as np

from sidecite.engine.arrays import Array, Arrays
from sidecite.engine.records import Work

_decode = msgspec.json.Decoder(Work).decode


def _hashes(ids: Iterable[str]) -> Array:
    digests = (blake2b(id.encode(errors="replace"), digest_size=8).digest() for id in ids)
    return np.frombuffer(b"".join(digests), "<u8")


class Works:
    def __init__(self, path: Path, arrays: Arrays) -> None:
        with path.open("rb") as file:
            self._lines = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._starts, self._hashes, self._numbers = arrays["starts"], arrays["hashes"], arrays["numbers"]
        self.retracted = arrays["retracted"]  # their numbers

    @staticmethod
    def index(path: Path, works: Sequence[Work]) -> Arrays:
        with path.open("rb") as file:
            starts = np.cumsum([0, *map(len, file)])
        hashes = _hashes(work.id for work in works)
        order = np.argsort(hashes)
        return {
            "starts": starts,
            "hashes": hashes[order],
            "numbers": order.astype(np.int32),
            "retracted": np.flatnonzero([work.retracted for work in works]),
        }

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, number: int) -> Work:
        return _decode(self._lines[self._starts[number] : self._starts[number + 1]])

    def __iter__(self) -> Iterator[Work]:
        return map(self.__getitem__, range(len(self)))

    def numbers(self, ids: Iterable[str]) -> Array:
        """The numbers of those of the ids that the collection has."""
        wanted = _hashes(ids)
        places = self._hashes.searchsorted(wanted).clip(max=len(self) - 1)
        found: Array = self._numbers[places[self._hashes[places] == wanted]]
        return found

    def number(self, id: str) -> int | None:
        return next(map(int, self.numbers([id])), None)

    def get(self, id: str) -> Work | None:
        number = self.number(id)
        return None if number is None else self[number]
