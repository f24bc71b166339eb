"""The status line: how many references were recognised, and what is wrong with the rest."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from sidecite.desktop.shared import ElidedLabel, Tone, icon, show_text
from sidecite.desktop.writing.requester import Reply
from sidecite.desktop.writing.session import Session
from sidecite.desktop.writing.wording import byline
from sidecite.engine.text import counted
from sidecite.engine.writing import Recognition, Reference


class Footer(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._recognition = Recognition()
        self.summary = ElidedLabel()
        self.others = QToolButton(autoRaise=True)
        self.retracted = _alert(Tone.DANGER)
        self.problems = _alert(Tone.WARNING)
        self.others.clicked.connect(self.show_unrecognised)
        self.retracted.clicked.connect(self.show_retracted)
        self.problems.clicked.connect(self.show_problems)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 0, 0, 0)
        row.addWidget(self.summary)
        for button in (self.others, self.retracted, self.problems):
            button.hide()
            row.addWidget(button)
        row.addStretch()
        session.loaded.connect(self._count_problems)

    def present(self, reply: Reply) -> None:
        if reply.advice:
            found = self._recognition = reply.advice.recognition
            self.summary.setText(found.summary if found.total else "")
            _offer(self.others, len(found.unrecognised), f"Show the other {len(found.unrecognised):,}")
            _offer(self.retracted, len(found.retracted), f"{len(found.retracted):,} retracted")

    def show_unrecognised(self) -> None:
        lead = "The collection does not have these, so they tell it nothing about your paper."
        self._show("Unrecognised References", lead, map(_describe, self._recognition.unrecognised))

    def show_retracted(self) -> None:
        lead = "Your paper cites these works, which have been retracted."
        self._show("Retracted References", lead, map(_describe, self._recognition.retracted))

    def show_problems(self) -> None:
        self._show("Problems in the Files", "Everything else was read.", self._session.problems)

    def _count_problems(self) -> None:
        number = len(self._session.problems)
        _offer(self.problems, number, counted(number, "problem"))

    def _show(self, title: str, lead: str, lines: Iterable[str]) -> None:
        text = "\n\n".join(lines)
        show_text(self, title, f"{lead}\n\n{text}" if text else "There are none.")


def _alert(tone: Tone) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setIcon(icon("warning", tone))
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def _offer(button: QToolButton, number: int, text: str) -> None:
    button.setText(text)
    button.setVisible(number > 0)


def _describe(reference: Reference) -> str:
    if reference.work is None:
        return f"{reference.key}: cited, but not in the library"
    key = f"{reference.key}: " if reference.key else ""
    return f"{key}{reference.work.name}\n{byline(reference.work)}".strip()
