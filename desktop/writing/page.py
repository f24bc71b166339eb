"""One tab of the panel: its cards, or the reason why there are none."""

from collections.abc import Hashable

from PySide6.QtCore import Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QMenu, QProgressBar, QStackedWidget

from sidecite.desktop.shared import Button, EmptyState, named
from sidecite.desktop.writing.card import Card, Verb, verbs_for
from sidecite.desktop.writing.cards import CardList
from sidecite.desktop.writing.copying import STYLES
from sidecite.desktop.writing.requester import Reply
from sidecite.desktop.writing.session import Session
from sidecite.engine.clicks import Trail
from sidecite.engine.records import Task
from sidecite.engine.writing import Item

PAGE_SIZE = 15
MOST_ITEMS = 60


class Page(QStackedWidget):
    logged = Signal(str)  # a request to this collection went into the click log

    def __init__(self, name: str, task: Task | None, session: Session, copy_menu: QMenu) -> None:
        """Without a task, it holds the results of a search."""
        super().__init__()
        self.name = name
        self.task = task
        self.limit = PAGE_SIZE
        self.reply: Reply | None = None
        self.trail = Trail(session.context.clicks)
        self.list = CardList(name, copy_menu, self._dress)
        self.list.impressions.seen.connect(self.trail.shown)
        self.empty = EmptyState("search", "", "Looking…")
        self.progress = named(QProgressBar(textVisible=False), "Progress")
        self.empty.column.addWidget(self.progress)
        self._session = session
        self._asked: Hashable = None
        self._answered: Hashable = None
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.addWidget(self.empty)
        self.addWidget(self.list)
        self.progress.hide()

    def expect(self, question: Hashable) -> None:
        """Say what is being asked. The list keeps its place for as long as that stays the same."""
        if question != self._asked:
            self._asked, self.limit = question, PAGE_SIZE

    def present(self, reply: Reply) -> None:
        same, self._answered, self.reply = self._asked == self._answered, self._asked, reply
        answer = reply.advice.answer if reply.advice else None
        if answer and self.trail.follow(answer, same_question=same) and answer.collection:
            self.logged.emit(answer.collection)
        self.list.fill(reply.items, keep_place=same, has_more=len(reply.items) == self.limit < MOST_ITEMS)
        self.setCurrentWidget(self.list)

    def explain(self, icon_name: str, title: str, text: str, *buttons: Button) -> None:
        self.list.fill((), keep_place=False, has_more=False)
        self.empty.explain(icon_name, title, text, *buttons)
        self.progress.hide()
        self.setCurrentWidget(self.empty)

    def show_progress(self, stage: str, fraction: float | None) -> None:
        if self.progress.isHidden() or self.currentWidget() is not self.empty:
            self.explain("collection", "Getting the collection ready", "")
            self.progress.show()
        self.empty.text.setText(f"{stage}…\nThis happens only once.")
        self.progress.setRange(0, 0 if fraction is None else 100)
        self.progress.setValue(round(100 * (fraction or 0)))

    def verbs(self, item: Item) -> set[Verb]:
        return verbs_for(item, taggable=bool(self.reply and self.reply.entry), dismissible=bool(self.task))

    def _dress(self, card: Card, item: Item) -> None:
        card.fill(item, self.verbs(item), STYLES[self._session.settings.copy_style])
