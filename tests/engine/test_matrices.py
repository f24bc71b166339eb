import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from sidecite.engine.matrices import best, blank_rows, sum_rows

DENSE = (np.random.default_rng(0).random((12, 9)) * 10 - 6).clip(0).astype(np.float32)


@given(st.lists(st.integers(0, 11), unique=True))
def test_sum_rows_is_a_matrix_product(rows):
    rows, weights = np.array(rows, int), np.arange(len(rows)) - 1.5
    assert sum_rows(csr_array(DENSE), rows, weights) == pytest.approx(weights @ DENSE[rows], abs=1e-4)


@given(st.integers(0, 2000), st.integers(1, 50), st.integers(0, 40), st.integers(0, 99))
def test_best_is_a_stable_sort_of_the_positive_scores(size, spread, limit, seed):
    scores = np.random.default_rng(seed).integers(-30, spread, size).astype(np.float32)
    expected = sorted(np.flatnonzero(scores > 0), key=lambda place: -scores[place])
    assert best(scores, limit).tolist() == expected[:limit]


def test_blank_rows_leaves_the_original_alone():
    matrix = csr_array(DENSE)
    blanked = blank_rows(matrix, np.array([0, 5])).toarray()
    assert (matrix.toarray() == DENSE).all()
    assert (blanked == DENSE * ~np.isin(np.arange(12), [0, 5])[:, None]).all()
