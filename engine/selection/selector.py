"""`auto`: the choice of an algorithm for each request."""

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar

from sidecite.engine.arrays import Arrays
from sidecite.engine.records import Choice, Task
from sidecite.engine.selection.features import Features
from sidecite.engine.selection.learned import learned_path, load_learned
from sidecite.engine.selection.learners import Learner
from sidecite.engine.selection.policy import Policy
from sidecite.engine.selection.training import Trials, fit_policy
from sidecite.engine.settings import Section


class SelectionSettings(Section):
    name: ClassVar[str] = "selection"

    learner: Learner = Learner.FOREST  # used from the next build, and the next learning from clicks
    experiment: bool = False  # the paper's online experiment


def switch_experiment(enabled: bool) -> str:
    """Switch the online experiment on or off for every running copy, and say so."""
    settings = SelectionSettings.load()
    settings.experiment = enabled
    settings.save()
    return f"The experiment is {'on' if enabled else 'off'}."


def fit_selector(trials: Trials) -> Arrays:
    """The policy that a collection starts with, from simulated requests. Their hour means nothing."""
    timeless = [{name: value for name, value in row.items() if name != "hour"} for row in trials.features]
    return fit_policy(replace(trials, features=timeless), SelectionSettings.load().learner).to_arrays()


class Selector:
    """Follows the policy learned from clicks once there is one, and until then the collection's own."""

    def __init__(self, collection: str, task: Task, arrays: Arrays) -> None:
        self._built = Policy.from_arrays(arrays)
        self._path = learned_path(collection, task)
        self._learned: tuple[object, Policy | None] = (None, None)

    def choose(self, features: Features, available: Sequence[str], experiment: bool = False) -> Choice:
        """Pick one of the algorithms that can answer. A choice's probability counts both arms."""
        favourite = self._policy().choose(features, available)
        if not experiment:
            return Choice(favourite, "learner")
        arm, algorithm = random.choice([("learner", favourite), ("random", random.choice(available))])
        return Choice(algorithm, arm, ((algorithm == favourite) + 1 / len(available)) / 2)

    def _policy(self) -> Policy:
        """Another thread or process may have learned something since the last request."""
        with suppress(OSError):
            status = self._path.stat()
            stamp = (status.st_ino, status.st_mtime_ns)
            if stamp != self._learned[0]:
                self._learned = (stamp, load_learned(self._path))
            return self._learned[1] or self._built
        return self._built
