import csv
import io
import json

import pytest

from sidecite.engine.clicks import ClickSettings, latest_rows
from sidecite.engine.recommender import Recommender
from sidecite.engine.records import Query, Task
from tests.support.clicks import fill_log, row, rows, write_export


@pytest.fixture
def filled(tmp_path):
    later = rows("b", 100, 10, algorithm="aae", time="2026-03-09T12:00:00Z", item_name="Secret\x1b[2J")
    fill_log(tmp_path, rows("a", 100, 30) + later)


def test_export_goes_to_standard_output_or_a_file(sidecite, filled, tmp_path):
    result = sidecite("clicks", "export", "--since", "2026-03-07")
    assert {cells["algorithm"] for cells in csv.DictReader(io.StringIO(result.out))} == {"aae"}
    assert "Secret" not in result.out
    assert result.err == "Exported 100 impressions.\n"
    assert sidecite("clicks", "export", "--with-items", "--output", tmp_path / "all.jsonl").out == ""
    lines = (tmp_path / "all.jsonl").read_text().splitlines()
    assert (len(lines), json.loads(lines[-1])["item_name"]) == (200, "Secret\x1b[2J")


def test_report_as_tables_and_as_json(sidecite, filled):
    out = sidecite("clicks", "report").out
    assert out.startswith(
        "Click-through rate 20.0% (95% interval 15.0% to 26.1%): 40 clicks on 200 impressions."
    )
    assert "The rates differ (chi-squared 12.50, df 1, p < 0.001)." in out
    assert "too little data" in out
    lines = [json.loads(line) for line in sidecite("clicks", "report", "--format", "jsonl").out.splitlines()]
    assert [line["by"] for line in lines] == ["all", "algorithm", "arm", "task", "rank", "day"]
    assert (lines[0]["rates"][0]["rate"], lines[1]["chi_squared"]["statistic"]) == (0.2, pytest.approx(12.5))


def test_show_lists_the_newest_as_plain_text(sidecite, filled):
    lines = sidecite("clicks", "show", "--limit", 2).out.splitlines()
    assert len(lines) == 3
    assert lines[1].endswith("Secret [2J")


def test_an_empty_log_says_why_and_creates_nothing(sidecite, home):
    assert sidecite("clicks", "report").out == "Too little data: the click log is empty.\n"
    assert sidecite("clicks", "export").out.startswith("request,impression,time,")
    assert sidecite("clicks", "erase").status == 0
    assert not home.exists()
    sidecite("clicks", "off")
    assert "is off" in sidecite("clicks", "show").err
    sidecite("clicks", "on")
    assert ClickSettings.load().enabled


def test_imported_clicks_teach_the_meta_learner_and_erase_makes_it_forget(
    sidecite, small_collection, tmp_path
):
    def chosen():
        query = Query(title=next(iter(small_collection.works)).title)
        return Recommender(small_collection).suggest(Task.RELATED, query, gate=False).choice.algorithm

    usual = chosen()
    other = "tfidf-title" if usual != "tfidf-title" else "mlt-title"
    liked = rows("a", 600, 500, algorithm=other, arm="random", probability=0.5)
    ignored = rows("b", 600, 5, algorithm=usual, arm="random", probability=0.5)
    path = write_export(tmp_path / "theirs.jsonl", [*liked, *ignored, row("c", collection="elsewhere")])
    result = sidecite("clicks", "import", path)
    assert result.out.startswith("Imported 1,201 new impressions; 0 updated, 0 already known.")
    assert "elsewhere" in result.err
    assert chosen() == other
    assert sidecite("clicks", "erase").out == "Erased the click log.\n"
    assert latest_rows(1) == []
    assert chosen() == usual


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["export", "--since", "03/04/2026"], "not a day in the form"),
        (["report", "--since", "2026-03-05", "--until", "2026-03-04"], "later than the last"),
        (["import", "missing.csv"], "Cannot read missing.csv"),
    ],
)
def test_bad_input_gets_a_sentence(sidecite, words, message):
    result = sidecite("clicks", *words)
    assert result.status != 0
    assert (result.out, message in result.err) == ("", True)
