"""Choosing a manuscript's reader."""

from pathlib import Path

from sidecite.engine.errors import InputError
from sidecite.engine.formats.manuscripts import latex, markdown, word
from sidecite.engine.formats.manuscripts.draft import Manuscript

_READERS = {
    **dict.fromkeys([".tex", ".ltx", ".latex", ".rnw"], latex.read),
    ".aux": latex.read_aux,
    **dict.fromkeys([".md", ".markdown", ".qmd", ".rmd"], markdown.read),
    ".docx": word.read,
}
MANUSCRIPT_SUFFIXES = tuple(_READERS)


def is_manuscript(path: Path) -> bool:
    return path.suffix.lower() in _READERS


def read_manuscript(path: Path) -> Manuscript:
    if not is_manuscript(path):
        raise InputError(f"{path} is not a manuscript; use a .tex, .aux, .md, .qmd or .docx file.")
    return _READERS[path.suffix.lower()](path)


def cited_keys(text: str) -> list[str]:
    """The keys that a piece of LaTeX or Markdown cites."""
    return markdown.keys_in(text)
