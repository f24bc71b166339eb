"""Where Sidecite keeps its data."""

import os
from pathlib import Path

import appdirs


def home() -> Path:
    """The data folder: `SIDECITE_HOME` if that is set, else the platform's own. It may not exist yet."""
    return Path(os.environ.get("SIDECITE_HOME") or appdirs.user_data_dir("sidecite", appauthor=False))
