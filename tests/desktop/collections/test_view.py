import os

import msgspec
import pytest

from sidecite.desktop.collections import CollectionsView
from sidecite.desktop.collections import view as module
from sidecite.engine.collection import open_collection
from sidecite.engine.library import Entry, make_library
from sidecite.engine.records import Work
from tests.support.corpus import make_works
from tests.support.openalex import STALL
from tests.support.papers import bibtex, write_paper

pytestmark = pytest.mark.usefixtures("openalex")


@pytest.fixture
def view(qtbot, context, settle):
    view = CollectionsView(context)
    qtbot.addWidget(view)
    view.show()
    settle()
    return view


def library(*works):
    return make_library("Mine", None, [Entry("", work) for work in works], "zotero")


def rows(view):
    items = map(view.table.topLevelItem, range(view.table.topLevelItemCount()))
    return [[item.text(column) for column in range(item.columnCount())] for item in items]


def test_without_collections_it_says_what_to_do(view):
    assert view.empty.isVisible()
    assert view.empty.title.text() == "No collections yet"
    assert not view.remove_action.isEnabled()


def test_it_shows_size_years_coverage_quality_and_the_default(small_collection, view, context, settle):
    context.set_library(library(*make_works()[:3], Work("", "On something else entirely")))
    settle()
    recalls = [f"{small_collection.summary.quality[task].recall:.0%}" for task in ("citations", "subjects")]
    assert rows(view) == [["small", "200", "2000–2019", "3 of 4 (75%)", *recalls, "citations, subjects"]]
    assert "Accept above" in view.details.toPlainText()


def test_a_dropped_manuscript_offers_to_grow_from_its_references(view, settle, tmp_path):
    view.open_dropped([write_paper(tmp_path, [bibtex("bogs", title="Bogs")], "bogs")])
    settle()
    assert (view.dialog.name, view.dialog.items.toPlainText()) == ("paper", "bogs")


def test_growing_asks_first_can_be_cancelled_and_resumes(view, context, settle, openalex, qtbot):
    openalex.shrink(90)
    view.grow_from(library(Work("", "<b>Ice</b> & snow", doi="10.5555/3")))
    settle()
    assert "doi:10.5555/3" in view.dialog.items.toPlainText()
    assert "$0.10 without a key" in view.dialog.cost.text()
    view.dialog.reject()
    settle()
    assert (openalex.seen, rows(view)) == ([], [])

    view.grow_from(library(Work("", doi="10.5555/3")))
    settle()
    view.dialog.key.setText(openalex.key)
    openalex.script = {1: STALL}
    view.dialog.go.click()
    qtbot.waitUntil(lambda: len(openalex.seen) == 2, timeout=60_000)
    assert not view.grow_action.isEnabled()
    view.activity.cancel_action.trigger()
    settle()
    assert view.banner.label.text() == "Cancelled."
    assert rows(view)[0][0] == "Mine (unfinished)"

    view.update_action.trigger()
    settle()
    with qtbot.waitSignal(context.collections_changed, timeout=120_000):
        view.dialog.go.click()
    settle()
    assert rows(view)[0][0] == "Mine"
    assert open_collection("Mine").works.get("openalex:W3")
    assert sum("doi:" in seen.url for seen in openalex.seen) == 1
    assert all(seen.authorization for seen in openalex.seen)


def test_a_topic_is_needed_when_no_library_is_open(view, settle):
    view.grow_action.trigger()
    settle()
    assert not view.dialog.go.isEnabled()
    view.dialog.topic.setText("glacial erosion")
    assert view.dialog.items.toPlainText() == "glacial erosion"
    assert view.dialog.go.isEnabled()
    view.dialog.name_field.setText("a/b")
    assert not view.dialog.go.isEnabled()


def test_the_old_version_answers_until_dropped_files_are_built(
    small_collection, view, settle, tmp_path, qtbot
):
    path = tmp_path / "<i>few.jsonl" if os.name == "posix" else tmp_path / "few.jsonl"
    path.write_bytes(msgspec.json.Encoder().encode_lines(make_works(10)) + b"{broken\n")
    view.open_dropped([path])
    view.dialog.name_field.setText("small")
    assert view.dialog.go.text() == "Replace"
    view.dialog.go.click()
    qtbot.waitUntil(lambda: "Starting" not in view.activity.stage.text(), timeout=60_000)
    assert open_collection("small").summary.records == 200
    settle()
    assert rows(view)[0][:2] == ["small", "10"]
    assert "skipped" in view.banner.label.text()
    assert path.name in view.details.toPlainText()


def test_a_failed_build_is_explained(view, settle, tmp_path):
    view.open_dropped([tmp_path / "absent.ris"])
    view.dialog.go.click()
    settle()
    assert "absent.ris" in view.banner.label.text()
    assert view.build_action.isEnabled()


def test_export_import_rename_and_remove(small_collection, view, settle, tmp_path, monkeypatch):
    file = tmp_path / "small.sidecite"
    monkeypatch.setattr(module, "choose_save_file", lambda *_: file)
    view.export_action.trigger()
    settle()
    view.open_dropped([file])
    view.dialog.go.click()
    settle()
    assert view.table.chosen.name == "small 2"

    view.rename_action.trigger()
    view.dialog.name_field.setText("small")
    assert not view.dialog.go.isEnabled()
    view.dialog.name_field.setText("Lab")
    view.dialog.go.click()
    settle()
    assert [row[0] for row in rows(view)] == ["Lab", "small"]

    for answer, left in ((None, ["Lab", "small"]), ("Remove", ["small"])):
        monkeypatch.setattr(module, "ask", lambda *_, answer=answer: answer)
        view.remove_action.trigger()
        settle()
        assert [row[0] for row in rows(view)] == left
