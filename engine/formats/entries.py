"""What the readers of bibliographies give, and the one place where their fields become a work."""

import re
from collections.abc import Iterable

from msgspec import Struct

from sidecite.engine.formats.fields import distinct, find_year, page_range, tidy
from sidecite.engine.formats.identifiers import find_identifiers
from sidecite.engine.records import Work

_LINK = re.compile(r"https?://\S+", re.I)


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
    """One item of a bibliography. Its key may be empty or repeated; its work's id is neither."""

    key: str
    work: Work
    line: int = 0
    aliases: tuple[str, ...] = ()  # other keys that cite it
    cited: str = ""  # the reference list of a Web of Science or Scopus record, as it was exported


class Problem(Struct, frozen=True):
    """Something wrong with one entry, which does not affect the others."""

    line: int
    message: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}" if self.line else self.message


def make_work(
    *,
    title: str,
    authors: Iterable[str],
    date: str,
    abstract: str = "",
    venue: str = "",
    volume: str = "",
    issue: str = "",
    pages: str = "",
    last_page: str = "",
    publisher: str = "",
    kind: str = "",
    doi: str = "",
    pmid: str = "",
    url: str = "",
    keywords: Iterable[str] = (),
    machine_keywords: Iterable[str] = (),
    elsewhere: Iterable[str] = (),
    citation: str = "",
    retracted: bool = False,
) -> Work:
    """A work without an id yet. `elsewhere` is the other fields in which people keep identifiers."""
    found = find_identifiers(doi, f"pmid:{pmid}" if pmid else "", url, *elsewhere, venue, volume, pages)
    own = distinct(map(tidy, keywords)) if keywords else ()
    subjects = distinct((*own, *map(tidy, machine_keywords))) if machine_keywords else own
    return Work(
        id="",
        title=tidy(title),
        abstract=tidy(abstract),
        authors=tuple(filter(None, authors)),
        year=find_year(date),
        venue=tidy(venue),
        volume=tidy(volume),
        issue=tidy(issue),
        pages=page_range(tidy(pages), tidy(last_page)),
        publisher=tidy(publisher),
        kind=kind,
        doi=found.doi,
        pmid=found.pmid,
        arxiv=found.arxiv,
        url=link[0] if (link := _LINK.search(url)) else "",
        citation=tidy(citation),
        subjects=subjects,
        machine_subjects=subjects[len(own) :],
        retracted=retracted,
    )


def checked(entry: Entry) -> Entry | Problem:
    """The entry, unless it holds nothing by which a work could be known."""
    work = entry.work
    if work.title or work.authors or work.venue or work.doi or work.pmid or work.arxiv or work.url:
        return entry
    return Problem(entry.line, "This record has no title, author or identifier; it is left out.")
