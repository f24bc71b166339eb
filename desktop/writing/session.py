"""The paper that is open, kept in step with its files, and what the user is asking about."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from sidecite.desktop.sample import sample_folder
from sidecite.desktop.shared import Context, Lane
from sidecite.desktop.writing.settings import Origin, WritingSettings
from sidecite.desktop.writing.watcher import Watcher
from sidecite.engine.errors import InputError, SideciteError
from sidecite.engine.library import Entry, Library, read_library
from sidecite.engine.progress import Progress
from sidecite.engine.writing import (
    Found,
    Manuscript,
    Paper,
    State,
    find_bibliography,
    is_manuscript,
    read_manuscript,
)
from sidecite.engine.zotero import Source, Zotero


class Focus(NamedTuple):
    """What narrows the question from the whole paper."""

    selected: tuple[Entry, ...] = ()
    outsider: Found | None = None  # a work from another program that the library lacks

    @property
    def single(self) -> Found | None:
        """The one work that is asked about, if there is just one."""
        if len(self.selected) == 1:
            return Found(self.selected[0].work, State.OWNED, self.selected[0])
        return self.outsider


class Opened(NamedTuple):
    paper: Paper
    files: list[Path]
    problems: list[str]


class Session(QObject):
    opened = Signal()  # another paper
    loaded = Signal()  # another paper, or the same one after a save
    changed = Signal()  # anything that changes the suggestions

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self.context = context
        self.settings = context.load(WritingSettings)
        self.origin = Origin()
        self.paper = Paper()
        self.problems: list[str] = []
        self.focus = Focus()
        self.title = ""  # as typed
        self.side_file: Path | None = None  # takes additions while the library cannot
        self._opening = False
        self._failed = False
        self._watcher = Watcher(self)
        self._watcher.changed.connect(self.reload)
        self.loaded.connect(self.changed)

    @cached_property
    def zotero(self) -> Zotero:
        return Zotero()

    def save_settings(self) -> None:
        self.context.save(self.settings)

    def open(self, origin: Origin) -> None:
        self._start_opening(origin.name, lambda _: origin)

    def open_files(self, paths: Sequence[Path]) -> None:
        """Open a manuscript, a library, or one of each. What is not replaced stays if it still belongs."""
        manuscript = next((path.absolute() for path in paths if is_manuscript(path)), None)
        library = next((path.absolute() for path in paths if not is_manuscript(path)), None)
        origin, draft, entries = self.origin, self.paper.manuscript, self.paper.entries

        def sort_out(_: Progress) -> Origin:
            if library:
                stays = draft and not manuscript and _could_serve(read_library(library), draft)
                return Origin(str(library), origin.manuscript if stays else str(manuscript or ""))
            if manuscript and (self._is_sample or _brings_its_library(read_manuscript(manuscript), entries)):
                return Origin(manuscript=str(manuscript))
            return replace(origin, manuscript=str(manuscript or ""))

        self._start_opening(" and ".join(path.name for path in paths[:2]), sort_out)

    def open_zotero(self, source: Source) -> None:
        self.open(Origin(manuscript="" if self._is_sample else self.origin.manuscript, zotero=source))

    def add_to(self, path: Path) -> None:
        """Send additions to a file that the user has named. It becomes the library if there is none."""
        self.side_file = path
        if self.paper.library is None:
            self.origin = replace(self.origin, bibliography=str(path))
            self._remember()

    def close_manuscript(self) -> None:
        library = self.paper.library
        path = str(library.path) if library and library.path else ""
        self.open(Origin(path, zotero=self.origin.zotero))

    def reload(self) -> None:
        def keep(error: SideciteError) -> None:
            self.context.status.emit(f"{error} Showing the last version that could be read.")

        if not self._opening:
            self._watcher.catch_up()
            work = partial(self._read, self.origin)
            self.context.runner.start(work, self._take, failed=keep, key=self, lane=Lane.LONG)

    def set_focus(self, focus: Focus) -> None:
        if focus != self.focus:
            self.focus = focus
            self.changed.emit()

    def set_title(self, title: str) -> None:
        if title != self.title:
            self.title = title
            if self.paper.library and not self.paper.manuscript:
                self.settings.titles[self.paper.identity] = title
                self.save_settings()
            self.changed.emit()

    @property
    def _is_sample(self) -> bool:
        return Path(self.origin.manuscript or self.origin.bibliography).parent == sample_folder()

    def _is_unstarted(self, path: Path) -> bool:
        """Whether it is the file for additions, and has none: undoing the first one leaves it empty."""
        return path == self.side_file and not (path.exists() and path.stat().st_size)

    def _start_opening(self, name: str, find: Callable[[Progress], Origin]) -> None:
        """If the other paper cannot be read, the present one stays."""

        def work(progress: Progress) -> tuple[Origin, Opened]:
            origin = find(progress)
            return origin, self._read(origin, progress)

        def fail(error: SideciteError) -> None:
            self._opening, self._failed = False, True
            self.context.error.emit(str(error))
            self.loaded.emit()

        self._opening = True
        self.context.status.emit(f"Opening {name}…" if name else "")
        self.context.runner.start(
            work, lambda found: self._switch(*found), failed=fail, key=self, lane=Lane.LONG
        )

    def _remember(self) -> None:
        if self.origin.name:
            self.settings.remember(self.origin)
            self.save_settings()

    def _read(self, origin: Origin, progress: Progress) -> Opened:
        manuscript = read_manuscript(Path(origin.manuscript)) if origin.manuscript else None
        library: Library | None = None
        problems = []
        if origin.zotero:
            library = self.zotero.read(origin.zotero, progress)
        elif origin.bibliography and not self._is_unstarted(Path(origin.bibliography)):
            library = read_library(Path(origin.bibliography))
        elif manuscript and (own := find_bibliography(manuscript)):
            try:
                library = read_library(own)
            except InputError as error:  # A new paper's bibliography is still empty.
                problems.append(str(error))
        paper = Paper(library, manuscript)
        problems += [f"{library.name}, {problem}" for problem in library.problems] if library else []
        files = paper.files + (self.zotero.files() if origin.zotero else [])
        return Opened(paper, files, list(dict.fromkeys([*problems, *paper.problems])))

    def _switch(self, origin: Origin, opened: Opened) -> None:
        if self._failed:
            self.context.error.emit("")
        self._opening = self._failed = False
        self.origin, self.paper, self.focus = origin, opened.paper, Focus()
        self.title = self.settings.titles.get(self.paper.identity, "")
        self.side_file = None
        self.context.status.emit("")
        self.opened.emit()
        self._remember()
        self._take(opened)

    def _take(self, opened: Opened) -> None:
        self.paper, self.problems = opened.paper, opened.problems
        if self.focus.selected:
            ids = {entry.work.id for entry in self.focus.selected}
            self.focus = Focus(tuple(entry for entry in self.paper.entries if entry.work.id in ids))
        self._watcher.watch(opened.files)
        self.context.set_library(self.paper.library)
        self.loaded.emit()


def _could_serve(library: Library, manuscript: Manuscript) -> bool:
    return _has_a_key(library.entries, manuscript) or not manuscript.bibliographies


def _brings_its_library(manuscript: Manuscript, present: Sequence[Entry]) -> bool:
    """One that merely lies beside it does not displace a library that serves."""
    return bool(
        manuscript.bibliographies or (not _has_a_key(present, manuscript) and find_bibliography(manuscript))
    )


def _has_a_key(entries: Sequence[Entry], manuscript: Manuscript) -> bool:
    return not set(manuscript.keys).isdisjoint(entry.key for entry in entries)
