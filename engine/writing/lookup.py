"""Finding works in one collection, which may have several entries for each."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sidecite.engine.collection import Collection
from sidecite.engine.matching import Matcher
from sidecite.engine.records import Work


class Listing(NamedTuple):
    """What a collection has for one work."""

    work: Work | None = None
    ids: tuple[str, ...] = ()  # of that entry, and of its second copies and preprints
    retracted: bool = False


_UNLISTED = Listing()


class Lookup:
    """Remembers what it has found, so that after an edit only the changed entries are matched again."""

    def __init__(self, collection: Collection | None) -> None:
        self._works = collection.works if collection else None
        self._matcher = collection.matcher if collection else Matcher.of([])
        self._by_work: dict[Work, Listing] = {}
        self._by_id: dict[str, Listing] = {}

    def find(self, works: Sequence[Work]) -> list[Listing]:
        new = [work for work in works if work not in self._by_work]
        for work, (best, copies) in zip(new, self._matcher.find(new), strict=True):
            if best is not None and not work.title:
                # A bare identifier cannot lead to a preprint, but the record that it names can.
                copies = [*copies, *self._matcher.twins([best])[0]]
            self._by_work[work] = self._listing(best, copies)
        return [self._by_work[work] for work in works]

    def find_ids(self, ids: Sequence[str]) -> list[Listing]:
        """The same for the collection's own ids, or for DOIs and the like in any spelling."""
        numbers = {name: self._number(name) for name in ids if name not in self._by_id}
        known = {name: number for name, number in numbers.items() if number is not None}
        others = [name for name in numbers if name not in known]
        self._by_id |= zip(
            known, map(self._listing, known.values(), self._matcher.twins(known.values())), strict=True
        )
        self._by_id |= zip(others, self.find(list(map(Work, others))), strict=True)
        return [self._by_id[name] for name in ids]

    def _number(self, name: str) -> int | None:
        return None if self._works is None else self._works.number(name)

    def _listing(self, best: int | None, copies: Sequence[int]) -> Listing:
        if not copies or self._works is None:
            return _UNLISTED
        works = {number: self._works[number] for number in copies}
        work = None if best is None else works[best]
        ids = tuple(copy.id for copy in works.values())
        return Listing(work, ids, work is not None and any(copy.retracted for copy in works.values()))


def all_ids(listings: Iterable[Listing]) -> set[str]:
    return {name for listing in listings for name in listing.ids}
