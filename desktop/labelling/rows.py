"""The one kind of list in this view: rows of plain text, with a key or an icon before and a note after."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from sidecite.desktop.shared import Tone, colour, icon, mix, plain_tip
from sidecite.engine.records import Concept

Index = QModelIndex | QPersistentModelIndex
_PADDING = 4
_MARGIN = 8


class Row(NamedTuple):
    text: str
    detail: str = ""  # a second line, in lists that have one
    note: str = ""
    tone: Tone = Tone.MUTED  # of the note and the icon
    key: str = ""
    icon: str = ""
    concept: Concept | None = None


class _Model(QStringListModel):
    """Makes a row only when it is asked for. Blank strings let Qt count rows without calling Python."""

    row_at: Callable[[int], Row]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        row = self.row_at(index.row())
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(f"{row.text}\n{row.detail}".strip())
        return ", ".join(filter(None, (row.key, row.text, row.note, row.detail)))


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "RowList", lines: int) -> None:
        super().__init__(view)
        self._view = view
        self._lines = lines

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self._lines * self._view.fontMetrics().height() + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, row = self._view, self._view.row_at(index.row())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if index.row() == view.current and (view.hasFocus() or view.always_marked):
            palette = view.palette()
            painter.fillRect(option.rect, mix(palette.base().color(), colour(Tone.ACCENT), 0.16))
        line = option.rect.adjusted(_MARGIN, _PADDING, -_MARGIN, 0)
        line.setHeight(view.fontMetrics().height())
        if row.key or row.icon:
            self._mark(painter, row, QRect(line.left(), line.top(), line.height(), line.height()))
            line.setLeft(line.left() + line.height() + _MARGIN)
        self._text(painter, row.detail, line.translated(0, line.height()), Tone.MUTED)
        painter.setPen(colour(row.tone))
        painter.drawText(line, Qt.AlignmentFlag.AlignRight, row.note)
        if row.note:
            line.setRight(line.right() - view.fontMetrics().horizontalAdvance(row.note) - _MARGIN)
        if row.key:
            font = view.font()
            font.setWeight(QFont.Weight.DemiBold)
            painter.setFont(font)
        self._text(painter, row.text, line, Tone.NORMAL)
        painter.restore()

    def _mark(self, painter: QPainter, row: Row, square: QRect) -> None:
        if row.icon:
            icon(row.icon, row.tone).paint(painter, square)
            return
        painter.setPen(colour(Tone.MUTED))
        painter.drawRoundedRect(square.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
        painter.setPen(colour(Tone.NORMAL))
        painter.drawText(square, Qt.AlignmentFlag.AlignCenter, row.key)

    def _text(self, painter: QPainter, text: str, line: QRect, tone: Tone) -> None:
        painter.setPen(colour(tone))
        elided = painter.fontMetrics().elidedText(text[:500], Qt.TextElideMode.ElideRight, line.width())
        painter.drawText(line, Qt.TextFlag.TextSingleLine, elided)


class RowList(QListView):
    highlighted = Signal()  # the current row has changed, or the list has got the focus

    def __init__(self, name: str, lines: int = 1, *, always_marked: bool = False) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName(name)
        self.always_marked = always_marked
        self.empty_text = ""
        self._lines = lines
        self._model = _Model(self)
        self.setModel(self._model)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setItemDelegate(_Painter(self, lines))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def __len__(self) -> int:
        return self._model.rowCount()

    def row_at(self, number: int) -> Row:
        return self._model.row_at(number)

    def area_of(self, number: int) -> QRect:
        return self.visualRect(self._model.index(number))

    @property
    def current(self) -> int:
        return self.currentIndex().row()

    @property
    def concept(self) -> Concept | None:
        return self.row_at(self.current).concept if self.current >= 0 else None

    def set_current(self, number: int) -> None:
        self.setCurrentIndex(self._model.index(max(0, min(number, len(self) - 1))))

    def show_rows(self, rows: Sequence[Row], current: int = 0) -> None:
        self.show_lazily(len(rows), rows.__getitem__)
        self.set_current(current)
        if not rows:
            self.highlighted.emit()

    def show_lazily(self, count: int, row_at: Callable[[int], Row]) -> None:
        self._model.row_at = row_at
        self._model.setStringList([""] * count)

    def fit_height(self, fewest: int, most: int) -> None:
        height = self._lines * self.fontMetrics().height() + 2 * _PADDING
        self.setFixedHeight(max(fewest, min(len(self), most)) * height + 2 * self.frameWidth())

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.highlighted.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.highlighted.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not len(self):
            with QPainter(self.viewport()) as painter:
                painter.setPen(colour(Tone.MUTED))
                area = self.viewport().rect().adjusted(_MARGIN, _PADDING, -_MARGIN, 0)
                painter.drawText(area, Qt.TextFlag.TextWordWrap, self.empty_text)
