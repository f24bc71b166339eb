"""What the shell gives to every view. The engine's parts are imported on first use, after the first paint."""

from copy import deepcopy
from enum import StrEnum
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal

from sidecite.desktop.shared.runner import Lane, Runner
from sidecite.engine.errors import StorageError
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.settings import Section

if TYPE_CHECKING:
    from sidecite.engine.clicks import ClickLog
    from sidecite.engine.collection import Collection
    from sidecite.engine.library import Library

S = TypeVar("S", bound=Section)


class View(StrEnum):
    WRITING = "writing"
    LABELLING = "labelling"
    COLLECTIONS = "collections"
    INSIGHTS = "insights"


class Context(QObject):
    collections_changed = Signal()  # emit after building, importing, renaming or removing one
    library_changed = Signal()
    show_view = Signal(str)  # a View
    companion_toggled = Signal()
    grow_requested = Signal()  # build a collection from `library`
    status = Signal(str)  # a passing remark for the status bar
    error = Signal(str)  # stays on screen until the user closes it, or "" withdraws it

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self.library: Library | None = None
        self._collections: dict[str, Collection] = {}
        self._opening = Lock()
        self._unreadable: set[type[Section]] = set()
        self.runner.failed.connect(self.error)
        self.collections_changed.connect(self._forget_collections)

    @cached_property
    def clicks(self) -> "ClickLog":
        from sidecite.engine.clicks import ClickLog

        return ClickLog()

    def collection(self, name: str, progress: Progress = SILENT) -> "Collection":
        """An open collection, shared between views. It may take seconds, so call it from a job."""
        from sidecite.engine.collection import open_collection

        with self._opening:
            opened = self._collections
            if name not in opened or not opened[name].is_current:
                opened[name] = open_collection(name, progress)
            return opened[name]

    def load(self, section: type[S]) -> S:
        """Stored settings. If they cannot be read, say so, use the defaults, and leave the file alone."""
        try:
            return section.load()
        except StorageError as error:
            self._unreadable.add(section)
            self.error.emit(str(error))
            return section()

    def save(self, settings: Section) -> None:
        if type(settings) not in self._unreadable:
            snapshot = deepcopy(settings)
            self.runner.start(lambda _: snapshot.save(), lane=Lane.WRITE)

    def set_library(self, library: "Library | None") -> None:
        self.library = library
        self.library_changed.emit()

    def close(self) -> None:
        self.runner.close()

    def _forget_collections(self) -> None:
        self._collections = {}
