import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit

from sidecite.desktop.writing.table import Column
from sidecite.engine.records import Task
from tests.support.window import GLACIERS, bibtex, latex, pick_file, press, write_paper


def shown_text(author):
    return author.window.findChild(QPlainTextEdit).toPlainText()


def test_the_table_marks_what_the_manuscript_cites(author, paper):
    assert author.keys == [work.id for work in GLACIERS[:8]]
    assert author.view.library.table.entries.cited == {work.id for work in GLACIERS[:4]}
    assert author.view.header.title.text() == "Glacier melt and calving of alpine ice"
    assert author.window.windowTitle().startswith("draft.tex with refs.bib")


def test_searching_and_sorting_keep_the_selection(author, paper):
    library = author.view.library
    author.select(5)
    author.type(library.search, "AALTO 2002")
    assert author.keys == ["w20", "w25"]
    library.table.sortByColumn(Column.KEY, Qt.SortOrder.DescendingOrder)
    author.wait()
    assert author.keys == ["w25", "w20"]
    assert [entry.key for entry in library.table.selected()] == ["w25"]
    author.type(library.search, "volcano")
    assert library.empty.isVisible()
    assert library.count.text() == "0 of 8 entries in refs.bib"


def test_typing_in_the_table_searches(author, paper):
    author.qtbot.keyClicks(author.view.library.table, "w")
    assert author.view.library.search.text() == "w"


def test_a_save_refreshes_the_panel_and_keeps_its_place(author, paper):
    _, manuscript = paper
    cards = author.page.list
    author.qtbot.keyClick(cards, Qt.Key.Key_Down)
    cards.verticalScrollBar().setValue(120)
    current = author.ids[1]
    others = [key for key in author.keys if key != current]
    for count in (5, 6):  # The second shows that the watch survives the file's replacement.
        saved = manuscript.with_name("saved.tmp")
        saved.write_text(latex(others[:count]))
        saved.replace(manuscript)
        author.wait(
            lambda count=count: (
                author.view.footer.summary.text() == f"Recognised {count} of {count} references"
            )
        )
    assert cards.current.suggestion.id == current
    assert cards.verticalScrollBar().value() == 120


def test_a_half_written_library_costs_nothing(author, paper):
    bibliography, _ = paper
    bibliography.write_text("")
    author.wait(lambda: "last version" in author.window.statusBar().currentMessage())
    assert len(author.keys) == 8
    bibliography.write_text(bibtex(GLACIERS[0]))
    author.wait(lambda: author.keys == ["w0"])


@pytest.mark.parametrize("content", [b"", b"no entries here", b"\x00\xff\x00\x81" * 50])
def test_a_bad_file_gets_one_message_and_changes_nothing(author, paper, tmp_path, content):
    before = author.keys, author.ids
    (tmp_path / "bad.bib").write_bytes(content)
    pick_file(tmp_path / "bad.bib")
    author.keys_in("Ctrl+O")
    assert author.window.problem.isVisible()
    assert "bad.bib" in author.window.problem.label.text()
    assert (author.keys, author.ids) == before


def test_unrecognised_references_and_broken_entries_are_listed(author, small_collection, tmp_path):
    bibliography, manuscript = write_paper(tmp_path)
    with bibliography.open("a") as file:
        file.write(
            "@book{odd, title = {Knitting for sailors}, year = 1950}\n@article{broken, title = {oops\n"
        )
    manuscript.write_text(latex(["w0", "w5", "odd", "typo"]))
    author.open(None, manuscript)
    footer = author.view.footer
    assert footer.summary.text() == "Recognised 2 of 4 references"
    press(footer, "Show the other 2")
    assert "odd: Knitting for sailors" in shown_text(author)
    assert "typo: cited, but not in the library" in shown_text(author)
    assert footer.problems.isVisible()
    assert any("refs.bib, line" in problem for problem in author.view.session.problems)


def test_a_retracted_reference_is_flagged(author, small_collection, tmp_path):
    library = tmp_path / "library.nbib"
    library.write_text("PMID- 1\nTI  - Glacier melt revisited\nDP  - 2001\nPT  - Retracted Publication\n\n")
    author.open(library)
    model = author.view.library.table.entries
    assert model.index(0, Column.TITLE).data() == "Retracted: Glacier melt revisited"
    press(author.view.footer, "1 retracted")
    assert "Glacier melt revisited" in shown_text(author)


def test_markup_in_a_title_stays_text(author, small_collection, tmp_path):
    title = "Glacier ice melt <img src=x> & <h1 snow"
    library = tmp_path / "R&D.json"
    titles = {"a": title, "b": "Glacier ice melt"}
    library.write_text(json.dumps([{"id": key, "type": "book", "title": titles[key]} for key in titles]))
    author.open(library)
    author.select(1)
    author.view.panel.show_task(Task.RELATED)
    author.wait()
    holders = [label for label in author.window.findChildren(QLabel) if "<h1" in label.text()]
    assert holders
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in holders)
    assert "&lt;h1" in author.view.library.table.entries.index(0, Column.TITLE).data(
        Qt.ItemDataRole.ToolTipRole
    )


def test_selected_entries_are_copied_as_citations(author, paper):
    author.select(0, 2)
    author.view.library.table.setFocus()
    author.keys_in("Ctrl+C")
    assert QApplication.clipboard().text() == "\\cite{w0}\n\\cite{w10}"


def test_the_sample_opens_as_a_copy_that_can_be_edited(author, home):
    author.open()
    press(author.view.library, "Open Sample")
    author.wait(lambda: author.keys)
    assert author.view.session.paper.library.path == home / "sample" / "references.bib"
    assert author.view.header.title.text()


def test_another_papers_bibliography_closes_the_manuscript(author, paper, tmp_path):
    master, other = tmp_path / "master.bib", tmp_path / "other.bib"
    master.write_text("".join(map(bibtex, GLACIERS)))
    other.write_text(bibtex(GLACIERS[20]))
    for path, manuscript in ((master, str(paper[1])), (other, "")):
        author.view.session.open_files([path])
        author.wait()
        assert author.view.session.origin.manuscript == manuscript


def test_titles_stay_readable_in_a_narrow_window(author, paper):
    table = author.view.library.table
    assert not table.isColumnHidden(Column.KEY)
    author.window.resize(author.window.minimumSizeHint().width(), 600)
    author.wait(lambda: table.isColumnHidden(Column.KEY))
    assert table.columnWidth(Column.TITLE) > table.columnWidth(Column.AUTHOR)


def test_a_bibliography_beside_a_manuscript_displaces_only_a_library_that_does_not_serve(
    author, paper, tmp_path
):
    (folder := tmp_path / "other").mkdir()
    (folder / "beside.bib").write_text(bibtex(GLACIERS[0]) + bibtex(GLACIERS[20]))
    for cited, library in ((GLACIERS[0], "refs.bib"), (GLACIERS[20], "beside.bib")):
        (folder / "draft.md").write_text(f"Ice melts [@{cited.id}].")
        author.open(None, folder / "draft.md")
        assert author.view.session.paper.library.name == library
