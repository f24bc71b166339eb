"""The ways to open a paper."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from sidecite.desktop.sample import copy_sample
from sidecite.desktop.shared import Button, Lane, choose_file, literal, make_action, plain_tip
from sidecite.desktop.writing.session import Session
from sidecite.desktop.writing.zotero import choose_source
from sidecite.engine.writing import MANUSCRIPT_SUFFIXES

LIBRARIES = "Bibliographies (*.bib *.bibtex *.ris *.json *.nbib *.txt *.xml *.csv *.ciw *.sqlite)"
MANUSCRIPTS = f"Manuscripts ({' '.join(f'*{suffix}' for suffix in MANUSCRIPT_SUFFIXES)})"


class Opening(QObject):
    def __init__(self, view: QWidget, session: Session) -> None:
        super().__init__(view)
        self._view = view
        self._session = session
        action = partial(make_action, view)
        self.library = action("&Open Bibliography…", self._choose_library, "Ctrl+O", "library")
        self.manuscript = action("Open &Manuscript…", self._choose_manuscript, "Ctrl+Shift+O", "document")
        self.zotero = action("Open &Zotero Library…", partial(choose_source, view, session), "Ctrl+Shift+L")
        self.sample = action("Open &Sample", self._open_sample, "Ctrl+Shift+P")
        self.close = action("&Close Manuscript", session.close_manuscript, "Ctrl+W")
        self.recent = QMenu("Open &Recent", view, toolTipsVisible=True)
        self.recent.aboutToShow.connect(self._fill_recent)
        self.paper_menu = QMenu(view)
        self.fill(self.paper_menu)
        session.loaded.connect(lambda: self.close.setEnabled(bool(session.origin.manuscript)))

    def buttons(self) -> list[Button]:
        actions = (self.library, self.manuscript, self.zotero, self.sample)
        return [(action.text().replace("&", ""), action.trigger) for action in actions]

    def fill(self, menu: QMenu) -> None:
        menu.addActions([self.library, self.manuscript, self.zotero, self.sample])
        menu.addMenu(self.recent)
        menu.addAction(self.close)

    def _choose_library(self) -> None:
        if path := choose_file(self._view, "Open Bibliography", LIBRARIES, self._last_folder()):
            self._session.open_files([path])

    def _choose_manuscript(self) -> None:
        if path := choose_file(self._view, "Open Manuscript", MANUSCRIPTS, self._last_folder()):
            self._session.open_files([path])

    def _last_folder(self) -> Path | None:
        names = (origin.manuscript or origin.bibliography for origin in self._session.settings.recent)
        return next((Path(name).parent for name in names if name), None)

    def _open_sample(self) -> None:
        self._session.context.runner.start(lambda _: copy_sample(), self._session.open_files, lane=Lane.WRITE)

    def _fill_recent(self) -> None:
        self.recent.clear()
        for origin in self._session.settings.recent:
            action = self.recent.addAction(literal(origin.name), partial(self._session.open, origin))
            action.setToolTip(plain_tip(f"{origin.manuscript}\n{origin.bibliography}".strip()))
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)
        else:
            self.recent.addSeparator()
            self.recent.addAction("Clear List", self._clear_recent)

    def _clear_recent(self) -> None:
        self._session.settings.recent = ()
        self._session.save_settings()
