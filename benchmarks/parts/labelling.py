"""Labelling a batch by hand and unattended, and searching a vocabulary."""

import random
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.papers import write_batch
from benchmarks.processes import sidecite
from benchmarks.report import API, COMMAND, Row
from benchmarks.timing import Stopwatch, once, per_call
from benchmarks.workspace import COLLECTION, Workspace
from sidecite.engine.clicks import ClickLog
from sidecite.engine.collection import open_collection
from sidecite.engine.labelling import Assistant, LabellingSettings, Layout, Session, State, export
from sidecite.engine.records import Concept, Suggestion
from sidecite.engine.vocabulary import Vocabulary, read_vocabulary, write_vocabulary

BY_HAND = 100  # records
CONCEPTS = (10_000, 400_000)
TYPED = 50  # labels


def measure(workspace: Workspace) -> Iterator[Row]:
    for name in ("econbiz", "tibkat-de"):
        queries = workspace.queries(name)
        with workspace.home(name) as home:
            batch, output = write_batch(home, queries), home / "labelled.csv"
            cost = sidecite(
                "label", batch, "--collection", COLLECTION, "--accept-above", 0.5, "--output", output
            )
            rows = [Row("label unattended", COMMAND, cost), *_by_hand(batch, output)]
        yield from (row._replace(what=f"{name}, {len(queries)} records: {row.what}") for row in rows)
    labels = [concept.label() for concept in read_vocabulary(workspace.vocabulary("finna"))]
    for size in CONCEPTS:
        with workspace.home() as home:
            yield _search(home / "vocabulary", labels, workspace.scaled(size))


def _by_hand(batch: Path, output: Path) -> Iterator[Row]:
    def finish(position: int) -> tuple[Suggestion, ...]:
        offers = session.advise(position).answer.suggestions
        for offer in offers[:1]:
            session.add(offer.id, offer.score)
        session.mark(State.FINISHED, position + 1)
        return offers

    clicks, watch = ClickLog(), Stopwatch()
    with closing(
        Session(batch, Assistant(open_collection(COLLECTION), LabellingSettings()), clicks)
    ) as session:
        yield Row("open", API, watch.read())
        yield Row("suggest, accept and finish one", API, per_call(finish, range(BY_HAND)))
        yield Row("export", API, once(export, session, output, Layout.SAME))
    clicks.flush()


def _search(path: Path, labels: list[str], size: int) -> Row:
    """Grow a real vocabulary by pairing its labels, then type labels into it a letter at a time."""
    rng = random.Random(0)
    concepts = [
        Concept(str(number), {"": " ".join(rng.sample(labels, 2))}, {"": (rng.choice(labels),)})
        for number in range(size)
    ]
    write_vocabulary(path, concepts)
    typed = [concept.label() for concept in concepts[:TYPED]]
    beginnings = [label[:length] for label in typed for length in range(1, len(label) + 1)]
    with closing(Vocabulary(path)) as vocabulary:
        return Row(f"{size:,} concepts: a key in the search", API, per_call(vocabulary.search, beginnings))
