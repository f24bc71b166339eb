"""Writing, pooling, reporting and exporting simulated click logs."""

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec

from benchmarks.processes import sidecite
from benchmarks.report import API, COMMAND, Row
from benchmarks.timing import once, per_call
from benchmarks.workspace import Workspace
from sidecite.engine import clicks
from sidecite.engine.records import Answer, Choice, Suggestion, Task

SIZES = (10_000, 1_000_000)  # impressions
START = datetime(2026, 1, 1, tzinfo=UTC)
SUGGESTIONS = tuple(Suggestion(f"w{rank}", 1 / rank, "") for rank in range(1, 11))


def measure(workspace: Workspace) -> Iterator[Row]:
    for size in map(workspace.scaled, SIZES):
        with workspace.home() as home:
            rows = list(_use(home, size))
            with workspace.home():
                rows.append(Row("import CSV", COMMAND, sidecite("clicks", "import", home / "out.csv")))
        yield from (row._replace(what=f"{size:,} impressions: {row.what}") for row in rows)


def _use(home: Path, size: int) -> Iterator[Row]:
    _simulate(home / "log.jsonl", size)
    yield Row("import JSON Lines", COMMAND, sidecite("clicks", "import", home / "log.jsonl"))
    yield Row("report", COMMAND, sidecite("clicks", "report"))
    yield Row("report", API, once(clicks.report_clicks))
    for what, name in (("export JSON Lines", "out.jsonl"), ("export CSV", "out.csv")):
        yield Row(what, COMMAND, sidecite("clicks", "export", "--output", home / name))
    log = clicks.ClickLog()

    def record(answer: Answer) -> tuple[Suggestion, ...]:
        request = log.record(answer)
        for rank, suggestion in enumerate(answer.suggestions, 1):
            log.shown(request, suggestion.id, rank)
        log.flush()
        return answer.suggestions

    answers = [Answer(Task.RELATED, "simulated", Choice("blend"), SUGGESTIONS)] * 100
    yield Row("log a list and wait for the disk", API, per_call(record, answers))


def _simulate(path: Path, impressions: int) -> None:
    generator = random.Random(0)
    with path.open("wb") as file:
        for number in range(impressions // 10):
            request, time = f"r{generator.randbytes(12).hex()}", START + timedelta(minutes=5 * number)
            algorithm, task = generator.choice(["aae", "blend", "cooccurrence"]), generator.choice(list(Task))
            features = {f"feature_{each}": round(generator.random(), 6) for each in range(12)}
            for rank in range(1, 11):
                opened = int(generator.random() < 0.2 / rank)
                asked = (request, rank, time, "simulated", task, algorithm, "random", 0.5, 3.2)
                row = clicks.Row(*asked, rank, opened, opened, 0, 0, 0, 0, 0, time, features)
                file.write(msgspec.json.encode(row) + b"\n")
