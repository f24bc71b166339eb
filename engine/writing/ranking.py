"""Making one list of the suggestions from a collection and from the library."""

from collections.abc import Sequence

from msgspec.structs import replace

from sidecite.engine.matching import Matcher
from sidecite.engine.records import Work
from sidecite.engine.text import fold
from sidecite.engine.writing.advice import Item

LIBRARY_PART = 3  # The library fills at most one place in so many, while the collection has more to offer.
AS_GOOD_AS_THE_BEST = 0.5  # a similarity to the paper


def merge(from_collection: Sequence[Item], from_library: Sequence[Item], limit: int) -> tuple[Item, ...]:
    """Best first, and each work or label once."""
    items = [*from_collection, *from_library]
    firsts = _firsts(items)
    offered = [items[n] for n in firsts if n < len(from_collection)]
    owned = [items[n] for n in firsts if n >= len(from_collection)]
    owned = owned[: max(limit // LIBRARY_PART, limit - len(offered))]
    if offered:
        owned = [_rescaled(item, offered[0].suggestion.score) for item in owned]
    return tuple(sorted(offered + owned, key=lambda item: -item.suggestion.score)[:limit])


def without_works(items: Sequence[Item], works: Sequence[Work]) -> list[Item]:
    """The items that are none of these works, under any description."""
    if not items:
        return []
    barred = {number for copies in _index(items).copies(works) for number in copies}
    return [item for number, item in enumerate(items) if number not in barred]


def _rescaled(item: Item, best: float) -> Item:
    """A similarity is no probability, so place it by the score of the collection's best suggestion."""
    score = best * min(1.0, item.suggestion.score / AS_GOOD_AS_THE_BEST)
    return item._replace(suggestion=replace(item.suggestion, score=score))


def _firsts(items: Sequence[Item]) -> list[int]:
    """The positions of the items that repeat no earlier one."""
    seen: set[object] = set()
    firsts = []
    for number, (item, twins) in enumerate(zip(items, _index(items).twins(range(len(items))), strict=True)):
        marks: set[object] = set(twins) if item.suggestion.work else {fold(item.suggestion.name)}
        if item.entry:
            marks.add(item.entry.work.id)
        if seen.isdisjoint(marks):
            firsts.append(number)
            seen |= marks
    return firsts


def _index(items: Sequence[Item]) -> Matcher:
    return Matcher.of(item.suggestion.work or Work("") for item in items)
