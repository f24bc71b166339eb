"""The Help menu's two windows."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QMessageBox, QWidget

from sidecite.desktop.shared import Badge, Dialog, Label, Tone
from sidecite.engine.home import home

ROWS = 18


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> None:
    sheet = QWidget()
    grid = QGridLayout(sheet)
    grid.setHorizontalSpacing(14)
    for number, action in enumerate(action for action in actions if not action.shortcut().isEmpty()):
        column, row = divmod(number, ROWS)
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        grid.addWidget(Badge(keys, Tone.NORMAL), row, 2 * column, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(Label(action.text().replace("&", "").rstrip("…")), row, 2 * column + 1)
    Dialog(parent, "Keyboard Shortcuts", sheet).show()


def show_about(parent: QWidget) -> None:
    from html import escape
    from importlib.metadata import version

    QMessageBox.about(
        parent,
        "About Sidecite",
        f"<h3>Sidecite {version('sidecite')}</h3>"
        "<p>Finds the citations that a paper is missing and the subject labels that fit. "
        "Your drafts never leave this computer.</p>"
        "<p>The starter collection is an old excerpt of MEDLINE (1977–79 and 2021), courtesy of the "
        "U.S. National Library of Medicine. It is there to try the product.</p>"
        f"<p>Your data is in {escape(str(home()))}.</p>",
    )
