"""Turns any algorithm's scores into probabilities, by a logistic model fitted on held-out requests."""

from collections.abc import Sequence

import numpy as np

from sidecite.engine.arrays import Array

_FEWEST_RIGHT_ANSWERS = 20


def _inputs(scores: Array, known: int) -> Array:
    logs = np.log(scores.astype(np.float64))
    return np.column_stack(np.broadcast_arrays(logs, logs[:1], np.log1p(known), 1.0))


def fit_calibration(rankings: Sequence[tuple[Array, int, Array]]) -> Array | None:
    """Coefficients from (scores, number of known items, which were right); None if there are too few."""
    from sklearn.linear_model import LogisticRegression

    rankings = [ranking for ranking in rankings if len(ranking[0])]
    right = np.concatenate([[], *(hits for _, _, hits in rankings)])
    if min(right.sum(), len(right) - right.sum()) < _FEWEST_RIGHT_ANSWERS:
        return None
    inputs = np.concatenate([_inputs(scores, known) for scores, known, _ in rankings])
    model = LogisticRegression(solver="newton-cholesky").fit(inputs[:, :-1], right)
    coefficients = np.append(model.coef_, model.intercept_)
    return coefficients if coefficients[0] > 0 else None


def probabilities(scores: Array, known: int, coefficients: Array | None) -> Array:
    """For scores that are best first. Without coefficients, they are only squeezed between 0 and 1."""
    odds = (
        scores if coefficients is None or not len(scores) else np.exp(_inputs(scores, known) @ coefficients)
    )
    chances: Array = odds / (1 + odds)
    return chances
