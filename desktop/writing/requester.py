"""Puts the window's questions to the engine, off the UI thread."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from sidecite.desktop.shared import Lane
from sidecite.desktop.writing.session import Focus, Session
from sidecite.engine.collection import AUTO, Collection, Summary, list_collections
from sidecite.engine.errors import SideciteError
from sidecite.engine.library import Entry
from sidecite.engine.progress import Progress
from sidecite.engine.records import Task
from sidecite.engine.writing import Advice, Adviser, Filters, Found, Item, Paper, best_collection

REQUESTS_PER_LESSON = 25


class Reply(NamedTuple):
    items: tuple[Item, ...]
    collection: Summary | None
    advice: Advice | None = None  # None for a search
    entry: Entry | None = None  # the one that was asked about, which may no longer be the selected one


class Requester(QObject):
    working = Signal(str, object)  # a slow stage, such as indexing the starter, and its fraction
    replied = Signal(object)
    failed = Signal(str)
    listed = Signal(object)  # the summaries of all collections
    flagged = Signal(object)  # the ids of the library's retracted works

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._context = session.context
        self._adviser = Adviser()
        self._requests: dict[str, int] = {}
        self._checked = False  # whether the library has been checked for retractions
        session.loaded.connect(self._forget_check)

    def prepare(self) -> None:
        """List the collections and open them. This may index the starter, so no question cancels it."""
        start, paper = self._context.runner.start, self._session.paper
        start(list_collections, self.listed.emit, key=(self, "list"))
        opening = partial(self._collection, paper, Task.RELATED)
        start(opening, progress=self.working.emit, failed=self._fail)

    def advise(self, task: Task, filters: Filters, limit: int) -> None:
        session = self._session
        whole, focus, title = session.paper, session.focus, session.title
        pinned = session.settings.algorithms.get(task, AUTO)

        def work(progress: Progress) -> Reply:
            paper = _narrowed(whole, focus, title)
            about = focus.single.work if focus.single and task != Task.CITATIONS else None
            collection = self._collection(paper, task, progress, focus.single if about else None)
            algorithm = pinned if collection and pinned in collection.algorithms(task) else AUTO
            advice = self._adviser.advise(
                paper, task, collection, about=about, algorithm=algorithm, limit=limit, filters=filters
            )
            entry = focus.single.entry if focus.single else None
            return Reply(advice.items, collection.summary if collection else None, advice, entry)

        self._ask(work)

    def search(self, text: str, limit: int) -> None:
        paper = self._session.paper

        def work(progress: Progress) -> Reply:
            collection = self._collection(paper, Task.RELATED, progress)
            items = self._adviser.search(text, paper, collection, limit) if collection and text else ()
            return Reply(items, collection.summary if collection else None)

        self._ask(work)

    def resolve(self, text: str, done: Callable[[Found], object]) -> None:
        paper = self._session.paper

        def work(progress: Progress) -> Found:
            return self._adviser.resolve(text, paper, self._collection(paper, Task.RELATED, progress))

        self._context.runner.start(work, done, key=(self, "resolve"))

    def learn_when_due(self, collection: str) -> None:
        """Count a logged request. The first, and every so many after it, lets the meta-learner catch up."""

        def work(progress: Progress) -> None:
            from sidecite.engine.learning import learn_from_clicks

            clicks.flush()
            learn_from_clicks(self._context.collection(collection, progress))

        def mention(error: SideciteError) -> None:
            self._context.status.emit(f"Could not learn from clicks: {error}")

        clicks, earlier = self._context.clicks, self._requests.get(collection, 0)
        self._requests[collection] = earlier + 1
        if earlier % REQUESTS_PER_LESSON == 0:
            self._context.runner.start(work, failed=mention, lane=Lane.LONG)

    def _ask(self, work: Callable[[Progress], Reply]) -> None:
        def reply(found: Reply) -> None:
            self.replied.emit(found)
            self._find_retracted()  # Any sooner, it would hold up the showing of the reply.

        def fail(error: SideciteError) -> None:
            self._fail(error)
            self._find_retracted()

        self._context.runner.start(work, reply, failed=fail, progress=self.working.emit, key=(self, "ask"))

    def _forget_check(self) -> None:
        self._checked = False

    def _find_retracted(self) -> None:
        if self._checked:
            return
        self._checked, paper = True, self._session.paper

        def work(progress: Progress) -> frozenset[str]:
            if paper.library is None:
                return frozenset()
            entries = self._adviser.retracted(
                paper.library, self._collection(paper, Task.CITATIONS, progress)
            )
            return frozenset(entry.work.id for entry in entries)

        # The panel already says so if the collection cannot be opened.
        self._context.runner.start(work, self.flagged.emit, failed=lambda _: None, key=(self, "retracted"))

    def _fail(self, error: SideciteError) -> None:
        self.failed.emit(str(error))

    def _collection(
        self, paper: Paper, task: Task, progress: Progress, about: Found | None = None
    ) -> Collection | None:
        opener = partial(self._context.collection, progress=progress)
        chosen = self._session.settings.collection
        if chosen and any(summary.name == chosen for summary in list_collections()):
            return opener(chosen)
        works, text = ([about.work], "") if about else (paper.evidence, paper.title)
        return best_collection(works, task, opener, text=text)


def _narrowed(paper: Paper, focus: Focus, title: str) -> Paper:
    selected = (Entry("", focus.outsider.work),) if focus.outsider else focus.selected
    return Paper(paper.library, paper.manuscript, selected, title) if selected or title else paper
