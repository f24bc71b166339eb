import numpy as np
import pytest

from sidecite.engine.models.calibration import fit_calibration, probabilities


def rankings(count, rng):
    """Scores whose true odds are their square, divided by ten."""
    for _ in range(count):
        scores = np.sort(rng.lognormal(size=20))[::-1]
        yield scores, 3, rng.random(20) < scores**2 / (10 + scores**2)


def test_probabilities_match_how_often_a_score_is_right():
    coefficients = fit_calibration(list(rankings(500, np.random.default_rng(0))))
    scores = np.array([5.0, 3.0, 1.0])
    assert probabilities(scores, 3, coefficients) == pytest.approx(scores**2 / (10 + scores**2), abs=0.03)


def test_too_few_right_answers_give_no_calibration():
    assert fit_calibration(list(rankings(2, np.random.default_rng(0)))) is None
    assert fit_calibration([]) is None
