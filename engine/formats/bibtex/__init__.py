"""BibTeX and BibLaTeX."""

from sidecite.engine.formats.bibtex.reader import parse

__all__ = ["parse"]
