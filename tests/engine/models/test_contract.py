"""What every algorithm must do, whatever it is inside."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecite.engine.collection import build_collection, open_collection
from sidecite.engine.models.registry import ALGORITHMS, AUTO, ON_REQUEST, SEARCHES
from sidecite.engine.records import Query, Task
from tests.support.corpus import TOPICS, make_concepts, make_works, uri

NAMES = [name for name in ALGORITHMS if name != AUTO]
PAIRS = [
    *((Task.CITATIONS, name) for name in NAMES),
    *((Task.SUBJECTS, name) for name in NAMES if name not in SEARCHES),
    *((Task.RELATED, name) for name in ("blend", *SEARCHES)),
]
VOLCANIC = Query(title="Lava and ash of a crater", references=("volcanoes-1", "w1"), subjects=(uri("magma"),))
pytestmark = pytest.mark.parametrize(("task", "name"), PAIRS)


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """Two separate builds of the same records, with every algorithm."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIDECITE_HOME", str(tmp_path_factory.mktemp("contract")))
        for name in "ab":
            build_collection(name, make_works(120) + make_concepts(), algorithms=ON_REQUEST)
        return open_collection("a"), open_collection("b")


def rank(collection, task, name, query, limit=10):
    return collection.algorithm(task, name).rank(collection.request(task, query), limit)


def test_the_best_items_are_from_the_right_topic(twins, task, name):
    collection = twins[0]
    items, _ = rank(collection, task, name, VOLCANIC, 3)
    if task == Task.SUBJECTS:
        right = {uri(word) for word in ["volcanoes", *TOPICS["volcanoes"].split()]}
        found = {collection.vocabulary[item].id for item in items}
    else:
        right = {f"w{n}" for n in range(1, 120, 5)} | {f"volcanoes-{n}" for n in range(10)}
        found = {collection.works[item].id for item in items}
    assert len(found) == 3
    assert found <= right


@pytest.mark.parametrize("query", [Query(), Query(references=("nowhere",), subjects=("nothing",))])
def test_a_query_with_nothing_known_gets_nothing(twins, task, name, query):
    assert not len(rank(twins[0], task, name, query).items)


def test_a_second_build_gives_the_same_ranking(twins, task, name):
    first, second = (rank(collection, task, name, VOLCANIC) for collection in twins)
    assert first.items.tolist() == second.items.tolist()
    assert first.scores == pytest.approx(second.scores, rel=1e-4)


@given(
    words=st.lists(st.sampled_from([*TOPICS["rivers"].split(), "zzz", "the", "河", "💧"]), max_size=5),
    known=st.sets(st.integers(0, 34), max_size=6),
    limit=st.integers(1, 200),
)
def test_a_ranking_is_ordered_and_holds_nothing_known(twins, task, name, words, known, limit):
    collection = twins[0]
    query = Query(
        title=" ".join(words),
        references=tuple(collection.works[4 * number].id for number in known),
        subjects=tuple(collection.vocabulary[number].id for number in known),
        work="w2",
    )
    items, scores = rank(collection, task, name, query, limit)
    held = known if task == Task.SUBJECTS else {2, *(4 * number for number in known)}
    assert held.isdisjoint(items.tolist())
    assert len(set(items.tolist())) == len(items) <= limit
    assert np.isfinite(scores).all()
    assert (np.diff(scores) <= 0).all()
