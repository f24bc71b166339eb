from pathlib import Path

from PySide6.QtWidgets import QApplication

from sidecite.desktop.writing.dismissed import DismissedDialog
from sidecite.desktop.writing.edits import WRITE_HERE
from sidecite.desktop.writing.session import Focus
from sidecite.desktop.writing.watcher import QUIET_MS
from sidecite.engine.library import read_library
from tests.support.window import GLACIERS, answer, latex, pick_file, press


def test_adding_asks_once_about_better_bibtex_and_can_be_undone(author, paper):
    bibliography, _ = paper
    before = bibliography.read_bytes()
    answer("Cancel")
    author.click(0, "Add")
    assert bibliography.read_bytes() == before
    answer(WRITE_HERE)
    author.click(0, "Add")
    assert len(author.keys) == 9
    assert author.page.list.current.state == "owned"
    press(author.view.panel.toast, "Copy")
    author.wait()
    assert QApplication.clipboard().text() == f"\\cite{{{author.keys[-1]}}}"
    author.click(next(row for row, item in enumerate(author.page.list.items) if not item.entry), "Add")
    assert len(author.keys) == 10
    press(author.view.panel.toast, "Undo")
    author.keys_in("Ctrl+Z")
    assert bibliography.read_bytes() == before
    assert len(author.keys) == 8


def test_an_addition_is_read_back_once(author, paper):
    loads = []
    author.view.session.loaded.connect(lambda: loads.append(True))
    answer(WRITE_HERE)
    author.click(0, "Add")
    author.qtbot.wait(2 * QUIET_MS)
    author.wait()
    assert len(loads) == 1


def test_tagging_the_selected_entry(author, paper):
    bibliography, _ = paper
    before = bibliography.read_bytes()
    author.select(1)
    author.keys_in("Alt+3")
    label = author.page.list.items[0].suggestion.name
    answer(WRITE_HERE)
    author.keys_in("Ctrl+Return")
    assert read_library(bibliography).entries[1].work.subjects == (label,)
    assert label not in [item.suggestion.name for item in author.page.list.items]
    assert [entry.key for entry in author.view.library.table.selected()] == ["w5"]
    author.keys_in("Ctrl+Z")
    assert bibliography.read_bytes() == before


def test_a_pasted_work_becomes_the_selected_entry_once_it_is_added(author, paper):
    QApplication.clipboard().setText(GLACIERS[20].doi)
    author.keys_in("Ctrl+V")
    answer(WRITE_HERE)
    press(author.view.panel.scope, "Add")
    author.wait()
    assert [entry.work.doi for entry in author.view.library.table.selected()] == [GLACIERS[20].doi]


def test_a_dismissal_lasts_until_it_is_restored(author, paper):
    first = author.ids[0]
    author.keys_in("Ctrl+D")
    author.open(*paper)
    assert first not in author.ids
    author.keys_in("Ctrl+Shift+D")
    press(author.view.findChild(DismissedDialog), "Restore")
    author.wait()
    assert author.ids[0] == first


def test_a_new_paper_fills_its_empty_bibliography(author, small_collection, tmp_path):
    (tmp_path / "refs.bib").touch()
    (tmp_path / "new.tex").write_text(latex([]))
    author.open(None, tmp_path / "new.tex")
    assert "no references yet" in author.view.library.empty.title.text()
    answer(WRITE_HERE)
    author.click(0, "Add")
    assert [entry.key for entry in read_library(tmp_path / "refs.bib").entries] == author.keys


def test_a_title_alone_can_start_a_bibliography(author, small_collection, tmp_path):
    author.open()
    author.type(author.view.header.title, "Glacier melt and calving of alpine ice")
    pick_file(tmp_path / "mine.bib")
    author.click(0, "Add")
    assert len(author.keys) == 1
    assert author.view.session.paper.library.path == tmp_path / "mine.bib"
    assert author.view.header.title.text() == "Glacier melt and calving of alpine ice"
    assert author.ids
    author.keys_in("Ctrl+Z")
    assert author.keys == []


def test_a_label_goes_to_the_entry_that_it_was_suggested_for(author, paper):
    author.select(1)
    author.keys_in("Alt+3")
    label, session = author.page.list.items[0].suggestion.name, author.view.session
    session.settings.exports[str(paper[0].resolve())] = False
    session.set_focus(Focus((session.paper.entries[2],)))  # whose labels have yet to arrive
    author.click(0, "Tag")
    assert [entry.work.subjects for entry in read_library(paper[0]).entries[1:3]] == [(label,), ()]


def test_an_undo_that_could_not_write_can_be_tried_again(author, paper, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    before = paper[0].read_bytes()
    answer(WRITE_HERE)
    author.click(0, "Add")
    with monkeypatch.context() as locked:
        locked.setattr(Path, "replace", refuse)
        author.keys_in("Ctrl+Z")
    assert paper[0].read_bytes() != before
    author.keys_in("Ctrl+Z")
    assert paper[0].read_bytes() == before
