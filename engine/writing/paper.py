"""What the author is writing, and which works it cites so far."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from sidecite.engine.errors import InputError
from sidecite.engine.formats.manuscripts import Manuscript, is_manuscript, read_manuscript
from sidecite.engine.library import Entry, Library, read_library
from sidecite.engine.matching import Matcher
from sidecite.engine.records import Work


class Basis(StrEnum):
    """Where a paper's references come from."""

    MANUSCRIPT = "manuscript"
    SELECTION = "selection"
    LIBRARY = "library"


class Reference(NamedTuple):
    key: str
    work: Work | None  # None for a key that no bibliography has
    entry: Entry | None = None  # None unless the library has it

    @property
    def known(self) -> Work:
        """All that is known of it. A key alone may be an identifier, as in `[@doi:10.1000/1]`."""
        return self.work or Work(self.key)


class Paper:
    """Its references are the selected entries if there are any, else the manuscript's, else the library."""

    def __init__(
        self,
        library: Library | None = None,
        manuscript: Manuscript | None = None,
        selected: Sequence[Entry] = (),
        title: str = "",
    ) -> None:
        self.library = library
        self.manuscript = manuscript
        self.entries: Sequence[Entry] = library.entries if library else ()
        self.title = title.strip() or (manuscript.title if manuscript else "")
        self.problems = list(manuscript.problems if manuscript else ())
        in_manuscript = self._look_up(manuscript) if manuscript else ()
        if selected:
            self.basis, self.references = Basis.SELECTION, _references(selected)
        elif manuscript:
            self.basis, self.references = Basis.MANUSCRIPT, in_manuscript
        else:
            self.basis, self.references = Basis.LIBRARY, _references(self.entries)
        # Selecting rows narrows the question; it does not make the manuscript cite less.
        self.cited = tuple(dict.fromkeys(in_manuscript + self.references)) if selected else self.references
        self._cited_ids = {reference.entry.work.id for reference in self.cited if reference.entry}

    def cites(self, entry: Entry) -> bool:
        return entry.work.id in self._cited_ids

    @property
    def is_empty(self) -> bool:
        return not (
            self.title or self.itself.abstract or any(reference.work for reference in self.references)
        )

    @property
    def itself(self) -> Work:
        """The paper as a work, without its references."""
        if not (draft := self.manuscript):
            return Work("", title=self.title)
        return Work("", self.title, draft.abstract, draft.authors, subjects=draft.keywords)

    @property
    def evidence(self) -> list[Work]:
        """The works that show the paper's field: its references, or the library while it has none."""
        cited = [reference.work for reference in self.references if reference.work]
        return cited or [entry.work for entry in self.entries]

    @property
    def files(self) -> list[Path]:
        """The files whose change changes the paper."""
        files = [*self.manuscript.files, *self.manuscript.bibliographies] if self.manuscript else []
        if self.library and self.library.path:
            files.append(self.library.path)
        return list(dict.fromkeys(files))

    @property
    def identity(self) -> str:
        """What this paper is known by from one day to the next. Titles change too often to come first."""
        if self.manuscript:
            return str(self.manuscript.path.resolve().with_suffix(""))  # paper.aux is paper.tex
        if self.library:
            return str(self.library.path.resolve() if self.library.path else self.library.name)
        return self.title.casefold()

    def _look_up(self, manuscript: Manuscript) -> tuple[Reference, ...]:
        entries = by_key(self.entries)
        found = {key: entries.get(key) or entries.get(key.casefold()) for key in manuscript.keys}
        missing = [key for key, entry in found.items() if entry is None]
        works = self._in_other_bibliographies(manuscript) | manuscript.works if missing else {}
        described = {key: works[key] for key in missing if key in works}
        found |= zip(described, find_entries(described.values(), self.entries), strict=True)
        references = tuple(
            Reference(key, entry.work if entry else described.get(key), entry) for key, entry in found.items()
        )
        if manuscript.cites_all:
            cited = set(found.values())
            references += _references(entry for entry in self.entries if entry not in cited)
        return references

    def _in_other_bibliographies(self, manuscript: Manuscript) -> dict[str, Work]:
        own = self.library.path.resolve() if self.library and self.library.path else None
        entries: list[Entry] = []
        for path in manuscript.bibliographies:
            try:
                entries += read_library(path).entries if path.resolve() != own else ()
            except InputError as error:
                self.problems.append(str(error))
        return {key: entry.work for key, entry in by_key(entries).items()}


def open_paper(path: Path | None = None, bibliography: Path | None = None, title: str = "") -> Paper:
    """The paper in a manuscript or a list of references. Its library is the one given, else its own."""
    if path and not is_manuscript(path):
        cited = read_library(path)
        if bibliography is None:
            return Paper(cited, title=title)
        works = {entry.work.id: entry.work for entry in cited.entries}
        return Paper(
            read_library(bibliography), Manuscript(path, keys=tuple(works), works=works), title=title
        )
    manuscript = read_manuscript(path) if path else None
    if manuscript and bibliography is None:
        found = find_bibliography(manuscript)
        bibliography = found if found and found.stat().st_size else None  # A new paper's is still empty.
    return Paper(read_library(bibliography) if bibliography else None, manuscript, title=title)


def find_bibliography(manuscript: Manuscript) -> Path | None:
    """The first that it names, else the .bib file beside it that has most of its keys.

    Pandoc's users often name theirs only on its command line.
    """
    if manuscript.bibliographies:
        return manuscript.bibliographies[0]
    wanted = manuscript.keys - manuscript.works.keys()

    def keys_held(path: Path) -> int:
        try:
            return len(wanted & by_key(read_library(path).entries).keys())
        except InputError:
            return 0

    beside = filter(Path.is_file, sorted(manuscript.path.parent.glob("*.bib"))) if wanted else ()
    held = {path: count for path in beside if (count := keys_held(path))}
    return max(held, key=held.__getitem__, default=None)


def by_key(entries: Sequence[Entry]) -> dict[str, Entry]:
    """Entries under each key that cites them, as written and without case. The first wins, as in BibTeX."""
    keyed = [(key, entry) for entry in reversed(entries) for key in (entry.key, *entry.aliases) if key]
    return {key.casefold(): entry for key, entry in keyed} | dict(keyed)


def find_entries(works: Iterable[Work], entries: Sequence[Entry]) -> list[Entry | None]:
    """The entry for each work. The few works are indexed, as that is quicker than indexing the library."""
    works = list(works)
    found: list[Entry | None] = [None] * len(works)
    copies = Matcher.of(works).copies(entry.work for entry in entries) if works else []
    for entry, numbers in zip(entries, copies, strict=False):
        for number in numbers:
            found[number] = found[number] or entry
    return found


def _references(entries: Iterable[Entry]) -> tuple[Reference, ...]:
    return tuple(Reference(entry.key, entry.work, entry) for entry in entries)
