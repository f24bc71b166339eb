"""A scrolling list of cards that keeps its place when it is filled again."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPalette
from PySide6.QtWidgets import QMenu, QPushButton, QScrollArea, QVBoxLayout, QWidget

from sidecite.desktop.shared import Impressions
from sidecite.desktop.writing.card import Card, Verb
from sidecite.engine.writing import Item

CARDS_AT_ONCE = 5  # Making more in one go would hold up the UI thread.

Dresser = Callable[[Card, Item], None]


class CardList(QScrollArea):
    invoked = Signal(object)  # a Verb, for the current item
    current_changed = Signal()

    def __init__(self, name: str, copy_menu: QMenu, dress: Dresser) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.items: Sequence[Item] = ()
        self.cards: list[Card] = []
        self.row = 0
        self.more = QPushButton("Show More", flat=True)
        self.impressions = Impressions(self.viewport(), self._area_of)
        self._copy_menu = copy_menu
        self._dress = dress
        self._grower = QTimer(self, singleShot=True, interval=0)
        self._grower.timeout.connect(self._add_cards)
        self._sheet = QWidget()
        self._column = QVBoxLayout(self._sheet)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.more)
        self._column.addStretch(1)
        self.setWidget(self._sheet)
        self._sheet.setBackgroundRole(QPalette.ColorRole.Base)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def current(self) -> Item | None:
        return self.items[self.row] if self.items else None

    def fill(self, items: Sequence[Item], *, keep_place: bool, has_more: bool) -> None:
        ids, current = [item.suggestion.id for item in items], self.current
        if not keep_place:
            self.row = 0
            self.verticalScrollBar().setValue(0)
        elif current and current.suggestion.id in ids:
            self.row = ids.index(current.suggestion.id)
        self.items = items
        self.more.setVisible(has_more)
        self.redress()
        self._add_cards()
        self.impressions.watch(len(items))

    def redress(self) -> None:
        for row, card in enumerate(self.cards):
            if row < len(self.items):
                self._dress(card, self.items[row])
            card.setVisible(row < len(self.items))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        last = min(len(self.items), len(self.cards)) - 1
        rows = {
            Qt.Key.Key_Up: self.row - 1,
            Qt.Key.Key_Down: self.row + 1,
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: last,
        }
        if event.key() not in rows or last < 0:
            super().keyPressEvent(event)
            return
        card = self.cards[max(0, min(last, rows[Qt.Key(event.key())]))]
        self._set_row(self.cards.index(card))
        card.setFocus()  # for screen readers
        self.ensureWidgetVisible(card, 0, 0)

    def _add_cards(self) -> None:
        for row in range(len(self.cards), len(self.items))[:CARDS_AT_ONCE]:
            card = Card(self._copy_menu)
            card.focused.connect(partial(self._set_row, row))
            card.invoked.connect(partial(self._invoke, row))
            self._column.insertWidget(row, card)
            self.cards.append(card)
            self._dress(card, self.items[row])
        if len(self.cards) < len(self.items):
            self._grower.start()
        self._set_row(max(0, min(self.row, len(self.items) - 1)))

    def _set_row(self, row: int) -> None:
        self.row = row
        for number, card in enumerate(self.cards):
            card.set_current(number == row)
        self.current_changed.emit()

    def _invoke(self, row: int, verb: Verb) -> None:
        self._set_row(row)
        self.invoked.emit(verb)

    def _area_of(self, row: int) -> QRect:
        if row >= len(self.cards):
            return QRect()
        return QRect(self.cards[row].mapTo(self.viewport(), QPoint()), self.cards[row].size())
