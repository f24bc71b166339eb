"""`sidecite evaluate selection`: the second paper's offline experiment."""

import argparse
from pathlib import Path

from sidecite.desktop.cli.terminal import TerminalProgress, positive, print_json, print_table, say
from sidecite.engine.collection import STARTER, open_collection
from sidecite.engine.evaluation import FOLDS, SelectionScore, evaluate_selection
from sidecite.engine.formats import read_records
from sidecite.engine.records import Work
from sidecite.engine.text import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "lists",
        nargs="?",
        type=Path,
        metavar="LISTS",
        help="works whose references are the reading lists (default: the collection's own records)",
    )
    parser.add_argument("--collection", default=STARTER, metavar="NAME", help="default: %(default)s")
    parser.add_argument("--blend", action="store_true", help="add the blend to the paper's four searches")
    parser.add_argument(
        "--limit", type=positive, default=10, metavar="N", help="results scored (default: 10)"
    )
    parser.add_argument(
        "--requests", type=positive, default=2000, metavar="N", help="at most (default: 2000)"
    )
    parser.add_argument("--seed", type=positive, default=1, metavar="N", help="default: 1")
    parser.add_argument("--format", choices=("table", "jsonl"), default="table")


def run(arguments: argparse.Namespace) -> None:
    progress = TerminalProgress()
    lists = None
    if arguments.lists:
        lists = [record for record in read_records(arguments.lists, progress) if isinstance(record, Work)]
    result = evaluate_selection(
        open_collection(arguments.collection, progress),
        lists,
        blend=arguments.blend,
        limit=arguments.limit,
        most=arguments.requests,
        seed=arguments.seed,
        progress=progress,
    )
    say(f"{counted(result.requests, 'request')} from {counted(result.lists, 'list')}, in {FOLDS} folds.")
    if arguments.format == "jsonl":
        for score in result.scores:
            print_json(score._asdict())
    else:
        header = ["System", "Features", "Precision", "Recall", "F1", "p vs random", "p vs best"]
        print_table(header, map(_row, result.scores))


def _row(score: SelectionScore) -> list[str]:
    means = (f"{mean:.4f}" for mean in (score.precision, score.recall, score.f1))
    tests = (
        "same" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}" for p in (score.p_random, score.p_best)
    )
    return [score.system, score.features, *means, *tests]
