"""Which format a file is in, told by its content, and reading it whatever that is.

A format is a line in `FORMATS` and a module here, imported only when a file matches. The module has one of

    read(file: BufferedReader, name: str, progress: Progress) -> Iterator[Work | Concept]
    parse(text: str, name: str) -> Iterator[Entry | Problem]

The first streams a large file's unpacked bytes. The second is for bibliographies, whose entries have keys;
if its files can name their encoding, the module also has its own `decode`.
"""

import os
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from io import BufferedReader, BytesIO
from pathlib import Path
from types import ModuleType

from msgspec.structs import replace

from sidecite.engine.errors import InputError
from sidecite.engine.files import decode
from sidecite.engine.formats.entries import Entry, Problem
from sidecite.engine.formats.fields import distinct, work_id
from sidecite.engine.formats.streams import HEAD, opened, read_all, refuse_if_hopeless
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Concept, Work

_XML = r"\A\s*+(?=<)(?s:.*?)"
_ISO_2709 = r"\A\s*+\d{5}[ -~]{19}\w{3}\d{9}|\x1e\x1d\s*\d{5}[a-z]{3}"
_ANNIF_JSON = r'\A\s*+\{(?!.*"id"\s*:)\s*(?:"(?:text|document_id|metadata)"\s*:|"subjects"\s*:\s*\[\s*\{)'
_ANNIF_TABLE = (
    r"\A\s*+(?=.*\btext\b)(?=.*\bsubject_uris\b)"
    r'|\A(?:[^\t\n]*\t?\n){0,5}[^\t\n]+\t"?<\w+:[^\s<>]+>[^\t\n]*\t*$'
)
_CSL = r'\A\s*+(?:\[\s*[{\]]|\{\s*$|\{.*"(?:date-parts"|container-title"|items"\s*:\s*\[\s*\{))'
_WORK_ARRAY = r'\A\s*+\[(?s:(?!.*"(?:author|issued)"\s*:).*"(?:authors|year|subjects|references)"\s*:)'
_TITLE_COLUMN = (
    r'(?:^|[,;\t|]) ?"?(?i:(?:article |document )?title|doi|ti|titel|titre|titolo|otsikko) ?"? ?(?:[,;\t|]|$)'
)

# A module and what the start of its files looks like. The earliest match wins, and of those the first here.
FORMATS = {
    "marc": rf"{_ISO_2709}|{_XML}<(?:[\w.-]+:)?(?:leader|controlfield|datafield)\b",
    "pubmed": _XML + r"<(?:Pubmed(?:Book)?Article|MedlineCitationSet)",
    "endnote": _XML + r"<records>\s*(?:<record[\s>]|</records>)",
    "openalex": r'(?s)\A\s*+[\[{](?=.*openalex\.org/W).*"(?:publication_year|referenced_works)" *:',
    "annif": rf"{_ANNIF_JSON}|{_ANNIF_TABLE}",
    "csl": rf"(?!{_WORK_ARRAY}){_CSL}",
    "works": rf'\A\s*+\{{\s*"|{_WORK_ARRAY}',
    "scopus": r"\A\s*+Scopus\s+EXPORT DATE:",
    "medline": r"^PMID ?- *\d",
    "ris": r"^[ \t]*TY[ \t]+-",
    "wos": r"^(?:FN .*\n+VR |PT [A-Z] *\n+[A-Z][A-Z\d] )",
    "bibtex": r"(?:^|\})[ \t]*@[ \t]*[A-Za-z_-]+\s*[{(]",
}
_REPORT_EVERY = 2000


def detect(head: bytes) -> str | None:
    """The name of the format that a file with this beginning is in."""
    # The signatures are ASCII, which every supported encoding shows once the other bytes are dropped.
    text = head[:HEAD].replace(b"\0", b"").decode("ascii", "ignore").replace("\r\n", "\n").replace("\r", "\n")
    starts = {
        name: found.start()
        for name, signature in FORMATS.items()
        if (found := re.search(signature, text, re.M))
    }
    if not starts:  # A heading is too weak a sign to compete.
        return "sheets" if re.search(_TITLE_COLUMN, text, re.M) else None
    return min(starts, key=starts.__getitem__)


def format_of(path: Path) -> str | None:
    with opened(path) as file:
        return detect(file.peek(HEAD))


def _reader(head: bytes, name: str) -> ModuleType:
    found = detect(head)
    if found:
        return import_module(f"{__package__}.{found}")
    if not head.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"):
        raise InputError(f"{name} is empty.")
    raise InputError(f"{name} is in no format that Sidecite reads; export it as BibTeX, RIS or CSL-JSON.")


def read_records(path: Path, progress: Progress = SILENT) -> Iterator[Work | Concept]:
    """The works in a file of any format, with the works that they merely cite and the concepts it defines."""
    if path.is_dir():
        from sidecite.engine.formats.annif import read_folder

        return read_folder(path, progress)
    return _read_file(path, progress)


def _read_file(path: Path, progress: Progress) -> Iterator[Work | Concept]:
    name, stage = str(path), f"Reading {path.name}"
    with opened(path) as file:
        reader = _reader(file.peek(HEAD), name)
        if hasattr(reader, "read"):
            records = reader.read(file, name, progress)
        else:
            records = _works(_parse(reader, read_all(file, name), name), name, progress)
        count, size = 0, path.stat().st_size
        for count, record in enumerate(records, 1):
            if count % _REPORT_EVERY == 1:
                progress.report(stage, os.lseek(file.fileno(), 0, os.SEEK_CUR) / size if size else None)
            yield record
    if not count:
        raise InputError(f"{path} holds no records that can be read.")


def _parse(reader: ModuleType, data: bytes, name: str) -> Iterator[Entry | Problem]:
    broken = 0
    for item in reader.parse(getattr(reader, "decode", decode)(data, name).text, name):
        broken = broken + 1 if isinstance(item, Problem) else 0
        refuse_if_hopeless(broken, name)
        yield item


def _works(items: Iterable[Entry | Problem], name: str, progress: Progress) -> Iterator[Work]:
    from sidecite.engine.formats.citations import cited_works

    seen = set()
    for item in items:
        if isinstance(item, Problem):
            progress.warn(f"{name}, {item}")
            continue
        own = item.work.id or work_id(item.work)
        cited = [work for work in cited_works(item.cited) if work.id != own]
        yield replace(item.work, id=own, references=distinct(work.id for work in cited))
        for work in cited:
            if work.citation not in seen:
                seen.add(work.citation)
                yield work


def read_entries(data: bytes, name: str) -> Iterator[Entry | Problem]:
    """The content of a file of any format, taken as a bibliography."""
    reader = _reader(data, name)
    if hasattr(reader, "parse"):
        yield from _parse(reader, data, name)
        return
    warnings = _Warnings()
    records = list(reader.read(BufferedReader(BytesIO(data), HEAD), name, warnings))
    labels = {record.id: record.label() for record in records if isinstance(record, Concept)}
    cited = {id for record in records if isinstance(record, Work) for id in record.references}
    for work in records:
        if isinstance(work, Work) and (work.title or work.id not in cited):
            yield Entry(work.id, replace(work, subjects=tuple(labels.get(id, id) for id in work.subjects)))
    yield from (Problem(0, message.removeprefix(f"{name}, ")) for message in warnings.messages)


class _Warnings(Progress):
    def __init__(self) -> None:
        self.messages: list[str] = []

    def warn(self, message: str) -> None:
        self.messages.append(message)
