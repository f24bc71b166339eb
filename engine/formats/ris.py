"""RIS, as Zotero, EndNote, Scopus, Web of Science and publishers write it."""

import re
from collections.abc import Iterator

from sidecite.engine.formats.entries import Entry, Problem, checked, make_work
from sidecite.engine.formats.fields import person, split_list
from sidecite.engine.formats.kinds import KINDS, UNKNOWN, kind_of
from sidecite.engine.formats.tagged import Record, records
from sidecite.engine.records import Work

TAGGED = re.compile(r"\s*([A-Z][A-Z\d])(?:\s\s+[-–]|\s-(?=\s|$))")
_REFERENCES = re.compile(r"(?:^|; )References: ")  # Scopus keeps them in a note.


def parse(text: str, name: str) -> Iterator[Entry | Problem]:
    for record in records(text, TAGGED, "TY", "ER"):
        notes = [_REFERENCES.split(note, maxsplit=1) for note in record.all("N1")]
        cited = [*record.lines("CR"), *(note[1] for note in notes if len(note) > 1)]
        work = _work(record, [note[0] for note in notes])
        yield checked(Entry(record.first("ID"), work, record.line, cited="\n".join(cited)))


def _work(record: Record, notes: list[str]) -> Work:
    kind = kind_of(record.first("TY"))
    from_pubmed = re.search("pubmed|medline|nlm", " ".join(record.all("DB", "DP")), re.I)
    authors = record.lines("AU", "A1") or record.lines("ED", "A2", "A3")
    return make_work(
        title=record.first("TI", "T1", "CT", "BT", "ST"),
        authors=map(person, authors),
        date=" ".join(record.all("PY", "Y1", "DA")),
        abstract=record.first("AB", "N2"),
        venue=record.first("T2", "JF", "JO", "JA", "J2", "J1", "" if kind == "book" else "BT"),
        volume=record.first("VL"),
        issue=record.first("IS"),
        pages=record.first("SP", "C7"),
        last_page=record.first("EP"),
        publisher=record.first("PB"),
        kind=kind,
        doi=record.first("DO", "DI"),
        pmid=record.first("PM") or (record.first("AN") if from_pubmed else ""),
        url=record.first("UR"),
        keywords=[word for line in record.lines("KW") for word in split_list(line)],
        elsewhere=[*record.all("UR", "L1", "L2", "L3", "LK", "M1", "M2", "M3", "AN", "SN", "U2"), *notes],
    )


def format_record(work: Work, key: str) -> str:
    first, _, last = work.pages.partition("-")
    fields = [
        ("TY", KINDS.get(work.kind, UNKNOWN).ris),
        ("ID", key),
        *(("AU", author) for author in work.authors),
        ("TI", work.title),
        ("T2", work.venue),
        ("PY", str(work.year or "")),
        ("VL", work.volume),
        ("IS", work.issue),
        ("SP", first),
        ("EP", last),
        ("PB", work.publisher),
        ("DO", work.doi),
        ("UR", work.link),
        ("AB", work.abstract),
        ("N1", "" if work.title else work.citation),
        ("N1", work.pmid and f"PMID: {work.pmid}"),
        ("N1", work.arxiv and f"arXiv: {work.arxiv}"),
    ]
    return "".join(f"{tag}  - {' '.join(value.split())}\r\n" for tag, value in fields if value) + "ER  - \r\n"
