"""EndNote XML, which Zotero and Mendeley write too."""

import re
from collections.abc import Iterator
from io import BytesIO

from sidecite.engine.errors import InputError
from sidecite.engine.formats.entries import Entry, Problem, checked, make_work
from sidecite.engine.formats.fields import person
from sidecite.engine.formats.kinds import kind_of
from sidecite.engine.formats.xml import Element, elements, text_of

_OPENING = re.compile(r"<record[\s>]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#x(?:[0-8BCEF]|1[\dA-F]);")  # pasted in from PDFs


def parse(text: str, name: str) -> Iterator[Entry | Problem]:
    """Each record is parsed alone, so that a broken one costs only itself."""
    starts = [found.start() for found in _OPENING.finditer(text)]
    line, counted = 1, 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line += text.count("\n", counted, start)
        counted = start
        body, closing, _ = text[start:end].partition("</record>")
        file = BytesIO(_CONTROLS.sub(" ", body + closing).encode())
        try:
            yield from [checked(_entry(record, line)) for record in elements(file, "This record", "record")]
        except InputError:
            yield Problem(line, "This record is not well-formed XML; it is left out.")


def _entry(record: Element, line: int) -> Entry:
    by_tag: dict[str, list[Element]] = {}
    for element in record.iter():
        by_tag.setdefault(element.tag, []).append(element)

    def texts(*tags: str) -> list[str]:
        return [text for tag in tags for element in by_tag.get(tag, ()) if (text := text_of(element))]

    def first(*tags: str) -> str:
        return next(iter(texts(*tags)), "")

    from_pubmed = re.search(
        "pubmed|medline|nlm", first("remote-database-provider", "remote-database-name"), re.I
    )
    people = by_tag.get("authors") or by_tag.get("secondary-authors") or [()]
    work = make_work(
        title=first("title"),
        authors=[person(text_of(author)) for author in people[0]],
        date=" ".join(texts("year", "date")),
        abstract=first("abstract"),
        venue=first("secondary-title", "full-title", "alt-title"),
        volume=first("volume"),
        issue=first("number", "issue"),
        pages=first("pages"),
        publisher=first("publisher"),
        kind=kind_of("".join(kind.get("name", "") for kind in by_tag.get("ref-type", ()))),
        doi=first("electronic-resource-num"),
        pmid=first("accession-num") if from_pubmed else "",
        url=" ".join(texts("url")),
        keywords=texts("keyword"),
        elsewhere=texts("accession-num", "notes", "custom1", "custom2", "custom3", "isbn"),
    )
    return Entry(first("label", "rec-number"), work, line)
