"""Opening, searching and sharing a collection, and running the papers' experiments on it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.papers import write_lines
from benchmarks.processes import sidecite
from benchmarks.report import API, COMMAND, Row
from benchmarks.timing import once, per_call
from benchmarks.workspace import COLLECTION, Workspace
from sidecite.engine.collection import open_collection
from sidecite.engine.records import Work

SEARCHES = 70
LISTS, LISTED = 20, 10
CHOSEN = ("--collection", COLLECTION)


def measure(workspace: Workspace) -> Iterator[Row]:
    for name in ("ieee-vis", "archaeology"):
        with workspace.home(name) as home:
            rows = list(_reading(workspace, name, home))
            if name == "ieee-vis":  # On a large collection these take about as long as building it.
                rows += _reworking(workspace.works(name), home)
        yield from (row._replace(what=f"{name}: {row.what}") for row in rows)


def _reading(workspace: Workspace, name: str, home: Path) -> Iterator[Row]:
    yield Row("open", API, once(open_collection, COLLECTION))
    titles = (filter(str.isalpha, work.title.lower().split()) for work in workspace.works(name)[:SEARCHES])
    searches = [" ".join(sorted(words, key=len)[-2:]) for words in titles]
    yield Row("search for two words", API, per_call(open_collection(COLLECTION).search, searches))
    yield Row("show", COMMAND, sidecite("collection", "show", COLLECTION))
    yield Row("export", COMMAND, sidecite("collection", "export", COLLECTION, home / "shared.sidecite"))


def _reworking(works: Sequence[Work], home: Path) -> Iterator[Row]:
    yield Row("import", COMMAND, sidecite("collection", "import", home / "shared.sidecite", "--name", "copy"))
    brief = ("--runs", 1, "--epochs", 1, "--thresholds", 5, "--output", home / "completion")
    yield Row("evaluate completion, one epoch", COMMAND, sidecite("evaluate", "completion", *CHOSEN, *brief))
    ids = tuple(work.id for work in works[: LISTS * LISTED])
    lists = [Work(f"list{number}", "A list", references=ids[number::LISTS]) for number in range(LISTS)]
    cost = sidecite("evaluate", "selection", write_lines(home / "lists.jsonl", lists), *CHOSEN)
    yield Row(f"evaluate selection, {len(ids)} requests", COMMAND, cost)
