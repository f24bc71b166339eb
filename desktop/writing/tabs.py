"""Flat tabs, with a line under the one in front."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QTabBar

from sidecite.desktop.shared import Tone, colour, mix


class Tabs(QTabBar):
    def tabSizeHint(self, index: int) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.tabText(index)) + 24, metrics.height() + 16)

    def minimumTabSizeHint(self, index: int) -> QSize:
        return self.tabSizeHint(index)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            line = mix(self.palette().window().color(), colour(Tone.NORMAL), 0.15)
            painter.fillRect(0, self.height() - 1, self.width(), 1, line)
            for index in range(self.count()):
                area, is_current = self.tabRect(index), index == self.currentIndex()
                if is_current:
                    thickness = 4 if self.hasFocus() else 2
                    painter.fillRect(area.adjusted(8, area.height() - thickness, -8, 0), colour(Tone.ACCENT))
                painter.setPen(colour(Tone.ACCENT if is_current else Tone.NORMAL))
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.tabText(index))
