"""A text field that speaks up when the typing pauses."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from sidecite.desktop.shared import Tone, icon

PAUSE_MS = 250


class TypedField(QLineEdit):
    typed = Signal()
    left = Signal()  # by the down arrow, for the list below

    def __init__(self, hint: str, icon_name: str = "") -> None:
        super().__init__(placeholderText=hint, clearButtonEnabled=bool(icon_name))
        self.setAccessibleName(hint)
        if icon_name:
            self.addAction(icon(icon_name, Tone.MUTED), QLineEdit.ActionPosition.LeadingPosition)
        self.setMinimumHeight(self.fontMetrics().height() + 12)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self.typed)
        self.textChanged.connect(self._wait_for_pause)

    def reset(self, text: str = "") -> None:
        """Set the text on the program's behalf."""
        self.setText(text)
        self.setCursorPosition(0)
        self._pause.stop()

    def focus(self) -> None:
        self.setFocus()
        self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pause.stop()
            self.typed.emit()
        elif event.key() == Qt.Key.Key_Down:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _wait_for_pause(self) -> None:
        self._pause.start()
