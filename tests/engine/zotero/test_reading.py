"""Every way of reading a Zotero library gives the same entries."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from sidecite.engine.errors import CancelledError
from sidecite.engine.progress import Progress
from sidecite.engine.zotero import Source, Zotero, ZoteroError, local_api
from tests.support.zotero import StandIn
from tests.support.zotero_database import write_database


def author(family, given="", role="author"):
    return {"creatorType": role, "lastName": family, "firstName": given}


@pytest.fixture
def filled(server):
    thesis = server.add_collection("Thesis")
    methods = server.add_collection("Methods", thesis)
    other = server.add_collection("archive")
    server.collections[server.add_collection("Binned")]["deleted"] = True
    server.add_item(
        "Insulin action in <i>Mus musculus</i>",
        creators=[
            author("Żur", "Ada"),
            author("Ed", "I.", "editor"),
            {"creatorType": "author", "name": "WHO"},
        ],
        date="March 2014",
        publicationTitle="Cell",
        DOI="10.1000/ABC",
        extra="PMID: 123\nCitation Key: zur2014",
        tags=[{"tag": "liver"}, {"tag": "Mice", "type": 1}],
        collections=[thesis, methods],
    )
    server.add_item(
        "A book", itemType="book", extra="DOI: 10.1000/book", publisher="Press", collections=[methods]
    )
    server.add_item("Elsewhere", itemType="preprint", archiveID="arXiv:1907.12366", collections=[other])
    server.add_item("In the bin", deleted=True, collections=[thesis])
    server.add_item("A note", itemType="note")
    server.add_item("Full text", itemType="attachment")
    server.add_item("Shared", library=server.add_group("Lab"))
    return server


@pytest.fixture(
    params=[(7, "api"), (10, "api"), (7, "off"), (10, "off"), (9, "closed"), (10, "jabref")], ids=str
)
def zotero(request, filled):
    filled.version, way = request.param
    filled.local_api, filled.is_jabref = way != "off", way == "jabref"
    if way == "api":
        yield Zotero()
        return
    with closing(write_database(filled, Path.home() / "Zotero" / "zotero.sqlite")):
        if way == "closed":
            filled.stop()
        yield Zotero()


def titles(library):
    return [entry.work.title for entry in library.entries]


def test_works_are_read_without_notes_attachments_or_the_bin(zotero):
    article, book, preprint = zotero.read().entries
    assert (article.key, book.key) == ("zur2014", "I0000001")
    work = article.work
    assert (work.title, work.year, work.venue) == ("Insulin action in Mus musculus", 2014, "Cell")
    assert (work.authors, work.doi, work.pmid) == (("Żur, Ada", "WHO"), "10.1000/abc", "123")
    assert (work.subjects, work.machine_subjects) == (("liver", "Mice"), ("Mice",))
    assert (book.work.kind, book.work.doi, book.work.publisher) == ("book", "10.1000/book", "Press")
    assert preprint.work.arxiv == "1907.12366"


def test_a_collection_includes_those_inside_it_and_a_group_is_a_library(zotero):
    sources = zotero.sources()
    tree = [(source.depth, source.name) for source in sources]
    assert tree == [(0, "My Library"), (1, "archive"), (1, "Thesis"), (2, "Methods"), (0, "Lab")]
    assert titles(zotero.read(sources[2])) == ["Insulin action in Mus musculus", "A book"]
    assert titles(zotero.read(sources[1])) == ["Elsewhere"]
    assert titles(zotero.read(sources[4])) == ["Shared"]
    with pytest.raises(ZoteroError, match="no longer has Gone"):
        zotero.read(Source(collection="GONE", path=("My Library", "Gone")))


def test_nothing_is_sent_until_asked_and_another_program_gets_only_a_ping(server):
    server.is_jabref = True
    zotero = Zotero()
    assert zotero.files() == server.requests == []
    with pytest.raises(ZoteroError, match="library was not found"):
        zotero.read()
    assert server.requests == [("GET", "/connector/ping")]


def test_proxies_are_ignored(filled, monkeypatch):
    with closing(StandIn()) as proxy:
        monkeypatch.delenv("NO_PROXY", raising=False)
        monkeypatch.delenv("no_proxy", raising=False)
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        assert len(Zotero().read().entries) == 3
        assert proxy.requests == []


def test_a_large_library_comes_in_pages_and_can_be_cancelled(server, monkeypatch):
    class Impatient(Progress):
        def report(self, stage, fraction=None):
            if fraction:
                raise CancelledError

    monkeypatch.setattr(local_api, "PAGE", 4)
    expected = [f"Work {number}" for number in range(10)]
    for title in expected:
        server.add_item(title)
    assert titles(Zotero().read()) == expected
    with pytest.raises(CancelledError):
        Zotero().read(progress=Impatient())


@pytest.mark.parametrize(
    ("version", "plug_in", "has_key"), [(7, True, True), (7, False, False), (8, False, True)]
)
def test_citation_keys_come_from_zotero_or_else_from_better_bibtex(server, version, plug_in, has_key):
    server.version, server.better_bibtex = version, plug_in
    own = server.add_item("Own", citationKey="own")
    shared = server.add_item("Shared", citationKey="shared", library=server.add_group("Lab"))
    zotero = Zotero()
    keys = [zotero.read(source).entries[0].key for source in zotero.sources()]
    assert keys == (["own", "shared"] if has_key else [own, shared])


def test_the_data_folder_that_the_profile_names_is_found(filled, tmp_path):
    filled.version, filled.local_api = 7, False
    folder = tmp_path / 'Moved "here" ü'
    write_database(filled, folder / "zotero.sqlite").close()
    with closing(sqlite3.connect(folder / "better-bibtex.sqlite")) as keys:
        keys.executescript(
            "CREATE TABLE citationkey (itemID, citationKey); INSERT INTO citationkey VALUES (2, 'book')"
        )
    profile = Path.home() / ".zotero/zotero/abc.default"
    profile.mkdir(parents=True)
    (profile / "prefs.js").write_text(
        f'user_pref("extensions.zotero.dataDir", {json.dumps(str(folder))});\n'
        'user_pref("extensions.zotero.useDataDir", true);\n'
    )
    assert [entry.key for entry in Zotero().read().entries][:2] == ["zur2014", "book"]
    assert folder.resolve() / "zotero.sqlite-wal" in Zotero().files()


@pytest.mark.parametrize("wrong", [{"creators": "nobody"}, {"tags": [7]}])
def test_an_answer_in_the_wrong_shape_is_a_clear_error(server, wrong):
    server.add_item("Odd", **wrong)
    with pytest.raises(ZoteroError, match="does not understand"):
        Zotero().read()
