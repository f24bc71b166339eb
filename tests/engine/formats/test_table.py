import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecite.engine.errors import InputError
from sidecite.engine.formats import format_csv, read_table, table
from sidecite.engine.formats.table import parse_table


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('Title,Year\n"Ice, snow",2014', 2),
        ("sep=;\r\nMy reading, by title\r\n\r\n TITLE ;year;\r\n;;\r\nIce, snow;2014;\r\n", 6),
        ("Year\tTitle\r2014\tIce, snow\r", 2),
    ],
)
def test_tables_as_spreadsheets_save_them(text, line):
    [row] = parse_table(text, ["title", "year"], "file")
    assert (row.line, row.cells["title"], row.cells["year"]) == (line, "Ice, snow", "2014")


def test_a_lone_column_keeps_its_commas():
    assert [row.cells for row in parse_table("Title\nIce, snow", ["title"], "file")] == [
        {"title": "Ice, snow"}
    ]


def test_a_missing_header_is_named():
    with pytest.raises(InputError, match="no header row with columns such as title"):
        parse_table("Ice,2014", ["title"], "file")


def test_a_quote_that_is_never_closed_does_not_swallow_rows_unnoticed():
    with pytest.raises(InputError, match="line 2"):
        list(parse_table('Title,Year\n"Ice,2014\nSnow,2015\n', ["title"], "file"))


def test_formulas_are_written_as_text():
    assert format_csv(["a", "b", "c"], [["=1+1", " @x", -1]]).splitlines()[1] == "'=1+1,' @x,-1"


def test_a_large_table_streams(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "LARGEST_SHEET", 10)
    path = tmp_path / "large.csv"
    path.write_text('Year;Title\n2014;"Ice\nand snöw"\n', "utf-8-sig", newline="")
    assert [row.cells["title"] for row in read_table(path, ["title"])] == ["Ice\nand snöw"]


@given(st.lists(st.text("ab=+-@'\",;\t\n é", max_size=8).map(str.strip), min_size=1, max_size=4))
def test_cells_survive_the_round_trip(cells):
    text = format_csv(["number", "cell"], enumerate(cells))
    assert [row.cells["cell"] for row in parse_table(text, ["number", "cell"], "file")] == cells
