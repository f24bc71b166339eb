import csv
import gzip

import pymarc
import pytest

from sidecite.engine.errors import InputError
from sidecite.engine.labelling import Layout, State, clipboard_text, export
from tests.support.catalogue import TITLES, as_binary, field, open_session, record, write
from tests.support.corpus import uri

DAMAGED = b"00099nam a2200037 a 4500 not a record\x1d"
LONG = record(
    TITLES[2], *(field("500", "  ", a="x" * 9000) for _ in range(11)), field("500", "  ", a="x" * 650)
)


@pytest.fixture
def session(tmp_path, small_collection):
    """Its first record is finished, and its second is half done."""
    first = record(TITLES[0], field("650", " 4", a="Ash"), field("650", " 0", a="Vesuvius"))
    path = write(tmp_path / "batch.mrc", as_binary(first) + DAMAGED + as_binary(record(TITLES[1]), LONG))
    session = open_session(path, small_collection)
    session.remove(session.labels()[0])
    session.add(uri("lava"), 0.75)
    session.mark(State.FINISHED, 1)
    session.add(uri("flood"))
    return session


def test_records_that_cannot_take_changes_are_reported_and_passed_through(session, tmp_path):
    session.go_to(2)
    session.add(uri("dune"))
    report = export(session, tmp_path / "out.mrc")
    first, damaged, second, long, _ = (tmp_path / "out.mrc").read_bytes().split(b"\x1d")
    assert [one["a"] for one in pymarc.Record(first + b"\x1d").get_fields("650")] == ["Vesuvius", "Lava"]
    assert pymarc.Record(second + b"\x1d")["883"].indicator1 == "2"
    assert (damaged + b"\x1d", long + b"\x1d") == (DAMAGED, as_binary(LONG))
    assert (report.records, report.changed, report.added, report.removed) == (3, 2, 2, 1)
    assert report.problems[0].startswith("Record 2 is damaged")
    assert report.problems[1].startswith("Record 4 would be 100,")


def test_the_batch_is_never_overwritten(session, tmp_path):
    before = session.path.read_bytes()
    (tmp_path / "alias.mrc").hardlink_to(session.path)
    for output in (session.path, tmp_path / "alias.mrc"):
        with pytest.raises(InputError, match="never overwritten"):
            export(session, output)
    assert session.path.read_bytes() == before


def test_a_record_that_changed_on_disk_is_reported(session, tmp_path):
    write(session.path, as_binary(record(TITLES[1])))
    report = export(session, tmp_path / "out.mrc")
    assert report.changed == 1
    assert report.problems[0].startswith("1 labelled record changed")


def test_a_training_corpus_holds_the_finished_records(session, tmp_path):
    export(session, tmp_path / "corpus.tsv.gz", Layout.ANNIF)
    assert (
        gzip.decompress((tmp_path / "corpus.tsv.gz").read_bytes()).decode()
        == f"{TITLES[0]}\t<{uri('lava')}>\n"
    )


def test_csv_lists_every_record_and_runs_no_formula(session, tmp_path):
    session.edit("=1+1", "")
    export(session, tmp_path / "out.csv", Layout.CSV)
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1] == ["1", "finished", TITLES[0], "", "Vesuvius; Lava", f"<{uri('lava')}>", "Lava", "Ash"]
    assert [row[:3] for row in rows[2:]] == [["3", "open", "'=1+1"], ["4", "open", TITLES[2]]]


def test_the_clipboard_takes_labels_or_fields(session):
    session.go_to(0)
    assert clipboard_text(session) == "Vesuvius\nLava"
    assert clipboard_text(session, as_marc=True) == f"650 #4 $a Lava $0 {uri('lava')}"
