"""Ranking quality and calibration by the yardstick: python -m benchmarks.quality DATA --work DIR

It answers through the command line, as `yardstick.py run` does, but builds each set only once.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.processes import SIDECITE, run
from benchmarks.workspace import COLLECTION, Workspace


class Trial(NamedTuple):
    set: str
    task: str
    figure: str
    known: int | None = None


TRIALS = (
    Trial("ieee-vis", "citations", "mrr"),
    Trial("ieee-vis", "citations", "mrr", known=3),
    Trial("archaeology", "citations", "mrr"),
    Trial("econbiz", "subjects", "f1@5"),
    Trial("econbiz", "completion", "mrr"),
    Trial("tibkat-de", "subjects", "f1@5"),
    Trial("tibkat-de", "completion", "mrr"),
    Trial("researchers", "related", "f1@10"),
    Trial("ieee-vis", "related", "f1@10"),
)
BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0001)


def answer(workspace: Workspace, trial: Trial, algorithm: str) -> tuple[Path, Path]:
    """The folder of cases, and the file of rankings for them."""
    workspace.built(trial.set)
    cases = workspace.cases(trial.set, trial.task, known=trial.known)
    words = ["suggest", "subjects" if trial.task == "completion" else trial.task, "--collection", COLLECTION]
    words += ["--batch", cases / "queries.jsonl", "--algorithm", algorithm]
    words += ["--limit", 100, "--format", "jsonl"]
    rankings = cases / f"{algorithm}.jsonl"
    rankings.write_text(run(SIDECITE, *words, SIDECITE_HOME=workspace.work / trial.set / "home").output)
    return cases, rankings


def lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def reliability(cases: Path, rankings: Path) -> Iterator[str]:
    """For each band of probability in the first ten, the mean claim and the share that was right."""
    queries, answers = lines(cases / "queries.jsonl"), lines(cases / "answers.jsonl")
    claimed, right = np.array(
        [
            (suggestion["score"], suggestion["id"] in answer["relevant"] + query.get("references", []))
            for query, answer, reply in zip(queries, answers, lines(rankings), strict=True)
            for suggestion in reply["suggestions"][:10]
        ]
    ).T
    bands = np.digitize(claimed, BANDS)
    for band in np.unique(bands):
        inside = bands == band
        yield f"{claimed[inside].mean():.2f}: {right[inside].mean():.2f} of {inside.sum():,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, required=True, help="as for `python -m benchmarks`")
    parser.add_argument("--sets", nargs="+", default=[trial.set for trial in TRIALS])
    parser.add_argument("--algorithms", nargs="+", default=["auto"])
    arguments = parser.parse_args()
    data = arguments.data.absolute()
    workspace = Workspace(data, arguments.work.absolute(), data.parent / "bench")
    for trial in (trial for trial in TRIALS if trial.set in arguments.sets):
        for algorithm in arguments.algorithms:
            if trial.task == "related" and algorithm in ("aae", "cooccurrence"):
                continue
            cases, rankings = answer(workspace, trial, algorithm)
            figures = run(sys.executable, workspace.bench / "yardstick.py", "score", cases, rankings).found
            print(trial.set, cases.name, algorithm, trial.figure, figures[trial.figure], flush=True)
            if algorithm == "auto" and (trial.known or trial.task in ("subjects", "related")):
                # For an early draft, whatever the uncut case cites is right.
                uncut = workspace.cases(trial.set, trial.task)
                print("  claimed: right", *reliability(uncut, rankings), sep=" | ")


if __name__ == "__main__":
    main()
