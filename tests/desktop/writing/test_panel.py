import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from sidecite.desktop.shared import View, impressions
from sidecite.desktop.writing.card import Verb, verbs_for
from sidecite.desktop.writing.settings import WritingSettings
from sidecite.engine.clicks import Action, read_outcomes
from sidecite.engine.library import Entry
from sidecite.engine.records import Suggestion, Task, Work
from sidecite.engine.selection import SelectionSettings
from sidecite.engine.writing import Item
from tests.support.corpus import make_works
from tests.support.window import GLACIERS, bibtex, pick_file, press, write_paper


@pytest.fixture(autouse=True)
def quick_glances(monkeypatch):
    monkeypatch.setattr(impressions, "GLANCE_MS", 20)


def logged(author):
    author.window.context.clicks.flush()
    return [impression for outcome in read_outcomes("small") for impression in outcome.impressions]


def drop(author, data):
    buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(
            author.view.dock, kind(QPointF(), Qt.DropAction.CopyAction, data, buttons, keys)
        )
    author.wait()


def test_each_tab_suggests_with_reasons(author, paper):
    assert author.ids[0].startswith("glaciers-")
    assert not {work.id for work in GLACIERS[:4]} & set(author.ids)
    assert "of your references" in author.page.list.cards[0].reason.text()
    author.keys_in("Alt+2")
    assert "Journal of Glaciers" in author.page.list.cards[0].byline.text()
    author.keys_in("Alt+3")
    assert "Glaciers" in [card.title.text() for card in author.page.list.cards]


def test_selected_rows_and_a_typed_title_change_the_question(author, paper):
    author.select(4, 5)
    assert author.view.footer.summary.text() == "Recognised 2 of 2 references"
    assert author.view.panel.scope.label.text() == "For the 2 selected entries"
    author.keys_in("Esc")
    assert author.view.footer.summary.text() == "Recognised 4 of 4 references"
    assert author.view.library.table.selected() == []
    author.keys_in("Alt+2")
    author.type(author.view.header.title, "Volcano magma eruption and lava in the caldera")
    assert any(item.suggestion.work.venue == "Journal of Volcanoes" for item in author.page.list.items)


def test_filters_by_year_state_and_words(author, paper):
    author.keys_in("Alt+2")
    bar = author.view.panel.filter_bar
    author.type(bar.first_year, "2015")
    assert min(item.suggestion.work.year for item in author.page.list.items) >= 2015
    author.type(bar.first_year, "")
    bar.states.setCurrentText("In my library")
    author.wait()
    assert set(author.ids) == {work.id for work in GLACIERS[4:8]}
    assert author.page.list.cards[0].state.text() == "In my library"
    author.type(bar.words, "zebra")
    press(author.page, "Clear Filters")
    author.wait(lambda: len(author.ids) > 4)


def test_show_more_lengthens_the_list(author, paper):
    author.keys_in("Alt+2")
    before = len(author.ids)
    author.page.list.more.click()
    author.wait()
    assert len(author.ids) == 2 * before


def test_the_collection_is_searched_in_the_query_language(author, paper):
    author.keys_in("Alt+4")
    author.type(author.view.panel.search, "title:lava AND NOT title:magma")
    titles = [item.suggestion.name.lower() for item in author.page.list.items]
    assert titles
    assert all("lava" in title and "magma" not in title for title in titles)
    author.type(author.view.panel.search, "zebra")
    assert author.page.empty.title.text() == "Nothing in small matches"


def test_an_algorithm_can_be_pinned_and_the_experiment_switched_on(author, paper):
    def choose(text):
        bar.menu.aboutToShow.emit()
        next(action for action in bar.menu.actions() if action.text() == text).trigger()
        author.wait()

    bar = author.view.panel.algorithm_bar
    assert "chosen for this request" in bar.label.text()
    choose("cooccurrence")
    assert bar.label.text() == "Ranked by cooccurrence"
    assert WritingSettings.load().algorithms == {Task.CITATIONS: "cooccurrence"}
    choose("Run the Online Experiment")
    assert SelectionSettings.load().experiment


