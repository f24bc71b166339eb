"""A report as a page of cards."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QVBoxLayout, QWidget

from sidecite.desktop.insights.chart import BarChart, LineChart
from sidecite.desktop.shared import Label, Tone, colour, mix
from sidecite.engine.clicks import TOO_LITTLE, Breakdown, Report, percent
from sidecite.engine.text import counted

UNORDERED = ("algorithm", "arm", "task")
NARROWEST_CARD = 62  # characters


class Card(QWidget):
    def __init__(self, *widgets: QWidget) -> None:
        super().__init__()
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 12, 14, 12)
        for widget in widgets:
            column.addWidget(widget)
        column.addStretch()

    def paintEvent(self, event: QPaintEvent) -> None:
        base = self.palette().base().color()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(mix(base, colour(Tone.NORMAL), 0.15))
            painter.setBrush(base)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)


class Board(QScrollArea):
    """The overall rate, then a chart for each breakdown, in two columns where they fit."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Click-through rates")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._cards: list[Card] = []
        self.setWidget(page := QWidget())
        self._grid = QGridLayout()
        self._grid.setSpacing(10)
        column = QVBoxLayout(page)
        column.addLayout(self._grid)
        column.addStretch()

    def show_report(self, report: Report) -> None:
        for card in self._cards:
            card.setParent(None)
            card.deleteLater()
        self._cards = [_summary(report), *(_breakdown(each, report) for each in report.breakdowns)]
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        columns = 2 if self.width() >= 2 * NARROWEST_CARD * self.fontMetrics().averageCharWidth() else 1
        for number, card in enumerate(self._cards):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(number, columns))
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, columns - 1)


def _summary(report: Report) -> Card:
    overall = report.overall
    low, high = map(percent, overall.interval)
    is_enough = report.is_enough(overall)
    counts = f"{counted(overall.clicks, 'click')} on {counted(overall.impressions, 'impression')}"
    return Card(
        Label("Click-through rate", bold=True),
        Label(percent(overall.rate), Tone.ACCENT, bold=True, scale=2.6)
        if is_enough
        else Label(TOO_LITTLE.capitalize(), Tone.MUTED, scale=1.8),
        Label(
            f"{counts} in {counted(report.requests, 'request')}. 95% interval: {low} to {high}.", wrap=True
        ),
        Label(
            "An impression is a suggestion that was on screen. A click is one that was opened, copied, added "
            f"or accepted. Lines show 95% intervals; a hollow point has {TOO_LITTLE}.",
            Tone.MUTED,
            wrap=True,
        ),
    )


def _breakdown(breakdown: Breakdown, report: Report) -> Card:
    title = f"By {breakdown.by}"
    chart = (BarChart if breakdown.by in UNORDERED else LineChart)(title, breakdown.rates, report)
    return Card(Label(title, bold=True), chart, Label(breakdown.verdict, Tone.MUTED, wrap=True))
