"""Regenerate docs/images/window.png: the real window on the sample paper.

xvfb-run -a -s "-screen 0 2560x1600x24" .venv/bin/python scripts/make_screenshot.py
"""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from sidecite.desktop.sample import copy_sample
from sidecite.desktop.shared import Context, View
from sidecite.desktop.shell.window import MainWindow

OUTPUT = Path(__file__).parents[1] / "docs" / "images" / "window.png"


def settle(context: Context) -> None:
    loop, timer = QEventLoop(), QTimer(interval=500)
    timer.timeout.connect(lambda: context.runner.idle and loop.quit())
    timer.start()
    loop.exec()


def main() -> None:
    application, context = QApplication([]), Context()
    window = MainWindow(context)
    window.resize(1200, 740)
    window.show()
    window.open_paper(*copy_sample())
    settle(context)
    window.notice.hide()
    settle(context)
    context.close()
    if not window.pages.views[View.WRITING].panel.page.list.items:
        raise SystemExit("The panel shows no suggestions.")
    window.grab().save(str(OUTPUT))
    application.shutdown()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.setdefault("SIDECITE_HOME", folder)
        os.environ["QT_SCALE_FACTOR"] = "1.5"
        main()
