"""Actions that carry their shortcut in their tooltip."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QToolButton, QWidget

from sidecite.desktop.shared.theme import icon


def make_action(
    owner: QWidget,
    text: str,
    act: Callable[[], object],
    shortcut: str | QKeySequence.StandardKey = "",
    icon_name: str = "",
) -> QAction:
    """An action whose shortcut works while `owner` is on screen."""
    action = QAction(text, owner)
    action.setShortcut(QKeySequence(shortcut))
    if keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
        action.setToolTip(f"{action.toolTip().rstrip('…')} ({keys})")
    if icon_name:
        action.setIcon(icon(icon_name))
    action.triggered.connect(lambda: act())
    owner.addAction(action)
    return action


def tool_button(action: QAction, *, text: bool = True) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setDefaultAction(action)
    button.setAccessibleName(action.iconText())
    if text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button
