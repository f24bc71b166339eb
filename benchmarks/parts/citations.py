"""Building a collection with references and suggesting works from it, beside plain co-citation."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.papers import write_lines, write_paper
from benchmarks.processes import cold, probe, sidecite
from benchmarks.report import API, COMMAND, Peer, Row, Target
from benchmarks.suggesting import Asker
from benchmarks.timing import Cost
from benchmarks.workspace import Workspace
from sidecite.engine.records import Query, Task

TARGETS = {"ieee-vis": Target(), "archaeology": Target(ratio=5, seconds=0.025)}
ENTRIES = 100


def measure(workspace: Workspace) -> Iterator[Row]:
    for name, target in TARGETS.items():
        yield Row(f"{name}: build", COMMAND, workspace.built(name))
        queries = workspace.queries(name)
        texts = [Query(title=query.title, abstract=query.abstract) for query in queries]
        with workspace.home(name) as home:
            citations, related = Asker(Task.CITATIONS), Asker(Task.RELATED)
            peer = _cooccurrence(workspace, name, home, queries)
            yield Row(f"{name}: citations, warm, with reasons", API, citations.warm(queries), peer, target)
            yield Row(f"{name}: the same from the autoencoder alone", API, citations.warm(queries, "aae"))
            yield Row(f"{name}: related works, warm, with reasons", API, related.warm(texts))
            _, manuscript = write_paper(home, workspace.works(name), ENTRIES)
            for asker, what in ((citations, "citations"), (related, "related works")):
                cost = cold(sidecite, *asker.command, manuscript)
                yield Row(f"{name}: {what} for a manuscript, cold", COMMAND, cost)
            yield Row(f"{name}: citations for {len(queries)} papers", COMMAND, citations.batch(home, queries))


def _cooccurrence(workspace: Workspace, name: str, folder: Path, queries: Sequence[Query]) -> Peer:
    (folder / "train.jsonl").symlink_to(workspace.records(name))
    write_lines(folder / "queries.jsonl", queries)
    run = probe("cooccurrence", workspace.bench / "cooccurrence.py", folder)
    return Peer("cooccurrence.py", Cost(*run.found))
