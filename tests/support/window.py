"""A paper on glaciers for the collection "small", and a user who works on it in the real window."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog

from sidecite.desktop.shared import View
from tests.support.corpus import make_works

GLACIERS = [work for work in make_works() if work.venue == "Journal of Glaciers"]


def bibtex(work, key=None):
    return (
        f"@article{{{key or work.id},\n  author = {{{' and '.join(work.authors)}}},\n"
        f"  title = {{{work.title}}},\n  year = {{{work.year}}},\n  doi = {{{work.doi}}},\n}}\n\n"
    )


def latex(keys, title="Glacier melt and calving of alpine ice"):
    return (
        f"\\documentclass{{article}}\n\\title{{{title}}}\n\\begin{{document}}\n"
        f"\\cite{{{','.join(keys)}}}\n\\bibliography{{refs}}\n\\end{{document}}\n"
    )


def write_paper(folder):
    """A library of eight works, of which the manuscript cites the first four."""
    bibliography, manuscript = folder / "refs.bib", folder / "draft.tex"
    bibliography.write_text("".join(map(bibtex, GLACIERS[:8])), encoding="utf-8")
    manuscript.write_text(latex(work.id for work in GLACIERS[:4]), encoding="utf-8")
    return bibliography, manuscript


def press(parent, text):
    """Click the one visible button with this text."""
    (button,) = [b for b in parent.findChildren(QAbstractButton) if b.text() == text and b.isVisible()]
    button.click()


def when_asked(reply):
    """Let `reply` deal with the modal dialog that is about to open."""

    def look():
        if dialog := QApplication.activeModalWidget():
            try:
                reply(dialog)
            except BaseException:
                dialog.reject()
                raise
        else:
            QTimer.singleShot(10, look)

    QTimer.singleShot(0, look)


def answer(text):
    when_asked(lambda dialog: press(dialog, text))


def pick_file(path):
    def pick(dialog):
        dialog.selectFile(str(path))
        dialog.focusWidget().setText(str(path))
        QFileDialog.accept(dialog)

    when_asked(pick)


class Author:
    def __init__(self, window, qtbot):
        self.window = window
        self.qtbot = qtbot

    @property
    def view(self):
        return self.window.pages.views[View.WRITING]

    @property
    def page(self):
        return self.view.panel.page

    @property
    def ids(self):
        return [item.suggestion.id for item in self.page.list.items]

    @property
    def keys(self):
        return [entry.key for entry in self.view.library.table.entries.rows]

    def wait(self, condition=lambda: True):
        self.qtbot.waitUntil(lambda: bool(self.window.context.runner.idle and condition()), timeout=60_000)

    def open(self, bibliography=None, manuscript=None):
        self.window.open_paper(bibliography, manuscript)
        self.wait(lambda: len(self.page.list.cards) >= len(self.ids))

    def keys_in(self, shortcut):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        self.qtbot.keySequence(self.window, shortcut)
        self.wait()

    def type(self, field, text):
        field.setText(text)
        self.qtbot.keyClick(field, Qt.Key.Key_Return)
        self.wait()

    def select(self, *rows):
        table = self.view.library.table
        for row in rows:
            spot = table.visualRect(table.entries.index(row, 1)).center()
            self.qtbot.mouseClick(
                table.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier, spot
            )
        self.wait(lambda: len(self.view.session.focus.selected) == len(rows))

    def click(self, row, text):
        press(self.page.list.cards[row], text)
        self.wait()

    def first_new(self):
        return next(
            row
            for row, item in enumerate(self.page.list.items)
            if item.state == "new" and item.suggestion.work.title
        )
