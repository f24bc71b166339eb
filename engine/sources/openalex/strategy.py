"""What to fetch next. From what is held, each stage plans steps within its allowance of requests."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from sidecite.engine.formats.openalex import PREFIX
from sidecite.engine.matching import Matcher
from sidecite.engine.records import Work
from sidecite.engine.sources.openalex.client import PAGE, batches
from sidecite.engine.sources.openalex.harvest import Harvest, Step
from sidecite.engine.sources.openalex.origin import TOPIC_PAGES, Origin, identifier, title_words

MOST_PAGES = 6  # of citers for one work or group, however famous
CORE = 100  # works, beside the user's own, whose citers are fetched
CORE_CANDIDATES = 500
HALF_LIFE = 10  # years in which the weight of a citing work halves
INDEXING_DELAY = timedelta(days=180)  # an update looks this far behind the run before it

_FITS_A_FILTER = re.compile(r"[^\s,|+!]+")


class Survey:
    """The harvest as it stands at the start of a stage."""

    def __init__(self, harvest: Harvest, origin: Origin) -> None:
        self.origin, self.state, self.held = origin, harvest.state, harvest.held
        self.works = harvest.works()
        numbers = Matcher.of(self.works).match(origin.entries)
        self.unknown = [
            entry for entry, number in zip(origin.entries, numbers, strict=True) if number is None
        ]
        found = [self.works[number].id for number in numbers if number is not None]
        self.seeds = list(dict.fromkeys(found + self.state.topical))

    def unsearched(self) -> dict[str, Work]:
        """The unknown entries whose titles have not been tried, by the words to search for."""
        titles = {title_words(entry): entry for entry in self.unknown}
        return {words: entry for words, entry in titles.items() if words and words not in self.state.searched}

    def is_fresh(self, id: str) -> bool:
        return id in self.held and self.held[id].round == self.state.round

    @cached_property
    def cited(self) -> dict[str, float]:
        """What the seeds cite or is cited repeatedly, best first.

        A citation weighs more the more seeds the citing work touches, and the more recent it is.
        """
        seeds = set(self.seeds)
        latest = min(date.today().year, max((work.year or 0 for work in self.works), default=0))
        scores: dict[str, float] = {}
        counts: Counter[str] = Counter()
        for work in self.works:
            touched = len(seeds.intersection(work.references)) + 2 * (work.id in seeds)
            age = min(max(latest - (work.year or 0), 0), 4 * HALF_LIFE)
            weight = (0.2 + touched) * 0.5 ** (age / HALF_LIFE)
            for id in work.references:
                scores[id] = scores.get(id, 0.0) + weight
            counts.update(work.references * (2 if work.id in seeds else 1))
        repeated = (id for id, count in counts.items() if count > 1 and id not in seeds)
        return {id: scores[id] for id in sorted(repeated, key=scores.__getitem__, reverse=True)}

    def unseen_citers(self, id: str) -> int:
        citers, followed = self.held[id].citers, self.state.followed.get(id)
        if citers is None:  # The reply did not say, so look.
            return 0 if followed and followed.date == date.today().isoformat() else PAGE
        return citers - followed.citers if followed else citers


def _entries(survey: Survey, allowance: int) -> Iterator[Step]:
    """The seeds. An update fetches them again, for their retraction flags and citation counts."""
    if survey.origin.topic:
        yield Step({"search": survey.origin.topic}, TOPIC_PAGES)
    unknown = dict.fromkeys(map(identifier, survey.unknown))
    for scheme in ("doi:", "pmid:"):
        values = [name.removeprefix(scheme) for name in unknown if name.startswith(scheme)]
        for batch in batches(filter(_FITS_A_FILTER.fullmatch, values)):
            yield Step({"filter": scheme + "|".join(batch)})
        yield from (Step(look_up=scheme + value) for value in values if not _FITS_A_FILTER.fullmatch(value))
    yield from _by_id(id for id in survey.seeds if not survey.is_fresh(id))


def _titles(survey: Survey, allowance: int) -> list[Step]:
    """The newest first: they cite older entries, which then turn up without a search of their own."""
    waiting = sorted(survey.unsearched().items(), key=lambda pair: -(pair[1].year or 0))
    del waiting[survey.origin.searches :]
    return [Step({"search": words, "per_page": "10"}, entry=entry) for words, entry in waiting]


def _missing(survey: Survey, allowance: int) -> Iterator[Step]:
    """A batch silently leaves out merged ids. Only a single look-up, which is free, names the survivor."""
    yield from (Step(look_up=id, pages=2) for id in survey.state.missing if id in survey.held)
    yield from (Step(look_up=id) for id in survey.state.missing if id not in survey.held)


def _citing_seeds(survey: Survey, allowance: int) -> Iterator[Step]:
    return _citing(survey, survey.seeds, allowance)


def _core_candidates(survey: Survey, allowance: int) -> Iterator[Step]:
    wanted = list(survey.cited)[:CORE_CANDIDATES]
    return _by_id(id for id in wanted if not survey.is_fresh(id) and id not in survey.state.moved)


def _citing_core(survey: Survey, allowance: int) -> Iterator[Step]:
    """The core is cited with the seeds far more than elsewhere, unlike a method that every field uses."""
    held, cited = survey.held, survey.cited
    candidates = [id for id in list(cited)[:CORE_CANDIDATES] if id in held]
    candidates.sort(key=lambda id: -cited[id] / math.sqrt(1 + (held[id].citers or 0)))
    return _citing(survey, survey.seeds + candidates[:CORE], allowance)


def _cited(survey: Survey, allowance: int) -> Iterator[Step]:
    """The limit counts works already held, so that updates do not dig ever deeper."""
    wanted = list(survey.cited)[: survey.origin.requests * PAGE // 2]
    gone = {*survey.state.moved, *survey.state.missing}
    return _by_id(id for id in wanted if id not in survey.held and id not in gone)


def _by_id(ids: Iterable[str]) -> Iterator[Step]:
    for batch in batches(id.removeprefix(PREFIX) for id in ids):
        yield Step({"filter": "openalex:" + "|".join(batch)}, wants=[PREFIX + id for id in batch])


def _citing(survey: Survey, ids: Sequence[str], allowance: int) -> Iterator[Step]:
    """Citers, newest first, with an equal share of pages for each group of similarly cited works.

    A group with more citers than its share spends half of it on those that cite another such group too.
    """
    cited = [id for id in ids if id in survey.held and survey.unseen_citers(id) > 0]
    cited.sort(key=lambda id: (id in survey.state.followed, survey.unseen_citers(id)))
    groups = list(_groups(survey, cited, least=math.ceil(len(cited) / max(1, allowance // 2))))
    crowded: list[str] = []
    for number, group in enumerate(groups):
        share = min(MOST_PAGES, max(1, allowance // (len(groups) - number)))
        needed = math.ceil(sum(map(survey.unseen_citers, group)) / PAGE)
        pages = min(needed, share)
        allowance -= pages
        filters = _cites(group) + _since(survey, group)
        if needed > share:
            if crowded and pages > 1:
                yield _newest(f"{filters},{_cites(crowded[-PAGE:])}", pages // 2)
                pages -= pages // 2
            crowded += group
        yield _newest(filters, pages, group)


def _groups(survey: Survey, ids: Sequence[str], least: int) -> Iterator[list[str]]:
    """Little-cited works share a query until they fill a page, or until there are `least` of them."""
    group: list[str] = []
    citers = 0
    for id in ids:
        full = len(group) == PAGE or (len(group) >= least and citers + survey.unseen_citers(id) > PAGE)
        if group and (full or (id in survey.state.followed) != (group[0] in survey.state.followed)):
            yield group
            group, citers = [], 0
        group.append(id)
        citers += survey.unseen_citers(id)
    if group:
        yield group


def _cites(ids: Iterable[str]) -> str:
    return "cites:" + "|".join(id.removeprefix(PREFIX) for id in ids)


def _since(survey: Survey, group: list[str]) -> str:
    dates = [survey.state.followed[id].date for id in group if id in survey.state.followed]
    return f",from_publication_date:{date.fromisoformat(min(dates)) - INDEXING_DELAY}" if dates else ""


def _newest(filters: str, pages: int, follows: Sequence[str] = ()) -> Step:
    return Step({"filter": filters, "sort": "publication_date:desc"}, pages, follows=list(follows))


class Stage(NamedTuple):
    title: str
    steps: Callable[[Survey, int], Iterable[Step]]
    share: float  # of the requests that are left when it begins

    def plan(self, survey: Survey) -> list[Step]:
        allowance = math.ceil(self.share * (survey.origin.requests - survey.state.requests))
        planned = []
        for step in self.steps(survey, allowance):
            allowance -= step.pages
            if allowance < 0:
                break
            planned.append(step)
        return planned


STAGES = (
    Stage("Finding the starting works", _entries, 0.35),
    Stage("Following merged records", _missing, 0.05),
    Stage("Searching for titles", _titles, 0.35),
    Stage("Fetching the works that cite them", _citing_seeds, 0.4),
    Stage("Fetching the works cited with them", _core_candidates, 0.15),
    Stage("Fetching the rest of the field", _citing_core, 0.4),
    Stage("Fetching the works cited repeatedly", _cited, 0.9),
    Stage("Following merged records", _missing, 1.0),
)
