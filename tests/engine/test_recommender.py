import gc
import re

import pytest

from sidecite.engine.collection import build_collection, open_collection
from sidecite.engine.errors import InputError
from sidecite.engine.models.blend.evidence import Evidence
from sidecite.engine.recommender import Recommender
from sidecite.engine.records import Concept, Query, Task, Work
from tests.support.corpus import make_works, uri

VOLCANIC = Query(title="Lava and ash of a crater", references=("w1", "w6", "volcanoes-1"))
STARS = tuple(f"doi:10.5555/star{number}" for number in range(12))


@pytest.fixture
def suggest(small_collection):
    return Recommender(small_collection).suggest


def built(records):
    build_collection("own", records)
    return Recommender(open_collection("own")).suggest


def ids(answer):
    return [suggestion.id for suggestion in answer.suggestions]


def test_every_count_in_a_reason_is_true(suggest):
    lists = {work.id: set(work.references) for work in make_works()}
    checked = 0
    for suggestion in suggest(Task.CITATIONS, VOLCANIC).suggestions:
        beside = set().union(*(cited for cited in lists.values() if suggestion.id in cited))
        truth = {
            "Cited together with": len(beside.intersection(VOLCANIC.references)),
            "Cited by": sum(suggestion.id in lists[known] for known in VOLCANIC.references),
            "Cites": len(lists[suggestion.id].intersection(VOLCANIC.references)),
        }
        assert set(suggestion.evidence) == beside.intersection(VOLCANIC.references)
        for kind, count in re.findall(
            r"(Cite[a-z ]+) (\d+) of your references", "\n".join(suggestion.reasons)
        ):
            assert int(count) == truth[kind]
            checked += 1
    assert checked >= 5


def test_a_labels_evidence_is_records_that_carry_it(suggest, small_collection):
    first, *others = suggest(
        Task.SUBJECTS, Query(title="Gravel in a meander of the delta"), limit=3
    ).suggestions
    assert {first.name, *(other.name for other in others)} == {"Rivers", "Meander", "Delta"}
    for suggestion in (first, *others):
        assert suggestion.strength == "strong"
        assert suggestion.evidence
        assert all(suggestion.id in small_collection.works.get(id).subjects for id in suggestion.evidence)


def test_a_label_that_no_record_has_is_suggested_by_its_name(suggest, small_collection):
    assert not any(uri("basalt") in work.subjects for work in small_collection.works)
    answer = suggest(Task.SUBJECTS, Query(title="The basalt of a volcano"))
    reasons = {suggestion.id: suggestion.reasons for suggestion in answer.suggestions}
    assert reasons[uri("basalt")] == ("The title says “basalt”",)


@pytest.mark.parametrize("task", list(Task))
@pytest.mark.parametrize("query", [Query(title="Quick pasta with garlic and salt"), Query(references=STARS)])
def test_another_field_is_not_covered(suggest, task, query):
    answer = suggest(task, query)
    assert (answer.covered, answer.suggestions) == (False, ())
    assert "does not cover" in answer.note


def test_without_the_gate_there_is_always_a_ranking(suggest):
    assert len(ids(suggest(Task.CITATIONS, Query(title="Quick pasta with garlic"), gate=False))) == 10


def test_known_references_cover_an_odd_title(suggest):
    assert suggest(Task.CITATIONS, Query(title="Hot stuff", references=VOLCANIC.references)).covered


def test_excluded_items_make_room_for_others(suggest):
    everything = suggest(Task.CITATIONS, VOLCANIC, limit=6).suggestions
    assert (
        suggest(Task.CITATIONS, VOLCANIC, limit=5, exclude=[everything[0].id]).suggestions == everything[1:]
    )


@pytest.mark.parametrize(
    ("query", "algorithm", "message"),
    [
        (Query(title="  "), "auto", "empty"),
        (VOLCANIC, "svd", "--algorithm svd"),
        (VOLCANIC, "magic", "no algorithm called"),
        (Query(title="ash " * 300_000), "auto", "at most"),
    ],
)
def test_a_bad_request_says_what_is_wrong(suggest, query, algorithm, message):
    with pytest.raises(InputError, match=message):
        suggest(Task.CITATIONS, query, algorithm=algorithm)


def test_text_alone_finds_related_works_and_claims_no_strength():
    suggest = built(Work(work.id, work.title, work.abstract) for work in make_works(60)[:60])
    answer = suggest(Task.RELATED, Query(work="w2"), limit=5)
    assert [int(id[1:]) % 5 for id in ids(answer)] == [2] * 5
    assert {suggestion.strength for suggestion in answer.suggestions} == {""}
    assert "no subject labels" in suggest(Task.SUBJECTS, Query(title="River gravel")).note


def test_references_alone_are_enough():
    suggest = built([Work("a", references=("x", "doi:10.5555/y")), Work("b", references=("z",))])
    first = suggest(Task.CITATIONS, Query(references=("x",))).suggestions[0]
    assert (first.id, first.work.link) == ("doi:10.5555/y", "https://doi.org/10.5555/y")


def test_a_german_compound_finds_its_label_and_a_deprecated_one_never_comes():
    suggest = built(
        [
            Concept("water", {"de": "Wasserversorgung", "en": "Water supply"}),
            Concept("old", {"de": "Trinkwasserversorgung"}, deprecated=True),
            Concept("roads", {"de": "Straßenbau"}),
            Work("a", "Die Planung und der Bau von Straßen in den Städten", subjects=("roads",)),
        ]
    )
    answer = suggest(Task.SUBJECTS, Query(title="Die Trinkwasserversorgung"), gate=False, language="en")
    assert answer.suggestions[0].name == "Water supply"
    assert "old" not in ids(answer)


def test_a_long_list_goes_past_the_usual_candidates_and_keeps_its_top(suggest):
    short, long = (ids(suggest(Task.RELATED, Query(work="w1"), limit=limit)) for limit in (10, 180))
    assert long[:10] == short
    assert len(set(long)) == 180


@pytest.mark.parametrize("task", list(Task))
def test_a_request_leaves_no_arrays_for_the_garbage_collector(suggest, task):
    gc.collect()
    gc.disable()
    try:
        suggest(task, VOLCANIC)
        assert not [held for held in gc.get_objects() if type(held) is Evidence]
    finally:
        gc.enable()
