"""The paper being written, from LaTeX, Markdown or Word."""

from sidecite.engine.formats.manuscripts.draft import Manuscript
from sidecite.engine.formats.manuscripts.reading import (
    MANUSCRIPT_SUFFIXES,
    cited_keys,
    is_manuscript,
    read_manuscript,
)

__all__ = ["MANUSCRIPT_SUFFIXES", "Manuscript", "cited_keys", "is_manuscript", "read_manuscript"]
