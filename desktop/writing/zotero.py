"""Choosing a Zotero library, and following what is selected in it. Both start only when the user asks."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from sidecite.desktop.shared import Dialog, Label, Lane, icon, named
from sidecite.desktop.writing.session import Focus, Session
from sidecite.engine.errors import SideciteError
from sidecite.engine.library import Entry
from sidecite.engine.writing import Found
from sidecite.engine.zotero import Source

POLL_MS = 1000


def choose_source(parent: QWidget, session: Session) -> None:
    def offer(sources: list[Source]) -> None:
        session.context.status.emit("")
        dialog = SourceDialog(parent, sources, session.origin.zotero)
        dialog.chosen.connect(session.open_zotero)
        dialog.open()

    session.context.status.emit("Asking Zotero for its collections…")
    zotero = session.zotero
    session.context.runner.start(lambda _: zotero.sources(), offer, key=choose_source, lane=Lane.LONG)


class SourceDialog(Dialog):
    chosen = Signal(object)  # a Source

    def __init__(self, parent: QWidget, sources: Sequence[Source], current: Source | None) -> None:
        lead = Label("Choose a library or one of its collections. Works that you add go there.", wrap=True)
        tree = named(QTreeWidget(), "Libraries and collections")
        super().__init__(parent, "Open Zotero Library", lead, tree, accept="Open")
        self.tree = tree
        self._sources = sources
        self._grow_tree(current)
        tree.setHeaderHidden(True)
        tree.itemDoubleClicked.connect(self.accept)
        self.accepted.connect(self._tell)
        self.resize(420, 440)

    def _grow_tree(self, current: Source | None) -> None:
        ancestors = [self.tree.invisibleRootItem()]
        for number, source in enumerate(self._sources):
            del ancestors[source.depth + 1 :]
            item = QTreeWidgetItem(ancestors[-1], [source.name])
            item.setIcon(0, icon("folder" if source.depth else "library"))
            item.setData(0, Qt.ItemDataRole.UserRole, number)
            ancestors.append(item)
            if number == 0 or source == current:
                self.tree.setCurrentItem(item)
        self.tree.expandToDepth(0)

    def _tell(self) -> None:
        if item := self.tree.currentItem():
            self.chosen.emit(self._sources[item.data(0, Qt.ItemDataRole.UserRole)])


class Follower(QObject):
    moved = Signal(object)  # a Focus
    stopped = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._last: list[Entry] = []
        self._timer = QTimer(self, singleShot=True, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

    def follow(self, wanted: bool) -> None:
        self._timer.stop()
        self._session.context.runner.drop(self)
        self._last = []
        if wanted:
            self._poll()

    def _poll(self) -> None:
        zotero, library = self._session.zotero, self._session.paper.library

        def work(_: object) -> tuple[list[Entry], list[Entry]]:
            selected = zotero.selected(library)
            own = set(map(id, library.entries)) if library and selected else set()
            return selected, [entry for entry in selected if id(entry) in own]

        start = partial(self._session.context.runner.start, failed=self._give_up, key=self, lane=Lane.LONG)
        start(work, lambda found: self._compare(*found))

    def _compare(self, selected: list[Entry], owned: list[Entry]) -> None:
        self._timer.start()
        if selected != self._last:  # Only a change in Zotero overrides what the user did here since.
            self._last = selected
            self.moved.emit(
                Focus(tuple(owned)) if owned or not selected else Focus(outsider=Found(selected[0].work))
            )

    def _give_up(self, error: SideciteError) -> None:
        self.stopped.emit()
        self._session.context.error.emit(str(error))
