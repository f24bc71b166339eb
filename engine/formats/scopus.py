"""Scopus's plain text: a few lines that read like a citation, then labelled fields."""

import re
from collections.abc import Iterator

from sidecite.engine.formats.citations import read_authors, read_source
from sidecite.engine.formats.entries import Entry, Problem, make_work
from sidecite.engine.formats.fields import split_list
from sidecite.engine.formats.kinds import kind_of
from sidecite.engine.formats.tagged import LINE_END, Record, records

_TAGGED = re.compile(r"([A-Z][A-Z /]{2,40}): ")
_RECORD_END = re.compile(r"^SOURCE: Scopus\b.*|^EXPORT DATE:.*", re.M)
_FULL_NAMES = "AUTHOR FULL NAMES: "
_SOURCE = re.compile(r"^\((\d{4})\) (.*)", re.M)


def parse(text: str, name: str) -> Iterator[Entry | Problem]:
    line = 1
    for part in _RECORD_END.split(LINE_END.sub("\n", text))[1:]:
        start = line + part.count("\n", 0, len(part) - len(part.lstrip()))
        line += part.count("\n")
        source = _SOURCE.search(part)
        if source and (head := part[: source.start()].strip()):
            fields = next(records(part[source.end() :], _TAGGED, "SOURCE"), Record(start))
            yield _entry(head.split("\n"), source, fields, start)
        elif part.strip("\ufeff \n") not in ("", "Scopus"):
            yield Problem(start, "This record has no title followed by a year and source; it is left out.")


def _entry(head: list[str], source: re.Match[str], fields: Record, line: int) -> Entry:
    venue, volume, issue, pages = read_source(source[2])
    names = next((line for line in head if line.startswith(_FULL_NAMES)), head[0] if len(head) > 1 else "")
    work = make_work(
        title=head[-1],
        authors=read_authors(names.removeprefix(_FULL_NAMES)),
        date=source[1],
        abstract=fields.first("ABSTRACT"),
        venue=venue,
        volume=volume,
        issue=issue,
        pages=pages,
        publisher=fields.first("PUBLISHER"),
        kind=kind_of(fields.first("DOCUMENT TYPE")),
        doi=fields.first("DOI"),
        pmid=fields.first("PUBMED ID"),
        keywords=split_list(";".join(fields.all("AUTHOR KEYWORDS", "INDEX KEYWORDS"))),
    )
    return Entry("", work, line, cited=fields.first("REFERENCES"))
