"""BibTeX and BibLaTeX."""

from sidecite.engine.formats.bibtex.encoding import decode_bibtex as decode
from sidecite.engine.formats.bibtex.reader import parse

__all__ = ["decode", "parse"]
