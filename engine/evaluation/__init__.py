"""The experiments of the two papers, on any collection."""

from sidecite.engine.evaluation.completion import MODELS, Experiment, Findings, evaluate_completion
from sidecite.engine.evaluation.completion_report import dataset_table, result_table, write_report
from sidecite.engine.evaluation.selection import FOLDS, SelectionResult, SelectionScore, evaluate_selection
from sidecite.engine.models.autoencoder import Prior

__all__ = [
    "FOLDS",
    "MODELS",
    "Experiment",
    "Findings",
    "Prior",
    "SelectionResult",
    "SelectionScore",
    "dataset_table",
    "evaluate_completion",
    "evaluate_selection",
    "result_table",
    "write_report",
]
