"""Measure how well works are recognised without their identifiers.

    python -m benchmarks.matching DATA [--medline FILE] [--part dev|test] [--show N]

DATA holds archaeology/ and ieee-vis/, each with works.jsonl.gz. Works are halved by a hash of their id:
tune on dev, and report test. A third of the works asked about are first taken out of the collection, so
that any match for them is wrong. "Found" is a share of those that are there, "wrong" of all that are asked.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from msgspec.structs import replace
from rapidfuzz.fuzz import ratio

from benchmarks.corruptions import as_citation, corrupt, instalments, name_parts
from sidecite.engine.formats import read_records
from sidecite.engine.formats.citations import parse_citation
from sidecite.engine.formats.streams import opened
from sidecite.engine.formats.xml import elements, text_of
from sidecite.engine.matching import Matcher
from sidecite.engine.records import Work
from sidecite.engine.text import fold

SAMPLE = 3000


class Trial(NamedTuple):
    kind: str
    collection: list[Work]
    cases: list[tuple[Work, str]]  # what is asked, and the id of the work that it really is
    absent: set[str]


def in_part(name: str, part: str) -> bool:
    return crc32(name.encode()) % 2 == (part == "test")


def squashed(text: str) -> str:
    return re.sub(r"\W", "", fold(text))


def is_copy(given: Work, meant: Work, asked: Work) -> bool:
    """The sources hold some works twice, under two ids or as a preprint. Either copy is a right answer."""
    if not meant.title:
        return given.id == meant.id or squashed(asked.title) in squashed(given.citation)
    if not given.authors:
        return False
    same_title = squashed(given.title) == squashed(meant.title)
    same_author = {*fold(given.authors[0]).replace(",", " ").split()} >= {
        *fold(name_parts(meant.authors[0])[0]).split()
    }
    same_place = (given.year, given.volume, given.pages) == (meant.year, meant.volume, meant.pages)
    preprint = "Rxiv" in given.venue + meant.venue
    return same_author and same_title and (same_place or preprint)


def every_third(works: list[Work]) -> set[str]:
    return {work.id for work in works[::3]}


def look_alikes(records: list[Work]) -> list[Work]:
    """Real records whose first author has another with nearly the same title."""
    by_author = defaultdict(list)
    for work in records:
        by_author[name_parts(fold(work.authors[0]))].append((fold(work.title), work))
    return [
        work
        for group in by_author.values()
        for title, work in group
        if any(85 <= ratio(title, other) < 100 for other, _ in group)
    ]


def record_trials(works: list[Work], part: str, rng: random.Random) -> Iterator[Trial]:
    records = [work for work in works if work.title and work.authors and work.year]
    half = [work for work in records if in_part(work.id, part)]
    sample = rng.sample(half, min(SAMPLE, len(half)))
    absent = every_third(sample)
    yield Trial("corrupted records", works, [(corrupt(work, rng), work.id) for work in sample], absent)
    yield Trial("references as text", works, [(as_citation(work, rng), work.id) for work in sample], absent)
    alike = [work for work in look_alikes(records) if in_part(work.id, part)]
    cases = [(corrupt(work, rng), work.id) for work in alike]
    yield Trial("real look-alike titles", works, cases, every_third(alike))
    pairs = [instalments(work, rng) for work in sample[: SAMPLE // 10]]
    split = {work.id for work in sample[: SAMPLE // 10]}
    collection = [work for work in works if work.id not in split] + [work for pair in pairs for work in pair]
    asked = [first for first, _ in pairs]
    yield Trial(
        "Part I, Part II", collection, [(corrupt(work, rng), work.id) for work in asked], every_third(asked)
    )


def reference_trial(path: Path, part: str, rng: random.Random) -> Trial:
    """Where papers cite one PubMed id in two wordings, one is the entry and one is in the collection."""
    wordings = defaultdict(dict)
    with opened(path) as file:
        for reference in elements(file, str(path), "Reference"):
            text = re.split(r"(?i)\s(?:doi|https?|pmid|10\.\d{4})", text_of(reference.find("Citation")))[0]
            if text and (pmid := text_of(reference.find("ArticleIdList/ArticleId[@IdType='pubmed']"))):
                wordings[f"work {pmid}"][text] = None
    collection, entries = [], []
    for name, (first, *others) in wordings.items():
        collection.append(Work(name, citation=first))
        parsed = (
            replace(parse_citation(text), id=name, citation="") for text in others if in_part(name, part)
        )
        entries += list(filter(_is_complete, parsed))[:1]
    rng.shuffle(entries)
    cases = [(replace(entry, id=""), entry.id) for entry in entries]
    return Trial("real citation strings", collection, cases, every_third(entries))


def _is_complete(entry: Work) -> bool:
    """A very long venue means that the reference was cut up wrongly, and is no fair entry."""
    return bool(entry.title and entry.authors and entry.volume and entry.pages and len(entry.venue) < 50)


def score(trial: Trial, show: int) -> Counter[str]:
    by_id = {work.id: work for work in trial.collection}
    kept = [work for work in trial.collection if work.id not in trial.absent]
    counts = Counter[str]()
    matches = Matcher.of(kept).match(asked for asked, _ in trial.cases)
    for (asked, name), number in zip(trial.cases, matches, strict=True):
        present, given = name not in trial.absent, None if number is None else kept[number]
        right = given is not None and is_copy(given, by_id[name], asked)
        outcome = "wrong" if given and not right else "" if not present else "found" if right else "missed"
        counts.update(["cases", outcome], present=present)
        if outcome in ("wrong", "missed") and counts[outcome] <= show:
            print(outcome, *(_line(work) for work in (asked, given or by_id[name])), sep="\n    ")
    return counts


def _line(work: Work) -> str:
    return f"{work.name} | {work.authors[:1]} {work.year} {work.venue} {work.volume}:{work.pages}"


def report(name: str, counts: Counter[str]) -> None:
    found, wrong = counts["found"] / max(1, counts["present"]), counts["wrong"] / max(1, counts["cases"])
    print(f"{name:<40}{counts['cases']:>7,} cases  found {found:7.2%}  wrong {wrong:6.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--medline", type=Path, help="a MEDLINE file with reference lists")
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    parser.add_argument("--show", type=int, default=0, help="print so many of each trial's mistakes")
    arguments = parser.parse_args()
    rng = random.Random(0)
    sources = [arguments.data / name / "works.jsonl.gz" for name in ("archaeology", "ieee-vis")]
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for path in filter(None, [*sources, arguments.medline]):
        works = {work.id: work for work in read_records(path) if isinstance(work, Work) and work.title}
        for trial in record_trials(list(works.values()), arguments.part, rng):
            totals[trial.kind] += score(trial, arguments.show)
    if arguments.medline:
        trial = reference_trial(arguments.medline, arguments.part, rng)
        totals[trial.kind] += score(trial, arguments.show)
    for kind, counts in totals.items():
        report(kind, counts)
    report("all", sum(totals.values(), Counter()))


if __name__ == "__main__":
    main()
