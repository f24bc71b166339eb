"""Fixtures for the views: a real context with real threads."""

import socket

import pytest

from sidecite.desktop.shared import Context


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
