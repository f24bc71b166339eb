"""The Qt application around the main window."""

import signal
from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from sidecite.desktop.shared import Context, icon
from sidecite.desktop.shell.interpreter import keep_responsive, share_heap
from sidecite.desktop.shell.window import MainWindow


def run(begin: Callable[[MainWindow], object]) -> None:
    keep_responsive()
    share_heap()
    application = QApplication(["sidecite"])
    application.setApplicationName("Sidecite")
    application.setDesktopFileName("sidecite")
    application.setWindowIcon(icon("sidecite"))
    # Python cannot see Ctrl+C while Qt waits for events. Every write is atomic, so stopping dead is safe.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    context = Context()
    window = MainWindow(context)
    window.painted.connect(lambda: begin(window))
    window.show()
    application.exec()
    context.close()
