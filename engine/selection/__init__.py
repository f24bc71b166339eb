"""The meta-learner, which picks an algorithm for each request."""

from sidecite.engine.selection.features import describe
from sidecite.engine.selection.learners import Learner
from sidecite.engine.selection.selector import SelectionSettings, Selector, fit_selector, switch_experiment
from sidecite.engine.selection.training import Trials

__all__ = [
    "Learner",
    "SelectionSettings",
    "Selector",
    "Trials",
    "describe",
    "fit_selector",
    "switch_experiment",
]
