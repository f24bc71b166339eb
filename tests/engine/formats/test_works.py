import msgspec
import pytest
from hypothesis import given

from sidecite.engine.errors import InputError
from sidecite.engine.formats import read_queries, read_records, streams
from sidecite.engine.progress import Progress
from sidecite.engine.records import Query, Work
from tests.support.libraries import works


class Warnings(Progress, list):
    warn = list.append


@pytest.fixture
def path(tmp_path):
    return tmp_path / "works.jsonl"


@given(work=works)
def test_a_work_comes_back_as_it_was_written(tmp_path_factory, work):
    path = tmp_path_factory.getbasetemp() / "round-trip.jsonl"
    path.write_bytes(msgspec.json.encode(work))
    assert list(read_records(path)) == [work]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_what_other_programs_write_is_accepted(path, encoding):
    path.write_text(
        '{"id": 7, "title": "Über ice", "abstract": null, "venue": NaN, "year": "2014-03-01", "other": {},'
        ' "doi": "https://doi.org/10.5555/ABC", "references": [1, "w2", null],'
        ' "subjects": "ice; snow"}\r\n\r\n',
        encoding,
    )
    expected = Work(
        "7", "Über ice", year=2014, doi="10.5555/abc", references=("1", "w2"), subjects=("ice", "snow")
    )
    assert list(read_records(path)) == [expected]


def test_a_short_doi_survives_normalising(path):
    path.write_text('{"id": "a", "doi": "10.1/X"}\n{"id": "b", "doi": "doi:10.1/y"}')
    assert [work.doi for work in read_records(path)] == ["10.1/x", "10.1/y"]


def test_a_json_array_of_works_keeps_its_references(path):
    path.write_text('[\n {"id": "a", "year": 2000, "references": ["b"]},\n {"id": "b"}\n]')
    assert list(read_records(path)) == [Work("a", year=2000, references=("b",)), Work("b")]


def test_a_bad_line_is_skipped_with_a_warning(path):
    path.write_text('{"id": "a"}\n{"id": \n{"title": "No id"}\n[1]\n{"id": ""}\n{"id": "b"}')
    warnings = Warnings()
    assert [work.id for work in read_records(path, warnings)] == ["a", "b"]
    assert [warning.split(", ")[1][:6] for warning in warnings] == ["line 2", "line 3", "line 4", "line 5"]


def test_an_endless_line_is_refused(path, monkeypatch):
    monkeypatch.setattr(streams, "LONGEST_LINE", 2**20)
    path.write_text('{"id": "' + "a" * 2**21)
    with pytest.raises(InputError, match="line 1: longer than the limit"):
        list(read_records(path))


def test_queries_need_no_id(path):
    path.write_text('{"title": "Ice", "work": "w1"}\n{"id": 2, "references": ["w2"]}\n')
    assert list(read_queries(path)) == [Query(title="Ice", work="w1"), Query("2", references=("w2",))]


@pytest.mark.parametrize(("text", "message"), [("\n", "no queries"), ('{"id": "q"}\nIce', "line 2")])
def test_a_bad_batch_is_refused_before_any_query_is_given(path, text, message):
    path.write_text(text)
    with pytest.raises(InputError, match=message):
        read_queries(path)
