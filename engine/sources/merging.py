"""One entry for each work, however many files describe it and however its citers spell it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from sidecite.engine.collection import combine
from sidecite.engine.matching import Matcher
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Concept, Work

_STAGE = "Merging duplicates"
_CHUNK = 2000


class Source(NamedTuple):
    records: Iterable[Work | Concept]
    curated: bool = False  # Its ids are kept as they are, and it is trusted to list no work twice.


def merge(sources: Sequence[Source], progress: Progress = SILENT) -> Iterator[Work | Concept]:
    """Every concept, then every work once. Where two disagree, the earlier source wins."""
    if len(sources) == 1 and sources[0].curated:
        yield from sources[0].records
        return
    works: dict[str, Work] = {}
    curators: dict[str, int] = {}
    for number, source in enumerate(sources):
        for record in source.records:
            if isinstance(record, Concept):
                yield record
                continue
            works[record.id] = combine(works[record.id], record) if record.id in works else record
            if source.curated:
                curators.setdefault(record.id, number)
    progress.report(_STAGE)
    groups = _groups(_fullest_first(works.values()), curators, len(sources) > 1, progress)
    renamed = {}
    for group in groups:
        id = next((work.id for work in group if work.id in curators), group[0].id)
        merged = group[0]
        for work in group:
            merged = combine(merged, works.pop(work.id))
            renamed[work.id] = id
        works[id] = replace(merged, id=id)
    yield from (_relinked(work, renamed) for work in works.values())


def _fullest_first(works: Iterable[Work]) -> list[Work]:
    """Records before mere citations, and of those the commonest spelling first."""
    works = list(works)
    citers = Counter(id for work in works for id in work.references)
    return sorted(works, key=lambda w: (not w.title, not (w.doi or w.pmid), 0 if w.title else -citers[w.id]))


def _groups(works: list[Work], curators: dict[str, int], mixed: bool, progress: Progress) -> list[list[Work]]:
    """The works that have several descriptions.

    Each joins an earlier one that it resembles itself, so no chain of near misses can unite two works.
    One that could be either of two stays apart.
    """
    doubtful = _doubtful(works, mixed)
    if not doubtful:
        return []
    matcher = Matcher.of(works)
    earlier: defaultdict[int, set[int]] = defaultdict(set)
    for start in range(0, len(doubtful), _CHUNK):
        progress.report(_STAGE, start / len(doubtful))
        chunk = doubtful[start : start + _CHUNK]
        for number, twins in zip(chunk, matcher.twins(chunk), strict=True):
            for twin in twins:
                if twin != number:
                    earlier[max(number, twin)].add(min(number, twin))
    groups: dict[int, list[Work]] = {}
    joined: set[int] = set()
    for number in sorted(earlier):
        leader, *rivals = earlier[number] - joined or [number]
        group, curator = groups.get(leader, [works[leader]]), curators.get(works[number].id)
        told_apart = curator is not None and any(curators.get(work.id) == curator for work in group)
        if leader != number and not rivals and not told_apart:
            groups[leader] = [*group, works[number]]
            joined.add(number)
    return list(groups.values())


def _doubtful(works: list[Work], mixed: bool) -> list[int]:
    """Those worth comparing. An identifier that no other work has settles the matter at no cost."""
    holders = Counter(value for work in works for value in (work.doi, work.pmid, work.arxiv) if value)

    def is_doubtful(work: Work) -> bool:
        if holders[work.doi] > 1 or holders[work.pmid] > 1 or holders[work.arxiv] > 1:
            return True
        # Another source may know a work only by its DOI, and a bare title is too little to go by.
        identified = work.doi or (work.pmid and not mixed)
        return not identified and bool(work.authors or work.year or work.citation)

    return [number for number, work in enumerate(works) if is_doubtful(work)]


def _relinked(work: Work, renamed: dict[str, str]) -> Work:
    if renamed.keys().isdisjoint(work.references):
        return work
    references = (renamed.get(id, id) for id in work.references)
    return replace(work, references=tuple(dict.fromkeys(id for id in references if id != work.id)))
