import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from sidecite.engine.matrices import Rows, best, blank_rows, sum_rows, tally

DENSE = (np.random.default_rng(0).random((12, 9)) * 10 - 6).clip(0).astype(np.float32)


@given(st.lists(st.integers(0, 11), unique=True))
def test_sum_rows_is_a_matrix_product(rows):
    rows, weights = np.array(rows, int), np.arange(len(rows)) - 1.5
    assert sum_rows(csr_array(DENSE), rows, weights) == pytest.approx(weights @ DENSE[rows], abs=1e-4)


@given(st.integers(0, 6000), st.integers(1, 50), st.integers(0, 40), st.integers(0, 99))
def test_best_is_a_stable_sort_of_the_positive_scores(size, spread, limit, seed):
    scores = np.random.default_rng(seed).integers(-30, spread, size).astype(np.float32)
    expected = sorted(np.flatnonzero(scores > 0), key=lambda place: -scores[place])
    assert best(scores, limit).tolist() == expected[:limit]


def test_blank_rows_leaves_the_original_alone():
    matrix = csr_array(DENSE)
    blanked = blank_rows(matrix, np.array([0, 5])).toarray()
    assert (matrix.toarray() == DENSE).all()
    assert (blanked == DENSE * ~np.isin(np.arange(12), [0, 5])[:, None]).all()


@given(st.lists(st.integers(0, 11)), st.lists(st.integers(0, 11)))
def test_rows_sum_and_multiply_as_the_dense_ones_do(first, second):
    matrix = blank_rows(csr_array(DENSE), np.array([3]))
    dense, vector = matrix.toarray(), np.arange(9.0)
    rows, others = (Rows(matrix, np.array(numbers, int)) for numbers in (first, second))
    assert rows.products(others) == pytest.approx(dense[first] @ dense[second].T, abs=1e-4)
    assert rows.total(vector) == pytest.approx((dense[first] > 0) @ vector)
    assert rows.reduce(np.maximum, rows.values) == pytest.approx(dense[first].max(axis=1))


@given(st.lists(st.integers(-1, 6)))
def test_tally_counts_all_but_the_unknown(numbers):
    distinct, counts = tally(np.array(numbers, np.int32))
    assert distinct.tolist() == sorted(set(numbers) - {-1})
    assert counts.tolist() == [numbers.count(number) for number in distinct]
