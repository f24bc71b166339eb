import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from whoosh import fields, index

from sidecite.engine.errors import InputError, StorageError
from sidecite.engine.records import Work
from sidecite.engine.search import bulk
from sidecite.engine.search.analysis import whoosh_analyzer
from sidecite.engine.search.index import SearchIndex, write_index
from sidecite.engine.search.texts import Texts
from tests.support.texts import random_works

WORKS = [
    Work("0", "Visualizing tree rings", "Oak growth in dry years.", ("Müller, Anna",), 2010, "Forest Notes"),
    Work("1", "Rings of a tree: what do they tell?", "", ("He, Li", "O'Neil, Pat"), 2015),
    Work("2", "Oak barrels", "A visualization of tree species and their many uses.", ("Ring, Bo",), 2020),
    Work("3", citation="Muller A, 1999, RADIOCARBON, V51, P337"),
    Work("4"),
]


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    write_index(folder, iter(WORKS), "en")
    return SearchIndex(folder)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("tree rings", {0, 1}),
        ("the oak", {0, 2}),
        ('"tree ring"', {0}),
        ("“rings of the tree”", {1}),
        ("tree-ring", {0}),
        ("Rings of a tree: what do they tell?", {1}),
        ("title:oak", {2}),
        ("abstract:oak", {0}),
        ("author:ring", {2}),
        ("Authors: MULLER", {0}),
        ("müller", {0, 3}),
        ("He", {1}),
        ("O'Neil", {1}),
        ("venue:forest", {0}),
        ("muller 1999 radiocarbon", {3}),
        ("muller 2010", {0}),
        ("year:2015", {1}),
        ("year:2010-2015", {0, 1}),
        ("year:[2011 to 2020]", {1, 2}),
        ("year:>2015", {2}),
        ("year:>=2015", {1, 2}),
        ("year:<2015", {0}),
        ("year:<=2015 tree", {0, 1}),
        ("barrels OR growth", {0, 2}),
        ("tree NOT oak", {1}),
        ("tree AND (barrel OR tell)", {1, 2}),
        ("Barr*", {2}),
        ("Bo*", {2}),
        ("Ba*", set()),
        ("visualiz*", {0, 2}),
        ("zebra", set()),
        ("", set()),
    ],
)
def test_query_language(box, text, found):
    assert set(box.search(text, 10)) == found


def test_a_match_in_a_shorter_field_comes_first(box):
    assert box.search("oak", 10) == [2, 0]
    assert box.search("oak", 1) == [2]


_PIECES = [
    "tree",
    "the",
    "oak",
    " ",
    " ",
    "AND",
    "OR",
    "NOT",
    "title:",
    "year:",
    "x:",
    "2015",
    " to ",
    "\ud800",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*_PIECES, *"\"()[]{}*?~^<>-:'\\\0é"]), max_size=12).map("".join))
def test_any_query_is_answered(box, text):
    assume(not re.search("NOT +(NOT|AND|OR)", text))
    found = box.search(text, 10)
    assert len(found) == len(set(found))
    assert set(found) <= set(range(len(WORKS)))


@pytest.mark.parametrize(
    ("text", "message"),
    [("tree " * 300, "at most"), ("(" * 50 + "tree", "at most"), ("NOT AND ", "NOT must be followed")],
    ids=["long", "deep", "bare NOT"],
)
def test_a_query_that_cannot_be_run_is_refused(box, text, message):
    with pytest.raises(InputError, match=message):
        box.search(text, 10)


def test_an_empty_index_finds_nothing(tmp_path):
    write_index(tmp_path, [], "")
    assert SearchIndex(tmp_path).search("tree", 10) == []


@pytest.mark.parametrize("pattern", ["*.toc", "*.trm", "*.pst"])
@pytest.mark.parametrize("kept", [None, 0, 0.5])
def test_damage_is_reported(tmp_path, pattern, kept):
    write_index(tmp_path, WORKS, "en")
    (path,) = tmp_path.glob(pattern)
    content = path.read_bytes()
    path.unlink()
    if kept is not None:
        path.write_bytes(content[: int(kept * len(content))])
    with pytest.raises(StorageError, match="search index"):
        SearchIndex(tmp_path).search("tree 2020", 10)


def _postings(reader, field):
    found = {}
    for term in reader.field_terms(field):
        matcher = reader.postings(field, term)
        while matcher.is_active():
            positions = matcher.value_as("positions")
            found[term, matcher.id()] = (
                matcher.weight(),
                positions,
                reader.doc_field_length(matcher.id(), field),
            )
            matcher.next()
    return found


@pytest.mark.parametrize("field", ["title", "abstract"])
def test_the_index_is_what_add_document_writes_and_what_the_arrays_hold(tmp_path, monkeypatch, field):
    monkeypatch.setattr(bulk, "_BLOCK", 40)
    monkeypatch.setattr(bulk, "_BATCH", 500)
    works = random_works(150)
    write_index(tmp_path / "bulk", works, "en")
    with SearchIndex(tmp_path / "bulk").searcher() as searcher:
        written = _postings(searcher.reader(), field)

    plain = index.create_in(tmp_path, fields.Schema(**{field: fields.TEXT(whoosh_analyzer("en"))}))
    with plain.writer() as writer:
        for work in works:
            writer.add_document(**{field: getattr(work, field)})
    with plain.reader() as reader:
        expected = _postings(reader, field)
    starts = {}  # Whoosh counts the stop words that a text begins with, which no phrase can tell.
    for (_, work), (_, positions, _) in expected.items():
        starts[work] = min(starts.get(work, positions[0]), positions[0])
    assert written == {
        (term, work): (frequency, [position - starts[work] for position in positions], length)
        for (term, work), (frequency, positions, length) in expected.items()
    }

    texts = Texts.build([work.title for work in works], [work.abstract for work in works], "en")
    arrays = {
        (texts.terms[term], work): count for (term, work), count in texts.postings(field).todok().items()
    }
    assert arrays == {posting: frequency for posting, (frequency, _, _) in written.items()}
