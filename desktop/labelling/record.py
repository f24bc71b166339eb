"""The record at hand: its text, its labels, and what the guidelines say of them."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFont, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QVBoxLayout, QWidget

from sidecite.desktop.labelling.rows import Row, RowList
from sidecite.desktop.shared import Badge, ElidedLabel, Label, Tone
from sidecite.engine.labelling import Added, Assigned, Hint, Session, State

_TYPING_PAUSE_MS = 400
_HINTS_SHOWN = 3
_STATE_TONES = {State.OPEN: Tone.MUTED, State.SKIPPED: Tone.WARNING, State.FINISHED: Tone.GOOD}


class _TextBox(QPlainTextEdit):
    """Grows with its text. Enter leaves it, since a record's text needs no line breaks."""

    left = Signal()

    def __init__(self, name: str, placeholder: str, most_lines: int) -> None:
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        self.setAccessibleName(name)
        self._most_lines = most_lines
        self.textChanged.connect(self._fit)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        document = self.document()
        document.documentLayout().blockBoundingRect(document.firstBlock())  # Qt wraps lines only on demand.
        lines = max(1, min(document.lineCount(), self._most_lines))
        margins = 2 * (int(document.documentMargin()) + self.frameWidth() + 1)
        self.setFixedHeight(lines * (self.fontMetrics().height() + 1) + margins)


class RecordPane(QWidget):
    edited = Signal()  # typing has paused

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[int, tuple[str, str]] | None = None
        self.assigned: list[Assigned] = []
        self.remedy: Hint | None = None
        self.heading = ElidedLabel(tone=Tone.MUTED)
        self.title = _TextBox("Title", "This record has no title. Type one (E).", 3)
        font = self.title.font()
        font.setPointSizeF(font.pointSizeF() * 1.2)
        font.setWeight(QFont.Weight.DemiBold)
        self.title.setFont(font)
        self.summary = _TextBox("Summary", "Paste a summary (Ctrl+V)", 5)
        self.labels = RowList("Labels of this record")
        self.labels.empty_text = "No labels yet."
        self.hints = Label(tone=Tone.WARNING, wrap=True)
        self._state = Badge()
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self.edited)
        for box in (self.title, self.summary):
            box.textChanged.connect(self._pause.start)
        self._lay_out()

    def _lay_out(self) -> None:
        top = QHBoxLayout()
        top.addWidget(self.heading, 1)
        top.addWidget(self._state)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(top)
        for widget in (self.title, self.summary, self.labels, self.hints):
            column.addWidget(widget)

    def save_text(self) -> bool:
        """Hand the session whatever has been typed since the last call, and say whether there was any."""
        if not self._is_dirty:
            return False
        self._session.edit(self.title.toPlainText(), self.summary.toPlainText())
        self._remember()
        return True

    def refresh(self) -> None:
        session = self._session
        work, state = session.item.work, session.decision.state
        facts = (f"Record {session.item.number:,}", "; ".join(work.authors[:3]), work.year, work.venue)
        self.heading.setText("  ·  ".join(str(fact) for fact in facts if fact))
        self._state.setText(state.capitalize())
        self._state.set_tone(_STATE_TONES[state])
        if self._shown != (session.position, text := session.text(session.position)):
            self.title.setPlainText(text[0])
            self.summary.setPlainText(text[1])
            self._remember()
        self.assigned = session.labels()
        self.labels.show_rows(list(map(_row, self.assigned)), self.labels.current)
        self.labels.fit_height(3, 7)
        self.labels.scrollToBottom()
        self._show_hints(session.hints())

    def _show_hints(self, hints: list[Hint]) -> None:
        self.remedy = next((hint for hint in hints if hint.old), None)
        ordered = sorted(hints, key=lambda hint: hint is not self.remedy)[:_HINTS_SHOWN]
        self.hints.setText(
            "\n".join(hint.text + " Press G to do so." * (hint is self.remedy) for hint in ordered)
        )
        self.hints.setVisible(bool(hints))

    @property
    def _is_dirty(self) -> bool:
        return any(box.document().isModified() for box in (self.title, self.summary))

    def _remember(self) -> None:
        self._shown = (self._session.position, self._session.text(self._session.position))
        for box in (self.title, self.summary):
            box.document().setModified(False)
        self._pause.stop()


def _row(label: Assigned) -> Row:
    text, concept, origin = label
    if isinstance(origin, Added):
        note = "added" if origin.confidence is None else "accepted"
        return Row(text, note=note, tone=Tone.GOOD, icon="check", concept=concept)
    if concept and concept.deprecated:
        return Row(text, note="deprecated", tone=Tone.WARNING, icon="warning", concept=concept)
    note = "" if concept else origin.source or "not in the vocabulary"
    return Row(text, note=note, tone=Tone.ACCENT if concept else Tone.MUTED, icon="tag", concept=concept)
