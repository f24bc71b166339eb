"""`sidecite evaluate completion`: the first paper's experiment."""

import argparse
from pathlib import Path

from sidecite.desktop.cli.terminal import TerminalProgress, positive, print_table, say
from sidecite.engine.collection import STARTER, open_collection
from sidecite.engine.evaluation import (
    MODELS,
    Experiment,
    Prior,
    dataset_table,
    evaluate_completion,
    result_table,
    write_report,
)
from sidecite.engine.files import make_folder
from sidecite.engine.records import Task


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--collection", default=STARTER, metavar="NAME", help="default: %(default)s")
    add("--task", choices=("citations", "subjects"), help="default: citations, if the collection has any")
    add("--output", type=Path, metavar="FOLDER", help="for the tables and the plot (default: NAME-TASK)")
    add(
        "--thresholds",
        type=positive,
        nargs="+",
        default=(),
        metavar="N",
        help="keep items used over N times (default: three that suit the data)",
    )
    add("--models", choices=MODELS, nargs="+", default=MODELS, help="default: all")
    add("--runs", type=positive, default=3, metavar="N", help="default: %(default)s")
    add("--test-from", type=positive, metavar="YEAR", help="default: the year that leaves a tenth to test")
    add(
        "--recipe",
        choices=("paper", "denoising"),
        default="paper",
        help="builds use denoising (default: paper)",
    )
    add("--prior", choices=list(map(str, Prior)), default=Prior.GAUSSIAN, help="default: %(default)s")
    add("--epochs", type=positive, metavar="N", help="default: the recipe's")
    add("--word-vectors", type=Path, metavar="FILE", help="pretrained, in word2vec format")
    add("--seed", type=positive, default=1, metavar="N", help="default: %(default)s")


def run(arguments: argparse.Namespace) -> None:
    progress = TerminalProgress()
    collection = open_collection(arguments.collection, progress)
    cites = collection.dataset(Task.CITATIONS).sets.nnz
    task = Task(arguments.task or (Task.CITATIONS if cites else Task.SUBJECTS))
    # A folder that cannot be made should fail now, and not after all the training.
    folder = make_folder(arguments.output or Path(f"{collection.name}-{task}"))
    experiment = Experiment(
        thresholds=tuple(arguments.thresholds),
        models=tuple(arguments.models),
        runs=arguments.runs,
        test_from=arguments.test_from,
        paper=arguments.recipe == "paper",
        prior=Prior(arguments.prior),
        epochs=arguments.epochs,
        word_vectors=arguments.word_vectors,
        seed=arguments.seed,
    )
    findings = evaluate_completion(collection.dataset(task), experiment, progress)
    say(f"The test records are {findings.split}.")
    print_table(*dataset_table(findings))
    print()
    print_table(*result_table(findings))
    paths = write_report(findings, f"{collection.name}: {task}", folder)
    say(f"Wrote {', '.join(map(str, paths))}.")
