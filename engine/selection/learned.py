"""Where policies learned from clicks are kept. They derive from the log, so a lost one is learned again."""

import shutil
from pathlib import Path

import numpy as np

from sidecite.engine.errors import StorageError
from sidecite.engine.files import make_folder, replacing
from sidecite.engine.home import home
from sidecite.engine.records import Task
from sidecite.engine.selection.policy import Policy

FORMAT = 1


def _folder() -> Path:
    return home() / "selection"


def learned_path(collection: str, task: Task) -> Path:
    return _folder() / f"{collection}.{task}.v{FORMAT}.npz"


def save_learned(path: Path, policy: Policy) -> None:
    make_folder(path.parent)
    with replacing(path) as file:
        np.savez(file, allow_pickle=False, **policy.to_arrays())


def load_learned(path: Path) -> Policy | None:
    """Nothing if the file is damaged, which its checksums show."""
    from zipfile import BadZipFile

    try:
        with path.open("rb") as file:
            return Policy.from_arrays(dict(np.load(file, allow_pickle=False)))
    except (OSError, EOFError, ValueError, KeyError, BadZipFile):
        return None


def forget_learned(path: Path | None = None) -> None:
    """Remove one policy, or all."""
    try:
        if path:
            path.unlink(missing_ok=True)
        elif _folder().exists():
            shutil.rmtree(_folder())
    except OSError as error:
        raise StorageError(f"Cannot remove {error.filename}: {error.strerror}.") from error
