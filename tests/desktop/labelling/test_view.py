"""The view, driven by key presses."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sidecite.desktop.labelling import LabellingView
from sidecite.desktop.labelling.candidates import assign_keys
from sidecite.desktop.labelling.dialogs import VocabularyDialog
from sidecite.desktop.labelling.view import PRACTICE
from sidecite.engine.clicks import read_outcomes
from sidecite.engine.labelling import LabellingSettings, Layout, State
from sidecite.engine.records import Suggestion
from tests.support.catalogue import TITLES, title_sheet, write

ENTER = Qt.Key.Key_Return
ALT, CONTROL = Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def new_view(qtbot, context, small_collection, settle):
    def make():
        view = LabellingView(context)
        qtbot.addWidget(view)
        view.resize(1100, 700)
        with qtbot.waitActive(view):
            view.show()
            view.activateWindow()
        settle()
        return view

    return make


@pytest.fixture
def view(new_view, tmp_path, settle):
    view = new_view()
    view.open_batch(title_sheet(tmp_path / "batch.csv", [*TITLES, "Harpsichord <b>counterpoint"]))
    settle()
    return view


@pytest.fixture
def press(settle):
    """Each argument is a key, a key with its modifier, or text that is typed without a pause."""

    def press(*keys):
        for key in keys:
            for one in key if isinstance(key, str) else [key]:
                QTest.keyClick(QApplication.focusWidget(), *(one if isinstance(one, tuple) else (one,)))
            settle()

    return press


def texts(rows):
    return [rows.row_at(number).text for number in range(len(rows))]


def offered(view):
    return {key: suggestion.name for key, suggestion in view.bench.candidates.offered.items()}


def test_numbers_keep_their_meaning_while_the_list_is_reranked(view, press, context):
    before = offered(view)
    assert texts(view.bench.record.labels) == []
    press("1", "3", ("2", ALT))
    assert texts(view.bench.record.labels) == [before["1"], before["3"]]
    assert {before[key] for key in "123"}.isdisjoint(offered(view).values())
    context.clicks.flush()
    actions = [
        action for outcome in read_outcomes("small") for one in outcome.impressions for action in one.actions
    ]
    assert sorted(actions) == ["accepted", "accepted", "rejected"]


def test_newcomers_take_only_free_keys_even_from_one_that_has_fallen():
    ranked = [Suggestion(name, 0.1, name) for name in "abcdefghijkl"]
    held = assign_keys(ranked[2:], {})
    del held["1"]
    keys = {key: one.id for key, one in assign_keys([ranked[0], ranked[1], *ranked[4:]], held).items()}
    assert keys == dict(zip("1234567890", "adefghijkl", strict=True))


def test_search_adds_without_finishing_and_letters_are_not_commands(view, press):
    press("/", "oas xyz")
    assert view.bench.candidates.list.row_at(0).note == "only “oas”"
    press(*[Qt.Key.Key_Backspace] * 4)
    assert texts(view.bench.candidates.list) == ["Oasis"]
    assert texts(view.bench.details.relatives) == ["Deserts"]
    press(ENTER)
    session = view.bench.session
    assert (texts(view.bench.record.labels), session.position, session.decision.state) == (
        ["Oasis"],
        0,
        State.OPEN,
    )
    press("l", "x")
    assert texts(view.bench.record.labels) == []


def test_a_removed_label_is_suggested_again(view, press):
    name = offered(view)["1"]
    press("1", "l", "x")
    assert offered(view)["1"] == name


def test_relatives_can_be_browsed_and_a_hint_followed(view, press):
    press("/", "lava", ("r", CONTROL), "r")
    assert view.bench.details.name.text() == "Volcanoes"
    press(" ", "/", "lava", ENTER)
    assert "“Volcanoes” could replace “Ash” and “Lava”" in view.bench.record.hints.text()
    press("g")
    assert texts(view.bench.record.labels) == ["Volcanoes"]


def test_finish_skip_filter_and_undo(view, press):
    bench = view.bench
    press(ENTER, "s")
    assert bench.queue.progress.text() == "1 of 4 finished, 1 skipped"
    press("f", "f")
    assert (texts(bench.queue.records), bench.record.title.toPlainText()) == ([TITLES[1]], TITLES[1])
    press("u", "u")
    assert (bench.session.position, bench.queue.progress.text()) == (0, "0 of 4 finished")


def test_least_certain_comes_first_and_says_why_it_has_no_suggestions(view, press):
    press("o")
    assert view.bench.session.position == 3
    assert "does not cover" in view.bench.candidates.list.empty_text


def test_typed_and_pasted_text_is_saved_and_reranks(view, press):
    press("e", ("a", CONTROL), "Glacier ice", ENTER)
    QGuiApplication.clipboard().setText("Snow and firn on a moraine.")
    press(("v", CONTROL))
    assert view.bench.session.text(0) == ("Glacier ice", "Snow and firn on a moraine.")
    assert "Glaciers" in list(offered(view).values())[:4]
    press("uu")
    assert view.bench.record.title.toPlainText() == TITLES[0]


def test_a_block_lasts_until_it_is_lifted(view, press, settle):
    name = offered(view)["1"]
    press("b")
    assert name not in offered(view).values()
    assert len(LabellingSettings.load().blocked) == 1
    press((",", CONTROL))
    dialog = view.findChild(VocabularyDialog)
    dialog.blocked.item(0).setCheckState(Qt.CheckState.Unchecked)
    dialog.preset.setCurrentIndex(dialog.preset.findText("GND"))
    dialog.accept()
    settle()
    assert offered(view)["1"] == name
    assert [scheme.source for scheme in LabellingSettings.load().schemes.values()] == ["gnd"]


def test_the_last_batch_reopens_at_the_same_record(view, new_view, press):
    press(ENTER, "n")
    view.bench.stop()
    view.bench = None
    assert new_view().bench.record.title.toPlainText() == TITLES[2]


def test_finishing_the_batch_leads_to_copying_and_export(view, press, settle, tmp_path):
    name = offered(view)["1"]
    press("1", ("c", CONTROL), ENTER, ENTER, ENTER, ENTER)
    assert QGuiApplication.clipboard().text() == name
    assert "Every record is finished" in view.banner.label.text()
    view.export(tmp_path / "out.csv", Layout.SAME)
    settle()
    assert f"{TITLES[0]},{name}\n" in (tmp_path / "out.csv").read_text()
    assert "1 label added" in view.banner.label.text()


def test_opening_twice_at_once_and_opening_a_bad_file(view, settle, tmp_path):
    path = view.bench.session.path
    view.open_batch(path)
    view.open_batch(path)
    settle()
    assert view.bench.session.path == path
    view.open_batch(write(tmp_path / "empty.csv", ""))
    settle()
    assert view.bench is None
    assert "is empty" in view.empty.text.text()


@pytest.mark.starter
def test_the_starter_covers_the_practice_batch(new_view, settle):
    view = new_view()
    view.open_batch(PRACTICE, "starter")
    settle()
    session = view.bench.session
    assert "Hypertension" in offered(view).values()
    *specific, _vague = range(len(session.items))
    assert min(map(session.certainty, specific)) > 0.3
    session.go_to(1)
    assert [label.concept.id for label in session.labels()] == ["http://id.nlm.nih.gov/mesh/D006801"]


@pytest.mark.parametrize("key", [Qt.Key.Key_1, Qt.Key.Key_Space, Qt.Key.Key_X])
def test_a_held_key_decides_once(view, settle, key):
    for repeated in (False, True, True):
        QTest.simulateEvent(
            QApplication.focusWidget(), True, key, Qt.KeyboardModifier.NoModifier, "", repeated
        )
        settle()
    decision = view.bench.session.decision
    assert len(decision.added) + len(decision.rejected) == 1
