"""CSV and TSV: reading them as spreadsheets save them, and writing them so that no cell runs as a formula."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

from sidecite.engine.errors import InputError
from sidecite.engine.files import read_text

LONGEST_CELL = 16 * 2**20
MOST_COLUMNS = 2**14  # as many as a spreadsheet holds
_SEPARATORS = ",\t;|"
_ROWS_ABOVE_HEADER = 30
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by `column_name`; a cell that the row lacks is empty


def column_name(heading: str) -> str:
    """A heading in one spelling: "Source Title" and "source-title" are both "source_title"."""
    return re.sub(r"[\W_]+", "_", heading.lower()).strip("_")


def read_table(path: Path, columns: Collection[str]) -> Iterator[Row]:
    return parse_table(read_text(path), columns, str(path))


def parse_table(text: str, columns: Collection[str], name: str) -> Iterator[Row]:
    """The rows that are not blank. The header, and the separator, are those that show most of `columns`."""
    csv.field_size_limit(LONGEST_CELL)
    separator, position = _find_header(text, set(map(column_name, columns)), name)
    rows = islice(_rows(text, separator, name), position, None)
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


def _find_header(text: str, columns: set[str], name: str) -> tuple[str, int]:
    best, found = (0, 0), None
    for separator in _SEPARATORS:
        rows = islice(_rows(text[: 2**16], separator, name), _ROWS_ABOVE_HEADER)
        for position, (_, cells) in enumerate(rows):
            known = len(columns.intersection(column_name(cell[:80]) for cell in cells))
            if known and (known, -position) > best:
                best, found = (known, -position), (separator, position)
    if found is None:
        raise InputError(f"{name} has no header row with columns such as {', '.join(sorted(columns)[:6])}.")
    return found


def _rows(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    if separator == "\t":
        # Databases write tab-separated text without quoting, so a quote may open a cell and never close it.
        text = re.sub(r'(?<![^\t\r\n])"(?!(?:[^"\t]|"")*+"(?![^\t\r\n]))[^\t\r\n]*', _quoted, text)
    lines = (
        found[0] for found in _LINE.finditer(text)
    )  # StringIO would copy the text at four times its size.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: this row cannot be read ({error}).") from error


def _quoted(cell: re.Match[str]) -> str:
    return '"' + cell[0].replace('"', '""') + '"'


def _unguard(cell: str) -> str:
    return (cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell).strip()


def write_csv(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run gets a leading apostrophe, which `parse_table` removes."""
    writer = csv.writer(file)
    writer.writerow(header)
    for row in rows:
        writer.writerow(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        )


def format_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    write_csv(out, header, rows)
    return out.getvalue()