def test_only_what_was_on_screen_is_logged_and_only_once(author, paper):
    author.wait(lambda: logged(author))
    first = len(logged(author))
    assert 2 < first < len(author.ids)
    author.click(0, "Not relevant")
    author.qtbot.wait(100)
    assert first <= len(logged(author)) <= first + 2
    assert [seen.rank for seen in logged(author) if Action.DISMISSED in seen.actions] == [1]
    author.keys_in("Ctrl+Z")
    assert not any(seen.actions for seen in logged(author))


def test_opening_and_copying(author, paper, browser):
    author.keys_in("Alt+2")
    row = author.first_new()
    work = author.page.list.items[row].suggestion.work
    author.click(row, "Open")
    assert browser == [f"https://doi.org/{work.doi}"]
    for keys, expected in {
        "Ctrl+Alt+2": "[@",
        "Ctrl+Alt+3": "@",
        "Ctrl+Alt+4": "Aalto",
        "Ctrl+Alt+1": "\\cite{",
    }.items():
        author.keys_in(keys)
        assert QApplication.clipboard().text().startswith(expected)
    assert [set(seen.actions) for seen in logged(author) if seen.actions] == [{Action.OPENED, Action.COPIED}]


def test_a_list_is_exported_but_never_over_the_library(author, paper, tmp_path, monkeypatch):
    pick_file(tmp_path / "list.ris")
    author.keys_in("Ctrl+E")
    assert (tmp_path / "list.ris").read_text().count("ER  -") == len(author.ids)
    before = paper[0].read_bytes()
    monkeypatch.setattr("sidecite.desktop.writing.copying.choose_save_file", lambda *_: paper[0])
    author.keys_in("Ctrl+E")
    assert paper[0].read_bytes() == before
    assert "would replace your library" in author.window.problem.label.text()


def test_a_field_that_is_not_covered_offers_to_build_a_collection(author, small_collection, tmp_path):
    library = tmp_path / "law.bib"
    library.write_text(
        "@book{a, title={Maritime salvage contracts}}\n@book{b, title={Tort liability of insurers}}\n"
    )
    author.open(library)
    assert author.ids == []
    assert "not covered" in author.page.empty.title.text()
    with author.qtbot.waitSignal(author.window.context.grow_requested):
        press(author.page, "Build a Collection…")
    assert author.window.pages.current == View.COLLECTIONS


def test_without_a_collection_the_library_still_answers(author, tmp_path):
    author.open(*write_paper(tmp_path))
    assert author.ids
    assert set(author.ids) <= {work.id for work in GLACIERS[4:8]}
    assert author.view.panel.uncovered.isVisible()


@pytest.mark.parametrize("text", ["w20", "\\cite{w20}", "https://doi.org/10.5555/W20", GLACIERS[4].title])
def test_pasting_a_work_of_the_library_selects_it(author, paper, text):
    QApplication.clipboard().setText(text)
    author.keys_in("Ctrl+V")
    assert [entry.key for entry in author.view.library.table.selected()] == ["w20"]
    assert author.page.task == Task.RELATED


def test_dropping_an_entry_asks_about_it_and_dropping_a_file_opens_it(author, paper, tmp_path):
    volcano, data = make_works()[1], QMimeData()
    author.view.dock.setFloating(True)
    data.setText(bibtex(volcano))
    drop(author, data)
    assert volcano.title in author.view.panel.scope.label.text()
    assert author.page.list.items[0].suggestion.work.venue == volcano.venue
    (tmp_path / "other.bib").write_text(bibtex(volcano))
    data.setUrls([QUrl.fromLocalFile(tmp_path / "other.bib")])
    drop(author, data)
    assert author.keys == [volcano.id]
    assert not author.view.panel.scope.isVisible()


def test_the_address_in_a_library_entry_is_not_called_a_free_copy():
    work = Work("w", "Ice", doi="10.5555/w", url="https://example.org/w")
    found = Item(Suggestion("w", 0.5, "Ice", work))
    items = (found, found._replace(entry=Entry("w", work)))
    assert [Verb.READ in verbs_for(item, taggable=False, dismissible=True) for item in items] == [True, False]
