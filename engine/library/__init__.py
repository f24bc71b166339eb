"""The user's own bibliography: reading it, editing it safely, and copying works out of it."""

from sidecite.engine.formats.entries import Entry, Problem
from sidecite.engine.library.copying import cite_as, export_works, with_keys
from sidecite.engine.library.editing import Edit, add_work, tag_entry
from sidecite.engine.library.history import remember_edit, undo_last_edit
from sidecite.engine.library.reading import Library, make_library, parse_text, read_library

__all__ = [
    "Edit",
    "Entry",
    "Library",
    "Problem",
    "add_work",
    "cite_as",
    "export_works",
    "make_library",
    "parse_text",
    "read_library",
    "remember_edit",
    "tag_entry",
    "undo_last_edit",
    "with_keys",
]
