"""OpenAlex's works: as JSON Lines, as a JSON array, or in one of its replies."""

import re
from collections.abc import Iterator
from io import BufferedReader

import msgspec
from msgspec import Struct

from sidecite.engine.errors import InputError
from sidecite.engine.files import decode
from sidecite.engine.formats.fields import distinct, family_first, page_range, tidy
from sidecite.engine.formats.identifiers import find_doi, find_identifiers
from sidecite.engine.formats.pubmed import MESH
from sidecite.engine.formats.streams import HEAD, numbered_lines, read_all
from sidecite.engine.progress import Progress
from sidecite.engine.records import Concept, Work

PREFIX = "openalex:"
SITE = "https://openalex.org/"

_ONE_DOCUMENT = re.compile(rb'[^[{]*(?:\[|\{\s*"meta")')
_KINDS = {
    **dict.fromkeys(("article", "review", "letter", "editorial"), "article-journal"),
    **{kind: kind for kind in ("book", "dataset", "report", "software", "standard")},
    "book-chapter": "chapter",
    "conference-paper": "paper-conference",
    "dissertation": "thesis",
    "preprint": "article",
}


# The service may leave out any field, or give null for it.
class _Named(Struct):
    id: str | None = None
    display_name: str | None = None


class _Source(Struct):
    display_name: str | None = None
    host_organization_name: str | None = None


class _Location(Struct):
    source: _Source | None = None
    raw_source_name: str | None = None


class _Authorship(Struct):
    author: _Named | None = None
    raw_author_name: str | None = None


class _Heading(Struct):
    descriptor_ui: str | None = None
    descriptor_name: str | None = None


class _Ids(Struct):
    pmid: str | None = None


class _Access(Struct):
    oa_url: str | None = None


class _Biblio(Struct):
    volume: str | None = None
    issue: str | None = None
    first_page: str | None = None
    last_page: str | None = None


class Record(Struct):
    """The fields that Sidecite keeps, under OpenAlex's names."""

    id: str
    doi: str | None = None
    ids: _Ids | None = None
    title: str | None = None
    display_name: str | None = None
    abstract_inverted_index: dict[str, list[int]] | None = None
    authorships: list[_Authorship] | None = None
    publication_year: int | None = None
    primary_location: _Location | None = None
    biblio: _Biblio | None = None
    type: str | None = None
    open_access: _Access | None = None
    referenced_works: list[str] | None = None
    cited_by_count: int | None = None
    mesh: list[_Heading] | None = None
    topics: list[_Named] | None = None
    keywords: list[_Named] | None = None
    is_retracted: bool | None = None


def convert(record: Record) -> tuple[Work, list[Concept]]:
    """A work, and the concepts that label it. MeSH comes from PubMed; topics and keywords from a program."""
    headings = {MESH + h.descriptor_ui: h.descriptor_name for h in record.mesh or () if h.descriptor_ui}
    guesses = {g.id: g.display_name for g in (*(record.topics or ()), *(record.keywords or ())) if g.id}
    labels = {id: label for id, label in (headings | guesses).items() if label}
    location, biblio = record.primary_location or _Location(), record.biblio or _Biblio()
    source, doi = location.source or _Source(), find_doi(record.doi or "")
    found = find_identifiers(doi, (record.ids or _Ids()).pmid or "")
    work = Work(
        id=work_id_of(record.id),
        title=tidy(record.title or record.display_name or ""),
        abstract=_abstract(record.abstract_inverted_index or {}),
        authors=tuple(filter(None, map(_author, record.authorships or ()))),
        year=record.publication_year,
        venue=tidy(source.display_name or location.raw_source_name or ""),
        volume=biblio.volume or "",
        issue=biblio.issue or "",
        pages=page_range(biblio.first_page or "", biblio.last_page or ""),
        publisher=source.host_organization_name or "",
        kind=_KINDS.get(record.type or "", ""),
        doi=doi,
        pmid=found.pmid,
        arxiv=found.arxiv,
        url=(record.open_access or _Access()).oa_url or "",
        references=distinct(
            work_id_of(cited) for cited in record.referenced_works or () if cited != record.id
        ),
        subjects=tuple(labels),
        machine_subjects=tuple(id for id in labels if id in guesses),
        retracted=bool(record.is_retracted),
    )
    return work, [Concept(id, {"en": label}) for id, label in labels.items()]


def work_id_of(address: str) -> str:
    return PREFIX + address.rpartition("/")[2]


def _author(authorship: _Authorship) -> str:
    return family_first((authorship.author or _Named()).display_name or authorship.raw_author_name or "")


def _abstract(index: dict[str, list[int]]) -> str:
    words = {position: word for word, positions in index.items() for position in positions}
    return tidy(" ".join(map(words.__getitem__, sorted(words))))


class _Reply(Struct):
    results: list[msgspec.Raw]


def _texts(file: BufferedReader, name: str) -> Iterator[tuple[str, bytes | msgspec.Raw]]:
    """Each work's JSON, and where it stands in the file."""
    if not _ONE_DOCUMENT.match(file.peek(HEAD)):
        yield from ((f"line {number}", line.rstrip(b", \r\n")) for number, line in numbered_lines(file, name))
        return
    try:
        found = msgspec.json.decode(decode(read_all(file, name), name).text, type=list[msgspec.Raw] | _Reply)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{name} is not a whole list of OpenAlex works ({error}).") from error
    for number, text in enumerate(found.results if isinstance(found, _Reply) else found, 1):
        yield f"work {number}", text


def read(file: BufferedReader, name: str, progress: Progress) -> Iterator[Work | Concept]:
    """Each record with its new concepts, then a link for each cited work that had no record."""
    decode_record = msgspec.json.Decoder(Record, strict=False).decode
    seen: set[str] = set()
    cited: dict[str, None] = {}
    for place, text in _texts(file, name):
        try:
            work, concepts = convert(decode_record(text))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            progress.warn(f"{name}, {place}: skipped, because it is not an OpenAlex work ({error}).")
            continue
        yield work
        yield from (concept for concept in concepts if concept.id not in seen)
        seen.update((work.id, *work.subjects))
        cited.update(dict.fromkeys(work.references))
    yield from (Work(id, url=SITE + id.removeprefix(PREFIX)) for id in cited if id not in seen)
