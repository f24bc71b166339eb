"""The suggestions that were dismissed for this paper, and the way back for them."""

from collections.abc import Sequence

from PySide6.QtWidgets import QListWidget, QWidget

from sidecite.desktop.shared import Dialog, Label, Lane, named
from sidecite.desktop.writing.session import Session
from sidecite.engine.records import Suggestion
from sidecite.engine.writing import Dismissals


class DismissedDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, dismissals: Dismissals, found: Sequence[Suggestion]
    ) -> None:
        lead = (
            "These are kept out of this paper's suggestions." if found else "Nothing has been dismissed here."
        )
        names = named(QListWidget(), "Dismissed suggestions")
        accept = "Restore" if found else ""
        super().__init__(parent, "Dismissed Suggestions", Label(lead, wrap=True), names, accept=accept)
        self.list = names
        self._session = session
        self._dismissals = dismissals
        self._found = found
        names.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        names.setWordWrap(True)
        names.setSpacing(3)
        names.addItems([suggestion.name for suggestion in found])
        names.setCurrentRow(0)
        self.accepted.connect(self._restore)
        self.resize(560, 380)

    def _restore(self) -> None:
        ids = [self._found[index.row()].id for index in self.list.selectedIndexes()]
        session, remove = self._session, self._dismissals.remove
        session.context.runner.start(
            lambda _: list(map(remove, ids)), lambda _: session.changed.emit(), lane=Lane.WRITE
        )
