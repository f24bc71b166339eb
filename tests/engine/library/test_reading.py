import os

import pytest

from sidecite.engine.formats.bibtex import edits
from sidecite.engine.library import add_work, parse_text, read_library, reading, tag_entry
from sidecite.engine.records import Work
from tests.support.libraries import EXPORTS, TITLE


@pytest.fixture
def large(tmp_path):
    path = tmp_path / "large.bib"
    path.write_text(EXPORTS["bibtex"] * 300 + "@misc{open, title = {A", "utf-8")
    return path


def test_ids_are_unique_though_keys_are_not(large):
    entries = read_library(large).entries
    assert len({entry.key for entry in entries}) == 2
    assert len({entry.work.id for entry in entries}) == 301


def test_an_unchanged_file_is_not_parsed_again(large, monkeypatch):
    first = read_library(large)
    monkeypatch.delattr(reading, "read_entries")
    assert read_library(large) == first


@pytest.mark.parametrize(
    "edit",
    [
        lambda path, entry: add_work(path, entry.work),
        lambda path, entry: add_work(path, Work("new", "Firn", authors=("Aalto, Åsa",), year=1999)),
        lambda path, entry: tag_entry(path, entry, ["Firn"]),
    ],
)
def test_a_file_that_was_just_read_is_edited_alike_without_being_parsed_again(large, monkeypatch, edit):
    content = large.read_bytes()
    entry = parse_text(content.decode())[7]
    unread = edit(large, entry)
    large.write_bytes(content)
    read_library(large)
    monkeypatch.delattr(edits, "read_blocks")
    assert edit(large, entry) == unread


def test_a_change_is_seen_even_at_the_same_size_and_time(large):
    read_library(large)
    before = large.stat()
    large.write_bytes(large.read_bytes().replace(b"= 2014", b"= 2015"))
    os.utime(large, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert read_library(large).entries[0].work.year == 2015


def test_a_damaged_or_unwritable_cache_does_no_harm(large, home, monkeypatch):
    first = read_library(large)
    [copy] = (home / "cache" / "libraries").iterdir()
    copy.write_bytes(copy.read_bytes()[:500])
    assert read_library(large) == first
    monkeypatch.setenv("SIDECITE_HOME", str(large))
    assert read_library(large) == first


def test_pasted_text():
    assert [entry.work.title for entry in parse_text(EXPORTS["ris"])] == [TITLE]
    assert parse_text("Calving at Ålesund") == parse_text("") == ()
