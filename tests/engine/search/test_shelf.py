import pytest

from sidecite.engine.records import Query, Work
from sidecite.engine.search import Shelf
from tests.support.texts import random_works

WORKS = [
    Work("rings", "Dating the rings of oak trees", subjects=("dendrochronology", "oak")),
    Work("drought", "Tree rings and drought", subjects=("dendrochronology", "climate")),
    Work("barrels", "The oak in barrels"),
    Work("stars", "Counting the stars", subjects=("astronomy",)),
]


def _ids(found):
    return [similar.work.id for similar in found]


def test_similar_works_come_with_the_words_as_the_query_spells_them():
    found = Shelf(WORKS).similar(Query(title="The Dated Oaks"))
    assert _ids(found) == ["rings", "barrels"]
    assert [similar.words for similar in found] == [("Dated", "Oaks"), ("Oaks",)]


def test_a_work_matches_itself_fully_unless_it_is_excluded():
    shelf = Shelf(WORKS)
    assert shelf.similar(WORKS[0])[0].score == pytest.approx(1)
    assert _ids(shelf.similar(WORKS[0], limit=1, exclude=["rings", "absent"])) == ["drought"]


def test_neighbours_vote_on_the_labels_that_are_missing():
    votes = Shelf(WORKS).labels(Query(title="Oak tree rings", subjects=("oak",)))
    assert [vote.label for vote in votes] == ["dendrochronology", "climate"]
    assert votes[0].works == (WORKS[0], WORKS[1])
    assert 1 > votes[0].score > votes[1].score > 0


def test_a_faint_neighbour_casts_a_faint_vote():
    (vote,) = Shelf(WORKS).labels(Query(title="Counting sheep on upland farms in winter"))
    assert vote.score < 0.25


def test_adding_replaces_and_removing_forgets():
    shelf = Shelf(language="en")
    assert shelf.similar(Query(title="stars")) == shelf.labels(Query()) == []
    shelf.add(WORKS[3])
    shelf.add(Work("stars", "Counting the stars", subjects=("surveys",)))
    assert [vote.label for vote in shelf.labels(Query(title="star"))] == ["surveys"]
    assert len(shelf) == 1
    shelf.remove("stars")
    assert shelf.similar(Query(title="star")) == []


def test_adding_between_searches_gives_what_building_at_once_does():
    works = random_works(60)
    grown = Shelf(language="en")
    for work in works:
        grown.similar(work)
        grown.add(work)
    assert grown.similar(works[3]) == Shelf(works).similar(works[3])


def test_works_without_words_are_never_found():
    shelf = Shelf([Work("blank"), Work("stopped", "Of the")], "en")
    assert shelf.similar(Query(title="The stars")) == []
    shelf.add(WORKS[3])
    assert _ids(shelf.similar(Query(title="The stars"))) == ["stars"]
