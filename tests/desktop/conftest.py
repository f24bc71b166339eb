"""Fixtures for the views: a real context with real threads."""

import socket

import pytest
from PySide6.QtGui import QDesktopServices

from sidecite.desktop.shared import Context
from sidecite.desktop.shell.window import MainWindow
from tests.support.window import Author, write_paper


@pytest.fixture(autouse=True)
def no_services(monkeypatch):
    """Aim the clients at a port of our own that refuses connections, until a test starts a stand-in."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        for name in ("SIDECITE_ZOTERO_URL", "SIDECITE_OPENALEX_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{reserved.getsockname()[1]}")
        yield


@pytest.fixture
def context(qapp):
    context = Context()
    yield context
    context.close()


@pytest.fixture
def settle(qtbot, context):
    """Wait until every job has finished and called back, along with the jobs that those started."""
    return lambda: qtbot.waitUntil(lambda: context.runner.idle, timeout=60_000)


@pytest.fixture
def window(qtbot, context):
    window = MainWindow(context)
    qtbot.addWidget(window)
    window.resize(1200, 700)
    with qtbot.waitSignal(window.painted):
        window.show()
    return window


@pytest.fixture
def author(window, qtbot):
    return Author(window, qtbot)


@pytest.fixture
def paper(tmp_path, small_collection, author):
    """The bibliography and manuscript of a paper that `author` has open."""
    files = write_paper(tmp_path)
    author.open(*files)
    return files


@pytest.fixture
def browser(monkeypatch):
    """The addresses that were handed to the system's browser."""
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()) or True)
    return opened
