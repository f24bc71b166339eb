"""Opening, searching and sharing a collection, and running the papers' experiments on it."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.processes import sidecite
from benchmarks.report import API, COMMAND, Row
from benchmarks.timing import once, per_call
from benchmarks.workspace import COLLECTION, Workspace
from sidecite.engine.collection import open_collection

SEARCHES = 70
CHOSEN = ("--collection", COLLECTION)


def measure(workspace: Workspace) -> Iterator[Row]:
    for name in ("ieee-vis", "archaeology"):
        with workspace.home(name) as home:
            rows = list(_reading(workspace, name, home))
            if name == "ieee-vis":  # On a large collection these take about as long as building it.
                rows += _reworking(workspace.records(name), home)
        yield from (row._replace(what=f"{name}: {row.what}") for row in rows)


def _reading(workspace: Workspace, name: str, home: Path) -> Iterator[Row]:
    yield Row("open", API, once(open_collection, COLLECTION))
    titles = (filter(str.isalpha, work.title.lower().split()) for work in workspace.works(name)[:SEARCHES])
    searches = [" ".join(sorted(words, key=len)[-2:]) for words in titles]
    yield Row("search for two words", API, per_call(open_collection(COLLECTION).search, searches))
    yield Row("show", COMMAND, sidecite("collection", "show", COLLECTION))
    yield Row("export", COMMAND, sidecite("collection", "export", COLLECTION, home / "shared.sidecite"))


def _reworking(lists: Path, home: Path) -> Iterator[Row]:
    yield Row("import", COMMAND, sidecite("collection", "import", home / "shared.sidecite", "--name", "copy"))
    brief = ("--runs", 1, "--epochs", 1, "--thresholds", 5, "--output", home / "completion")
    yield Row("evaluate completion, one epoch", COMMAND, sidecite("evaluate", "completion", *CHOSEN, *brief))
    cost = sidecite("evaluate", "selection", lists, *CHOSEN, "--requests", 500)
    yield Row("evaluate selection, 500 requests", COMMAND, cost)
