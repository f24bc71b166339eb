"""The library with its search box, or the ways to open one."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from sidecite.desktop.shared import Button, ElidedLabel, EmptyState, Lane, Tone, rule
from sidecite.desktop.writing.fields import TypedField
from sidecite.desktop.writing.session import Focus, Session
from sidecite.desktop.writing.table import LibraryTable, arrange
from sidecite.engine.library import Entry

SETTLE_MS = 120  # lets an arrow key run through rows without a question for each


class LibraryPane(QWidget):
    def __init__(self, session: Session, *ways_in: Button) -> None:
        super().__init__(accessibleName="Library")
        self._session = session
        self._ways_in = ways_in
        self.search = TypedField("Search the library", "search")
        self.table = LibraryTable()
        self.empty = EmptyState("library")
        self.count = ElidedLabel(tone=Tone.MUTED, scale=0.92)
        self.legend = ElidedLabel("● cited in my paper", Tone.ACCENT, scale=0.92)
        self._stack = QStackedWidget()
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._lay_out()
        self._settle.timeout.connect(lambda: session.set_focus(Focus(tuple(self.table.selected()))))
        self.table.chosen.connect(self._settle.start)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._arrange)
        self.table.typed.connect(self._start_search)
        self.search.left.connect(self.table.setFocus)
        self.search.typed.connect(self._arrange)
        session.opened.connect(self._start_afresh)
        session.loaded.connect(self._arrange)

    def show_focus(self) -> None:
        """Select what was chosen elsewhere, and scroll to it."""
        self._settle.stop()
        self.table.fill(self.table.entries.rows, self._session.focus.selected)
        self.table.scrollTo(self.table.currentIndex())

    def flag_retracted(self, ids: frozenset[str]) -> None:
        self.table.entries.retracted = ids
        self.table.viewport().update()

    def _start_search(self, text: str) -> None:
        self.search.setFocus()
        self.search.setText(text)

    def _start_afresh(self) -> None:
        self.search.reset()
        self.table.fill([], ())

    def _arrange(self) -> None:
        paper, header, search = self._session.paper, self.table.horizontalHeader(), self.search.text()
        column, order = header.sortIndicatorSection(), header.sortIndicatorOrder()

        def work(_: object) -> tuple[list[Entry], frozenset[str]]:
            cited = frozenset(
                entry.work.id for entry in paper.entries if paper.manuscript and paper.cites(entry)
            )
            return arrange(paper.entries, search, column, order == Qt.SortOrder.DescendingOrder, cited), cited

        self._session.context.runner.start(work, lambda found: self._fill(*found), key=self, lane=Lane.LONG)

    def _fill(self, rows: list[Entry], cited: frozenset[str]) -> None:
        library = self._session.paper.library
        self.table.entries.cited = cited
        self.table.fill(
            rows, self.table.selected() if self._settle.isActive() else self._session.focus.selected
        )
        self._stack.setCurrentWidget(self.table if rows else self.empty)
        self.search.setEnabled(library is not None)
        self.legend.setVisible(bool(cited))
        total = len(library.entries) if library else 0
        shown = f"{len(rows):,} of " * (len(rows) < total)
        self.count.setText(
            f"{shown}{total:,} {'entry' if total == 1 else 'entries'} in {library.name}" if library else ""
        )
        if not rows:
            self._explain_empty(total)

    def _explain_empty(self, total: int) -> None:
        if total:
            text = "Every word must occur in an entry's title, authors, year, venue, keywords or key."
            self.empty.explain("search", "No entry matches", text, ("Clear Search", self.search.clear))
        elif self._session.origin.name:
            text = "Add suggestions to start one, or open the library that you already have."
            self.empty.explain("library", "This paper has no references yet", text, *self._ways_in)
        else:
            text = "Open a bibliography or a manuscript, or drop one here. Your draft stays on this computer."
            self.empty.explain("sidecite", "Find what your paper should also cite", text, *self._ways_in)

    def _lay_out(self) -> None:
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 38)  # an author and some title
        self._stack.addWidget(QWidget())  # until it is known what there is to show
        self._stack.addWidget(self.table)
        self._stack.addWidget(self.empty)
        self._stack.setBackgroundRole(QPalette.ColorRole.Base)
        self._stack.setAutoFillBackground(True)
        self.legend.hide()
        top, bottom, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.setContentsMargins(8, 8, 8, 8)
        top.addWidget(self.search)
        self.count.setFixedHeight(self.fontMetrics().height() + 12)
        bottom.setContentsMargins(12, 0, 12, 0)
        bottom.addWidget(self.count, 1)
        bottom.addWidget(self.legend)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(top)
        column.addWidget(rule())
        column.addWidget(self._stack, 1)
        column.addWidget(rule())
        column.addLayout(bottom)
