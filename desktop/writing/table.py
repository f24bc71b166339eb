"""The library as a table."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from itertools import groupby
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from sidecite.desktop.shared import Tone, colour, icon, plain_tip
from sidecite.desktop.writing.wording import byline
from sidecite.engine.library import Entry
from sidecite.engine.text import family_name, fold

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_DISPLAY, _DECORATION, _FOREGROUND, _TOOLTIP, _SPOKEN = (
    int(role)
    for role in (
        _Role.DisplayRole,
        _Role.DecorationRole,
        _Role.ForegroundRole,
        _Role.ToolTipRole,
        _Role.AccessibleTextRole,
    )
)


class Column(IntEnum):
    CITED = 0
    AUTHOR = 1
    YEAR = 2
    TITLE = 3
    KEY = 4


_TEXTS: dict[int, Callable[[Entry], str]] = {
    Column.CITED: lambda entry: "",
    Column.AUTHOR: lambda entry: family_name(entry.work.authors[0]) if entry.work.authors else "",
    Column.YEAR: lambda entry: str(entry.work.year or ""),
    Column.TITLE: lambda entry: entry.work.name,
    Column.KEY: lambda entry: entry.key,
}


def arrange(
    entries: Sequence[Entry], search: str, column: int, descending: bool, cited: frozenset[str]
) -> list[Entry]:
    """The entries that have every word of `search`, sorted by a column or else as in the file."""
    words = fold(search).split()
    rows = [entry for entry in entries if not words or all(map(_searchable(entry).__contains__, words))]
    if column == Column.CITED:
        rows.sort(key=lambda entry: entry.work.id not in cited, reverse=descending)
    elif column in _TEXTS:
        rows.sort(key=lambda entry: fold(_TEXTS[column](entry)), reverse=descending)
    return rows


def _searchable(entry: Entry) -> str:
    work = entry.work
    fields = (entry.key, work.name, work.venue, str(work.year or ""), work.doi, *work.authors, *work.subjects)
    return fold(" ".join(fields))


class LibraryModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Entry] = []
        self.cited: frozenset[str] = frozenset()  # ids of works, as is `retracted`
        self.retracted: frozenset[str] = frozenset()
        self._dot = icon("cited", Tone.ACCENT)
        self._flag = icon("warning", Tone.DANGER)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(Column)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation is Qt.Orientation.Vertical or role not in (_DISPLAY, _TOOLTIP, _SPOKEN):
            return None
        return "" if (section, role) == (Column.CITED, _DISPLAY) else Column(section).name.capitalize()

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self._text(self.rows[index.row()], index.column())
        if role == _DECORATION:
            work, column = self.rows[index.row()].work, index.column()
            if column == Column.CITED and work.id in self.cited:
                return self._dot
            return self._flag if column == Column.TITLE and work.id in self.retracted else None
        if role == _FOREGROUND and index.column() == Column.KEY:
            return colour(Tone.MUTED)
        if role == _TOOLTIP:
            entry = self.rows[index.row()]
            return plain_tip(f"{self._text(entry, Column.TITLE)}\n{byline(entry.work)}".strip())
        if role == _SPOKEN and index.column() == Column.CITED:
            return "Cited" if self.rows[index.row()].work.id in self.cited else "Not cited"
        return None

    def _text(self, entry: Entry, column: int) -> str:
        flagged = column == Column.TITLE and entry.work.id in self.retracted
        return "Retracted: " * flagged + _TEXTS[column](entry)


class LibraryTable(QTableView):
    chosen = Signal()  # the user changed the selection
    typed = Signal(str)

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName("Library")
        self.setAlternatingRowColors(True)
        self.entries = LibraryModel()
        self._refilling = False
        self.setModel(self.entries)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setTabKeyNavigation(False)
        self.setIconSize(QSize(16, 16))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        self._shape_header()
        self.selectionModel().selectionChanged.connect(self._tell_chosen)

    def selected(self) -> list[Entry]:
        # Ranges, since `selectedRows` asks the model about every cell.
        spans = self.selectionModel().selection().toList()
        numbers = {row for span in spans for row in range(span.top(), span.bottom() + 1)}
        return [self.entries.rows[number] for number in sorted(numbers)]

    def fill(self, rows: list[Entry], selected: Iterable[Entry]) -> None:
        """Show other rows, and stay at the same place."""
        self._refilling = True
        top, current = self.verticalScrollBar().value(), self.currentIndex().row()
        self.entries.beginResetModel()
        self.entries.rows = rows
        self.entries.endResetModel()
        numbers = self._select({entry.work.id for entry in selected})
        if numbers:
            index = self.entries.index(current if current in numbers else numbers[0], Column.TITLE)
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.updateGeometries()
        self.verticalScrollBar().setValue(top)
        self._refilling = False

    def keyboardSearch(self, search: str) -> None:
        """Leave it to the search box: Qt's own search would go through every row on the UI thread."""
        self.typed.emit(search)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow table, other columns give way to the title."""
        digits = self.width() // self.fontMetrics().horizontalAdvance("0")
        self.setColumnHidden(Column.KEY, digits < 64)
        self.setColumnHidden(Column.YEAR, digits < 48)
        super().resizeEvent(event)

    def _select(self, ids: set[str]) -> list[int]:
        numbers = [number for number, entry in enumerate(self.entries.rows) if entry.work.id in ids]
        selection = QItemSelection()
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            rows = [number for _, number in run]
            selection.select(self.entries.index(rows[0], 0), self.entries.index(rows[-1], len(Column) - 1))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        return numbers

    def _shape_header(self) -> None:
        header = self.horizontalHeader()
        # A header that follows the selection asks about every selected row whenever it paints.
        header.setSelectionModel(QItemSelectionModel(self.entries, self))
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)  # The pane does the sorting, off the UI thread.
        header.setMinimumSectionSize(26)
        digit = self.fontMetrics().horizontalAdvance("0")
        for column, digits in {Column.CITED: 0, Column.AUTHOR: 13, Column.YEAR: 7, Column.KEY: 14}.items():
            header.resizeSection(column, max(26, digits * digit))
        header.setSectionResizeMode(Column.CITED, QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(Column.TITLE, QHeaderView.ResizeMode.Stretch)

    def _tell_chosen(self) -> None:
        if not self._refilling:
            self.chosen.emit()
