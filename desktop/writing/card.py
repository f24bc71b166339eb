"""One suggestion, with its reasons and what can be done with it."""

from enum import Enum
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QVBoxLayout, QWidget

from sidecite.desktop.shared import Badge, ElidedLabel, Label, Tone, colour, icon, mix, plain_tip
from sidecite.desktop.writing.wording import byline
from sidecite.engine.text import brief
from sidecite.engine.writing import Item, State

LONGEST_TITLE = 260
LONGEST_TIP = 900
_ICON_ONLY, _WITH_TEXT = Qt.ToolButtonStyle.ToolButtonIconOnly, Qt.ToolButtonStyle.ToolButtonTextBesideIcon
_STRENGTHS = {"strong": Tone.GOOD, "fair": Tone.ACCENT}


class Verb(Enum):
    """What can be done with a suggestion, and the shortcut that does it."""

    ADD = "Ctrl+Return"  # a work to the library, or a label to an entry
    COPY = "Ctrl+C"
    OPEN = "Ctrl+B"
    READ = "Ctrl+Alt+B"  # the open-access copy
    DISMISS = "Ctrl+D"


def verbs_for(item: Item, *, taggable: bool, dismissible: bool) -> set[Verb]:
    work = item.suggestion.work
    is_own = item.entry and item.entry.work == work  # A library's address is any page, paywalled or not.
    possible = {
        Verb.ADD: item.state == State.NEW if work else taggable,
        Verb.COPY: True,
        Verb.OPEN: bool(link_of(item)),
        Verb.READ: bool(work and work.url and work.url != work.link and not is_own),
        Verb.DISMISS: dismissible,
    }
    return {verb for verb, is_possible in possible.items() if is_possible}


def link_of(item: Item) -> str:
    work, name = item.suggestion.work, item.suggestion.id
    return work.link if work else name if name.startswith(("http://", "https://")) else ""


class Card(QWidget):
    invoked = Signal(object)  # a Verb
    focused = Signal()

    def __init__(self, copy_menu: QMenu) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.is_current = False
        self.title = Label(wrap=True, bold=True, scale=1.05)
        self.title.setMinimumWidth(1)  # A long address would otherwise widen the whole list.
        self.byline = ElidedLabel(tone=Tone.MUTED)
        self.reason = Label(wrap=True)
        self.reason.setMinimumWidth(1)
        self.retracted = Badge("Retracted", Tone.DANGER)
        self.state = Badge()
        self.strength = Badge()
        self.buttons = {
            Verb.ADD: self._button(Verb.ADD, "Add", "add"),
            Verb.COPY: self._button(Verb.COPY, "Copy", "copy"),
            Verb.OPEN: self._button(Verb.OPEN, "Open", "link"),
            Verb.READ: self._button(Verb.READ, "Free copy", "document"),
            Verb.DISMISS: self._button(Verb.DISMISS, "Not relevant", "dismiss"),
        }
        self._copy_menu = copy_menu
        self._lay_out()

    def fill(self, item: Item, verbs: set[Verb], copy_text: str) -> None:
        suggestion, work = item.suggestion, item.suggestion.work
        reason = " ".join(f"{sentence.rstrip('.')}." for sentence in suggestion.reasons)
        self.title.setText(brief(suggestion.name, LONGEST_TITLE))
        self.title.setToolTip(plain_tip(brief(work.abstract, LONGEST_TIP)) if work else "")
        _show(self.byline, byline(work) if work else "")
        _show(self.reason, reason)
        _show(self.state, _state_text(item))
        _show(self.strength, suggestion.strength.capitalize())
        self.strength.set_tone(_STRENGTHS.get(suggestion.strength, Tone.MUTED))
        self.strength.setToolTip(f"About a {suggestion.score:.0%} chance that it belongs")
        self.retracted.setVisible(bool(work and work.retracted))
        self.buttons[Verb.ADD].setText("Add" if work else "Tag")
        self.buttons[Verb.OPEN].setToolTip(plain_tip(link_of(item)))
        # There is no room for a fifth word in a narrow panel.
        self.buttons[Verb.DISMISS].setToolButtonStyle(_ICON_ONLY if len(verbs) == len(Verb) else _WITH_TEXT)
        self._shape_copy(copy_text if work else "")
        for verb, button in self.buttons.items():
            button.setVisible(verb in verbs)
            button.setAccessibleName(f"{button.text()}: {suggestion.name}")
        self.setAccessibleName(suggestion.name)
        self.setAccessibleDescription(f"{self.byline.text()} {self.state.text()} {reason}")

    def set_current(self, is_current: bool) -> None:
        self.is_current = is_current
        self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.focused.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        ground = self.palette().base().color()
        with QPainter(self) as painter:
            if self.is_current:
                painter.fillRect(self.rect(), mix(ground, colour(Tone.ACCENT), 0.06))
                painter.fillRect(0, 0, 3, self.height(), colour(Tone.ACCENT))
            painter.fillRect(0, self.height() - 1, self.width(), 1, mix(ground, colour(Tone.NORMAL), 0.11))

    def _button(self, verb: Verb, text: str, icon_name: str) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setText(text)
        button.setToolTip(
            f"{text} ({QKeySequence(verb.value).toString(QKeySequence.SequenceFormat.NativeText)})"
        )
        button.setIcon(icon(icon_name, Tone.MUTED if verb is Verb.DISMISS else Tone.ACCENT))
        button.setIconSize(QSize(15, 15))
        button.setToolButtonStyle(_WITH_TEXT)
        button.setFocusPolicy(
            Qt.FocusPolicy.NoFocus
        )  # Keys act on the current card, through the menu's actions.
        button.setMinimumWidth(26)
        button.pressed.connect(self.setFocus)
        button.pressed.connect(self.focused)
        button.clicked.connect(partial(self._invoke, verb))
        return button

    def _invoke(self, verb: Verb, checked: bool = False) -> None:
        self.invoked.emit(verb)

    def _shape_copy(self, style_text: str) -> None:
        button, modes = self.buttons[Verb.COPY], QToolButton.ToolButtonPopupMode
        button.setText(f"Copy {style_text}".strip())
        if style_text and button.menu() is None:
            button.setMenu(self._copy_menu)
            button.setPopupMode(modes.MenuButtonPopup)

    def _lay_out(self) -> None:
        heading, details, actions = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        heading.addWidget(self.title, 1)
        heading.addWidget(self.strength, alignment=Qt.AlignmentFlag.AlignTop)
        for widget in (self.retracted, self.state, self.byline):
            details.addWidget(widget)
        details.addStretch()
        for row in (heading, details):
            row.setSpacing(6)
        *wanted, dismiss = self.buttons.values()
        actions.setSpacing(6)
        for button in wanted:
            actions.addWidget(button)
        actions.addStretch()
        actions.addWidget(dismiss)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 10, 10, 6)
        column.setSpacing(3)
        column.addLayout(heading)
        column.addLayout(details)
        column.addWidget(self.reason)
        column.addLayout(actions)


def _show(label: Label, text: str) -> None:
    label.setText(text)
    label.setVisible(bool(text))


def _state_text(item: Item) -> str:
    if item.state == State.NEW:
        return ""
    if item.suggestion.work is None:
        return "One of my keywords"
    return "Cited" if item.state == State.CITED else "In my library"
