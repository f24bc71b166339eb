"""Learning from the clicks of simulated users, through a real log, export and import."""

import random

import pytest

from benchmarks.simulated_user import PickyUser, blind_chance, choices, write_exports
from sidecite.engine.learning import learn_from_clicks
from sidecite.engine.records import Query, Task


@pytest.fixture
def queries(small_collection):
    """Titles of one word or of four, with abstracts."""
    works = [work for work in small_collection.works if work.title]
    random.Random(0).shuffle(works)
    return [
        Query(title=work.title if number % 2 else work.title.split()[0], abstract=work.abstract, work=work.id)
        for number, work in enumerate(works)
    ]


def test_imported_clicks_take_auto_past_the_best_fixed_algorithm(
    small_collection, queries, sidecite, tmp_path
):
    user, held_out = PickyUser(small_collection, queries), queries[:60]
    best_fixed = max(
        user.click_rate(held_out, [name] * 60) for name in small_collection.algorithms(Task.RELATED)
    )
    before = choices(user.recommender, held_out)
    assert user.click_rate(held_out, before) <= best_fixed

    (export,) = write_exports(small_collection, queries[60:], user.chance, [900], 0, tmp_path)
    result = sidecite("clicks", "import", export)
    assert "Clicks now steer auto for related in small." in result.out + result.err
    assert user.click_rate(held_out, choices(user.recommender, held_out)) > 1.2 * best_fixed

    assert sidecite("clicks", "erase").status == 0
    assert choices(user.recommender, held_out) == before


def test_random_clicks_change_nothing(small_collection, queries, sidecite, tmp_path):
    recommender = PickyUser(small_collection, queries).recommender
    before = choices(recommender, queries[:60])
    (export,) = write_exports(small_collection, queries[60:], blind_chance, [600], 0, tmp_path)
    assert sidecite("clicks", "import", export).status == 0
    assert learn_from_clicks(small_collection) == []
    assert choices(recommender, queries[:60]) == before


def test_clicks_on_a_collection_that_is_not_here_are_only_mentioned(
    small_collection, queries, sidecite, tmp_path
):
    (export,) = write_exports(small_collection, queries, blind_chance, [3], 0, tmp_path)
    export.write_bytes(export.read_bytes().replace(b"small", b"other"))
    result = sidecite("clicks", "import", export)
    assert result.status == 0
    assert "No collection here is called 'other'" in result.err


def test_an_empty_log_teaches_nothing_and_writes_nothing(small_collection, home):
    files = set(home.rglob("*"))
    assert learn_from_clicks(small_collection) == []
    assert set(home.rglob("*")) == files
