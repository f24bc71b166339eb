"""Adding, tagging, and following the selection."""

import pytest
from msgspec.structs import replace

from sidecite.engine.records import Work
from sidecite.engine.zotero import Source, TagsUnsupportedError, Zotero, ZoteroError

EDGER = Work(
    "w1",
    "edgeR & friends",
    authors=("Robinson, Mark D.", "The Consortium"),
    year=2010,
    venue="Bioinformatics",
    kind="article-journal",
    pages="139-140",
    doi="10.1093/bioinformatics/btp616",
    pmid="19910308",
)


def named(zotero, *path):
    return next(source for source in zotero.sources() if source.path[-len(path) :] == path)


@pytest.mark.parametrize("kind", ["article-journal", "chapter", "paper-conference"])
def test_an_added_work_reads_back_the_same_from_the_chosen_collection(server, kind):
    server.selected_collection = server.add_collection("Methods")
    server.add_collection("Methods", server.add_collection("Thesis"))
    zotero, work = Zotero(), replace(EDGER, kind=kind)
    source = named(zotero, "Thesis", "Methods")
    assert zotero.add(work, source) == "Methods"
    (entry,) = zotero.read(source).entries
    assert replace(entry.work, id="w1") == work
    assert zotero.read(named(zotero, "My Library", "Methods")).entries == ()


def test_without_a_source_a_work_goes_where_zotero_is_looking(server):
    server.local_api = False
    server.selected_collection = server.add_collection("Reading")
    assert Zotero().add(Work("w2", title="Radiocarbon")) == "Reading"
    assert Zotero().add(EDGER, Source()) == "Meine Bibliothek"
    cited, edger = server.items.values()
    assert (cited["title"], cited["collections"]) == (
        "Radiocarbon",
        [server.selected_collection],
    )
    assert edger["collections"] == []


def test_a_merely_cited_work_is_saved_with_the_facts_in_its_citation():
    zotero = Zotero()
    zotero.add(Work("w2", citation="Ramsey CB, 2009, RADIOCARBON, V51, P337"))
    saved = zotero.read().entries[0].work
    assert (saved.authors, saved.year, saved.volume, saved.pages) == (("Ramsey, CB",), 2009, "51", "337")


def test_nothing_is_saved_where_the_place_is_read_only_or_in_doubt(server):
    server.read_only.add(server.add_group("Lab"))
    server.add_collection("Twin")
    server.add_collection("Twin")
    zotero = Zotero()
    with pytest.raises(ZoteroError, match="read-only or gone"):
        zotero.add(EDGER, named(zotero, "Lab"))
    with pytest.raises(ZoteroError, match="two collections called Twin"):
        zotero.add(EDGER, named(zotero, "Twin"))
    assert server.items == {}


def test_a_work_is_never_sent_to_another_program(server):
    server.is_jabref = True
    with pytest.raises(ZoteroError, match="JabRef"):
        Zotero().add(EDGER)
    assert server.requests == [("GET", "/connector/ping")]
    server.stop()
    with pytest.raises(ZoteroError, match="not running"):
        Zotero().add(EDGER)


@pytest.fixture
def tagged(server):
    item = server.items[server.add_item("Paper", citationKey="paper", tags=[{"tag": "Mice", "type": 1}])]
    zotero = Zotero()
    return zotero, zotero.read().entries[0], item


@pytest.mark.parametrize(("approval", "dialogs"), [("always", 1), ("once", 2)])
def test_tags_are_added_once_and_can_be_taken_back(server, tagged, approval, dialogs):
    server.approval = approval
    zotero, entry, item = tagged
    added = zotero.tag(Source(), entry, ["mice", "Diabetes Mellitus, Type 2"])
    assert added == ["Diabetes Mellitus, Type 2"]
    assert item["tags"] == [{"tag": "Mice", "type": 1}, {"tag": "Diabetes Mellitus, Type 2"}]
    assert zotero.tag(Source(), entry, added) == []
    zotero.untag(Source(), entry, added)
    assert item["tags"] == [{"tag": "Mice", "type": 1}]
    assert server.requests.count(("POST", "/api/local/authorize")) == dialogs


def test_a_tag_added_in_zotero_meanwhile_survives(server, tagged):
    zotero, entry, item = tagged

    def edit_during_the_dialog(method, path):
        if path.endswith("authorize"):
            item.update(tags=[{"tag": "theirs"}], version=2)

    server.before_request = edit_during_the_dialog
    zotero.tag(Source(), entry, ["ours"])
    assert item["tags"] == [{"tag": "theirs"}, {"tag": "ours"}]


def test_a_withdrawn_approval_is_asked_for_again(server, tagged):
    zotero, entry, _ = tagged
    zotero.tag(Source(), entry, ["one"])
    server.api_keys.clear()
    assert zotero.tag(Source(), entry, ["two"]) == ["two"]


@pytest.mark.parametrize(
    ("setting", "value", "error", "message"),
    [
        ("version", 9, TagsUnsupportedError, "Only Zotero 10"),
        ("local_api", False, TagsUnsupportedError, "advanced settings"),
        ("approval", "deny", ZoteroError, "not allowed"),
        ("read_only", {"users/0"}, ZoteroError, "Write access denied"),
        ("items", {}, ZoteroError, "no longer has"),
    ],
)
def test_a_refused_tag_says_why(server, tagged, setting, value, error, message):
    zotero, entry, item = tagged
    setattr(server, setting, value)
    with pytest.raises(error, match=message):
        zotero.tag(Source(), entry, ["Liver"])
    assert item["version"] == 1


def test_the_selection_is_followed_inside_and_outside_the_open_library(server):
    paper = server.add_item("Paper", citationKey="paper")
    pdf = server.add_item("PDF", itemType="attachment", parentItem=paper)
    zotero = Zotero()
    library = zotero.read()
    assert zotero.selected(library) == []
    server.selected = [paper, pdf]
    assert zotero.selected(library) == [library.entries[0]]
    server.selected = [server.add_item("Saved just now", citationKey="new", DOI="10.1000/new")]
    for open_library in (library, None):
        (entry,) = zotero.selected(open_library)
        assert (entry.key, entry.work.title, entry.work.doi) == ("new", "Saved just now", "10.1000/new")
    assert server.requests.count(("POST", "/connector/getSelectedCollection")) == 1


def test_following_the_selection_names_the_missing_plug_in(server):
    server.better_bibtex = False
    with pytest.raises(ZoteroError, match="Better BibTeX"):
        Zotero().selected()
