"""Adding a work to a .bib file and tagging an entry. Every other byte stays as it was."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from sidecite.engine.errors import InputError
from sidecite.engine.formats.bibtex.edits import BibFile, Splice
from sidecite.engine.formats.citations import completed
from sidecite.engine.formats.entries import Entry
from sidecite.engine.formats.fields import tidy
from sidecite.engine.library.rewriting import rewrite
from sidecite.engine.records import Work
from sidecite.engine.text import family_name, fold

_Edit = tuple[Splice, str]  # and the key of the entry that it concerns


class Edit(Struct, frozen=True):
    """What `add_work` or `tag_entry` did: in the file, `before` became `after`."""

    path: Path
    key: str
    before: str
    after: str
    start: int

    @property
    def changed(self) -> bool:
        """False if the work was in the file already, or the entry had the labels."""
        return self.before != self.after

    def undo(self) -> None:
        """Take the edit back, and keep whatever else has changed in the file since."""
        if self.changed:
            rewrite(self.path, self._reversal)

    def _reversal(self, file: BibFile) -> _Edit:
        start = self.start
        if not file.text.startswith(self.after, start):
            if file.text.count(self.after) != 1:
                raise InputError(
                    f"{self.key} has been changed in {self.path} since, so the edit cannot be undone."
                )
            start = file.text.index(self.after)
        return Splice(start, start + len(self.after), self.before), self.key


def add_work(path: Path, work: Work) -> Edit:
    """Add an entry in the file's own style, unless it has one for this work."""
    work = completed(work)

    def plan(file: BibFile) -> _Edit:
        for entry in file.entries:
            if entry.key and _same(entry.work, work):
                return Splice(0, 0, ""), entry.key
        key = file.key_for(work)
        return file.addition(work, key), key

    return _edit(path, plan)


def tag_entry(path: Path, entry: Entry | str, labels: Iterable[str]) -> Edit:
    """Add the labels that it lacks to an entry, or to the one entry with this key."""
    wanted: dict[str, str] = {}
    for label in filter(None, map(tidy, labels)):
        wanted.setdefault(label.casefold(), label)
    if not wanted:
        raise InputError("Give at least one label that is not blank.")

    def plan(file: BibFile) -> _Edit:
        found = _find(file.entries, entry, path)
        present = {label.casefold() for label in found.work.subjects}
        return file.tagging(found, [wanted[label] for label in wanted if label not in present]), found.key

    return _edit(path, plan)


def _edit(path: Path, plan: Callable[[BibFile], _Edit]) -> Edit:
    text, splice, key = rewrite(path, plan)
    return Edit(path.absolute(), key, text[splice.start : splice.end], splice.text, splice.start)


def _find(entries: Sequence[Entry], wanted: Entry | str, path: Path) -> Entry:
    """Keys repeat and lines move, so an entry is known by its key and then by what it says."""
    key = wanted if isinstance(wanted, str) else wanted.key
    found = [entry for entry in entries if entry.key == key] or [
        entry for entry in entries if key.lower() in (name.lower() for name in (entry.key, *entry.aliases))
    ]
    if isinstance(wanted, Entry) and len(found) > 1:
        found = [entry for entry in found if _facts(entry.work) == _facts(wanted.work)]
        found = [entry for entry in found if entry.line == wanted.line][:1] or found
    if not found:
        raise InputError(f"{path} has no entry with the key {key!r}.")
    if len(found) > 1:
        lines = ", ".join(str(entry.line) for entry in found[:10])
        raise InputError(f"{path} uses the key {key!r} on lines {lines}; give each entry its own.")
    return found[0]


def _facts(work: Work) -> Work:
    return replace(work, id="", subjects=(), machine_subjects=())


def _same(own: Work, new: Work) -> bool:
    """A strict test: a doubtful case is added, which the user can see and undo."""
    for one, other in ((own.doi, new.doi), (own.pmid, new.pmid), (own.arxiv, new.arxiv)):
        if one and other:
            return one == other
    return own.year == new.year and _signature(own) == _signature(new)


def _signature(work: Work) -> str:
    author = family_name(work.authors[0]) if work.authors else ""
    return re.sub(r"\W+", "", fold(author + work.name))
