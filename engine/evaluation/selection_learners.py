"""The meta-learners that the selection experiment compares: the paper's classifiers, and Sidecite's own."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from sidecite.engine.arrays import Array
from sidecite.engine.selection import Learner, Trials
from sidecite.engine.selection.features import PAPER_FEATURES, Features, common_names, only, tabulate
from sidecite.engine.selection.training import fit_policy


class Contender(NamedTuple):
    classifies: bool  # the best algorithm, as in the paper; otherwise it predicts rewards, as `auto` does
    features: str  # "paper" or "all"
    learner: Learner

    @property
    def name(self) -> str:
        return f"{self.learner}, {'classifying' if self.classifies else 'as auto'}"

    def choices(self, trials: Trials, folds: Array, seed: int) -> Array:
        """For each request, the algorithm picked by a learner that was fitted to the other folds."""
        features = [row if self.features == "all" else only(row, PAPER_FEATURES) for row in trials.features]
        choices = np.zeros(len(folds), int)
        for fold in np.unique(folds):
            taught, asked = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            lessons = Trials(trials.algorithms, [features[row] for row in taught], trials.rewards[taught])
            requests, available = [features[row] for row in asked], ~np.isnan(trials.rewards[asked])
            if self.classifies:
                choices[asked] = _classify(self.learner, lessons, requests, available, seed)
            else:
                choices[asked] = _follow_policy(self.learner, lessons, requests, available)
        return choices


def contenders() -> list[Contender]:
    return [Contender(*settings) for settings in product((True, False), ("paper", "all"), Learner)]


def _follow_policy(
    learner: Learner, lessons: Trials, requests: Sequence[Features], available: Array
) -> Array:
    policy, names = fit_policy(lessons, learner), np.array(lessons.algorithms)
    chosen = (policy.choose(row, names[can].tolist()) for row, can in zip(requests, available, strict=True))
    return np.array([lessons.algorithms.index(name) for name in chosen])


def _classify(
    learner: Learner, lessons: Trials, requests: Sequence[Features], available: Array, seed: int
) -> Array:
    """A request on which all algorithms draw teaches nothing. A shared first place is settled by lot."""
    rewards = np.nan_to_num(lessons.rewards)
    decided = np.ptp(rewards, axis=1) > 0
    lots = 1e-9 * np.random.default_rng(seed).random(rewards.shape)
    winners = (rewards + lots).argmax(axis=1)[decided]
    chances = np.zeros(available.shape)
    classes = np.unique(winners)
    if len(classes) > 1:
        names = common_names(lessons.features)
        model = _classifier(learner, seed).fit(tabulate(lessons.features, names)[decided], winners)
        chances[:, classes] = model.predict_proba(tabulate(requests, names))
    else:
        chances[:, classes] = 1
    chosen: Array = np.where(available, chances, -1).argmax(axis=1)
    return chosen


def _classifier(learner: Learner, seed: int) -> Any:
    """The paper used H2O and names no settings, so the sizes are H2O's defaults."""
    from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    if learner == Learner.FOREST:
        return RandomForestClassifier(50, max_depth=20, random_state=seed)
    if learner == Learner.BOOSTING:
        return GradientBoostingClassifier(
            n_estimators=50, max_depth=5, min_samples_leaf=10, random_state=seed
        )
    return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
