"""Charts of click-through rates with their 95% intervals, drawn in the palette's colours."""

import math

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from sidecite.desktop.shared import Tone, colour, mix, plain_tip
from sidecite.engine.clicks import TOO_LITTLE, Rate, Report, percent

GAP = 8
_Align = Qt.AlignmentFlag


def ticks(highest: float) -> list[float]:
    """Round shares from zero to `highest` or just past it."""
    highest = highest or 1.0
    unit = 10.0 ** math.floor(math.log10(highest / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if 5 * unit * factor >= highest)
    return [step * number for number in range(math.ceil(round(highest / step, 9)) + 1)]


class Chart(QWidget):
    """A rate with too little data is drawn grey and hollow, and does not stretch the axis."""

    def __init__(self, title: str, rates: list[Rate], report: Report) -> None:
        super().__init__()
        self.rates = rates
        self._report = report
        reaches = [rate.interval[1] if report.is_enough(rate) else 0.0 for rate in rates]
        self._ticks = ticks(max(reaches) or max(rate.interval[1] for rate in rates))
        self._line = self.fontMetrics().height()
        self.setAccessibleName(title)
        self.setAccessibleDescription(" ".join(f"{self._describe(rate)}." for rate in rates))

    def _slot(self, number: int) -> QRectF:
        """The strip of the chart that belongs to one rate."""
        raise NotImplementedError

    def _point(self, number: int, share: float) -> QPointF:
        raise NotImplementedError

    def _paint(self, painter: QPainter) -> None:
        """Draw what lies under the intervals: the grid, the labels and the bars or line."""
        raise NotImplementedError

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        under = [rate for number, rate in enumerate(self.rates) if self._slot(number).contains(event.pos())]
        QToolTip.showText(event.globalPos(), plain_tip(self._describe(under[0]) if under else ""), self)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint(painter)
            for number, rate in enumerate(self.rates):
                self._paint_interval(painter, number, rate)

    def _paint_interval(self, painter: QPainter, number: int, rate: Rate) -> None:
        is_enough = self._report.is_enough(rate)
        ink = colour(Tone.ACCENT if is_enough else Tone.MUTED)
        painter.setPen(QPen(ink, 1.8 if is_enough else 1.0, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(*(self._point(number, end) for end in rate.interval))
        if rate.rate <= self._ticks[-1]:
            painter.setBrush(ink if is_enough else self.palette().base().color())
            painter.drawEllipse(self._point(number, rate.rate), 3.2, 3.2)

    def _describe(self, rate: Rate) -> str:
        return f"{rate.name}: {self._report.describe(rate)}"

    def _along(self, share: float) -> float:
        """How far along the axis a share lies, from 0 to 1."""
        return min(share / self._ticks[-1], 1.0)

    def _tint(self, tone: Tone, share: float) -> QColor:
        return mix(self.palette().base().color(), colour(tone), share)

    def _write(self, painter: QPainter, area: QRectF, text: str, align: _Align, tone: Tone) -> None:
        fitted = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
        painter.setPen(colour(tone))
        painter.drawText(area, align | _Align.AlignVCenter | Qt.TextFlag.TextSingleLine, fitted)

    def _widest(self, *texts: str) -> int:
        return max(map(self.fontMetrics().horizontalAdvance, texts)) + 2


def _tick_label(share: float) -> str:
    return f"{100 * share:.4g}%"


class BarChart(Chart):
    """A row for each named group."""

    def __init__(self, title: str, rates: list[Rate], report: Report) -> None:
        super().__init__(title, rates, report)
        self._row = self._line + GAP + 2
        self._names = self._widest(*(rate.name for rate in rates))
        self._figures = self._widest(*map(self._figure, rates))
        self.setFixedHeight(self._row * len(rates) + self._line + GAP)

    def _figure(self, rate: Rate) -> str:
        return f"{percent(rate.rate)} of {rate.impressions:,}" if self._report.is_enough(rate) else TOO_LITTLE

    def _plot(self) -> QRectF:
        left = min(self._names, self.width() // 3) + 2 * GAP
        return QRectF(left, 0, self.width() - left - self._figures - 2 * GAP, self._row * len(self.rates))

    def _slot(self, number: int) -> QRectF:
        return QRectF(0, number * self._row, self.width(), self._row)

    def _point(self, number: int, share: float) -> QPointF:
        plot = self._plot()
        return QPointF(plot.left() + plot.width() * self._along(share), self._slot(number).center().y())

    def _paint(self, painter: QPainter) -> None:
        plot = self._plot()
        room = self._widest(*map(_tick_label, self._ticks)) + GAP
        every = math.ceil(room * (len(self._ticks) - 1) / max(plot.width(), 1))
        for tick in self._ticks[::every]:
            x = round(self._point(0, tick).x()) + 0.5
            painter.setPen(self._tint(Tone.NORMAL, 0.12))
            painter.drawLine(QLineF(x, 0, x, plot.bottom()))
            area = QRectF(x - room / 2, plot.bottom() + 2, room, self._line)
            self._write(painter, area, _tick_label(tick), _Align.AlignHCenter, Tone.MUTED)
        for number, rate in enumerate(self.rates):
            slot, is_enough = self._slot(number), self._report.is_enough(rate)
            if is_enough:
                bar = QRectF(self._point(number, 0), self._point(number, rate.rate))
                painter.fillRect(bar.adjusted(0, -GAP, 0, GAP), self._tint(Tone.ACCENT, 0.25))
            name = QRectF(0, slot.top(), plot.left() - 2 * GAP, slot.height())
            self._write(painter, name, rate.name, _Align.AlignLeft, Tone.NORMAL)
            tone = Tone.NORMAL if is_enough else Tone.MUTED
            self._write(painter, slot, self._figure(rate), _Align.AlignRight, tone)


class LineChart(Chart):
    """Groups that have an order, from left to right."""

    def __init__(self, title: str, rates: list[Rate], report: Report) -> None:
        super().__init__(title, rates, report)
        self.setMinimumHeight(10 * self._line)

    def _plot(self) -> QRectF:
        left = self._widest(*map(_tick_label, self._ticks)) + GAP
        return QRectF(self.rect()).adjusted(left, self._line / 2, 0, -self._line - GAP)

    def _slot(self, number: int) -> QRectF:
        plot = self._plot()
        width = plot.width() / len(self.rates)
        return QRectF(plot.left() + number * width, 0, width, self.height())

    def _point(self, number: int, share: float) -> QPointF:
        plot = self._plot()
        return QPointF(self._slot(number).center().x(), plot.bottom() - plot.height() * self._along(share))

    def _paint(self, painter: QPainter) -> None:
        plot = self._plot()
        for tick in self._ticks:
            y = round(self._point(0, tick).y()) + 0.5
            painter.setPen(self._tint(Tone.NORMAL, 0.12))
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            area = QRectF(0, y - self._line / 2, plot.left() - GAP, self._line)
            self._write(painter, area, _tick_label(tick), _Align.AlignRight, Tone.MUTED)
        self._paint_names(painter)
        firm = [(number, rate.rate) for number, rate in enumerate(self.rates) if self._report.is_enough(rate)]
        painter.setPen(QPen(self._tint(Tone.ACCENT, 0.45), 1.5))
        painter.drawPolyline([self._point(*each) for each in firm])

    def _paint_names(self, painter: QPainter) -> None:
        """As many as there is room for."""
        width, free = self._widest(*(rate.name for rate in self.rates)), 0.0
        for number, rate in enumerate(self.rates):
            area = QRectF(
                self._slot(number).center().x() - width / 2, self.height() - self._line, width, self._line
            )
            if area.left() >= free and area.right() <= self.width():
                self._write(painter, area, rate.name, _Align.AlignHCenter, Tone.MUTED)
                free = area.right() + GAP
