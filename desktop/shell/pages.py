"""The views, each imported off the UI thread and built when it is first wanted."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from sidecite.desktop.shared import Context, EmptyState, Lane, View


class Page(NamedTuple):
    title: str
    icon: str


PAGES = {
    View.WRITING: Page("Writing", "writing"),
    View.LABELLING: Page("Labelling", "tag"),
    View.COLLECTIONS: Page("Collections", "collection"),
    View.INSIGHTS: Page("Insights", "chart"),
}


def _import_view(view: View) -> Callable[[Context], QWidget]:
    match view:
        case View.WRITING:
            from sidecite.desktop.writing import WritingView

            return WritingView
        case View.LABELLING:
            from sidecite.desktop.labelling import LabellingView

            return LabellingView
        case View.COLLECTIONS:
            from sidecite.desktop.collections import CollectionsView

            return CollectionsView
        case View.INSIGHTS:
            from sidecite.desktop.insights import InsightsView

            return InsightsView


class Pages(QStackedWidget):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.current = View.WRITING
        self.views: dict[View, Any] = {}
        self._context = context
        self._waiting = EmptyState("sidecite", "", "Opening…")
        self.addWidget(self._waiting)

    def open(self, view: View, then: Callable[[Any], object] | None = None) -> None:
        """Bring a view to the front, and pass it to `then` once it exists."""

        def arrive(build: Callable[[Context], QWidget]) -> None:
            if view not in self.views:
                self.views[view] = build(self._context)
                self.views[view].setAccessibleName(PAGES[view].title)
                self.addWidget(self.views[view])
            self._raise_current()
            if then:
                then(self.views[view])

        self.current = view
        if view in self.views:
            arrive(type(self.views[view]))
        else:
            self._raise_current()
            self._context.runner.start(lambda _: _import_view(view), arrive, lane=Lane.LONG)

    @property
    def front(self) -> QWidget:
        return self.views.get(self.current) or self._waiting

    def minimumSizeHint(self) -> QSize:
        """Only the view in front counts, so that the others do not keep the companion wide."""
        return self.front.minimumSizeHint()

    def _raise_current(self) -> None:
        self.setCurrentWidget(self.front)
        self.updateGeometry()
        self.changed.emit()
