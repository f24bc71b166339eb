import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QDate, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from sidecite.desktop.insights import InsightsView
from sidecite.desktop.insights import view as view_module
from sidecite.desktop.insights.chart import Chart, ticks
from sidecite.desktop.shared import Tone, colour
from sidecite.engine.clicks import Action, ClickSettings, latest_rows
from sidecite.engine.selection import Learner, SelectionSettings
from tests.support.clicks import answer, fill_log, rows, write_export


@pytest.fixture
def show(qtbot, context, settle):
    def show():
        view = InsightsView(context)
        qtbot.addWidget(view)
        view.resize(1100, 800)
        view.show()
        settle()
        return view

    return show


@pytest.fixture
def filled(tmp_path):
    later = rows("b", 200, 10, algorithm="aae", task="citations", time="2026-03-09T12:00:00Z")
    fill_log(tmp_path, rows("a", 200, 60) + later + rows("c", 3, 1, algorithm="svd"))


def texts(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel))


def in_next_dialog(act):
    QTimer.singleShot(0, lambda: act(QApplication.activeModalWidget()))


def press(text):
    return lambda box: next(button for button in box.buttons() if text in button.text()).click()


def test_every_breakdown_has_a_chart_that_also_speaks(show, filled):
    view = show()
    charts = {chart.accessibleName(): chart for chart in view.findChildren(Chart)}
    assert list(charts) == ["By algorithm", "By arm", "By task", "By rank", "By day"]
    spoken = charts["By algorithm"].accessibleDescription()
    assert "blend: 30.0% (95% interval 24.1% to 36.7%): 60 clicks on 200 impressions." in spoken
    assert spoken.endswith("1 click on 3 impressions, which is too little data.")
    assert "71 clicks on 403 impressions" in texts(view.board)
    assert "The rates differ" in texts(view.board)


def test_the_higher_rate_is_drawn_further_along(show, filled):
    image = show().findChild(Chart).grab().toImage()
    inked = [
        (y, x)
        for y in range(image.height())
        for x in range(image.width())
        if image.pixelColor(x, y) == colour(Tone.ACCENT)
    ]
    aae, blend = min(inked), max(inked)
    assert blend[1] > aae[1] + image.width() / 4


@given(st.floats(1e-7, 1))
def test_an_axis_reaches_the_highest_value_in_a_few_steps(highest):
    marks = ticks(highest)
    assert 3 <= len(marks) <= 6
    assert marks[-2] < highest <= marks[-1] * (1 + 1e-9) <= 1.000001


def test_filters_narrow_the_report_and_an_empty_result_offers_a_way_back(show, filled, settle):
    view = show()
    view.task.setCurrentText("Citations")
    settle()
    assert "10 clicks on 200 impressions" in texts(view.board)
    view.arm.setCurrentText("Random arm")
    settle()
    assert view.empty.isVisible()
    view.empty.findChild(QPushButton).click()
    settle()
    assert view.table.model().rowCount() == 403


def test_the_log_shows_what_was_just_done_as_plain_text(show, context):
    context.clicks.acted(context.clicks.record(answer("<b>E. coli</b>")), "w1", Action.COPIED)
    model = show().table.model()
    assert [model.index(0, column).data() for column in (1, 2, 5)] == ["<b>E. coli</b>", "copied", "blend"]
    assert "&lt;b&gt;" in model.index(0, 1).data(Qt.ItemDataRole.ToolTipRole)


def test_the_switches_are_stored_and_take_effect_at_once(show, context, settle):
    view = show()
    assert "Nothing is logged yet" in texts(view.empty)
    assert not view.switches.experiment.isChecked()
    view.switches.logging.click()
    context.clicks.shown(context.clicks.record(answer("One")), "w1", 1)
    view.switches.experiment.click()
    view.switches.learner.activated.emit(2)
    settle()
    assert "The click log is off" in texts(view.empty)
    assert not ClickSettings.load().enabled
    assert SelectionSettings.load() == SelectionSettings(Learner.LINEAR, experiment=True)


def test_export_covers_the_chosen_days(show, filled, settle, tmp_path, monkeypatch):
    def choose_days(dialog):
        dialog.all_days.setChecked(False)
        dialog.since.setDate(QDate(2026, 3, 7))
        dialog.until.setDate(QDate(2026, 3, 11))
        dialog.accept()

    path, view = tmp_path / "out.jsonl", show()
    monkeypatch.setattr(view_module, "choose_save_file", lambda *_: path)
    in_next_dialog(choose_days)
    view.export_action.trigger()
    settle()
    assert [json.loads(line)["algorithm"] for line in path.read_text().splitlines()] == ["aae"] * 200


def test_a_dropped_export_is_imported_and_a_wrong_file_is_named(show, context, settle, tmp_path, qtbot):
    view = show()
    view.open_dropped([write_export(tmp_path / "theirs.jsonl", rows("a", 20, 2))])
    settle()
    assert view.table.model().rowCount() == 20
    with qtbot.waitSignal(context.error) as told:
        view.open_dropped([tmp_path / "missing.csv"])
    assert "missing.csv" in told.args[0]


def test_erasing_asks_first(show, filled, settle):
    view = show()
    for button, remaining in (("Cancel", 1), ("Erase", 0)):
        in_next_dialog(press(button))
        view.erase_action.trigger()
        settle()
        assert len(latest_rows(1)) == remaining
    assert view.empty.isVisible()
    assert not view.export_action.isEnabled()


def test_a_log_that_cannot_be_read_or_written_is_explained(show, context, home):
    home.mkdir()
    (home / "clicks.sqlite").write_bytes(b"rubbish" * 1000)
    context.clicks.record(answer("One"))
    context.clicks.flush()
    view = show()
    assert "cannot be read" in texts(view.empty)
    assert "not being saved" in view.switches.notice.text()
