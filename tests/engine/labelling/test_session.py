import sqlite3
from contextlib import closing

import pytest

from sidecite.engine.clicks import Action, ClickLog, read_outcomes
from sidecite.engine.errors import InputError, StorageError
from sidecite.engine.labelling import (
    Decision,
    Scheme,
    State,
    choose_collection,
    finished_records,
    move_decisions,
)
from sidecite.engine.labelling.store import store_path
from sidecite.engine.records import Concept, Work
from tests.support.catalogue import TITLES, as_binary, field, open_session, record, title_sheet, write
from tests.support.corpus import uri
from tests.support.kill import kill_after, kill_delays


@pytest.fixture
def batch(tmp_path):
    return title_sheet(tmp_path / "batch.csv")


@pytest.fixture
def session(batch, small_collection):
    return open_session(batch, small_collection)


def suggested(session):
    return {item.id: item for item in session.advise(session.position, 40).answer.suggestions}


def labels(session):
    return [label.text for label in session.labels()]


def test_suggestions_come_with_reasons_and_similar_records(session):
    answer, similar = session.advise(0)
    assert uri("volcanoes") in [item.id for item in answer.suggestions[:4]]
    assert answer.suggestions[0].reasons
    assert similar
    assert all(uri("volcanoes") in work.subjects for work in similar)
    assert labels(session) == []


def test_what_is_accepted_rejected_or_blocked_is_not_suggested(session):
    first, second, third = list(suggested(session))[:3]
    session.add(first, 0.9)
    session.reject(second)
    session.terms.settings.blocked.append(third)
    assert suggested(session).keys().isdisjoint({first, second, third})
    session.remove(session.labels()[0])
    assert first in suggested(session)


def test_edited_text_steers_the_suggestions(session):
    session.edit("Glacier ice and snow", "Moraine, firn and crevasse.")
    assert uri("glaciers") in list(suggested(session))[:4]
    session.edit("", "")
    assert session.advise(0).answer.note == "This record has no text to go by."


def test_work_resumes_and_can_be_undone_after_reopening(session, batch, small_collection):
    session.add(uri("lava"))
    session.mark(State.FINISHED, 1)
    session.mark(State.SKIPPED, 2)
    session.close()
    again = open_session(batch.rename(batch.with_name("moved.csv")), small_collection)
    assert (again.position, [again.count(state) for state in State]) == (2, [1, 1, 1])
    assert [again.undo(), again.undo()] == [True, True]
    assert (again.position, again.decision.state, labels(again)) == (0, State.OPEN, ["Lava"])
    assert [again.undo(), again.undo()] == [True, False]
    assert again.decision == Decision()


def test_decisions_follow_their_records_when_the_file_changes(tmp_path, small_collection):
    twin = record(TITLES[0])  # Every record has the same field 001.
    path = write(tmp_path / "batch.mrc", as_binary(twin, twin))
    session = open_session(path, small_collection)
    session.go_to(1)
    session.add(uri("lava"))
    session.close()
    again = open_session(write(path, as_binary(record(TITLES[1]), twin, twin)), small_collection)
    assert [len(again.decision_at(position).added) for position in range(3)] == [0, 0, 1]
    assert again.position == 2


def test_a_heading_from_another_source_is_not_taken_for_ours(tmp_path, small_collection):
    headings = [field("650", " 0", a="Lava."), field("650", " 7", a="Magma", x="Heat", _2="geo")]
    path = write(tmp_path / "batch.mrc", as_binary(record(TITLES[0], *headings)))
    session = open_session(path, small_collection, schemes={uri(""): Scheme("650", "7", "geo")})
    assert [label.concept and label.concept.id for label in session.labels()] == [None, uri("magma")]
    session.remove(session.labels()[1])
    session.add(uri("magma"))
    assert (labels(session), session.decision) == (["Lava", "Magma -- Heat"], Decision())


def test_a_finished_record_informs_the_very_next_suggestion(tmp_path, small_collection):
    path = title_sheet(
        tmp_path / "batch.csv", ["Zymurgy of quaffable meads", "Quaffable meads and zymurgy today"]
    )
    session = open_session(path, small_collection)
    session.add(uri("oasis"))
    assert not session.advise(1).answer.suggestions
    session.mark(State.FINISHED, 1)
    answer, similar = session.advise(1)
    assert answer.suggestions[0].id == uri("oasis")
    assert answer.suggestions[0].reasons == ("You gave it to “Zymurgy of quaffable meads”",)
    assert [work.title for work in similar] == ["Zymurgy of quaffable meads"]
    session.undo()
    assert not session.advise(1).answer.suggestions


def test_finished_records_are_kept_for_the_next_build(session, batch):
    session.add(uri("lava"))
    session.mark(State.FINISHED, 1)
    session.add(uri("flood"))
    assert choose_collection(batch) == "small"
    move_decisions("small", "renamed")
    work, concept = finished_records("renamed")
    assert (work.title, work.subjects, concept) == (
        TITLES[0],
        (uri("lava"),),
        Concept(uri("lava"), {"": "Lava"}),
    )
    assert finished_records("small") == []


