"""The sample paper that comes with Sidecite."""

from pathlib import Path

from sidecite.engine.files import make_folder, write_bytes
from sidecite.engine.home import home
from sidecite.resources import RESOURCES


def sample_folder() -> Path:
    return home() / "sample"


def copy_sample() -> tuple[Path, Path]:
    """The user's own copy of its bibliography and manuscript: the installed one may be read-only."""
    bibliography, manuscript = sample_folder() / "references.bib", sample_folder() / "paper.tex"
    make_folder(sample_folder())
    for path in (bibliography, manuscript):
        if not path.exists():
            write_bytes(path, (RESOURCES / "sample" / path.name).read_bytes())
    return bibliography, manuscript
