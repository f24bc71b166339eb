"""An index that finds the few works worth comparing with a given one."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self
from zlib import crc32

import msgspec
import numpy as np

from sidecite.engine.arrays import Arrays, load_arrays, save_arrays
from sidecite.engine.matching.compare import agreement
from sidecite.engine.matching.fingerprint import Fingerprint, fingerprint
from sidecite.engine.matching.wording import BREAK, letters, without_article
from sidecite.engine.records import Work

LARGEST_BLOCK = 200  # A key that more works share, such as the title "Editorial", tells nothing.

_decode = msgspec.msgpack.Decoder(Fingerprint).decode


class Match(NamedTuple):
    best: int | None  # None also where different works fit equally well
    copies: list[int]  # everything that may be the same work: second copies and preprints as well


def write_matcher(path: Path, works: Iterable[Work]) -> None:
    save_arrays(path, _index(works))


def keys_of(works: Iterable[Work]) -> list[tuple[int, ...]]:
    """What each work would be looked up under. This takes a third of the time that finding it does."""
    return [_hashes(fingerprint(work)) for work in works]


class Matcher:
    """Finds works among those that it was built from, and names them by their position there."""

    def __init__(self, source: Path | Arrays) -> None:
        arrays = load_arrays(source) if isinstance(source, Path) else source
        self._keys, self._owners = arrays["keys"], arrays["owners"]
        self._fingerprints, self._ends = arrays["fingerprints"].data, arrays["ends"].data

    @classmethod
    def of(cls, works: Iterable[Work]) -> Self:
        return cls(_index(works))

    def find(self, works: Iterable[Work]) -> list[Match]:
        found = self._scores(list(map(fingerprint, works)))
        return [Match(self._best(scores), list(scores)) for scores in found]

    def match(self, works: Iterable[Work]) -> list[int | None]:
        return [match.best for match in self.find(works)]

    def copies(self, works: Iterable[Work]) -> list[list[int]]:
        return [match.copies for match in self.find(works)]

    def twins(self, numbers: Iterable[int]) -> list[list[int]]:
        """The same as `copies`, for works that are in the index. A work is among its own twins."""
        numbers = list(numbers)
        found = self._scores(list(map(self._fingerprint, numbers)))
        return [sorted({number, *scores}) for number, scores in zip(numbers, found, strict=True)]

    def keys(self, numbers: Iterable[int]) -> set[int]:
        """The keys of works in the index. A work is a copy of none of them unless `keys_of` gives it one."""
        return {key for number in numbers for key in _hashes(self._fingerprint(number))}

    def _fingerprint(self, number: int) -> Fingerprint:
        return _decode(self._fingerprints[self._ends[number] : self._ends[number + 1]])

    def _scores(self, wanted: Sequence[Fingerprint]) -> Iterator[dict[int, int]]:
        for found, candidates in zip(wanted, self._candidates(wanted), strict=True):
            scores = ((number, agreement(found, self._fingerprint(number))) for number in sorted(candidates))
            yield {number: score for number, score in scores if score}

    def _candidates(self, wanted: Sequence[Fingerprint]) -> list[set[int]]:
        keys = _hashed_keys(wanted)
        starts = np.searchsorted(self._keys, keys["keys"], "left")
        ends = np.searchsorted(self._keys, keys["keys"], "right")
        useful = (starts < ends) & (ends - starts <= LARGEST_BLOCK)
        candidates: list[set[int]] = [set() for _ in wanted]
        owners = self._owners.data
        for asker, start, end in np.stack([keys["owners"], starts, ends], axis=1)[useful].tolist():
            candidates[asker].update(owners[start:end])
        return candidates

    def _best(self, scores: dict[int, int]) -> int | None:
        if len(scores) < 2:
            return next(iter(scores), None)
        found = {number: self._fingerprint(number) for number in scores}
        best = max(scores, key=scores.__getitem__)
        same = [number for number in scores if number == best or agreement(found[best], found[number])]
        rivals = [number for number in scores if scores[number] == scores[best] and number not in same]
        if rivals:
            return None
        # A preprint stands for its published version.
        return min(same, key=lambda number: (found[number].preprint, -scores[number]))


def _index(works: Iterable[Work]) -> Arrays:
    fingerprints = list(map(fingerprint, works))
    packed = list(map(msgspec.msgpack.Encoder().encode, fingerprints))
    keys = _hashed_keys(fingerprints)
    order = np.argsort(keys["keys"])
    return {
        "keys": keys["keys"][order],
        "owners": keys["owners"][order],
        "fingerprints": np.frombuffer(b"".join(packed), np.uint8),
        "ends": np.cumsum([0, *map(len, packed)]),
    }


def _hashed_keys(fingerprints: Sequence[Fingerprint]) -> Arrays:
    hashes: list[int] = []
    counts = []
    for found in fingerprints:
        keys = _hashes(found)
        hashes += keys
        counts.append(len(keys))
    return {
        "keys": np.array(hashes, np.uint32),
        "owners": np.repeat(np.arange(len(counts), dtype=np.int32), counts),
    }


def _hashes(found: Fingerprint) -> tuple[int, ...]:
    """Two keys with one hash only cost a needless comparison."""
    return tuple(map(crc32, map(str.encode, _keys(found))))


def _keys(found: Fingerprint) -> list[str]:
    """Two descriptions of one work share a key, unless nearly everything in one of them is damaged."""
    keys = [f"{scheme}:{value}" for scheme, value in found.identifiers.items()]
    author = found.author[-4:]  # The end of a name is the same with or without its particles.
    if title := letters(found.title or found.source):
        if author and not (found.source and found.volume):
            keys += f"{author}<{title[:3]}", f"{author}>{title[-5:]}"
        if found.title:
            keys += f"<{title[:24]}", f">{title[-24:]}"
    if found.citation:
        keys += _citation_keys(found.citation, author)
    if found.volume and found.page:
        # Years that are one apart fall into one of these two spans together.
        keys += (f"{found.volume} {found.page} {(found.year + shift) // 2}" for shift in (0, 1))
    if author and found.volume:
        keys.append(f"{author} volume {found.volume}")
    if author and found.page:
        keys.append(f"{author} page {found.page} {found.year}")
    return keys


def _citation_keys(citation: str, author: str) -> Iterator[str]:
    """A title's keys, for each clause that one may begin or end with. A name has too few words."""
    clauses = [clause.strip() for clause in citation.split(BREAK)]
    for number, clause in enumerate(clauses):
        if sum(len(word) > 2 for word in clause.split()) > 1:
            for start in {number, max(0, number - 1)}:  # A title may open with a clause of one word.
                title = letters(without_article(" ".join(clauses[start : number + 4])))
                yield from (f"{author}<{title[:3]}", f"<{title[:24]}")
            yield f">{letters(''.join(clauses[max(0, number - 3) : number + 1]))[-24:]}"
