import pytest
from PySide6.QtWidgets import QApplication

from sidecite.desktop.writing import zotero
from sidecite.desktop.writing.edits import THROUGH_ZOTERO
from tests.support.window import GLACIERS, answer, press
from tests.support.zotero import zotero_server  # noqa: F401


@pytest.fixture
def server(zotero_server, monkeypatch):  # noqa: F811
    monkeypatch.setattr(zotero, "POLL_MS", 30)
    zotero_server.version = 10
    thesis = zotero_server.add_collection("Thesis")
    zotero_server.keys = [
        zotero_server.add_item(
            work.title, collections=[thesis] * (number < 3), citationKey=work.id, DOI=work.doi
        )
        for number, work in enumerate(GLACIERS[:6])
    ]
    return zotero_server


def open_thesis(author):
    author.open()
    press(author.view.library, "Open Zotero Library…")
    author.wait()
    dialog = author.view.findChild(zotero.SourceDialog)
    dialog.tree.setCurrentItem(dialog.tree.topLevelItem(0).child(0))
    dialog.accept()
    author.wait()


def test_a_collection_is_opened_added_to_and_tagged(author, small_collection, server):
    open_thesis(author)
    assert sorted(author.keys) == ["w0", "w10", "w5"]
    author.click(0, "Add")
    assert len(server.items) == 7
    assert len(author.keys) == 4
    author.select(author.keys.index("w5"))
    author.keys_in("Alt+3")
    label = author.page.list.items[0].suggestion.name
    author.click(0, "Tag")
    assert author.view.session.focus.selected[0].work.subjects == (label,)
    author.keys_in("Ctrl+Z")
    assert author.view.session.focus.selected[0].work.subjects == ()


def test_a_label_goes_to_the_clipboard_where_zotero_cannot_tag(author, small_collection, server):
    server.version = 7
    open_thesis(author)
    author.select(0)
    author.keys_in("Alt+3")
    author.click(0, "Tag")
    assert QApplication.clipboard().text() == author.page.list.items[0].suggestion.name
    assert "clipboard" in author.window.problem.label.text()


def test_a_better_bibtex_export_is_changed_through_zotero(author, paper, server):
    before = paper[0].read_bytes()
    answer(THROUGH_ZOTERO)
    author.click(0, "Add")
    assert len(server.items) == 7
    author.select(1)
    author.keys_in("Alt+3")
    author.click(0, "Tag")
    assert author.view.panel.toast.label.text().startswith("Tagged w5")
    assert paper[0].read_bytes() == before


def test_the_panel_follows_the_selection_until_zotero_goes_away(author, paper, server):
    author.keys_in("Ctrl+Shift+F")
    server.selected = [server.keys[5]]
    author.wait(lambda: GLACIERS[5].title in author.view.panel.scope.label.text())
    server.stop()
    author.wait(author.window.problem.isVisible)
    assert not author.view.commands.follow.isChecked()


def test_zotero_is_not_reopened_unasked(author, small_collection, server):
    open_thesis(author)
    author.open()
    assert author.keys == []
    assert author.view.session.settings.recent[0].name == "Zotero: Thesis"
