"""Reading, adding to and tagging a Zotero library, by whichever way is open."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import dropwhile, takewhile
from pathlib import Path

from sidecite.engine.formats.zotero.database import Database, database_files, open_copy
from sidecite.engine.formats.zotero.items import MY_LIBRARY, Source, Tag, to_entry
from sidecite.engine.library import Entry, Library, make_library, parse_text
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Work
from sidecite.engine.zotero import better_bibtex, connector
from sidecite.engine.zotero.local_api import SWITCH_ON, LocalApi
from sidecite.engine.zotero.location import find_database
from sidecite.engine.zotero.server import Server, ZoteroError


class Zotero:
    """Every method waits for Zotero or the disk. Keep one instance: it holds the user's approval to tag."""

    def __init__(self, database: Path | None = None) -> None:
        self._database = database
        self._server = Server()
        self._api = LocalApi(self._server)
        self._exported: tuple[list[str], list[Entry]] = ([], [])

    def sources(self) -> list[Source]:
        """Each library, followed by its collections."""
        with self._reader() as reader:
            return reader.sources()

    def read(self, source: Source = MY_LIBRARY, progress: Progress = SILENT) -> Library:
        with self._reader() as reader:
            source, *inside = _subtree(reader.sources(), source)
            collections = [each.collection for each in (source, *inside)] if source.collection else []
            items = reader.items(source.library, collections, progress)
        if reader is self._api and (keyless := [item for item in items if not item.citation_key]):
            with suppress(ZoteroError):  # The plug-in is optional.
                better_bibtex.fill_citation_keys(self._server, source, keyless)
        return make_library(f"Zotero: {source.name}", None, map(to_entry, items), "zotero")

    def files(self) -> list[Path]:
        """The files that change when the library does. Not all of them need exist."""
        database = self._database or find_database()
        return database_files(database) if database else []

    def add(self, work: Work, source: Source | None = None) -> str:
        """Save a work to `source`, or to what is selected in Zotero, and return the name of that place."""
        self._server.identify()
        return connector.save(self._server, work, source)

    def tag(self, source: Source, entry: Entry, labels: Iterable[str]) -> list[str]:
        """Tag an entry that came from `read`, and return the labels that it did not have yet."""
        wanted = {label.casefold(): label for label in filter(None, map(str.strip, labels))}

        def missing(tags: list[Tag]) -> list[str]:
            present = {tag.tag.casefold() for tag in tags}
            return [label for folded, label in wanted.items() if folded not in present]

        return missing(self._change_tags(source, entry, lambda tags: [*tags, *map(Tag, missing(tags))]))

    def untag(self, source: Source, entry: Entry, labels: Collection[str]) -> None:
        self._change_tags(source, entry, lambda tags: [tag for tag in tags if tag.tag not in labels])

    def selected(self, library: Library | None = None) -> list[Entry]:
        """What is selected in Zotero: the entries of `library`, or new ones for the items that it lacks."""
        self._server.identify()
        keys = better_bibtex.selected_keys(self._server)
        entries = library.entries if library and keys else []
        wanted = {*keys, *keys.values()}
        known = {name: entry for entry in entries for name in (entry.key, *entry.aliases) if name in wanted}
        found = {item: known.get(item) or known.get(cited or item) for item, cited in keys.items()}
        unknown = sorted({cited for item, cited in keys.items() if cited and not found[item]})
        # An attachment has its parent's citation key, so one entry may be selected twice.
        return list(dict.fromkeys(filter(None, found.values()))) + self._export(unknown)

    def _export(self, keys: list[str]) -> list[Entry]:
        """The last answer is kept, because the selection is polled."""
        if keys and keys != self._exported[0]:
            text = better_bibtex.export(self._server, keys, connector.selection(self._server).library)
            self._exported = (keys, list(parse_text(text)))
        return self._exported[1] if keys else []

    def _change_tags(
        self, source: Source, entry: Entry, change: Callable[[list[Tag]], list[Tag]]
    ) -> list[Tag]:
        if not entry.aliases:
            raise ZoteroError(f"{entry.key} is not in the Zotero library that is open.")
        self._server.identify()
        return self._api.change_tags(source.library, entry.aliases[0], change)

    @contextmanager
    def _reader(self) -> Iterator[LocalApi | Database]:
        if self._is_api_on():
            yield self._api
        elif database := self._database or find_database():
            with open_copy(database) as copy:
                yield copy
        else:
            raise ZoteroError(
                f"Zotero's library was not found; open its zotero.sqlite, or start Zotero and {SWITCH_ON}."
            )

    def _is_api_on(self) -> bool:
        with suppress(ZoteroError):
            self._server.identify()
            return self._api.is_on()
        return False


def _subtree(sources: list[Source], wanted: Source) -> list[Source]:
    """A source under its present name, and the collections inside it."""
    rest = dropwhile(
        lambda each: (each.library, each.collection) != (wanted.library, wanted.collection), sources
    )
    if (source := next(rest, None)) is None:
        raise ZoteroError(f"Zotero no longer has {wanted.name}; choose another collection.")
    return [source, *takewhile(lambda each: each.depth > source.depth, rest)]
