"""Small widgets in which text stays text: a title such as "<i>E. coli</i> & co" shows as it is written."""

from collections.abc import Callable
from html import escape
from typing import TypeVar

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QToolButton, QVBoxLayout, QWidget

from sidecite.desktop.shared.theme import Tone, colour, icon, mix

W = TypeVar("W", bound=QWidget)
Button = tuple[str, Callable[[], object]]


def plain_tip(text: str) -> str:
    """A tooltip that wraps and shows `text` literally. Qt would otherwise guess that it is HTML."""
    return f'<p style="white-space: pre-wrap">{escape(text)}</p>' if text else ""


def literal(text: str) -> str:
    """Text for a menu, button or tab, where "&" would mark a shortcut."""
    return text.replace("&", "&&")


def named(widget: W, name: str) -> W:
    """Give a widget the name that a screen reader calls it by."""
    widget.setAccessibleName(name)
    return widget


def rule() -> QWidget:
    """A hairline between two parts of a view."""
    return _Rule(minimumHeight=1, maximumHeight=1)


class _Rule(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), mix(self.palette().window().color(), colour(Tone.NORMAL), 0.15))


class Label(QLabel):
    """Plain text in one of the theme's tones."""

    def __init__(
        self,
        text: str = "",
        tone: Tone = Tone.NORMAL,
        *,
        wrap: bool = False,
        bold: bool = False,
        scale: float = 1.0,
    ) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        if bold or scale != 1:
            font = self.font()
            font.setWeight(QFont.Weight.DemiBold if bold else font.weight())
            font.setPointSizeF(font.pointSizeF() * scale)
            self.setFont(font)
        self.set_tone(tone)

    def set_tone(self, tone: Tone) -> None:
        self.tone = tone
        palette = QPalette()
        if tone is not Tone.NORMAL:
            palette.setColor(QPalette.ColorRole.WindowText, colour(tone))
            palette.setColor(QPalette.ColorRole.Text, colour(tone))
        self.setPalette(palette)

    def changeEvent(self, event: QEvent) -> None:
        is_stale = event.type() == QEvent.Type.PaletteChange and self.tone is not Tone.NORMAL
        if is_stale and self.palette().windowText().color() != colour(self.tone):
            self.set_tone(self.tone)
        super().changeEvent(event)


class ElidedLabel(Label):
    """One line that ends in an ellipsis instead of widening its window."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(plain_tip(self.text()) if self.sizeHint().width() > self.width() else "")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Badge(Label):
    """A word or two on a tinted pill."""

    def __init__(self, text: str = "", tone: Tone = Tone.MUTED) -> None:
        super().__init__(text, tone, scale=0.88)
        self.setContentsMargins(7, 2, 7, 2)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setFixedHeight(self.fontMetrics().height() + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        _paint_tint(self, self.tone, self.height() / 2)
        super().paintEvent(event)


def _paint_tint(widget: QWidget, tone: Tone, radius: float) -> None:
    with QPainter(widget) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(mix(widget.palette().base().color(), colour(tone), 0.14))
        painter.drawRoundedRect(QRectF(widget.rect()), radius, radius)


class _Buttons(QWidget):
    """A row of buttons that is filled anew for each message."""

    def __init__(self, row: QHBoxLayout | QVBoxLayout) -> None:
        super().__init__()
        self.buttons: list[QPushButton] = []
        self._row = row
        row.setContentsMargins(0, 0, 0, 0)
        self.setLayout(row)

    def fill(self, buttons: tuple[Button, ...]) -> None:
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [QPushButton(literal(text)) for text, _ in buttons]
        for button, (_, act) in zip(self.buttons, buttons, strict=True):
            button.clicked.connect(lambda _=False, act=act: act())
            self._row.addWidget(button)
        self.setVisible(bool(buttons))


class EmptyState(QWidget):
    """Stands in for an empty list: why it is empty, and what to do."""

    def __init__(self, icon_name: str = "info", title: str = "", text: str = "", *buttons: Button) -> None:
        super().__init__()
        self._picture = QWidget()
        self._picture.setFixedHeight(52)
        self.title = Label(wrap=True, bold=True, scale=1.15)
        self.text = Label(tone=Tone.MUTED, wrap=True)
        self._buttons = _Buttons(QVBoxLayout())
        self.column = QVBoxLayout()  # callers may add a widget of their own
        self.column.setSpacing(8)
        self.column.addWidget(self._picture)
        for label in (self.title, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self.column.addWidget(label)
        self.column.addSpacing(6)
        self.column.addWidget(self._buttons, alignment=Qt.AlignmentFlag.AlignHCenter)
        self._centre_column()
        self.explain(icon_name, title, text, *buttons)

    def explain(self, icon_name: str, title: str, text: str = "", *buttons: Button) -> None:
        self._icon = icon(icon_name, Tone.MUTED)
        self.title.setText(title)
        self.text.setText(text)
        self._buttons.fill(buttons)
        self.setAccessibleName(f"{title}. {text}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self._picture.rect().translated(self._picture.mapTo(self, self.rect().topLeft()))
        with QPainter(self) as painter:
            self._icon.paint(painter, area.adjusted(0, 0, 0, -6))

    def _centre_column(self) -> None:
        middle = QVBoxLayout()
        middle.addStretch(2)
        middle.addLayout(self.column)
        middle.addStretch(3)
        holder = QWidget()
        holder.setLayout(middle)
        holder.setMaximumWidth(self.fontMetrics().averageCharWidth() * 66)
        row = QHBoxLayout(self)
        row.addStretch()
        row.addWidget(holder, 1)
        row.addStretch()


class Banner(QWidget):
    """A message across the top of a view that waits to be read without blocking anything."""

    def __init__(self) -> None:
        super().__init__()
        self.label = Label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.close_button = named(QToolButton(autoRaise=True), "Close this message")
        self.close_button.setIcon(icon("close"))
        self.close_button.clicked.connect(self.hide)
        self._tone = Tone.ACCENT
        self._buttons = _Buttons(QHBoxLayout())
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 6, 6, 6)
        row.addWidget(self.label, 1)
        row.addWidget(self._buttons)
        row.addWidget(self.close_button)
        self.hide()

    def tell(self, text: str, *buttons: Button, tone: Tone = Tone.ACCENT) -> None:
        self._tone = tone
        self.label.setText(text)
        self._buttons.fill(buttons)
        for button in self._buttons.buttons:
            button.clicked.connect(self.hide)
        self.show()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        _paint_tint(self, self._tone, 0)
