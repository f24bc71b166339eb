"""Fitting a policy, to simulated requests or to clicks. Each departure must pass a held-out test."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sidecite.engine.arrays import Array, Arrays
from sidecite.engine.selection.features import Features, common_names, tabulate
from sidecite.engine.selection.learners import Learner, export, fit_regressor, predict
from sidecite.engine.selection.policy import Challenger, Policy

FOLDS = 3
SURE = 3.0  # standard errors; high, because several challengers and margins are tried, again and again
FEWEST = 20  # rewards on each side of a comparison
_QUANTILES = (0.25, 0.5, 0.75)  # of the predicted leads, tried as margins beside zero


@dataclass(frozen=True)
class Trials:
    """Requests, and what algorithms earned on them."""

    algorithms: Sequence[str]  # in order of prior merit
    features: Sequence[Features]
    rewards: Array  # requests by algorithms; NaN where one could not answer, or was not asked
    probabilities: Array | None = None  # for logged requests: the chance that their one algorithm had


def fit_policy(trials: Trials, learner: Learner) -> Policy:
    evidence = _Evidence(trials, learner)
    order = evidence.order()
    names = [trials.algorithms[column] for column in order]
    margins = {column: evidence.margin(column, order[0]) for column in order[1:]}
    challengers = {
        trials.algorithms[column]: Challenger(margin, evidence.fit(column, order[0]))
        for column, margin in margins.items()
        if margin is not None
    }
    if not challengers:
        return Policy(names)
    return Policy(names, evidence.names, evidence.fit(order[0], order[0]), challengers)


class _Evidence:
    """Trials as tables. Algorithms are column numbers here."""

    def __init__(self, trials: Trials, learner: Learner) -> None:
        self.learner = learner
        self.paired = trials.probabilities is None
        self.rewards = np.reshape(trials.rewards, (len(trials.features), len(trials.algorithms)))
        self.seen = ~np.isnan(self.rewards)
        chances = np.ones(len(self.rewards)) if trials.probabilities is None else trials.probabilities
        self.weights = 1 / np.maximum(chances, 0.05)
        self.features = trials.features
        self.names = common_names(trials.features)
        self.table = tabulate(trials.features, self.names)
        self._predictions: dict[int, Array] = {}

    def order(self) -> list[int]:
        """The prior order, but that an algorithm moves ahead of the first one that it surely beats."""
        order: list[int] = []
        for column in range(self.rewards.shape[1]):
            beaten = (
                place
                for place, other in enumerate(order)
                if self._sure_gain(column, other, self._comparable(column, other)) > 0
            )
            order.insert(next(beaten, len(order)), column)
        return order

    def margin(self, column: int, leader: int) -> float | None:
        """The predicted lead above which a challenger surely gains most, if there is one."""
        rows = self._comparable(column, leader)
        if self.seen[rows][:, [column, leader]].sum(axis=0).min() < 2 * FEWEST or not self.names:
            return None
        leads = self._held_out(column, leader) - self._held_out(leader, leader)
        if not (ahead := leads[rows & (leads > 0)]).size:
            return None
        margins = [0.0, *np.quantile(ahead, _QUANTILES).tolist()]
        gains = [self._sure_gain(column, leader, rows & (leads > margin)) for margin in margins]
        return margins[int(np.argmax(gains))] if max(gains) > 0 else None

    def fit(self, column: int, leader: int, rows: Array | bool = True) -> Arrays:
        """Predict a reward. Paired ones count from the leader's, which cancels how hard a request is."""
        targets = self.rewards[:, column] - (self.rewards[:, leader] if self.paired else 0)
        rows = rows & ~np.isnan(targets)
        if not targets[rows].any():
            return {"intercept": np.array(0.0), "slopes": np.zeros(len(self.names))}
        return export(fit_regressor(self.learner, self.table[rows], targets[rows]))

    def _held_out(self, column: int, leader: int) -> Array:
        """Predictions for each row from models that never saw it, nor the like requests next to it."""
        if column not in self._predictions:
            folds = np.arange(len(self.table)) // 10 % FOLDS
            predictions = self._predictions[column] = np.zeros(len(folds))
            for fold in range(FOLDS):
                model = self.fit(column, leader, folds != fold)
                predictions[folds == fold] = predict(model, self.table[folds == fold])
        return self._predictions[column]

    def _comparable(self, column: int, other: int) -> Array:
        """The requests that both could answer. A log does not say, so it is judged by what they held."""
        if self.paired:
            return np.asarray(self.seen[:, column] & self.seen[:, other])
        shared = np.intersect1d(self._kinds[self.seen[:, column]], self._kinds[self.seen[:, other]])
        return np.isin(self._kinds, shared)

    @cached_property
    def _kinds(self) -> Array:
        kinds: Array = (tabulate(self.features, ["mean_idf", "has_abstract", "recognised"]) > 0) @ [1, 2, 4]
        return kinds

    def _sure_gain(self, column: int, other: int, rows: Array) -> float:
        """A lower bound on the reward gained by answering `rows` with one algorithm instead of the other.

        The means are weighted by inverse probability. Where both answered every row, this is a paired test.
        """
        weights = self.seen[rows][:, [column, other]] * self.weights[rows, None]
        if np.count_nonzero(weights, axis=0).min() < FEWEST:
            return 0.0
        weights /= weights.sum(axis=0)
        rewards = np.nan_to_num(self.rewards[rows][:, [column, other]])
        means = (weights * rewards).sum(axis=0)
        error = np.linalg.norm(np.diff(weights * (rewards - means.mean())))
        if not self.paired:  # A short run without a click has no spread of its own, yet proves little.
            error = max(error, rewards[weights > 0].std() * np.linalg.norm(weights))
        return float((means[0] - means[1] - SURE * error) * len(rewards))
