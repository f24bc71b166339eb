import csv

import pytest

COMMAND = ("evaluate", "completion", "--collection", "small")

pytestmark = pytest.mark.usefixtures("small_collection")


def read(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_every_model_is_measured_with_and_without_titles(sidecite, tmp_path):
    result = sidecite(*COMMAND, "--thresholds", 5, 900, "--runs", 2, "--epochs", 1, "--output", tmp_path)
    assert result.status == 0
    assert "Threshold 900 leaves no records" in result.err
    rows = read(tmp_path / "mrr.csv")
    assert [row["model"] for row in rows if row["titles"] == "no"] == ["cooccurrence", "svd", "ae", "aae"]
    assert [row["model"] for row in rows if row["titles"] == "yes"] == ["svd", "mlp", "ae", "aae"]
    assert all(0 < float(row["mrr"]) <= 1 and float(row["mrr_sd"]) > 0 for row in rows)
    assert rows[0]["mrr"] in result.out
    assert [row["test_records"] for row in read(tmp_path / "datasets.csv")] == ["20"]
    assert (tmp_path / "mrr.png").read_bytes().startswith(b"\x89PNG")


def test_titles_help_our_recipe_to_complete_labels(sidecite, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = ("--task", "subjects", "--recipe", "denoising", "--models", "aae", "--thresholds", 1)
    assert sidecite(*COMMAND, *options, "--runs", 1).status == 0
    without, with_titles = read(tmp_path / "small-subjects" / "mrr.csv")
    assert float(with_titles["mrr"]) > float(without["mrr"])
    assert without["mrr_sd"] == ""


def test_an_unusable_folder_is_reported_before_any_training(sidecite, tmp_path):
    (tmp_path / "taken").touch()
    result = sidecite(*COMMAND, "--output", tmp_path / "taken")
    assert result.status == 1
    assert result.err.startswith("sidecite: Cannot create")
