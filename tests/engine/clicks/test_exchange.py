"""Export and import."""

import csv
import io
import json
import time
import tracemalloc
from datetime import date

import pandas
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sidecite.engine.clicks import (
    FORMATS,
    Action,
    ClickLog,
    Row,
    Scope,
    erase_clicks,
    export_clicks,
    import_clicks,
    latest_rows,
    read_outcomes,
    report_clicks,
)
from sidecite.engine.errors import InputError, StorageError
from sidecite.engine.formats import table
from tests.support.clicks import answer, fill_log, row, rows, write_export


@pytest.fixture
def logged():
    log = ClickLog()
    features = {"title_words": 7, "mean_idf": 4.125, "venue:Secret Letters": 1}
    request = log.record(answer("Secret, “quoted”\ntitle", "=HYPERLINK(A1)", features=features))
    log.shown(request, "w1", 1)
    log.acted(request, "w2", Action.ADDED)
    log.flush()
    return log, request


def exported(folder, format="csv", **options):
    path = folder / f"clicks-{len(list(folder.iterdir()))}.{format}"
    export_clicks(path, **options)
    return path


@pytest.mark.parametrize("format", FORMATS)
def test_pandas_reads_an_export_that_gives_no_draft_away(logged, tmp_path, format):
    path = exported(tmp_path, format)
    text = path.read_text("utf-8")
    assert not any(secret in text for secret in ("Secret", "HYPERLINK", "w1", str(tmp_path)))
    frame = pandas.read_csv(path) if format == "csv" else pandas.read_json(path, lines=True)
    assert tuple(frame.columns) == Row.__struct_fields__
    assert frame[["rank", "clicked", "added", "opened"]].values.tolist() == [[1, 0, 0, 0], [2, 1, 1, 0]]
    assert frame.loc[0, ["algorithm", "arm", "probability", "latency_ms"]].tolist() == [
        "blend",
        "random",
        0.2,
        3.25,
    ]
    assert abs(pandas.to_datetime(frame.time)[0].timestamp() - time.time()) < 600
    features = frame.features[0]
    assert (json.loads(features) if format == "csv" else features) == {"title_words": 7, "mean_idf": 4.125}


def test_pandas_reads_a_time_on_the_full_second_like_any_other(tmp_path):
    fill_log(tmp_path, [row(time="2026-03-04T12:00:00Z"), row("r2", time="2026-03-04T12:00:00.250Z")])
    times = pandas.to_datetime(pandas.read_csv(exported(tmp_path)).time)
    assert (times[1] - times[0]).total_seconds() == 0.25


def test_items_come_only_on_request_and_never_as_formulas(logged, tmp_path):
    with exported(tmp_path, with_items=True).open(encoding="utf-8-sig", newline="") as file:
        names = [cells["item_name"] for cells in csv.DictReader(file)]
    assert names == ["Secret, “quoted”\ntitle", "'=HYPERLINK(A1)"]


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    name=st.text("=+-@'\",;\t\n|aé猫", max_size=12).map(str.strip),
    features=st.dictionaries(
        st.text(max_size=5), st.floats(allow_nan=False, allow_infinity=False), max_size=3
    ),
    flags=st.fixed_dictionaries({action.value: st.integers(0, 1) for action in Action}),
)
def test_a_full_export_restores_the_log(tmp_path, format, name, features, flags):
    erase_clicks()
    fill_log(tmp_path, [row(collection=name, item=name, item_name=name, features=features, **flags)])
    before, path = latest_rows(9), exported(tmp_path, format, with_items=True)
    erase_clicks()
    import_clicks([path])
    assert latest_rows(9) == before
    assert (before[0].item_name, before[0].features) == (name, features)


def test_pooling_counts_nothing_twice_and_keeps_the_later_actions(logged, tmp_path, monkeypatch):
    log, request = logged
    early = exported(tmp_path)
    log.undone(request, "w2", Action.ADDED)
    log.acted(request, "w1", Action.OPENED)
    log.flush()
    late, own = exported(tmp_path, "jsonl"), latest_rows(9)
    assert import_clicks([early, late])[:3] == (0, 0, 4)
    assert latest_rows(9) == own
    monkeypatch.setenv("SIDECITE_HOME", str(tmp_path / "colleague"))
    assert import_clicks([early, early]) == (2, 0, 2, ["small"])
    assert import_clicks([late, early])[:3] == (0, 2, 2)
    (outcome,) = read_outcomes("small")
    assert [seen.actions for seen in outcome.impressions] == [{Action.OPENED}, set()]


