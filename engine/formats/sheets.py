"""Bibliographies as CSV or TSV: from Scopus, Zotero, Web of Science and PubMed, or kept by hand."""

import re
from collections.abc import Iterable, Iterator

from sidecite.engine.errors import InputError
from sidecite.engine.formats.annif import uris
from sidecite.engine.formats.citations import read_authors
from sidecite.engine.formats.entries import Entry, Problem, checked, make_work
from sidecite.engine.formats.fields import first_of, split_list
from sidecite.engine.formats.kinds import kind_of
from sidecite.engine.formats.table import Row, format_csv, parse_table
from sidecite.engine.records import Work

# What each exporter calls a column, best first. The two-letter names are Web of Science's.
COLUMNS = {
    "key": ("citation_key", "citekey", "bibtexkey", "key", "eid", "ut", "ut_unique_wos_id"),
    "title": ("title", "article_title", "document_title", "ti", "titel", "titre", "titolo", "otsikko"),
    "authors": ("author_full_names", "af", "authors", "author", "author_s", "au", "editor"),
    "year": ("year", "publication_year", "py", "date", "publication_date", "ea"),
    "abstract": ("abstract", "abstract_note", "ab", "summary", "description"),
    "venue": ("source_title", "publication_title", "journal", "journal_book", "venue", "booktitle", "so"),
    "volume": ("volume", "vl"),
    "issue": ("issue", "is", "number"),
    "pages": ("pages", "page_start", "start_page", "bp", "art_no", "article_number", "ar"),
    "last_page": ("page_end", "end_page", "ep"),
    "publisher": ("publisher", "pu"),
    "kind": ("item_type", "document_type", "dt", "type"),
    "doi": ("doi", "di"),
    "pmid": ("pmid", "pubmed_id", "pm"),
    "url": ("url", "link"),
    "cited": ("references", "cited_references", "cr"),
}
KEYWORDS = (
    "keywords",
    "author_keywords",
    "index_keywords",
    "manual_tags",
    "tags",
    "subjects",
    "de",
    "subject",
    "labels",
    "descriptors",
    "subject_headings",
    "mesh",
    "schlagwörter",
    "schlagworter",
)
MACHINE_KEYWORDS = ("automatic_tags", "keywords_plus", "machine_subjects")
_IDENTIFIERS = ("extra", "link_attachments", "archive_location", "note", "notes", "arxiv")
_MISSING = re.compile(r"NA|N/A|#N/A|\[No [\w ]+ (?:available|found)\]")


def parse(text: str, name: str) -> Iterator[Entry | Problem]:
    known = [column for columns in COLUMNS.values() for column in columns]
    try:
        for row in parse_table(text, known, name):
            yield checked(_entry(row))
    except InputError as error:  # The rows above it still count.
        yield Problem(0, str(error).removeprefix(f"{name}, "))


def _entry(row: Row) -> Entry:
    cells = {column: cell for column, cell in row.cells.items() if cell and not _MISSING.fullmatch(cell)}
    values = {field: first_of(cells, *columns) for field, columns in COLUMNS.items()}
    for field in ("volume", "issue", "pages", "last_page", "pmid"):
        values[field] = values[field].removesuffix(".0")  # as a column of numbers with gaps gets saved
    from_wos = "ti" in row.cells or "cited_references" in row.cells
    machine = (*MACHINE_KEYWORDS, "id") if from_wos else MACHINE_KEYWORDS
    work = make_work(
        title=values["title"],
        authors=read_authors(values["authors"]),
        date=values["year"],
        abstract=values["abstract"],
        venue=values["venue"],
        volume=values["volume"],
        issue=values["issue"],
        pages=values["pages"],
        last_page=values["last_page"],
        publisher=values["publisher"],
        kind=kind_of(values["kind"].partition(";")[0]),
        doi=values["doi"],
        pmid=values["pmid"],
        url=values["url"],
        keywords=uris(cells.get("subject_uris", ""))
        or split_list(";".join(cells.get(column, "") for column in KEYWORDS)),
        machine_keywords=split_list(";".join(cells.get(column, "") for column in machine)),
        elsewhere=[f"{column}: {cells[column]}" for column in _IDENTIFIERS if column in cells],
    )
    cited = values["cited"].replace("; ", "\n") if from_wos else " ".join(values["cited"].split())
    return Entry(values["key"], work, row.line, cited=cited)


def format_works(works: Iterable[tuple[Work, str]]) -> str:
    """CSV of works and their keys."""
    return format_csv(
        (
            "Key",
            "Title",
            "Authors",
            "Year",
            "Venue",
            "Volume",
            "Issue",
            "Pages",
            "DOI",
            "PMID",
            "URL",
            "Note",
        ),
        (
            (
                *(key, work.title, "; ".join(work.authors), work.year, work.venue, work.volume, work.issue),
                *(work.pages, work.doi, work.pmid, work.link, work.citation),
            )
            for work, key in works
        ),
    )
