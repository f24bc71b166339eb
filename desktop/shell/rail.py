"""The strip of buttons that switches between views."""

from collections.abc import Iterable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton, QVBoxLayout, QWidget

from sidecite.desktop.shared import Tone, colour, mix


class Rail(QWidget):
    def __init__(self, views: Iterable[QAction], companion: QAction) -> None:
        super().__init__(accessibleName="Views")
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 8, 7, 8)
        column.setSpacing(4)
        for action in views:
            column.addWidget(_RailButton(action))
        column.addStretch()
        column.addWidget(_RailButton(companion))

    def paintEvent(self, event: QPaintEvent) -> None:
        ground, ink = self.palette().window().color(), colour(Tone.NORMAL)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), mix(ground, ink, 0.04))
            painter.fillRect(self.width() - 1, 0, 1, self.height(), mix(ground, ink, 0.15))


class _RailButton(QToolButton):
    def __init__(self, action: QAction) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setDefaultAction(action)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        self.setFont(font)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance("Companion") + 14, metrics.height() + 42)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            ground = colour(Tone.ACCENT if self.isChecked() else Tone.NORMAL)
            ground.setAlphaF(0.16 if self.isChecked() else 0.07 if self.underMouse() else 0)
            painter.setBrush(ground)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawRoundedRect(self.rect(), 7, 7)
            self.icon().paint(painter, QRect(0, 8, self.width(), 22))
            painter.setPen(colour(Tone.NORMAL))
            painter.drawText(
                self.rect().adjusted(0, 30, 0, -4),
                Qt.AlignmentFlag.AlignCenter,
                self.defaultAction().iconText(),
            )
