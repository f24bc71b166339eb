import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecite.engine.matrices import count_matrix
from sidecite.engine.models.blend.spaces import Space, fragment_counts, fragments
from sidecite.engine.search.texts import Texts


@given(st.lists(st.lists(st.integers(0, 9), max_size=6), min_size=1, max_size=8))
def test_rows_are_as_alike_among_themselves_as_when_each_is_the_query(rows):
    space = Space(Space.index(count_matrix(rows, 10)))
    expected = np.array([space.similarities(np.array(tokens, int)) for tokens in rows])
    assert space.among(np.arange(len(rows))) == pytest.approx(expected, abs=1e-5)


def test_a_title_has_the_same_fragments_as_a_record_and_as_a_query():
    titles = ["Öl", "Trinkwasser und Abwasser im Ruhrgebiet", ""]
    texts = Texts.build(titles, [""] * 3, "de")
    records = fragment_counts(texts, pairs=True)
    queries = count_matrix(
        [fragments(texts.analyzer.terms(title)).tolist() for title in titles], records.shape[1]
    )
    assert records.nnz > 20
    assert (records != queries).nnz == 0
