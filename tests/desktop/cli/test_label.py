import pymarc
import pytest

from sidecite.engine.clicks import read_outcomes
from sidecite.engine.collection import build_collection
from sidecite.engine.labelling import LabellingSettings, State
from tests.support.catalogue import TITLES, as_binary, open_session, record, title_sheet, write
from tests.support.corpus import make_concepts, make_works, uri

FOREIGN = record("Baroque counterpoint for harpsichord beginners")


@pytest.fixture
def unattended(sidecite, small_collection, tmp_path):
    batch = write(tmp_path / "batch.mrc", as_binary(record(TITLES[0]), FOREIGN, record("")))

    def run(*options):
        result = sidecite("label", batch, "--output", tmp_path / "out.mrc", "--accept-above", *options)
        return result, list(pymarc.MARCReader((tmp_path / "out.mrc").read_bytes()))

    return run


def test_unattended_labels_are_marked_and_uncovered_records_counted(unattended):
    result, (labelled, foreign, _) = unattended("0.5")
    assert uri("volcanoes") in [heading["0"] for heading in labelled.get_fields("650")]
    assert {note.indicator1 for note in labelled.get_fields("883")} == {"0"}
    assert min(float(note["c"]) for note in labelled.get_fields("883")) >= 0.5
    assert foreign.as_marc() == FOREIGN.as_marc()
    assert (result.status, result.out) == (0, "")
    assert "1 of 3 records changed, 2 not covered" in result.err
    assert not list(read_outcomes("small"))


def test_the_threshold_the_blocklist_and_the_options_apply(unattended):
    strict = unattended("0.5")[1][0].get_fields("650")
    LabellingSettings(blocked=[uri("volcanoes")]).save()
    loose = unattended("0", "--tag", "690", "--source", "geo")[1][0].get_fields("690")
    assert len(loose) > len(strict)
    assert uri("volcanoes") not in [heading["0"] for heading in loose]
    assert {(heading.indicator2, heading["2"]) for heading in loose} == {("7", "geo")}


def test_decisions_are_exported_while_the_batch_is_open(sidecite, small_collection, tmp_path):
    batch = title_sheet(tmp_path / "batch.csv", TITLES[:2])
    session = open_session(batch, small_collection)
    session.add(uri("lava"))
    session.mark(State.FINISHED, 1)
    assert sidecite("label", batch, "--output", tmp_path / "out.csv").status == 0
    assert (tmp_path / "out.csv").read_text() == f"id,title,subjects\n0,{TITLES[0]},Lava\n1,{TITLES[1]},\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("batch.csv --accept-above 0.5", "needs --output"),
        ("batch.csv --accept-above 50 --output out", "from 0 to 1"),
        ("--accept-above 0.5 --output out", "needs a BATCH"),
        ("missing.csv", "no file"),
        ("missing.csv --accept-above 0.5 --output out", "Cannot read"),
        ("batch.csv --output out", "label it first"),
        ("batch.csv --accept-above 0.5 --output batch.csv", "never overwritten"),
        ("batch.csv --accept-above 0.5 --output out --language xx", "choose from en"),
        ("batch.csv --accept-above 0.5 --output out --indicator 7", "needs a source code"),
        ("batch.csv --accept-above 0.5 --output out --tag 245", "not the tag of a subject field"),
    ],
)
def test_bad_input_gets_a_sentence(sidecite, small_collection, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(title_sheet(tmp_path / "batch.csv").parent)
    result = sidecite("label", *words.split())
    assert result.status
    assert message in result.err
    assert not (tmp_path / "out").exists()


def test_a_score_that_is_no_probability_is_not_recorded_as_one(unattended):
    build_collection("tiny", make_works(15) + make_concepts())
    result, (labelled, _, _) = unattended("0", "--collection", "tiny")
    assert {(note.indicator1, note.get("c")) for note in labelled.get_fields("883")} == {("0", None)}
    assert "too small" in result.err


def test_an_output_that_is_named_csv_is_csv(sidecite, small_collection, tmp_path):
    batch = write(tmp_path / "batch.mrc", as_binary(record(TITLES[0])))
    sidecite("label", batch, "--accept-above", "0.5", "--output", tmp_path / "review.csv")
    assert (tmp_path / "review.csv").read_text("utf-8-sig").startswith("record,state,title")
