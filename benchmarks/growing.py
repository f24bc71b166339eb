"""How much of a whole field's recall a collection keeps when it is grown from half of one paper's references.

    python -m benchmarks.growing DATA [--part dev|test] [--scorer cooccurrence|build] [--requests N]

DATA holds works.jsonl.gz and split.json. A stand-in for OpenAlex on the loopback interface serves the
years before those of the part; the papers come from the part itself.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from statistics import fmean

import msgspec
from msgspec.structs import replace

from sidecite.engine.formats import read_records
from sidecite.engine.formats.openalex import Record, convert
from sidecite.engine.progress import SILENT
from sidecite.engine.records import Query, Task, Work
from sidecite.engine.sources.openalex.client import Client
from sidecite.engine.sources.openalex.fetching import fetch
from sidecite.engine.sources.openalex.harvest import Harvest
from sidecite.engine.sources.openalex.origin import REQUESTS, Origin
from tests.support.openalex import record, serving

FEWEST_REFERENCES = 10
Ranker = Callable[[Query], list[str]]


def split(folder: Path, part: str) -> tuple[list[Work], list[Work]]:
    """The earlier records with all that they cite, and the records of the part's years."""
    first, last = json.loads((folder / "split.json").read_text())[part]
    works = [work for work in read_records(folder / "works.jsonl.gz") if isinstance(work, Work)]
    earlier = [work for work in works if work.title and (work.year or first) < first]
    cited = {id for work in earlier for id in work.references}
    earlier += [work for work in works if not work.title and work.id in cited]
    return earlier, [work for work in works if work.title and first <= (work.year or 0) <= last]


def as_openalex(work: Work, numbers: dict[str, int]) -> dict[str, object]:
    """A work that is merely cited gets its citation string for a title."""
    words = defaultdict(list)
    for position, word in enumerate(work.abstract.split()):
        words[word].append(position)
    return record(
        numbers[work.id],
        work.name,
        work.year,
        [numbers[id] for id in work.references],
        work.doi or None,
        work.authors,
        abstract_inverted_index=words,
        primary_location={"source": {"display_name": work.venue}},
    )


def by_cooccurrence(works: Sequence[Work]) -> Ranker:
    shown = {work.id for work in works}

    def rank(query: Query) -> list[str]:
        known = set(query.references)
        scores: Counter[str] = Counter()
        for work in works:
            if overlap := len(known.intersection(work.references)):
                scores.update(dict.fromkeys(work.references, overlap))
        return sorted(scores.keys() & shown - known, key=lambda id: (-scores[id], id))[:10]

    return rank


def by_default_build(works: Sequence[Work]) -> Ranker:
    from sidecite.engine.collection import build_collection, open_collection
    from sidecite.engine.recommender import Recommender

    build_collection("measured", works)
    recommender = Recommender(open_collection("measured"))
    return lambda query: [s.id for s in recommender.suggest(Task.CITATIONS, query, explain=False).suggestions]


def grow(entries: Sequence[Work], requests: int, path: Path) -> list[Work]:
    with closing(Harvest(path)) as harvest, closing(Client("", SILENT)) as client:
        fetch(harvest, Origin(tuple(entries), requests=requests), client, SILENT)
        return [work for work in harvest.records() if isinstance(work, Work)]


def make_cases(
    later: list[Work], served: dict[str, Work], numbers: dict[str, int], count: int
) -> list[tuple[list[Work], Query, set[str]]]:
    """For each paper: the library, the query and the hidden ids. Only references that are served count."""
    generator = random.Random(0)
    eligible = [work for work in later if len(served.keys() & work.references) >= FEWEST_REFERENCES]
    cases = []
    for paper in generator.sample(eligible, count):
        references = sorted(served.keys() & paper.references)
        generator.shuffle(references)
        half = len(references) // 2
        ids = [f"openalex:W{numbers[id]}" for id in references]
        library = [
            Work("", served[id].name, year=served[id].year, doi=served[id].doi) for id in references[:half]
        ]
        query = Query(title=paper.title, year=paper.year, references=tuple(ids[:half]))
        cases.append((library, query, set(ids[half:])))
    return cases


def measure(arguments: argparse.Namespace, scratch: Path) -> dict[str, float]:
    earlier, later = split(arguments.data, arguments.part)
    ids = dict.fromkeys(id for work in earlier for id in (work.id, *work.references))
    numbers = {id: 1_000_000_000 + number for number, id in enumerate(ids)}  # as long as real ones
    cases = make_cases(later, {work.id: work for work in earlier}, numbers, arguments.papers)
    scorer = by_default_build if arguments.scorer == "build" else by_cooccurrence
    records = [as_openalex(work, numbers) for work in earlier]
    whole = [convert(msgspec.convert(found, Record))[0] for found in records]
    cited_only = {fetched.id for fetched, work in zip(whole, earlier, strict=True) if not work.title}

    def ranker(works: list[Work]) -> Ranker:
        """Citation strings stop passing for titles, so that the whole is the corpus as it really is."""
        return scorer([replace(w, title="", citation=w.title) if w.id in cited_only else w for w in works])

    rank = ranker(whole)
    full = [len(hidden.intersection(rank(query))) / len(hidden) for _, query, hidden in cases]
    rows = []
    with serving(records) as service:
        os.environ["SIDECITE_OPENALEX_URL"] = service.url
        for number, (library, query, hidden) in enumerate(cases):
            service.credits, service.seen = 1000, []
            works = grow(library, arguments.requests, scratch / f"{number}.sqlite")
            recall = len(hidden.intersection(ranker(works)(query))) / len(hidden)
            rows.append((recall, len(service.seen), 1000 - service.credits, len(works)))
            print(f"paper {number + 1}: {recall:.3f} of {full[number]:.3f}", file=sys.stderr)
    recalls, requests, credits, sizes = zip(*rows, strict=True)
    return {
        "full recall@10": fmean(full),
        "grown recall@10": fmean(recalls),
        "kept": fmean(recalls) / fmean(full),
        "mean requests": fmean(requests),
        "most requests": max(requests),
        "most credits": max(credits),
        "mean works": fmean(sizes),
        "works served": len(earlier),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=("dev", "test"), default="test", help="tune on dev only")
    parser.add_argument("--scorer", choices=("cooccurrence", "build"), default="cooccurrence")
    parser.add_argument("--requests", type=int, default=REQUESTS)
    parser.add_argument("--papers", type=int, default=20)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SIDECITE_HOME"] = scratch
        figures = measure(arguments, Path(scratch))
    print(json.dumps({name: round(value, 4) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
