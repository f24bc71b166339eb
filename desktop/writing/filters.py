"""The controls that filter suggestions by words, year and state."""

from PySide6.QtCore import QRegularExpression, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLineEdit, QWidget

from sidecite.desktop.shared import named
from sidecite.desktop.writing.fields import TypedField
from sidecite.engine.records import Task
from sidecite.engine.writing import Filters, State

STATES = {
    "Not cited": Filters().states,
    "New": frozenset({State.NEW}),
    "In my library": frozenset({State.OWNED}),
    "Cited too": frozenset(State),
}


class FilterBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.words = TypedField("Filter by words", "filter")
        self.first_year = self._year_field("From", "First year")
        self.last_year = self._year_field("To", "Last year")
        self.states = named(QComboBox(), "Which works to show")
        self.states.addItems(list(STATES))
        self.states.currentIndexChanged.connect(self.changed)
        self.words.typed.connect(self.changed)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.words, 1)
        for widget in (self.first_year, self.last_year, self.states):
            row.addWidget(widget)

    @property
    def filters(self) -> Filters:
        states = STATES[self.states.currentText()]
        return Filters(_year(self.first_year), _year(self.last_year), self.words.text().strip(), states)

    def suit(self, task: Task) -> None:
        """Labels have neither a year nor a state to filter by."""
        for widget in (self.first_year, self.last_year, self.states):
            widget.setVisible(task != Task.SUBJECTS)

    def clear(self) -> None:
        for field in (self.words, self.first_year, self.last_year):
            field.clear()
        self.states.setCurrentIndex(0)

    def _year_field(self, hint: str, name: str) -> QLineEdit:
        field = TypedField(hint)
        field.setAccessibleName(name)
        field.setToolTip(name)
        field.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,4}"), field))
        field.setFixedWidth(field.fontMetrics().horizontalAdvance("00000") + 10)
        field.typed.connect(self.changed)
        return field


def _year(field: QLineEdit) -> int | None:
    return int(field.text()) if len(field.text()) == 4 else None
