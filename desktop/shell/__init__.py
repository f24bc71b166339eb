"""The application and its main window. Importing this package does not load Qt, which may be unusable."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sidecite.desktop.shell.display import NoDisplayError, require_display
from sidecite.desktop.shell.interpreter import loading

if TYPE_CHECKING:
    from sidecite.desktop.shell.window import MainWindow

__all__ = ["NoDisplayError", "run_window"]


def run_window(begin: Callable[["MainWindow"], object]) -> None:
    """Show the window, call `begin` with it after its first paint, and return when the user closes it."""
    with loading():
        require_display()
        from sidecite.desktop.shell.application import run
    run(begin)
