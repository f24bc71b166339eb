"""Working out which work a piece of text from another program stands for."""

import re

from msgspec.structs import replace

from sidecite.engine.errors import InputError
from sidecite.engine.formats.fields import work_id
from sidecite.engine.formats.identifiers import find_identifiers
from sidecite.engine.formats.manuscripts import cited_keys
from sidecite.engine.library import Entry, parse_text
from sidecite.engine.records import Work
from sidecite.engine.writing.advice import Found, State
from sidecite.engine.writing.lookup import Lookup
from sidecite.engine.writing.paper import Basis, Paper, by_key, find_entries

LONGEST_PASTE = 1_000_000
LONGEST_TITLE = 300  # Longer text is a reference or a passage.

_BARE_PMID = re.compile(r"\d{5,9}")
_BARE_ARXIV = re.compile(r"\d{4}\.\d{4,5}(?:v\d+)?")


def resolve(text: str, paper: Paper, lookup: Lookup) -> Found:
    """The library's entry if it has one, else the collection's record, else the text itself as a work."""
    text = text.strip()
    if not text:
        raise InputError("There is no text to look up; copy an entry, a key, a DOI or a title first.")
    if len(text) > LONGEST_PASTE:
        raise InputError(f"The text is longer than the limit of {LONGEST_PASTE:,} characters.")
    parsed = [replace(entry.work, id="") for entry in parse_text(text)[:1]]
    if not parsed and (entry := _entry_for_key(text, paper)):
        return _owned(entry, paper)
    readings = parsed or _readings(" ".join(text.split()))
    records = list(filter(None, map(lookup.record, lookup.find(readings))))
    if entry := next(filter(None, find_entries(readings + records, paper.entries)), None):
        return _owned(entry, paper)
    work = readings[0]
    if records and (records[0].title or not parsed):
        return Found(records[0])
    if not (work.title or work.abstract):
        raise InputError(f"Neither the library nor the collection has {text[:100]}; try its title.")
    return Found(replace(work, id=work_id(work)))


def _entry_for_key(text: str, paper: Paper) -> Entry | None:
    entries = by_key(paper.entries)
    # JabRef copies the keys of several entries with commas between them.
    keys = [text, *cited_keys(text), *([] if " " in text else text.split(","))]
    return next(filter(None, (entries.get(key) or entries.get(key.casefold()) for key in keys)), None)


def _readings(text: str) -> list[Work]:
    """What free text may be, most likely first."""
    scheme = "pmid:" if _BARE_PMID.fullmatch(text) else "arxiv:" if _BARE_ARXIV.fullmatch(text) else ""
    doi, pmid, arxiv = find_identifiers(scheme + text)
    identified = Work("", doi=doi, pmid=pmid, arxiv=arxiv)
    is_short = text.isascii() and len(text.split()) <= (2 if doi or pmid or arxiv else 1)
    if (is_short and not text.isalpha()) or (text.startswith(("\\", "[", "@")) and cited_keys(text)):
        return [identified]  # an identifier, or a key or an address that leads nowhere
    if len(text) > LONGEST_TITLE:
        return [replace(identified, abstract=text, citation=text)]
    return [Work("", title=text), replace(identified, citation=text)]


def _owned(entry: Entry, paper: Paper) -> Found:
    cited = paper.basis != Basis.LIBRARY and paper.cites(entry)
    return Found(entry.work, State.CITED if cited else State.OWNED, entry)
