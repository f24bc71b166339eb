"""The panel: missing citations, related works, subjects, and a search of the collection."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QStackedWidget, QVBoxLayout, QWidget

from sidecite.desktop.shared import Banner, Button, Tone, View, named, plain_tip, rule
from sidecite.desktop.writing.algorithm_bar import AlgorithmBar
from sidecite.desktop.writing.fields import TypedField
from sidecite.desktop.writing.filters import FilterBar
from sidecite.desktop.writing.page import PAGE_SIZE, Page
from sidecite.desktop.writing.requester import Reply, Requester
from sidecite.desktop.writing.session import Session
from sidecite.desktop.writing.tabs import Tabs
from sidecite.engine.records import Task
from sidecite.engine.writing import Advice, Filters

TABS = {
    "Missing citations": Task.CITATIONS,
    "Related": Task.RELATED,
    "Subjects": Task.SUBJECTS,
    "Search": None,
}
SEARCH_HELP = (
    'Combine words with AND, OR and NOT, and put "a phrase" in quotes. '
    "Narrow by field with title:insulin, author:love or year:[2010 TO 2020]; transcri* finds any ending."
)


class Panel(QWidget):
    refreshed = Signal()  # another tab, another list or another current item

    def __init__(self, session: Session, requester: Requester, copy_menu: QMenu) -> None:
        super().__init__(accessibleName="Suggestions")
        self._session = session
        self._requester = requester
        self.tabs = named(Tabs(usesScrollButtons=False), "Kind of suggestion")
        self.filter_bar = FilterBar()
        self.search = TypedField("Search the collection", "search")
        self.search.setToolTip(plain_tip(SEARCH_HELP))
        self.scope = Banner()  # what narrows the question; the view fills it, as it does `toast`
        self.uncovered = Banner()
        self.toast = Banner()
        self.algorithm_bar = AlgorithmBar(session)
        self.pages = [Page(name, task, session, copy_menu) for name, task in TABS.items()]
        self._stack = QStackedWidget()
        for page in self.pages:
            self.tabs.addTab(page.name)
            self._stack.addWidget(page)
            page.logged.connect(requester.learn_when_due)
            page.list.more.clicked.connect(self._show_more)
            page.list.current_changed.connect(self.refreshed)
        self._lay_out()
        self._connect()

    @property
    def page(self) -> Page:
        return self.pages[self.tabs.currentIndex()]

    def show_task(self, task: Task | None) -> None:
        self.tabs.setCurrentIndex(list(TABS.values()).index(task))
        (self.page.list if task else self.search).setFocus()

    def refresh(self) -> None:
        page, session = self.page, self._session
        if page.task is None:
            page.expect(self.search.text())
            self._requester.search(self.search.text().strip(), page.limit)
            return
        ids = tuple(entry.work.id for entry in session.focus.selected)
        page.expect((session.paper.identity, ids, session.focus.outsider, self.filter_bar.filters))
        self._requester.advise(page.task, self.filter_bar.filters, page.limit)

    def _lay_out(self) -> None:
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 56)  # a card's buttons in full
        controls = QVBoxLayout()
        controls.setContentsMargins(8, 8, 8, 8)
        controls.addWidget(self.filter_bar)
        controls.addWidget(self.search)
        self.search.hide()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.tabs)
        column.addLayout(controls)
        for widget in (
            rule(),
            self.scope,
            self.uncovered,
            self._stack,
            self.toast,
            rule(),
            self.algorithm_bar,
        ):
            column.addWidget(widget, int(widget is self._stack))

    def _connect(self) -> None:
        self.tabs.currentChanged.connect(self._turn_page)
        for cause in (self._session.changed, self.filter_bar.changed, self.search.typed):
            cause.connect(self.refresh)
        for field in (self.search, self.filter_bar.words):
            field.left.connect(lambda: self.page.list.setFocus())
        self._session.opened.connect(self.filter_bar.clear)
        self._requester.replied.connect(self._present)
        self._requester.working.connect(lambda stage, fraction: self.page.show_progress(stage, fraction))
        self._requester.failed.connect(self._show_failure)

    def _turn_page(self) -> None:
        task = self.page.task
        self._stack.setCurrentWidget(self.page)
        self.filter_bar.setVisible(task is not None)
        self.search.setVisible(task is None)
        self.uncovered.hide()
        if task:
            self.filter_bar.suit(task)
        self.refresh()
        self.refreshed.emit()

    def _show_more(self) -> None:
        self.page.limit += PAGE_SIZE
        self.refresh()

    def _present(self, reply: Reply) -> None:
        page, advice = self.page, reply.advice
        page.present(reply)
        self.algorithm_bar.present(page.task, reply)
        self.uncovered.hide()
        if advice is None:
            self._explain_search(reply)
        elif not reply.items:
            self._explain_empty(advice)
        elif not advice.covered:
            text = f"{advice.note} These come from your own library."
            self.uncovered.tell(text, self._grow_button(), tone=Tone.WARNING)
        self.refreshed.emit()

    def _explain_empty(self, advice: Advice) -> None:
        if not advice.covered:
            text = f"{advice.note} Sidecite can build one from your library, which then works offline."
            self.page.explain("collection", "Your field is not covered yet", text, self._grow_button())
        elif self.filter_bar.filters != Filters():
            self.page.explain(
                "filter", "Nothing to show", advice.note, ("Clear Filters", self.filter_bar.clear)
            )
        else:
            self.page.explain("writing", "No suggestions", advice.note)

    def _explain_search(self, reply: Reply) -> None:
        if reply.collection is None:
            self.page.explain("collection", "There is no collection to search", "", self._grow_button())
        elif not self.search.text().strip():
            self.page.explain("search", f"Search {reply.collection.name}", SEARCH_HELP)
        elif not reply.items:
            self.page.explain("search", f"Nothing in {reply.collection.name} matches", SEARCH_HELP)

    def _show_failure(self, message: str) -> None:
        self.page.explain("warning", "That did not work", message, ("Try Again", self.refresh))

    def _grow_button(self) -> Button:
        context = self._session.context
        show_collections = partial(context.show_view.emit, View.COLLECTIONS)
        return "Build a Collection…", context.grow_requested.emit if context.library else show_collections
