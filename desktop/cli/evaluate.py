"""`sidecite evaluate`: the papers' experiments."""

import argparse

from sidecite.desktop.cli import evaluate_completion, evaluate_selection

_EXPERIMENTS = {
    "completion": (
        evaluate_completion,
        "compare the autoencoders and their baselines at finding a hidden item",
    ),
    "selection": (evaluate_selection, "compare the searches and the meta-learners on reading lists"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    experiments = parser.add_subparsers(dest="experiment", required=True)
    for name, (module, text) in _EXPERIMENTS.items():
        module.configure(experiments.add_parser(name, help=text, description=text))


def run(arguments: argparse.Namespace) -> None:
    _EXPERIMENTS[arguments.experiment][0].run(arguments)
