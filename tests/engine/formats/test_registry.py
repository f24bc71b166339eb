import csv
import gzip
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecite.engine.errors import InputError
from sidecite.engine.formats import read_records, streams
from sidecite.engine.formats.entries import Entry
from sidecite.engine.formats.registry import detect, read_entries
from sidecite.engine.library import read_library
from tests.support.libraries import EXPORTS, TITLE

SAVED = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzipped": lambda text: gzip.compress(f"\n\n{text}".encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("export", EXPORTS)
def test_every_export_gives_the_same_work(tmp_path, export, saved):
    path = tmp_path / "misnamed.ris"
    path.write_bytes(SAVED[saved](EXPORTS[export]))
    library = read_library(path)
    [work] = [entry.work for entry in library.entries]
    assert not library.problems
    assert (work.title, work.authors) == (TITLE, ("Müller, Anna", "Brandt, Bo"))
    assert (work.year, work.venue, work.volume, work.pages) == (2014, "Journal of Glaciers", "15", "550-559")
    assert (work.doi, work.subjects, work.kind) == ("10.5555/ice_1", ("ice", "calving"), "article-journal")


@pytest.mark.parametrize("export", [name for name in EXPORTS if name.startswith(("wos", "scopus", "ris"))])
def test_cited_references_become_works_without_titles(tmp_path, export):
    path = tmp_path / "export"
    path.write_text(EXPORTS[export], "utf-8")
    record, article, book = read_records(path)
    assert record.id == "doi:10.5555/ice_1"
    assert record.references == (article.id, book.id)
    assert (article.authors[0][:8], article.year, article.volume) == ("Costa, C", 1999, "45")
    assert (article.venue.upper(), article.pages[:2]) == ("J GLACIOL", "12")
    assert article.doi == ("10.5555/costa" if export.startswith("wos") else "")
    assert (book.authors, book.year, book.title) == (("Endo, E.",), 1987, "")
    assert book.citation.startswith("Endo")


@pytest.mark.parametrize("export", ["bibtex", "ris", "csl", "medline", "wos", "scopus", "scopus csv"])
def test_files_that_were_joined_lose_nothing(export):
    items = list(read_entries(EXPORTS[export].encode() * 3, "joined"))
    assert [item.work.title for item in items] == [TITLE] * 3
    assert items[0].line < items[1].line < items[2].line


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('[\n {"title": "A"},\n {"title": "B" "x"},\n {"title": "C"}\n]', 3),
        ('{"items": [{"title": "A"},\n7, {"title": "C"}], "version": 1}', 2),
        ("TY  - JOUR\nTI  - A\nTY  - JOUR\nER  - \nTY  - JOUR\nTI  - C", 3),
        ("Title,Year\nA,2000\n,2001\nC,2002", 3),
        (
            "<xml><records><record><title>A\x0b</title></record>\n<record><title>B & b</record>\n"
            "<record><title>C</title></record>",
            2,
        ),
    ],
)
def test_a_broken_entry_is_reported_and_costs_only_itself(text, line):
    first, problem, last = read_entries(text.encode(), "file")
    assert (first.work.title, problem.line, last.work.title) == ("A", line, "C")


def test_a_record_quoted_in_a_note_does_not_change_the_format():
    assert detect(b"@misc{a, note = {\nTY  - JOUR\nPMID- 1\n}}") == "bibtex"
    assert detect(b"TY  - JOUR\nN1  - see\n@misc{a,}\nER  - ") == "ris"
    assert detect(b"Sorted by author, title, year\n@misc{a,}") == "bibtex"
    assert detect(b'{"id": "a", "issued": "2020", "items": [1]}') == "works"


@pytest.mark.parametrize("read", [read_library, lambda path: list(read_records(path))])
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "Cannot read"),
        (b"\xef\xbb\xbf \n", "is empty"),
        (b"Dear colleague,", "no format that Sidecite reads"),
        (b"PK\x03\x04\x14\0", "no format that Sidecite reads"),
        (gzip.compress(b'{"id": "a"}\n' * 50)[:-9], "incomplete gzip"),
        (b"Title,Year\n" + b",1\n" * 1001, "unreadable records in a row"),
        (b'{"id": "a"}\n' + b"{\n" * 1001, "unreadable records in a row"),
        (b"@comment{nothing}", "holds no"),
        (b'[{"a":' + b"[" * 100_000, "nested too deeply"),
    ],
    ids=["missing", "blank", "prose", "zip", "cut", "bad rows", "bad lines", "no entries", "deep"],
)
def test_bad_files_get_one_sentence(tmp_path, read, data, message):
    path = tmp_path / "file"
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(InputError, match=message):
        read(path)


def test_the_size_limit_applies_to_what_a_gzip_unpacks_to(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "LARGEST_FILE", 2**21)
    path = tmp_path / "bomb.bib.gz"
    path.write_bytes(gzip.compress(b"@misc{a,}" + b" " * 2**23))
    with pytest.raises(InputError, match="limit of 2 MB"):
        read_library(path)


@pytest.mark.parametrize("export", ["bibtex", "ris", "csl", "medline", "endnote", "wos", "scopus", "wos tsv"])
@given(data=st.data())
def test_damage_never_crashes_a_reader_or_multiplies_entries(export, data):
    text = EXPORTS[export]
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 40))
    damaged = text[:start] + data.draw(st.text('{}[]"\\,;<&=\t\0é', max_size=4)) + text[end:]
    with suppress(InputError):
        entries = [item for item in read_entries(damaged.encode(), "file") if isinstance(item, Entry)]
        assert len(entries) <= 1


def test_real_libraries_give_their_record_counts(shared):
    with (shared / "samples" / "MANIFEST.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    folders = ("bib/", "csljson/", "csv/", "endnote_xml/", "nbib/", "ris/", "wos/")
    expected = {
        row["file"]: int(row["records"])
        for row in rows
        if row["file"].startswith(folders) or row["file"].endswith(".bib")
    }
    assert len(expected) > 30
    assert {name: len(read_library(shared / "samples" / name).entries) for name in expected} == expected
