"""Which suggestions the user really had before their eyes."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QRect, QTimer, Signal
from PySide6.QtWidgets import QWidget

GLANCE_MS = 400


class Impressions(QObject):
    """Emits `seen(row)` once for each row that stays at least half on screen for a glance.

    `area_of(row)` is the row's rectangle in the viewport's coordinates, as `QListView.visualRect` gives it.
    """

    seen = Signal(int)

    def __init__(self, viewport: QWidget, area_of: Callable[[int], QRect]) -> None:
        super().__init__(viewport)
        self._viewport = viewport
        self._area_of = area_of
        self._unseen: set[int] = set()
        self._glimpsed: set[int] = set()
        self._timer = QTimer(self, interval=GLANCE_MS)
        self._timer.timeout.connect(self._look)

    def watch(self, rows: int) -> None:
        """Start afresh on a new list."""
        self._unseen = set(range(rows))
        self._glimpsed = set()
        self._timer.start()

    def mark(self, row: int) -> None:
        """Count a row at once. Call it before logging an action: what was acted on was seen."""
        if row in self._unseen:
            self._unseen.remove(row)
            self.seen.emit(row)

    def _look(self) -> None:
        window = self._viewport.window().windowHandle()
        exposed = self._viewport.isVisible() and window is not None and window.isExposed()
        visible = {row for row in self._unseen if exposed and self._is_visible(row)}
        for row in sorted(visible & self._glimpsed):
            self.mark(row)
        self._glimpsed = visible
        if not self._unseen:
            self._timer.stop()

    def _is_visible(self, row: int) -> bool:
        area, screen = self._area_of(row), self._viewport.rect()
        return area.intersects(screen) and 2 * (area & screen).height() >= min(area.height(), screen.height())
