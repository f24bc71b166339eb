"""Handing works to other programs, through the clipboard or a file."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QActionGroup, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from sidecite.desktop.shared import Context, Lane, choose_save_file, make_action
from sidecite.desktop.writing.session import Session
from sidecite.desktop.writing.wording import quoted
from sidecite.engine.library import Entry, cite_as, export_works, with_keys
from sidecite.engine.text import counted

STYLES = {"latex": "\\cite", "pandoc": "[@key]", "bibtex": "BibTeX", "text": "text"}
_STYLE_FOR_SUFFIX = {".tex": "latex", ".aux": "latex", ".docx": "text"}


class CopyMenu(QMenu):
    """The ways to copy a work. The last one used, or the one that suits the manuscript, is the default."""

    restyled = Signal()
    picked = Signal()

    def __init__(self, owner: QWidget, session: Session) -> None:
        super().__init__("Copy &As", owner)
        self._session = session
        group = QActionGroup(self)
        for number, (style, text) in enumerate(STYLES.items(), 1):
            action = make_action(owner, f"Copy as {text}", partial(self._pick, style), f"Ctrl+Alt+{number}")
            action.setCheckable(True)
            self.addAction(group.addAction(action))
        self._restyle(session.settings.copy_style if session.settings.copy_style in STYLES else "latex")
        session.opened.connect(self._suit_manuscript)

    def _pick(self, style: str) -> None:
        self._restyle(style)
        self._session.save_settings()
        self.picked.emit()

    def _suit_manuscript(self) -> None:
        origin, recent = self._session.origin, self._session.settings.recent
        if origin.manuscript and origin not in recent[:1]:
            self._restyle(_STYLE_FOR_SUFFIX.get(Path(origin.manuscript).suffix.lower(), "pandoc"))

    def _restyle(self, style: str) -> None:
        self._session.settings.copy_style = style
        self.actions()[list(STYLES).index(style)].setChecked(True)
        self.restyled.emit()


def copy_text(context: Context, text: str, remark: str = "") -> None:
    QGuiApplication.clipboard().setText(text)
    context.status.emit(f"Copied {quoted(' '.join(text[:200].split()))}. {remark}".strip())


def copy_entries(session: Session, entries: Sequence[Entry], remark: str = "") -> None:
    """A work that is in no library is an entry without a key."""
    style, context, library = session.settings.copy_style, session.context, session.paper.library
    context.runner.start(
        lambda _: "\n".join(cite_as(style, entry.work, entry.key) for entry in with_keys(entries, library)),
        lambda text: copy_text(context, text, remark),
        key=copy_entries,
        lane=Lane.LONG,
    )


def export_entries(parent: QWidget, session: Session, entries: Sequence[Entry]) -> None:
    context, library = session.context, session.paper.library
    path = choose_save_file(parent, "Export List", "suggestions", "BibTeX (*.bib);;RIS (*.ris);;CSV (*.csv)")
    if path is None:
        return
    if library and library.path and path.resolve() == library.path.resolve():
        context.error.emit(f"Exporting to {path.name} would replace your library; choose another name.")
        return

    def export(_: object) -> None:
        keys = {entry.work.id: entry.key for entry in with_keys(entries, library)}
        export_works([entry.work for entry in entries], path, keys=keys)

    context.runner.start(
        export,
        lambda _: context.status.emit(f"Exported {counted(len(entries), 'work')} to {path.name}."),
        lane=Lane.WRITE,
    )
