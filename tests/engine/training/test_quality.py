import numpy as np
import pytest
from sklearn.metrics import ndcg_score

from sidecite.engine.training.quality import Threshold, by_threshold, measure, reward


def test_reward_is_ndcg_at_ten():
    hits = np.array([0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1], bool)
    assert reward(hits, 3) == pytest.approx(ndcg_score([hits], [-np.arange(12)], k=10))


def test_measure_averages_over_requests():
    quality = measure([(np.array([False, True]), 2), (np.array([False]), 1)], ())
    assert (quality.cases, quality.mrr, quality.recall) == (2, 0.25, 0.25)


def test_a_threshold_that_nothing_reaches_has_no_row():
    rows = by_threshold(np.array([0.25, 0.15]), np.array([True, False]), relevant=4)
    assert rows == (Threshold(0.1, 0.5, 0.25), Threshold(0.2, 1.0, 0.25))
