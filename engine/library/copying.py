"""Works as text for the clipboard, and lists of them as files."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from sidecite.engine.errors import InputError
from sidecite.engine.files import read_bytes, write_bytes
from sidecite.engine.formats import ris, sheets
from sidecite.engine.formats.bibtex.edits import BibFile
from sidecite.engine.formats.bibtex.encoding import decode_bibtex
from sidecite.engine.formats.bibtex.keys import new_key
from sidecite.engine.formats.bibtex.style import Style
from sidecite.engine.formats.bibtex.writer import format_entry
from sidecite.engine.formats.citations import completed
from sidecite.engine.formats.entries import Entry
from sidecite.engine.library.reading import Library, known_entries
from sidecite.engine.records import Work

_FORMATS = {".bib": "bibtex", ".ris": "ris", ".csv": "csv"}
_PANDOC_KEY = re.compile(r"\w+(?:[:.#$%&+?<>~/-]\w+)*")
_SAFE_KEY = re.compile(r"[^\s,{}%#\\~\"=]+")
_NAMED_AUTHORS = 6


def cite_as(style: str, work: Work, key: str = "") -> str:
    """A work in the style "latex", "pandoc", "bibtex" or "text". Without a key, one is made up."""
    key = key or new_key(completed(work))
    match style:
        case "latex":
            return f"\\cite{{{key}}}"
        case "pandoc":
            return f"[@{key}]" if _PANDOC_KEY.fullmatch(key) else f"[@{{{key}}}]"
        case "bibtex":
            return format_entry(completed(work), key, Style()) + "\n"
        case "text":
            return _reference(work)
    raise InputError(f"There is no citation style {style!r}; choose latex, pandoc, bibtex or text.")


def with_keys(entries: Sequence[Entry], library: Library | None) -> list[Entry]:
    """Give each entry that has no key the one that adding it would, and never one that cites another work."""
    if library is None or all(entry.key for entry in entries):
        return list(entries)
    key_for = _key_maker(library)
    return [replace(entry, key=entry.key or key_for(completed(entry.work))) for entry in entries]


def _key_maker(library: Library) -> Callable[[Work], str]:
    if library.editable and library.path:
        data = read_bytes(library.path)
        text, _ = decode_bibtex(data, library.path)
        return BibFile(text, library.name, entries=known_entries(data)).key_for
    return partial(new_key, taken={entry.key.lower() for entry in library.entries})


def _reference(work: Work) -> str:
    if work.citation and not work.title:
        return work.citation if work.doi in work.citation.lower() else f"{work.citation} {work.link}"
    work = completed(work)
    authors = "; ".join(work.authors[:_NAMED_AUTHORS]) + " et al." * (len(work.authors) > _NAMED_AUTHORS)
    volume = work.volume + (work.issue and f"({work.issue})")
    parts = (
        f"{authors} ({work.year})".strip() if work.year else authors,
        work.title,
        ", ".join(filter(None, (work.venue or work.publisher, volume, work.pages))),
    )
    sentences = [part if part.endswith((".", "?", "!")) else f"{part}." for part in parts if part]
    return " ".join([*sentences, work.link]).strip() or work.name


def export_works(works: Iterable[Work], path: Path, format: str = "", keys: Mapping[str, str] = {}) -> None:
    """Write "bibtex", "ris" or "csv", by default as the suffix says. `keys` has known keys by work id."""
    keyed = _keyed(works, keys)
    match format or _FORMATS.get(path.suffix.lower()):
        case "bibtex":
            text = "\n".join(cite_as("bibtex", work, key) for work, key in keyed)
        case "ris":
            text = "\r\n".join(ris.format_record(work, key) for work, key in keyed)
        case "csv":
            text = "\ufeff" + sheets.format_works(keyed)  # Excel needs the mark to see UTF-8.
        case _:
            raise InputError(f"Cannot tell how to write {path}; end its name with .bib, .ris or .csv.")
    write_bytes(path, text.encode())


def _keyed(works: Iterable[Work], known: Mapping[str, str]) -> list[tuple[Work, str]]:
    reserved = {key.lower() for key in known.values()}
    keyed, used = [], set()
    for work in map(completed, works):
        key = known.get(work.id, "")
        if key.lower() in used or not _SAFE_KEY.fullmatch(key):
            key = new_key(work, taken=reserved)
        used.add(key.lower())
        reserved.add(key.lower())
        keyed.append((work, key))
    return keyed
