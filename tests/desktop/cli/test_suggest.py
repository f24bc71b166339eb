import json

import pytest

from sidecite.engine.clicks import NOTICE, read_outcomes
from tests.support.corpus import uri
from tests.support.papers import WORKS, bibtex, write_paper

pytestmark = pytest.mark.usefixtures("small_collection")


@pytest.fixture
def paper(tmp_path):
    entries = [bibtex(name, WORKS[name]) for name in ("w0", "w5", "w10", "w15")]
    return write_paper(tmp_path, [*entries, "@article{broken, title = {x\n"], "w0,w5,w10,typo")


def test_a_manuscript_gets_a_table_and_an_account_of_its_references(sidecite, paper):
    status, out, err = sidecite("suggest", "citations", paper, "--limit", 5)
    assert status == 0
    assert [line[0] for line in out.splitlines()] == list("#1 2 3 4 5 ")
    assert "J GLACIERS" in out
    assert "Recognised 3 of 4 references" in err
    assert "typo (in no bibliography)" in err
    assert "warning: refs.bib, line" in err


def test_the_file_may_follow_the_options(sidecite, paper):
    after = sidecite("suggest", "citations", "--limit", 3, paper)
    assert (after.status, after.out) == (0, sidecite("suggest", "citations", paper, "--limit", 3).out)


def test_a_single_request_is_logged_and_says_so_once(sidecite, paper):
    first, second = (sidecite("suggest", "citations", paper, "--limit", 3) for _ in range(2))
    assert (NOTICE in first.err, NOTICE in second.err) == (True, False)
    assert [len(outcome.impressions) for outcome in read_outcomes("small")] == [3, 3]


def test_json_lines_name_works_and_labels(sidecite, paper):
    related = json.loads(sidecite("suggest", "related", paper, "--format", "jsonl", "--limit", 99).out)
    (owned,) = (found for found in related["suggestions"] if found["state"] == "owned")
    assert (owned["key"], owned["doi"], owned["title"]) == ("w15", "10.5555/w15", WORKS["w15"].title)
    subjects = json.loads(sidecite("suggest", "subjects", "--title", "Lava and ash", "--format", "jsonl").out)
    assert (uri("volcanoes"), "Volcanoes") in [
        (found["id"], found["label"]) for found in subjects["suggestions"]
    ]


@pytest.mark.parametrize("task", ["citations", "related", "subjects"])
def test_a_bibliography_alone_is_a_paper(sidecite, paper, task):
    line = json.loads(sidecite("suggest", task, paper.with_name("refs.bib"), "--format", "jsonl").out)
    suggested = {found["id"] for found in line["suggestions"]}
    assert suggested
    assert not suggested & {"w0", "w5", "w10", "w15"}


def test_another_field_is_told_that_it_is_not_covered(sidecite):
    status, out, err = sidecite("suggest", "citations", "--title", "Vowel harmony in Finnish loanwords")
    assert (status, out) == (0, "")
    assert "not covered" in err.lower()
    assert "collection grow" in err


def test_a_batch_answers_every_query_in_order_and_is_not_logged(sidecite, tmp_path):
    queries = [{"id": "a", "references": ["w0", "w5"]}, {"id": "empty"}, {"id": "c", "title": "Lava"}]
    (tmp_path / "queries.jsonl").write_text("\n".join(map(json.dumps, queries)))
    words = ["suggest", "citations", "--batch", tmp_path / "queries.jsonl", "--collection", "small"]
    lines = list(map(json.loads, sidecite(*words, "--format", "jsonl", "--limit", 2).out.splitlines()))
    assert [(line["id"], len(line["suggestions"])) for line in lines] == [("a", 2), ("empty", 0), ("c", 2)]
    assert lines[0]["suggestions"][0]["reasons"]
    assert '"reasons"' not in sidecite(*words, "--format", "jsonl", "--limit", 100).out
    assert "c Lava\n#" in sidecite(*words).out
    assert list(read_outcomes("small")) == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "Give a manuscript"),
        (["--title", " "], "no title"),
        (["--title", "10.5555/unknown"], "try its title"),
        (["none.tex"], "Cannot read"),
        (["empty.tex"], "no title"),
        (["empty.bib"], "empty.bib"),
        (["keys.tex"], "--bibliography"),
        (["--title", "Ice", "--collection", "nope"], "no collection called"),
        (["--title", "Ice", "--algorithm", "nope"], "nope"),
        (["--title", "Ice", "--batch", "q.jsonl"], "leave out"),
    ],
)
def test_bad_input_gets_one_sentence(sidecite, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    for name, text in {"empty.tex": "", "empty.bib": "", "keys.tex": r"\cite{a}"}.items():
        (tmp_path / name).write_text(text)
    status, out, err = sidecite("suggest", "citations", *words)
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert cause in err


def test_a_doi_in_place_of_a_title_stands_for_its_work(sidecite):
    out = sidecite("suggest", "related", "--title", "https://doi.org/10.5555/W1", "--format", "jsonl").out
    related = [WORKS[found["id"]] for found in json.loads(out)["suggestions"][:3]]
    assert {work.venue for work in related} == {WORKS["w1"].venue}
    assert WORKS["w1"] not in related


def test_an_uncovered_manuscript_is_given_the_command_that_grows_from_it(
    sidecite, small_collection, tmp_path
):
    path = tmp_path / "my paper.tex"
    path.write_text(r"\title{Zymurgy of quaffable meads}")
    assert f'--from "{path}"`' in sidecite("suggest", "citations", path).err