def test_guidelines_point_out_siblings_and_ancestors(session):
    session.add(uri("lava"))
    session.add(uri("magma"))
    (hint,) = session.hints()
    assert hint.text == "“Volcanoes” could replace “Lava” and “Magma”."
    session.follow(hint)
    assert (labels(session), session.hints()) == (["Volcanoes"], [])
    session.add(uri("ash"))
    assert [hint.text for hint in session.hints()] == [
        "“Volcanoes” is broader than “Ash”; one may be enough."
    ]


def test_decisions_reach_the_click_log_unless_undone(batch, small_collection):
    log = ClickLog()
    session = open_session(batch, small_collection, log)
    answer = session.advise(0).answer
    session.feedback.offered(session.item.key, answer)
    session.add(answer.suggestions[0].id, 0.9)
    session.reject(answer.suggestions[1].id)
    session.add(answer.suggestions[2].id, 0.5)
    session.undo()
    log.flush()
    (outcome,) = read_outcomes("small")
    assert [set(shown.actions) for shown in outcome.impressions] == [
        {Action.ACCEPTED},
        {Action.REJECTED},
        set(),
    ]


def test_a_batch_is_open_in_one_place_at_a_time(session, batch, small_collection):
    with pytest.raises(InputError, match="another window"):
        open_session(batch, small_collection)
    session.close()
    assert open_session(batch, small_collection).position == 0


def test_a_full_disk_refuses_the_decision_and_changes_nothing(session):
    session._store._database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StorageError, match="full"):
        session.edit("Title", "word " * 50_000)
    assert session.decision == Decision()
    assert not session.undo()


LABELLER = """
import sys
from pathlib import Path
from sidecite.engine.collection import open_collection
from sidecite.engine.labelling import State
from tests.support.catalogue import open_session
from tests.support.corpus import uri
session = open_session(Path(sys.argv[1]), open_collection("small"))
ready()
while True:
    session.add(uri("lava"))
    session.mark(State.FINISHED, session.position + 1)
    print(session.position)
"""


def test_a_kill_loses_no_decision_and_resumes_at_the_same_record(tmp_path, small_collection):
    for run, delay in enumerate(kill_delays(0.05, quick=3)):
        path = title_sheet(tmp_path / f"{run}.csv", [f"Lava {run} {number}" for number in range(2000)])
        confirmed = len(kill_after(delay, LABELLER, path))
        session = open_session(path, small_collection)
        finished = [session.decision_at(at) for at in range(session.position)]
        assert session.position - confirmed in (0, 1)
        assert session.count(State.FINISHED) == session.position
        assert all(decision.state is State.FINISHED and len(decision.added) == 1 for decision in finished)
        session.close()


def test_a_suggestion_that_stays_through_a_reranking_is_one_impression(batch, small_collection):
    log, shown = ClickLog(), set()
    session = open_session(batch, small_collection, log)
    for _ in range(3):
        answer = session.advise(0).answer
        session.feedback.offered(session.item.key, answer)
        for suggestion in answer.suggestions:
            session.feedback.seen(session.item.key, suggestion.id)
            shown.add(suggestion.id)
        session.reject(answer.suggestions[0].id)
    log.flush()
    assert sum(len(outcome.impressions) for outcome in read_outcomes("small")) == len(shown)


def finish_each(session, *concepts):
    for position, concept in enumerate(concepts):
        session.go_to(position)
        session.add(uri(concept))
        session.mark(State.FINISHED, position)


def finished_labels():
    return sorted(record.subjects for record in finished_records("small") if isinstance(record, Work))


def test_records_with_one_title_are_finished_and_reopened_separately(tmp_path, small_collection):
    session = open_session(title_sheet(tmp_path / "batch.csv", ["Quaffable meads"] * 3), small_collection)
    finish_each(session, "lava", "oasis")
    assert finished_labels() == [(uri("lava"),), (uri("oasis"),)]
    session.undo()
    assert [item.id for item in session.advise(2).answer.suggestions] == [uri("lava")]


def test_across_batches_only_a_record_that_says_the_same_replaces_another(tmp_path, small_collection):
    for concept, summary in (("flood", "On ash"), ("oasis", "On sand"), ("lava", "On ash")):
        path = write(tmp_path / f"{concept}.csv", f"title,abstract\nEditorial,{summary}\nOn {concept},\n")
        with closing(open_session(path, small_collection)) as session:
            finish_each(session, concept)
    assert finished_labels() == [(uri("lava"),), (uri("oasis"),)]


def test_records_that_were_stored_under_one_id_are_parted_on_opening(tmp_path, small_collection):
    path = title_sheet(tmp_path / "batch.csv", ["Editorial"] * 2)
    with closing(open_session(path, small_collection)) as session:
        finish_each(session, "lava", "oasis")
    with closing(sqlite3.connect(store_path())) as database, database:
        database.execute("UPDATE decisions SET finished = json_set(finished, '$.work.id', 'ref:1')")
    open_session(path, small_collection).close()
    assert finished_labels() == [(uri("lava"),), (uri("oasis"),)]
