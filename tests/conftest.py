"""Fixtures for every test: a private data folder, the command line, and the optional shared data."""

import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from sidecite.desktop.cli.main import main

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    monkeypatch.setenv("SIDECITE_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """Real files and corpora that cannot be distributed with the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("there is no shared/ folder beside the checkout")
    return folder


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def sidecite(capfd):
    """Run a command in this process: `sidecite("collection", "list").out`."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capfd.readouterr())

    return run
