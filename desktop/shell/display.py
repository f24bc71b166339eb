"""Find out whether a window can open. Qt itself would abort the process instead of raising an error."""

import ctypes
import os
import re
import sys
from pathlib import Path

from sidecite.desktop.shell.interpreter import import_qt
from sidecite.engine.errors import SideciteError

# Debian names a package after its library, but for these.
_PACKAGES = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libz.so.1": "zlib1g",
}


class NoDisplayError(SideciteError):
    """There can be no window. The message says why."""


def require_display() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    uses_x11 = sys.platform == "linux" and platform == "xcb"
    if uses_x11 and not os.environ.get("DISPLAY"):
        raise NoDisplayError("There is no window because there is no display (DISPLAY is not set).")
    try:
        import_qt()
        if uses_x11:
            from PySide6.QtCore import QLibraryInfo

            plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
            _require_x_server()
    except (ImportError, OSError) as error:
        raise NoDisplayError(explain_missing_library(str(error))) from error


def explain_missing_library(loader_message: str) -> str:
    found = re.search(r"(lib[\w.+-]+?)\.so\.(\d+)(?=: cannot open)", loader_message)
    if not found:
        return f"There is no window because Qt could not be loaded ({loader_message})."
    library, stem, version = found.group(0, 1, 2)
    package = _PACKAGES.get(library) or f"{stem.lower()}{'-' if stem[-1].isdigit() else ''}{version}"
    return (
        f"There is no window because Qt needs the system library {library}; "
        f"on Debian or Ubuntu, install it with: sudo apt install {package}"
    )


def _require_x_server() -> None:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    # The connection stays open: a server that loses its last client resets, and would refuse Qt meanwhile.
    if xcb.xcb_connection_has_error(connection):
        raise NoDisplayError(
            f"There is no window because the display {os.environ['DISPLAY']} does not answer."
        )
