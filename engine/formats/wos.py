"""Web of Science's plain text, also saved as .ciw or .isi."""

import re
from collections.abc import Iterator

from sidecite.engine.formats.entries import Entry, Problem, checked, make_work
from sidecite.engine.formats.fields import person, split_list
from sidecite.engine.formats.kinds import kind_of
from sidecite.engine.formats.tagged import Record, records
from sidecite.engine.records import Work

_TAGGED = re.compile(r"(?!FN |VR |EF\s*$)([A-Z][A-Z\d])(?:\s|$)")  # but for those that frame a file


def parse(text: str, name: str) -> Iterator[Entry | Problem]:
    for record in records(text, _TAGGED, "PT", "ER"):
        yield checked(Entry(record.first("UT"), _work(record), record.line, cited=_references(record)))


def _references(record: Record) -> str:
    """One a line. Older exports wrap a long reference, before its DOI."""
    return re.sub(r"(?<=DOI)\n|\n(?=DOI |10\.\d{4})", " ", "\n".join(record.lines("CR")))


def _work(record: Record) -> Work:
    return make_work(
        title=record.first("TI"),
        authors=map(person, record.lines("AF") or record.lines("AU") or record.lines("CA", "GP", "BE")),
        date=" ".join(record.all("PY", "EA", "PD")),
        abstract=record.first("AB"),
        venue=record.first("SO"),
        volume=record.first("VL"),
        issue=record.first("IS"),
        pages=record.first("BP", "AR"),
        last_page=record.first("EP"),
        publisher=record.first("PU"),
        kind=kind_of(record.first("DT").partition(";")[0]) or kind_of(record.first("PT")),
        doi=record.first("DI"),
        pmid=record.first("PM"),
        keywords=split_list(record.first("DE")),
        machine_keywords=split_list(record.first("ID")),
        retracted="Retracted Publication" in record.first("DT"),
    )