@pytest.mark.parametrize(
    "save",
    [
        lambda frame, path: frame.to_csv(path, sep=";", decimal=",", encoding="cp1252"),
        lambda frame, path: frame.to_csv(path, sep="\t", encoding="utf-16", index=False),
        lambda frame, path: frame.rename(columns=str.upper).iloc[::-1, ::-1].to_csv(path),
        lambda frame, path: frame.astype({"added": bool, "rank": float}).to_csv(path),
        lambda frame, path: path.write_text("Our clicks\n\n" + frame.to_csv() + "\n,,,\n" + frame.to_csv()),
        lambda frame, path: frame.to_json(path, orient="records", lines=True, date_format="iso"),
        lambda frame, path: frame.assign(time=frame.time.dt.as_unit("ms").astype("int64")).to_csv(path),
    ],
)
def test_an_export_that_another_program_saved_again_reads_the_same(logged, tmp_path, save):
    original, again = exported(tmp_path), tmp_path / "again"
    save(pandas.read_csv(original, parse_dates=["time", "updated"]), again)
    results = []
    for path in (original, again):
        erase_clicks()
        import_clicks([path])
        results.append(latest_rows(9))
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"time": "03/04/2026 12:00"}, "its time, '03/04/2026 12:00', is not in the form"),
        ({"time": "0001-01-01T00:00:00Z"}, "out of range"),
        ({"probability": 0}, "its probability is wrong"),
        ({"rank": 10**30}, "its rank is wrong"),
        ({"task": "dancing"}, "its task is wrong"),
        ({"features": {"idf": "inf"}}, "not a finite number"),
        ({"features": "[" * 10**5}, "cannot be read"),
        ({"algorithm": None}, "has no algorithm"),
        ({"format": 2}, "newer Sidecite"),
        ({"request": "Total", "time": "", "format": 5}, "has no time"),
    ],
)
def test_one_wrong_row_is_named_and_nothing_is_imported(tmp_path, wrong, message):
    good = write_export(tmp_path / "good.jsonl", [row("r0")])
    with pytest.raises(InputError, match=f"bad.jsonl, line 2: .*{message}"):
        import_clicks([good, write_export(tmp_path / "bad.jsonl", [row(), row("r2") | wrong])])
    assert latest_rows(9) == []


@pytest.mark.parametrize(
    "content", [None, b"", b"title,year\nA,2020\n", b"task\nrelated\n", b"{", b"\x89PNG\0\xff"]
)
def test_other_files_are_refused(tmp_path, content):
    path = tmp_path / "other.csv"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=r"other\.csv"):
        import_clicks([path])


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="cannot change the time zone")
def test_a_date_range_is_in_local_days_and_includes_both_ends(tmp_path):
    times = ["03T14:59:59", "03T15:00:00", "05T14:59:59", "05T15:00:00"]
    fill_log(tmp_path, [row(f"r{n}", time=f"2026-03-{moment}Z") for n, moment in enumerate(times)])
    scope, file = Scope(date(2026, 3, 4), date(2026, 3, 5)), io.BytesIO()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        count = export_clicks(file, "jsonl", scope=scope)
        days = [rate.name for rate in report_clicks(scope).breakdowns[-1].rates]
    time.tzset()
    assert (count, [json.loads(line)["request"] for line in file.getvalue().splitlines()]) == (
        2,
        ["r1", "r2"],
    )
    assert days == ["2026-03-04", "2026-03-05"]
    assert len(latest_rows(9, Scope(date.min, date.max))) == 4


def test_a_failed_export_harms_nothing(logged, tmp_path, home):
    with pytest.raises(StorageError, match="Cannot write"):
        export_clicks(tmp_path / "missing" / "clicks.csv")
    with pytest.raises(InputError, match="the click log itself"):
        export_clicks(home / "clicks.sqlite")
    assert len(latest_rows(9)) == 2


@pytest.mark.parametrize("format", FORMATS)
def test_memory_does_not_grow_with_the_log(tmp_path, format, monkeypatch):
    monkeypatch.setattr(table, "LARGEST_SHEET", 0)  # A table this small would be read whole.

    def peak():
        tracemalloc.start()
        import_clicks([exported(tmp_path, format)])
        report_clicks()
        _, highest = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return highest

    features = {f"feature_{number}": number / 7 for number in range(15)}
    fill_log(tmp_path, rows("a", 500, 5, features=features))
    peak()  # This one pays for the imports.
    small = peak()
    fill_log(tmp_path, rows("b", 2000, 5, features=features))
    assert peak() < 1.3 * small
