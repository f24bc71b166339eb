"""Colours and icons that follow the system's light or dark palette."""

from enum import Enum, auto
from functools import cache

from PySide6.QtCore import QByteArray, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer

from sidecite.resources import RESOURCES


class Tone(Enum):
    NORMAL = auto()
    MUTED = auto()
    ACCENT = auto()
    GOOD = auto()
    WARNING = auto()
    DANGER = auto()


_ON_LIGHT_AND_DARK = {
    Tone.ACCENT: ("#1f62b8", "#7db4f7"),
    Tone.GOOD: ("#1b7343", "#6fcf97"),
    Tone.WARNING: ("#8f5b00", "#f0b95a"),
    Tone.DANGER: ("#b3261e", "#ff8f87"),
}


def is_dark() -> bool:
    return QGuiApplication.palette().window().color().lightness() < 128


def mix(first: QColor, second: QColor, share: float) -> QColor:
    """`first` with a `share` of `second` stirred in."""
    return QColor(
        round(first.red() + share * (second.red() - first.red())),
        round(first.green() + share * (second.green() - first.green())),
        round(first.blue() + share * (second.blue() - first.blue())),
    )


def colour(tone: Tone) -> QColor:
    """A colour for text. Ask when painting, since the palette can change at any time."""
    if tone in _ON_LIGHT_AND_DARK:
        return QColor(_ON_LIGHT_AND_DARK[tone][is_dark()])
    palette = QGuiApplication.palette()
    text = palette.windowText().color()
    return mix(text, palette.window().color(), 0.38) if tone is Tone.MUTED else text


def icon(name: str, tone: Tone = Tone.NORMAL) -> QIcon:
    """resources/icons/NAME.svg, sharp at any scale, with `currentColor` standing for the tone."""
    return QIcon(_TintedSvg(name, tone))


@cache
def _renderer(name: str, tint: str) -> QSvgRenderer:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_bytes()
    return QSvgRenderer(QByteArray(drawing.replace(b"currentColor", tint.encode())))


class _TintedSvg(QIconEngine):
    def __init__(self, name: str, tone: Tone) -> None:
        super().__init__()
        self._name = name
        self._tone = tone

    def clone(self) -> QIconEngine:
        return _TintedSvg(self._name, self._tone)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        palette = QGuiApplication.palette()
        if mode is QIcon.Mode.Disabled:
            tint = palette.color(QPalette.ColorGroup.Disabled, QPalette.ColorRole.WindowText)
        elif mode is QIcon.Mode.Selected:
            tint = palette.highlightedText().color()
        else:
            tint = colour(self._tone)
        side = min(rect.width(), rect.height())
        square = QRectF(0, 0, side, side)
        square.moveCenter(QRectF(rect).center())
        _renderer(self._name, tint.name()).render(painter, square)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        if size.isEmpty():  # A button is squeezed to nothing while its list is being laid out.
            return QPixmap()
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap
