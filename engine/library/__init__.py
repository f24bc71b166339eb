"""The user's own bibliography: reading it, editing it safely, and copying works out of it."""

from sidecite.engine.formats.entries import Entry, Problem
from sidecite.engine.library.reading import Library, parse_text, read_library

__all__ = ["Entry", "Library", "Problem", "parse_text", "read_library"]
