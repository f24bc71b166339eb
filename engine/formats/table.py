"""CSV and TSV: reading them as spreadsheets save them, and writing them so that no cell runs as a formula."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from sidecite.engine.errors import InputError
from sidecite.engine.files import decode
from sidecite.engine.formats.streams import HEAD, opened, read_all

LONGEST_CELL = 16 * 2**20
LARGEST_SHEET = 64 * 2**20
MOST_COLUMNS = 2**14  # as many as a spreadsheet holds
_SEPARATORS = "\t,;|"  # A lone column takes the first, which is the least likely to stand in its cells.
_ROWS_ABOVE_HEADER = 30
_END = "\uffff"  # a last line that no text has, which only an open quote can join to a row
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by `column_name`; a cell that the row lacks is empty


def column_name(heading: str) -> str:
    """A heading in one spelling: "Source Title" and "source-title" are both "source_title"."""
    return re.sub(r"[\W_]+", "_", heading.lower()).strip("_")


def read_table(path: Path, columns: Collection[str]) -> Iterator[Row]:
    """The rows of a file, as `parse_table` gives them. One too large for a spreadsheet streams, as UTF-8."""
    with opened(path) as file:
        if path.stat().st_size <= LARGEST_SHEET:
            yield from parse_table(decode(read_all(file, str(path)), path).text, columns, str(path))
            return
        separator, position = find_header(file.peek().decode("utf-8-sig", "ignore"), columns, str(path))
        text = io.TextIOWrapper(file, "utf-8-sig", newline="")
        lines = iter(lambda: text.readline(LONGEST_CELL), "")
        try:
            yield from _body(islice(split_rows(lines, separator, str(path)), position, None), str(path))
        except UnicodeDecodeError as error:
            raise InputError(f"{path} is over {LARGEST_SHEET // 2**20} MB, so it must be UTF-8.") from error


def parse_table(text: str, columns: Collection[str], name: str) -> Iterator[Row]:
    """The rows that are not blank. The header, and the separator, are those that show most of `columns`."""
    separator, position = find_header(text[:HEAD], columns, name)
    return _body(islice(split_rows(split_lines(text, separator), separator, name), position, None), name)


def _body(rows: Iterator[tuple[int, list[str]]], name: str) -> Iterator[Row]:
    headings = next(rows)[1]
    if len(headings) > MOST_COLUMNS:
        raise InputError(f"{name} has more than the limit of {MOST_COLUMNS:,} columns.")
    places: dict[str, int] = {}
    for place, heading in enumerate(headings):
        places.setdefault(column_name(heading), place)
    for line, cells in rows:
        if any(map(str.strip, cells)) and cells != headings:  # Exports that were joined repeat the header.
            cells += [""] * (len(headings) - len(cells))
            yield Row(line, {column: _unguard(cells[place]) for column, place in places.items()})


def find_header(text: str, expected: Collection[str], name: str) -> tuple[str, int]:
    """The separator, and how many rows stand above the header."""
    columns = set(map(column_name, expected))
    best, found = (0, False, 0), None
    for separator in _SEPARATORS:
        rows = islice(split_rows(split_lines(text, separator), separator, name), _ROWS_ABOVE_HEADER)
        with suppress(InputError):  # The separator is wrong, or the text is only the start of a file.
            for position, (_, cells) in enumerate(rows):
                known = len(columns.intersection(column_name(cell[:80]) for cell in cells))
                if known and (known, len(cells) > 1, -position) > best:
                    best, found = (known, len(cells) > 1, -position), (separator, position)
    if found is None:
        raise InputError(f"{name} has no header row with columns such as {', '.join(sorted(columns)[:6])}.")
    return found


def split_lines(text: str, separator: str) -> Iterator[str]:
    if separator == "\t":
        # Databases write tab-separated text without quoting, so a quote may open a cell and never close it.
        text = re.sub(r'(?<![^\t\r\n])"(?!(?:[^"\t]|"")*+"(?![^\t\r\n]))[^\t\r\n]*', _quoted, text)
    return (line[0] for line in _LINE.finditer(text))  # StringIO would copy the text at four times its size.


def split_rows(lines: Iterable[str], separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(LONGEST_CELL)
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise csv.Error("a quote is never closed")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: this row cannot be read ({error}).") from error


def _quoted(cell: re.Match[str]) -> str:
    return '"' + cell[0].replace('"', '""') + '"'


def guard(cell: str) -> str:
    """Text that a spreadsheet would run gets a leading apostrophe, which `parse_table` removes."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguard(cell: str) -> str:
    return (cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell).strip()


def write_csv(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(file)
    writer.writerow(header)
    for row in rows:
        writer.writerow([guard(cell) if isinstance(cell, str) else cell for cell in row])


def format_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    write_csv(out, header, rows)
    return out.getvalue()
