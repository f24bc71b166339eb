"""Filling the click log."""

import json

from sidecite.engine.clicks import import_clicks
from sidecite.engine.records import Answer, Choice, Suggestion, Task


def answer(*names, algorithm="blend", collection="small", features=None):
    """An answer whose suggestions have the ids w1, w2 and so on."""
    suggestions = tuple(Suggestion(f"w{rank}", 1 / rank, name) for rank, name in enumerate(names, 1))
    choice = Choice(algorithm, "random", 0.2)
    return Answer(Task.RELATED, collection, choice, suggestions, features=features or {}, latency_ms=3.25)


def row(request="r1", impression=1, opened=0, **columns):
    """A row of an export."""
    time = columns.get("time", "2026-03-04T12:00:00Z")
    usual = {"time": time, "updated": time, "collection": "small", "task": "related", "algorithm": "blend"}
    usual |= {"arm": "learner", "probability": 1, "latency_ms": 2.5, "rank": impression, "features": {}}
    usual |= dict.fromkeys(["copied", "added", "accepted", "rejected", "dismissed"], 0)
    return (
        usual | {"request": request, "impression": impression, "clicked": opened, "opened": opened} | columns
    )


def rows(name, impressions, clicks, **columns):
    """Lists of ten suggestions, in which the first `clicks` were opened."""
    return [row(f"{name}{n // 10}", n % 10 + 1, int(n < clicks), **columns) for n in range(impressions)]


def write_export(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def fill_log(folder, rows):
    return import_clicks([write_export(folder / "filling.jsonl", rows)])
