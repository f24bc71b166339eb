import json

import pytest

from sidecite.engine.clicks import read_outcomes
from sidecite.engine.collection import build_collection
from sidecite.engine.records import Work

OLD = (
    "@book{Aalto1999,\n  author = {Aalto, A.},\n  title = {Ice},\n  year = {1999},\n  keywords = {ice},\n}\n"
)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "references.bib"
    path.write_text(OLD)
    return path


def shown(sidecite, path):
    return [
        json.loads(line) for line in sidecite("library", "show", path, "--format", "jsonl").out.splitlines()
    ]


def test_show_warns_of_a_broken_entry_and_lists_the_rest(sidecite, path):
    path.write_text(OLD + "@book{open, title = {Snow\x1b[2J")
    status, out, err = sidecite("library", "show", path)
    assert (status, out.splitlines()[1].split()) == (0, ["Aalto1999", "Aalto", "1999", "Ice"])
    assert "line 7" in err
    assert "\x1b" not in out
    assert shown(sidecite, path)[0].items() >= {"key": "Aalto1999", "year": 1999, "subjects": ["ice"]}.items()


def test_add_tag_and_undo(sidecite, path, small_collection):
    key = sidecite("library", "add", path, "w3", "--collection", "small").out.strip()
    assert sidecite("library", "add", path, "https://doi.org/10.5555/W3").out.strip() == key
    sidecite("library", "add", path, "rivers-3")
    sidecite("library", "tag", path, key, "Faults", "Strain")
    _, record, cited = shown(sidecite, path)
    assert (record["key"], record["doi"], record["subjects"]) == (key, "10.5555/w3", ["Faults", "Strain"])
    assert (cited["key"], cited["venue"]) == ("Dvorak1983", "J RIVERS")
    assert [sidecite("library", "undo", path).status for _ in range(4)] == [0, 0, 0, 1]
    assert path.read_text() == OLD


@pytest.mark.parametrize(
    "words", [("add", "nothing"), ("add", "w3", "--collection", "none"), ("tag", "nobody", "ice"), ("undo",)]
)
def test_a_mistake_gets_one_line_and_changes_nothing(sidecite, path, small_collection, words):
    status, out, err = sidecite("library", words[0], path, *words[1:])
    assert (status, out, err.count("\n"), path.read_text()) == (1, "", 1, OLD)


def test_an_id_that_two_collections_give_to_different_works_needs_a_collection(
    sidecite, path, small_collection
):
    build_collection("kitchen", [Work("w3", "Leek soup"), Work("w4", "Rye bread")])
    status, _, err = sidecite("library", "add", path, "w3")
    assert (status, "kitchen, small" in err, path.read_text()) == (1, True, OLD)
    sidecite("library", "add", path, "w3", "--collection", "kitchen")
    assert shown(sidecite, path)[1]["title"] == "Leek soup"


def test_adding_what_the_terminal_suggested_is_a_click_on_its_latest_impression(
    sidecite, path, small_collection
):
    for _ in range(2):
        out = sidecite(
            "suggest", "citations", "--title", "Lava and ash", "--limit", 2, "--format", "jsonl"
        ).out
    sidecite("library", "add", path, json.loads(out)["suggestions"][1]["id"])
    clicked = [[seen.clicked for seen in outcome.impressions] for outcome in read_outcomes("small")]
    assert clicked == [[False, False], [False, True]]
