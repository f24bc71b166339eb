"""Adding, tagging and dismissing, each of which can be taken back."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from sidecite.desktop.sample import sample_folder
from sidecite.desktop.shared import Lane, ask, choose_save_file
from sidecite.desktop.writing.session import Session
from sidecite.desktop.writing.wording import quoted
from sidecite.engine.clicks import Action, Click
from sidecite.engine.errors import InputError, SideciteError
from sidecite.engine.files import write_bytes
from sidecite.engine.library import Entry, add_work, tag_entry
from sidecite.engine.records import Suggestion, Work
from sidecite.engine.writing import Dismissals
from sidecite.engine.zotero import Source, ZoteroError

WRITE_HERE = "No, Write to the File"
THROUGH_ZOTERO = "Yes, Go Through Zotero"


class Change(NamedTuple):
    summary: str
    undo: Callable[[], object] | None = None
    entry: Entry | None = None  # the one that was added


class _Step(NamedTuple):
    undo: Callable[[], object]
    summary: str
    click: Click
    action: Action


class Edits(QObject):
    made = Signal(object)  # a Change
    undone = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._context = session.context
        self._parent = parent
        self._steps: list[_Step] = []
        session.opened.connect(self._forget)

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    def add(self, work: Work, click: Click) -> None:
        source, zotero = self._session.origin.zotero, self._session.zotero

        def to_zotero() -> Change:
            return Change(f"Added {quoted(work.name)} to {zotero.add(work, source)} in Zotero.")

        if source:
            self._apply(to_zotero, click, Action.ADDED)
        elif (path := self._bibliography()) and (is_export := self._is_export(path)) is not None:
            self._apply(to_zotero if is_export else partial(_add_to_file, path, work), click, Action.ADDED)

    def tag(self, entry: Entry, label: str, click: Click) -> None:
        source, library = self._session.origin.zotero, self._session.paper.library

        def offer_clipboard(error: SideciteError) -> None:
            QGuiApplication.clipboard().setText(label)
            self._context.error.emit(f"{error} {quoted(label)} is on the clipboard, ready to paste.")

        if source:
            work = partial(self._tag_in_zotero, source, entry, label)
        elif library and library.path and library.editable:
            if (is_export := self._is_export(library.path)) is None:
                return
            in_file = partial(_tag_in_file, library.path, entry, label)
            work = partial(self._tag_original, entry, label) if is_export else in_file
        else:
            offer_clipboard(SideciteError("Only entries in a .bib file or in Zotero can be tagged."))
            return
        self._apply(work, click, Action.ACCEPTED, offer_clipboard)

    def dismiss(self, suggestion: Suggestion, dismissals: Dismissals, click: Click) -> None:
        def work() -> Change:
            dismissals.add(suggestion)
            return Change(f"Dismissed {quoted(suggestion.name)}.", partial(dismissals.remove, suggestion.id))

        self._apply(work, click, Action.DISMISSED)

    def undo(self) -> None:
        def finish(_: object) -> None:
            step.click.undid(step.action)
            self._context.status.emit(f"Undone: {step.summary}")
            self._refresh(step.action)

        def fail(error: SideciteError) -> None:
            if not isinstance(error, InputError):  # A locked file or a closed Zotero is worth another try.
                self._steps.append(step)
                self.undone.emit()
            self._context.error.emit(str(error))

        if self._steps:
            step = self._steps.pop()
            self.undone.emit()
            self._context.runner.start(lambda _: step.undo(), finish, failed=fail, lane=Lane.WRITE)

    def _apply(
        self,
        work: Callable[[], Change],
        click: Click,
        action: Action,
        failed: Callable[[SideciteError], object] | None = None,
    ) -> None:
        def finish(change: Change) -> None:
            click.did(action)
            if change.undo:
                self._steps.append(_Step(change.undo, change.summary, click, action))
            self.made.emit(change)
            self._refresh(action)

        self._context.runner.start(lambda _: work(), finish, failed=failed, lane=Lane.WRITE)

    def _refresh(self, action: Action) -> None:
        if action == Action.DISMISSED:
            self._session.changed.emit()
        else:
            self._session.reload()

    def _bibliography(self) -> Path | None:
        """The .bib file to add to: the library, else the manuscript's own, else one that the user names."""
        session = self._session
        library, manuscript = session.paper.library, session.paper.manuscript
        if library and library.editable:
            return library.path
        if library is None and manuscript and manuscript.bibliographies:
            return manuscript.bibliographies[0]
        title, kinds = "Choose a BibTeX File to Add To", "BibTeX (*.bib)"
        if not session.side_file and (
            path := choose_save_file(self._parent, title, "references.bib", kinds, adding=True)
        ):
            session.add_to(path)
        return session.side_file

    def _is_export(self, path: Path) -> bool | None:
        """Whether Better BibTeX regenerates a file. The user is asked once, and may back out: None."""
        exports, name = self._session.settings.exports, str(path.resolve())
        if name not in exports:
            if path.parent == sample_folder() or not path.exists():
                return False
            question = (
                f"Is {path.name} an export that Better BibTeX keeps up to date?\n\n"
                "If so, anything written to it would soon be lost, and Sidecite will make its changes in "
                "Zotero instead. It asks only once for each file."
            )
            if (answer := ask(self._parent, question, WRITE_HERE, THROUGH_ZOTERO)) is None:
                return None
            exports[name] = answer == THROUGH_ZOTERO
            self._session.save_settings()
        return exports[name]

    def _tag_in_zotero(self, source: Source, entry: Entry, label: str) -> Change:
        zotero = self._session.zotero
        added = zotero.tag(source, entry, [label])
        return _tagged(entry, label, partial(zotero.untag, source, entry, added) if added else None)

    def _tag_original(self, exported: Entry, label: str) -> Change:
        for entry in self._session.zotero.read().entries:
            if entry.key == exported.key:
                return self._tag_in_zotero(Source(), entry, label)
        raise ZoteroError(f"Zotero's My Library has no item with the key {exported.key}.")

    def _forget(self) -> None:
        self._steps.clear()
        self.undone.emit()


def _add_to_file(path: Path, work: Work) -> Change:
    if not path.exists():
        write_bytes(path, b"")
    edit = add_work(path, work)
    if not edit.changed:
        return Change(f"{path.name} already has it as {edit.key}.", entry=Entry(edit.key, work))
    return Change(f"Added {edit.key} to {path.name}.", edit.undo, Entry(edit.key, work))


def _tag_in_file(path: Path, entry: Entry, label: str) -> Change:
    edit = tag_entry(path, entry, [label])
    return _tagged(entry, label, edit.undo if edit.changed else None)


def _tagged(entry: Entry, label: str, undo: Callable[[], object] | None) -> Change:
    name = entry.key or quoted(entry.work.name)
    return Change(
        f"Tagged {name} with {quoted(label)}." if undo else f"{name} already has {quoted(label)}.", undo
    )
