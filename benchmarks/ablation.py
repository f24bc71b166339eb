"""What each signal adds to the blend, on the dev cases: python -m benchmarks.ablation DATA SET --work DIR

Each row trains the ranker again without one signal's columns. The candidates that it put forward stay in.
"""

import argparse
import json
from itertools import chain
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
import torch

from benchmarks.workspace import Workspace
from sidecite.engine.collection import Collection, build_collection, open_collection
from sidecite.engine.formats import read_queries, read_records
from sidecite.engine.matrices import best
from sidecite.engine.models.algorithm import Training
from sidecite.engine.models.blend.learning import fit_ranker
from sidecite.engine.models.blend.lessons import Lesson
from sidecite.engine.models.blend.ranker import Ranker, Sheet
from sidecite.engine.records import Task
from sidecite.engine.training import grading
from sidecite.engine.training.quality import reciprocal_rank
from sidecite.engine.vocabulary import read_vocabulary

TASKS = {"ieee-vis": ("citations", Task.CITATIONS), "econbiz": ("completion", Task.SUBJECTS)}


def build(workspace: Workspace, name: str, cases: Path, task: Task) -> tuple[Collection, list[Lesson]]:
    """A real build, and the lessons that it trained the task's ranker on."""
    vocabulary = workspace.vocabulary(name)
    records = chain(read_vocabulary(vocabulary) if vocabulary else (), read_records(cases / "train.jsonl"))
    with patch.object(grading, "grade", wraps=grading.grade) as grade:
        build_collection("ablation", records)
    return open_collection("ablation"), next(
        call.args[2] for call in grade.mock_calls if call.args[0] == task
    )


def signal_of(column: str) -> str:
    return "searches" if column.startswith(("mlt", "tfidf")) else column.partition(".")[0]


def without(sheet: Sheet, signal: str) -> Sheet:
    kept = [place for place, name in enumerate(sheet.names) if signal_of(name) != signal]
    return sheet._replace(names=tuple(sheet.names[place] for place in kept), values=sheet.values[kept])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("set", choices=TASKS)
    parser.add_argument("--work", type=Path, required=True, help="as for `python -m benchmarks`")
    arguments = parser.parse_args()
    data, (kind, task) = arguments.data.absolute(), TASKS[arguments.set]
    workspace = Workspace(data, arguments.work.absolute(), data.parent / "bench")
    cases = workspace.cases(arguments.set, kind, "dev")
    with workspace.home():
        collection, lessons = build(workspace, arguments.set, cases, task)
        blend = collection.algorithm(task, "blend")
        sheets = [
            blend.sheet(collection.request(task, query)) for query in read_queries(cases / "queries.jsonl")
        ]
        lines = (cases / "answers.jsonl").read_text().splitlines()
        answers = [collection.numbers(task, json.loads(line)["relevant"]) for line in lines]
    torch.set_num_threads(1)  # as in a build
    for signal in ["nothing", *sorted({signal_of(name) for sheet in sheets for name in sheet.names})]:
        fewer = [lesson._replace(sheet=without(lesson.sheet, signal)) for lesson in lessons]
        ranker = Ranker(fit_ranker(fewer, Training()))
        ranked = (sheet.items[best(ranker.odds(sheet), 100)] for sheet in sheets)
        hits = (np.isin(items, answer) for items, answer in zip(ranked, answers, strict=True))
        print(f"without {signal}: MRR {fmean(map(reciprocal_rank, hits)):.4f}", flush=True)


if __name__ == "__main__":
    main()
