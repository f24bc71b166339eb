"""Finding works in one collection, which may have several entries for each."""

from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import NamedTuple, TypeVar

import msgspec

from sidecite.engine.cache import remembered
from sidecite.engine.collection import Collection
from sidecite.engine.matching import Matcher, keys_of
from sidecite.engine.records import Work

FORMAT = 1  # Raise it whenever matching gives other results.
WORTH_STORING = 1000  # Fewer works than this are matched about as quickly as their matches are read.
BATCH = 500  # works that are matched at once; more would only take more memory

_Result = TypeVar("_Result")


class Listing(NamedTuple):
    """What a collection has for one work."""

    id: str = ""  # of the best match
    ids: tuple[str, ...] = ()  # of that, and of its second copies and preprints
    retracted: bool = False


class Lookup:
    """Remembers what it has found, so that after an edit only the changed entries are matched again."""

    def __init__(self, collection: Collection | None) -> None:
        self._works = collection.works if collection else None
        self._matcher = collection.matcher if collection else Matcher.of([])
        self._version = collection.folder.resolve().as_uri() if collection else ""
        self._by_work: dict[Work, Listing] = {}
        self._by_id: dict[str, Listing] = {}
        self._keys: dict[Work, tuple[int, ...]] = {}

    def find(self, works: Sequence[Work]) -> list[Listing]:
        if self._works is None:
            return [Listing()] * len(works)
        return self._once("matches", list[Listing], self._match, works, self._by_work)

    def could_be(self, works: Sequence[Work], ids: Iterable[str]) -> list[bool]:
        """False for works that `find` need not be asked about, as it would list none of these ids."""
        return self._could_be(works, [] if self._works is None else self._works.numbers(ids).tolist())

    def retracted(self, works: Sequence[Work]) -> set[Work]:
        """Those of the works that the collection marks as retracted."""
        numbers = [] if self._works is None else self._works.retracted.tolist()
        suspects = list(compress(works, self._could_be(works, numbers)))
        return {work for work, found in zip(suspects, self.find(suspects), strict=True) if found.retracted}

    def find_ids(self, ids: Sequence[str]) -> list[Listing]:
        """The same for the collection's own ids, or for DOIs and the like in any spelling."""
        numbers = {name: self._number(name) for name in ids if name not in self._by_id}
        known = {name: number for name, number in numbers.items() if number is not None}
        others = [name for name in numbers if name not in known]
        twins = self._matcher.twins(known.values())
        self._by_id |= zip(known, map(self._listing, known.values(), twins), strict=True)
        self._by_id |= zip(others, self.find(list(map(Work, others))), strict=True)
        return [self._by_id[name] for name in ids]

    def record(self, listing: Listing) -> Work | None:
        return self._works.get(listing.id) if listing.id and self._works is not None else None

    def _could_be(self, works: Sequence[Work], numbers: Sequence[int]) -> list[bool]:
        if not numbers:
            return [False] * len(works)
        if sum(work not in self._by_work for work in works) < WORTH_STORING:
            return [True] * len(works)  # So few are quickly matched in full.
        wanted = self._matcher.keys(numbers)
        found = self._once("keys", list[tuple[int, ...]], keys_of, works, self._keys)
        # A work without a title is also listed under the twins of its match.
        return [not work.title or not wanted.isdisjoint(own) for work, own in zip(works, found, strict=True)]

    def _once(
        self,
        kind: str,
        shape: type[list[_Result]],
        compute: Callable[[Sequence[Work]], list[_Result]],
        works: Sequence[Work],
        known: dict[Work, _Result],
    ) -> list[_Result]:
        """What `compute` gives for each work, unless that is `known` or was stored on an earlier run."""
        new = [work for work in works if work not in known]

        def complete() -> list[_Result]:
            for start in range(0, len(new), BATCH):
                batch = new[start : start + BATCH]
                known.update(zip(batch, compute(batch), strict=True))
            return [known[work] for work in works]

        if len(new) < WORTH_STORING:
            return complete()
        found = remembered(kind, msgspec.msgpack.encode((FORMAT, self._version, works)), shape, complete)
        known.update(zip(works, found, strict=True))
        return found

    def _match(self, works: Sequence[Work]) -> list[Listing]:
        listings = []
        for work, (best, copies) in zip(works, self._matcher.find(works), strict=True):
            # A bare identifier cannot lead to a preprint, but the record that it names can.
            twins = [] if best is None or work.title else self._matcher.twins([best])[0]
            listings.append(self._listing(best, copies + twins))
        return listings

    def _number(self, name: str) -> int | None:
        return None if self._works is None else self._works.number(name)

    def _listing(self, best: int | None, copies: Sequence[int]) -> Listing:
        works = {} if self._works is None else {number: self._works[number] for number in copies}
        ids = tuple(copy.id for copy in works.values())
        if best is None:
            return Listing(ids=ids)
        return Listing(works[best].id, ids, any(copy.retracted for copy in works.values()))


def all_ids(listings: Iterable[Listing]) -> set[str]:
    return {name for listing in listings for name in listing.ids}
