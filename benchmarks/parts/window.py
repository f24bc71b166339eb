"""The real window on a virtual screen: starting, writing, labelling, and how long its thread stalls."""

import subprocess
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from benchmarks.papers import write_batch, write_paper
from benchmarks.processes import REPEATS, cold, probe
from benchmarks.report import WINDOW, Peer, Row, Target
from benchmarks.timing import Cost, combined
from benchmarks.workspace import COLLECTION, Workspace
from sidecite.desktop.writing.settings import WritingSettings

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
        yield from _starting(workspace, screen)
        for name, entries in (("ieee-vis", 100), ("archaeology", 100), ("archaeology", 10_000)):
            entries = workspace.scaled(entries)
            with workspace.home(name) as home:
                bibliography, manuscript = write_paper(home, workspace.works(name), entries)
                WritingSettings(collection=COLLECTION).save()
                tour = _take(screen, "writing", bibliography, "--manuscript", manuscript)
            yield from _rows(f"{name}, {entries:,} entries", tour)
        for name in ("econbiz", "tibkat-de"):
            with workspace.home(name) as home:
                batch = write_batch(home, workspace.queries(name))
                tour = _take(screen, "labelling", "label", batch, "--collection", COLLECTION)
            yield from _rows(f"{name}, labelling", tour)


def _starting(workspace: Workspace, screen: dict[str, str]) -> Iterator[Row]:
    def paint_empty() -> Cost:
        run = probe("empty_window", **screen)
        return Cost(run.found - run.started)

    with workspace.home():
        first, *later = (_take(screen, "start", "--sample") for _ in range(1 + REPEATS))
    empty = Peer("an empty window", cold(paint_empty))
    yield Row("first paint", WINDOW, combined(tour.paint for tour in later), empty, Target(ratio=2))
    yield Row(f"the sample: {FIRST}", WINDOW, combined(tour.steps[FIRST] for tour in later), target=SOON)
    yield Row("the same on first use, which indexes the starter", WINDOW, first.steps[FIRST])


def _rows(scene: str, tour: Tour) -> Iterator[Row]:
    for step, cost in tour.steps.items():
        yield Row(f"{scene}: {step}", WINDOW, cost, target=SOON if step == FIRST else Target())
    step = max(tour.stalls, key=tour.stalls.get)
    yield Row(f"{scene}: longest stall ({step})", WINDOW, Cost(tour.stalls[step]), target=FLUID)
    yield Row(f"{scene}: all of this", WINDOW, tour.whole, target=LEAN)


def _take(screen: dict[str, str], *words: object) -> Tour:
    run = probe("window", *words, **screen)
    found, costs = run.found, defaultdict(list)
    for step, wall, cpu in found["steps"]:
        costs[step].append(Cost(wall, cpu))
    steps = {step: combined(each) for step, each in costs.items()}
    return Tour(Cost(found["painted"] - run.started), steps, found["stalls"], run.cost)


@contextmanager
def _screen() -> Iterator[dict[str, str]]:
    """The environment variables that lead to a virtual screen of our own."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield {"DISPLAY": f":{int(server.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()
