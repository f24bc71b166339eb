"""Annif's vocabularies (TSV, CSV) and training corpora (TSV, CSV, JSON Lines, folders)."""

import re
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from io import BufferedReader
from pathlib import Path

import msgspec

from sidecite.engine.errors import InputError
from sidecite.engine.files import decode, read_bytes, read_text
from sidecite.engine.formats.fields import distinct
from sidecite.engine.formats.streams import HEAD, numbered_lines, read_all
from sidecite.engine.formats.table import parse_table
from sidecite.engine.progress import Progress
from sidecite.engine.records import Concept, Work

LONGEST_TITLE = 400
_FIRST_SENTENCE = re.compile(rf".{{10,{LONGEST_TITLE}}}?(?:[.?!](?=\s)|\n)|.{{0,{LONGEST_TITLE}}}\b", re.S)
_URI = re.compile(r"<([^\s<>]+)>|([^\s<>\",;]+:[^\s<>\"]+)")
_FIRST_CONCEPT = re.compile(r'^ *"?(?:<[^\s<>]+>|\w+:[^\s,;"]+)"? *([\t,;])', re.M)


class _Subject(msgspec.Struct):
    uri: str = ""
    label: str = ""


class _Document(msgspec.Struct):
    document_id: str = ""
    text: str = ""
    metadata: dict[str, str] = {}
    subjects: list[_Subject] = []


def parse_vocabulary(text: str, name: str, progress: Progress) -> Iterator[Concept]:
    """A table with a header of uri, notation and label_LANGUAGE, or bare rows of URI, label and notation."""
    above = 0
    if not re.search(r'(?:^|[\t,;\r]) *"?uri"? *(?:[\t,;\r]|$)', text[:HEAD], re.I | re.M):
        first = _FIRST_CONCEPT.search(text[:HEAD].replace("\r", "\n"))
        if not first:
            raise InputError(f"{name} is not a vocabulary in SKOS, or in Annif's TSV or CSV.")
        text, above = first[1].join(["uri", "label", "notation"]) + "\n" + text, 1
    for line, cells in parse_table(text, ["uri"], name):
        labels = {
            column[6:8]: " ".join(cell.split())
            for column, cell in cells.items()
            if column.partition("_")[0] == "label" and cell
        }
        if labels and (uri := cells["uri"].strip("<>")):
            yield Concept(uri, labels, notation=cells.get("notation", ""))
        else:
            progress.warn(f"{name}, line {line - above}: skipped, because it lacks a URI or a label.")


def read(file: BufferedReader, name: str, progress: Progress) -> Iterator[Work | Concept]:
    """A corpus in one file."""
    head = file.peek(HEAD).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if re.match(rb'\{\s*"', head):
        return _json_lines(file, name, progress)
    if re.search(rb"subject.uris", head, re.I):
        rows = parse_table(decode(read_all(file, name), name).text, ["text", "subject_uris"], name)
        return (row_document(row.cells) for row in rows)
    return _tab_separated(file, name, progress)


def row_document(cells: dict[str, str]) -> Work:
    text, subjects = cells.get("text", ""), uris(cells.get("subject_uris", ""))
    return _document(text, subjects, cells.get("document_id", ""), cells.get("title", ""))


def _tab_separated(file: BufferedReader, name: str, progress: Progress) -> Iterator[Work]:
    for number, line in numbered_lines(file, name):
        try:
            text = line.decode()
        except UnicodeDecodeError:
            text = decode(line, f"{name}, line {number},").text
        if (work := line_document(text)).subjects:
            yield work
        else:
            progress.warn(f"{name}, line {number}: skipped, because it has no tab followed by subject URIs.")


def line_document(line: str) -> Work:
    text, subjects, *_ = f"{line}\t".split("\t")
    if text.startswith('"') and text.endswith('"'):  # A spreadsheet has quoted it.
        text = text[1:-1].replace('""', '"')
    return _document(text, uris(subjects))


def _json_lines(file: BufferedReader, name: str, progress: Progress) -> Iterator[Work | Concept]:
    for number, line in numbered_lines(file, name):
        yield from json_document(line, f"{name}, line {number}", progress)


def json_document(data: bytes, place: str, progress: Progress) -> Iterator[Work | Concept]:
    try:
        found = msgspec.json.decode(data, type=_Document)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        progress.warn(f"{place}: skipped, because it is not an Annif document ({error}).")
        return
    subjects = distinct(subject.uri or subject.label for subject in found.subjects)
    text = found.text or found.metadata.get("abstract") or found.metadata.get("description", "")
    yield _document(text, subjects, found.document_id, found.metadata.get("title", ""))
    yield from (Concept(s.uri, {"": s.label}) for s in found.subjects if s.uri and s.label)


def read_folder(folder: Path, progress: Progress) -> Iterator[Work | Concept]:
    """A corpus of .json files, or of .txt files each with its subjects in a .tsv or .key file."""
    paths = sorted([*folder.glob("*.txt"), *folder.glob("*.json")])
    if not paths:
        raise InputError(f"{folder} holds no .txt or .json files of an Annif corpus.")
    for count, path in enumerate(paths):
        progress.report(f"Reading {folder.name}", count / len(paths))
        if path.suffix == ".json":
            yield from json_document(read_bytes(path), str(path), progress)
            continue
        partner = next(filter(Path.exists, map(path.with_suffix, (".tsv", ".key"))), None)
        rows = [line.split("\t") for line in read_text(partner).splitlines()] if partner else []
        yield _document(read_text(path), distinct(row[0].strip("<> ") for row in rows))
        yield from (Concept(row[0].strip("<> "), {"": row[1].strip()}) for row in rows if len(row) > 1)


def uris(text: str) -> tuple[str, ...]:
    return distinct(bracketed or bare for bracketed, bare in _URI.findall(text))


def _document(text: str, subjects: tuple[str, ...], document_id: str = "", title: str = "") -> Work:
    """Annif has one text where a work has a title and an abstract, so a long text is divided."""
    text = text.strip()
    if not title:
        first = _FIRST_SENTENCE.match(text) if len(text) > LONGEST_TITLE or "\n" in text else None
        title, text = (first[0], text[first.end() :]) if first else (text, "")
    digest = blake2b(f"{title}{text}{subjects}".encode(), digest_size=8).hexdigest()
    return Work(
        document_id or f"text:{digest}", " ".join(title.split()), " ".join(text.split()), subjects=subjects
    )


def format_uris(subjects: Iterable[str]) -> str:
    return " ".join(f"<{subject}>" for subject in subjects)


def format_line(work: Work) -> str:
    """A work as one line of a TSV corpus."""
    text = f"{work.title.rstrip('.')}. {work.abstract}" if work.abstract else work.title
    return f"{' '.join(text.split())}\t{format_uris(work.subjects)}\n"
