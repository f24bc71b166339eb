"""PubMed's text format, also called MEDLINE or .nbib."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sidecite.engine.formats.entries import Entry, Problem, make_work
from sidecite.engine.formats.fields import medline_title, person
from sidecite.engine.formats.tagged import Record, records
from sidecite.engine.records import Work

_TAGGED = re.compile(r"([A-Z][A-Z\d]{1,3}) {0,2}-(?= |$)")


def parse(text: str, name: str) -> Iterator[Entry | Problem]:
    for record in records(text, _TAGGED, "PMID"):
        work = _work(record)
        if work.pmid:
            yield Entry(work.pmid, replace(work, id=f"pmid:{work.pmid}"), record.line)
        else:
            yield Problem(record.line, "This record has no PMID; it is left out.")


def _work(record: Record) -> Work:
    book = record.first("BTI")
    headings = [heading.partition("/")[0] for heading in record.all("MH")]  # without their qualifiers
    return make_work(
        title=medline_title(record.first("TI", "BTI")) or medline_title(record.first("TT")),
        authors=[*map(person, record.all("FAU") or record.all("AU") or record.all("FED")), *record.all("CN")],
        date=record.first("DP"),
        abstract=record.first("AB"),
        venue=record.first("JT", "TA", "BTI"),
        volume=record.first("VI"),
        issue=record.first("IP"),
        pages=record.first("PG"),
        publisher=record.first("PB"),
        kind="article-journal" if not book else "chapter" if record.first("TI") else "book",
        doi=" ".join(value for value in record.all("AID", "LID") if value.endswith("[doi]")),
        pmid=record.first("PMID"),
        keywords=[word.lstrip("*") for word in (*headings, *record.all("OT"))],
        retracted="Retracted Publication" in record.all("PT"),
    )
