"""Opening links that came from users' files and from collections."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices


def open_link(address: str) -> bool:
    """Open a web page. Any other kind of link could start a program, and is refused."""
    url = QUrl(address)
    return url.scheme() in ("http", "https") and bool(url.host()) and QDesktopServices.openUrl(url)
