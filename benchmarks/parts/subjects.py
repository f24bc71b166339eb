"""Building a labelled collection and suggesting subjects from it, beside Annif."""

from collections.abc import Iterator

from benchmarks.annif import Annif
from benchmarks.processes import cold, sidecite
from benchmarks.report import API, COMMAND, Row, Target
from benchmarks.suggesting import Asker
from benchmarks.workspace import Workspace
from sidecite.engine.records import Task

HALF = Target(ratio=0.5)


def measure(workspace: Workspace) -> Iterator[Row]:
    for name in ("econbiz", "tibkat-de"):
        built = workspace.built(name)
        annif = workspace.annif and Annif(workspace, name)
        yield Row(f"{name}: build", COMMAND, built, annif and annif.built, Target(ratio=1, clock="cpu"))
        if annif:
            yield Row(f"{name}: the same build", COMMAND, built, annif.trained, Target(clock="cpu"))
        yield from _suggest(workspace, name, annif)


def _suggest(workspace: Workspace, name: str, annif: Annif | None) -> Iterator[Row]:
    queries = workspace.queries(name)
    with workspace.home(name) as home:
        asker = Asker(Task.SUBJECTS)
        yield Row(
            f"{name}: warm, with reasons", API, asker.warm(queries), annif and annif.warm(queries), HALF
        )
        title = asker.covered_title(queries)
        light = HALF._replace(condition=("no torch", "torch" not in asker.imports(f"--title={title}")))
        cost = cold(sidecite, *asker.command, f"--title={title}")
        yield Row(f"{name}: cold", COMMAND, cost, annif and annif.cold(title), light)
        cost = asker.batch(home, queries)
        yield Row(f"{name}: {len(queries)} titles", COMMAND, cost, annif and annif.batch(queries))
