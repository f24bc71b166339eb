"""The moment at which an empty PySide6 window is first painted."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow


class Empty(QMainWindow):
    def paintEvent(self, event: object) -> None:  # noqa: N802
        QTimer.singleShot(0, application.quit)


application = QApplication([])
window = Empty()
window.resize(1280, 800)
window.show()
application.exec()
print(time.monotonic())
