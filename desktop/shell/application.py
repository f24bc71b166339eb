"""The Qt application around the main window."""

import gc
import signal
import sys
from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from sidecite.desktop.shared import Context, icon
from sidecite.desktop.shell.window import MainWindow


def run(begin: Callable[[MainWindow], object]) -> None:
    keep_responsive()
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


def keep_responsive() -> None:
    """Keep a busy worker thread from starving the UI thread of the interpreter."""
    # One repaint takes the interpreter lock hundreds of times, and by default waits 5 ms for it each time.
    sys.setswitchinterval(0.0001)
    # A full garbage collection stops every thread, for longer the larger the library. Make it rare.
    gc.set_threshold(20_000, 5, 1_000)
