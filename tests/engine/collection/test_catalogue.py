import pytest

from sidecite.engine.collection import (
    build_collection,
    list_collections,
    open_collection,
    remove_collection,
    rename_collection,
)
from sidecite.engine.errors import InputError
from sidecite.engine.recommender import Recommender
from sidecite.engine.records import Query, Task, Work

TINY = [Work("a", "Lava flows", references=("x", "y")), Work("b", "Ash clouds", subjects=("Ash",))]


def test_the_summary_describes_the_records(small_collection):
    summary = small_collection.summary
    assert (summary.records, summary.cited_only, summary.concepts) == (200, 50, 35)
    assert (summary.years, summary.language) == ((2000, 2019), "en")
    assert summary.quality[Task.CITATIONS].mrr > 0.4
    assert list_collections() == [summary]


def test_works_are_found_by_id_by_words_and_by_doi(small_collection):
    assert small_collection.works.get("rivers-2").citation.startswith("Costa Z, 1982")
    assert small_collection.works.get("W1") is None
    assert {work.venue for work in small_collection.search("title:lava AND year:[2003 TO 2010]")} == {
        "Journal of Volcanoes"
    }
    assert [work.id for work in small_collection.search("https://doi.org/10.5555/W7")] == ["w7"]


def test_a_record_fills_in_an_earlier_mention_of_it():
    build_collection("own", [Work("a", citation="Lava, 1999"), *TINY])
    assert open_collection("own").works.get("a") == Work("a", "Lava flows", references=("x", "y"))


def test_repeats_of_a_record_pool_their_references():
    build_collection("own", [*TINY, Work("a", "Lava flows", references=("z",))])
    assert open_collection("own").works.get("a").references == ("x", "y", "z")


def test_the_old_version_answers_after_a_new_one_replaces_it(small_collection, home):
    build_collection("small", TINY)
    assert not small_collection.is_current
    assert open_collection("small").summary.records == 2
    assert (
        len(
            Recommender(small_collection).suggest(Task.SUBJECTS, Query(title="River delta flood")).suggestions
        )
        == 10
    )
    assert len([path for path in (home / "collections" / "small").iterdir() if path.is_dir()]) == 1


@pytest.mark.usefixtures("small_collection")
def test_rename_and_remove():
    build_collection("other", TINY)
    with pytest.raises(InputError, match="already"):
        rename_collection("small", "other")
    rename_collection("small", "Erdkunde für alle")
    remove_collection("other")
    assert [summary.name for summary in list_collections()] == ["Erdkunde für alle"]
    with pytest.raises(InputError, match="no collection called 'small'; there are: Erdkunde für alle"):
        open_collection("small")


@pytest.mark.parametrize("name", ["", "..", "../up", "a/b", ".hidden", "x" * 81, "line\n", "NUL"])
def test_a_name_is_never_a_path(name, home):
    with pytest.raises(InputError, match="cannot name"):
        build_collection(name, TINY)
    assert not home.exists()


@pytest.mark.parametrize("records", [[], [Work("only-cited", citation="Smith 1999")]])
def test_nothing_to_build_changes_nothing(small_collection, records):
    with pytest.raises(InputError, match="nothing to build"):
        build_collection("small", records)
    assert small_collection.is_current
