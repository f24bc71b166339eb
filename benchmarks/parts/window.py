"""The real window on a virtual screen: starting, writing, labelling, and how long its thread stalls."""

import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.papers import write_batch, write_paper
from benchmarks.processes import cold, probe
from benchmarks.report import WINDOW, Peer, Row, Target
from benchmarks.timing import Cost, combined
from benchmarks.workspace import COLLECTION, Workspace
from sidecite.desktop.writing.settings import WritingSettings
from sidecite.engine.records import Work

Screen = dict[str, str]  # the environment variables that lead to one

LARGE = "archaeology"
FEW, MANY = 100, 10_000  # entries in the library
FIRST = "first suggestions"
SOON = Target(seconds=1)
FLUID = Target(seconds=0.1)
LEAN = Target(megabytes=500)


class Tour(NamedTuple):
    paint: Cost
    steps: dict[str, Cost]
    stalls: dict[str, float]
    whole: Cost


def measure(workspace: Workspace) -> Iterator[Row]:
    with _screen() as screen:
        for scene in (_first_paint, _writing, _labelling, _with_starter):
            yield from scene(workspace, screen)


def _first_paint(workspace: Workspace, screen: Screen) -> Iterator[Row]:
    def paint_empty() -> Cost:
        run = probe("empty_window", **screen)
        return Cost(run.found - run.started)

    with workspace.home(LARGE) as home:
        words = _paper(home, workspace.works(LARGE), FEW)
        ours = cold(lambda: _take(screen, "start", *words).paint)
    yield Row("first paint", WINDOW, ours, Peer("an empty window", cold(paint_empty)), Target(ratio=2))


def _writing(workspace: Workspace, screen: Screen) -> Iterator[Row]:
    for name, entries in (("ieee-vis", FEW), (LARGE, FEW), (LARGE, workspace.scaled(MANY))):
        with workspace.home(name) as home:
            tour = _take(screen, "writing", *_paper(home, workspace.works(name), entries))
        yield from _rows(f"{name}, {entries:,} entries", tour)


def _labelling(workspace: Workspace, screen: Screen) -> Iterator[Row]:
    for name in ("econbiz", "tibkat-de"):
        with workspace.home(name) as home:
            batch = write_batch(home, workspace.queries(name))
            tour = _take(screen, "labelling", "label", batch, "--collection", COLLECTION)
        yield from _rows(f"{name}, labelling", tour)


def _with_starter(workspace: Workspace, screen: Screen) -> Iterator[Row]:
    """The sample comes first, since the Collections view would otherwise be the one to index the starter."""
    with workspace.home(LARGE) as home:
        first, second = (_take(screen, "start", "--sample").steps[FIRST] for _ in range(2))
        yield Row(f"the sample, indexing the starter on first use: {FIRST}", WINDOW, first)
        yield Row(f"the sample, from then on: {FIRST}", WINDOW, second, target=SOON)
        tour = _take(screen, "browsing", *_paper(home, workspace.works(LARGE), FEW))
    yield from _rows(f"{LARGE} and the starter", tour)


def _paper(home: Path, works: Sequence[Work], entries: int) -> tuple[object, ...]:
    """The arguments that open a paper, with the collection chosen and no question left to ask."""
    bibliography, manuscript = write_paper(home, works, entries)
    WritingSettings(collection=COLLECTION, exports={str(bibliography.resolve()): False}).save()
    return bibliography, "--manuscript", manuscript


def _rows(scene: str, tour: Tour) -> Iterator[Row]:
    for step, cost in tour.steps.items():
        yield Row(f"{scene}: {step}", WINDOW, cost, target=SOON if step == FIRST else Target())
    step = max(tour.stalls, key=tour.stalls.get)
    yield Row(f"{scene}: longest stall ({step})", WINDOW, Cost(tour.stalls[step]), target=FLUID)
    yield Row(f"{scene}: all of this", WINDOW, tour.whole, target=LEAN)


def _take(screen: Screen, *words: object) -> Tour:
    run = probe("window", *words, **screen)
    found, costs = run.found, defaultdict(list)
    for step, wall, cpu in found["steps"]:
        costs[step].append(Cost(wall, cpu))
    steps = {step: combined(each) for step, each in costs.items()}
    return Tour(Cost(found["painted"] - run.started), steps, found["stalls"], run.cost)


@contextmanager
def _screen() -> Iterator[Screen]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield {"DISPLAY": f":{int(server.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()
