"""The paper's three learners: fitted by scikit-learn, then kept and run as plain arrays."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

import numpy as np

from sidecite.engine.arrays import Array, Arrays

_DEPTH = 4


class Learner(StrEnum):
    FOREST = "forest"
    BOOSTING = "boosting"
    LINEAR = "linear"


def fit_regressor(learner: Learner, table: Array, targets: Array) -> Any:
    """A small, smooth model: rewards are noisy, and there are at most some thousands."""
    from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    leaf = max(8, len(targets) // 40)
    trees = {"n_estimators": 16, "min_samples_leaf": leaf, "max_features": 0.6, "random_state": 0}
    if learner == Learner.FOREST:
        return RandomForestRegressor(max_depth=_DEPTH, **trees).fit(table, targets)
    if learner == Learner.BOOSTING:
        return GradientBoostingRegressor(max_depth=2, learning_rate=0.2, **trees).fit(table, targets)
    return make_pipeline(StandardScaler(), Ridge(alpha=10.0)).fit(table.astype(np.float64), targets)


def export(model: Any) -> Arrays:
    """Any of the learners as an intercept, a slope for each feature, and a sum of trees."""
    if hasattr(model, "steps"):
        scaler, ridge = model
        slopes = ridge.coef_ / scaler.scale_
        return {"intercept": np.array(ridge.intercept_ - slopes @ scaler.mean_), "slopes": slopes}
    trees = [estimator.tree_ for estimator in np.ravel(model.estimators_)]
    boosted = hasattr(model, "init_")
    return {
        "intercept": np.array(model.init_.constant_.item() if boosted else 0.0),
        "slopes": np.zeros(model.n_features_in_),
        **_flatten(trees, model.learning_rate if boosted else 1 / len(trees)),
    }


def _flatten(trees: Sequence[Any], weight: float) -> Arrays:
    """All trees' nodes in one table. A leaf leads to itself, so every path can take the same steps."""
    roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
    children = []
    for root, tree in zip(roots, trees, strict=True):
        pairs = np.array([tree.children_left, tree.children_right])
        children.append(root + np.where(pairs < 0, np.arange(tree.node_count), pairs))
    return {
        "roots": roots,
        "children": np.hstack(children),
        "features": np.concatenate([tree.feature.clip(0) for tree in trees]),
        "thresholds": np.concatenate([tree.threshold for tree in trees]),
        "values": weight * np.concatenate([tree.value.ravel() for tree in trees]),
    }


def predict(model: Arrays, table: Array) -> Array:
    """What the exported model's original predicts for each row."""
    predictions: Array = model["intercept"] + table @ model["slopes"]
    if "roots" in model:
        rows, nodes = np.arange(len(table))[:, None], model["roots"]
        for _ in range(_DEPTH):
            right = table[rows, model["features"][nodes]] > model["thresholds"][nodes]
            nodes = model["children"][right.view(np.uint8), nodes]
        predictions += model["values"][nodes].sum(axis=1)
    return predictions
