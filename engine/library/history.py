"""The latest edits made from the command line, which a later command can undo."""

from pathlib import Path
from typing import ClassVar

from sidecite.engine.errors import InputError
from sidecite.engine.library.editing import Edit
from sidecite.engine.settings import Section

KEPT = 50


class _History(Section):
    name: ClassVar[str] = "edits"
    edits: tuple[tuple[str, str, str, str, int], ...] = ()  # the fields of each `Edit`


def remember_edit(edit: Edit) -> None:
    if edit.changed:
        latest = (str(edit.path.resolve()), edit.key, edit.before, edit.after, edit.start)
        _History((*_History.load().edits, latest)[-KEPT:]).save()


def undo_last_edit(path: Path) -> Edit:
    """Undo the latest remembered edit of this file. It is forgotten even if it can no longer be undone."""
    edits = list(_History.load().edits)
    places = [place for place, edit in enumerate(edits) if edit[0] == str(path.resolve())]
    if not places:
        raise InputError(f"There is no edit of {path} to undo.")
    edit = Edit(path, *edits.pop(places[-1])[1:])
    try:
        edit.undo()
    except InputError:  # Otherwise it would block the way to earlier edits for good.
        _History(tuple(edits)).save()
        raise
    _History(tuple(edits)).save()
    return edit
