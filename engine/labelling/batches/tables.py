"""Labels in CSV and TSV. Only the cells that hold labels are rewritten."""

import re
from collections.abc import Collection, Iterator
from itertools import islice, pairwise

from sidecite.engine.formats import annif, sheets
from sidecite.engine.formats.marc import RecordError
from sidecite.engine.formats.streams import HEAD
from sidecite.engine.formats.table import (
    column_name,
    find_header,
    guard,
    parse_table,
    split_lines,
    split_rows,
)
from sidecite.engine.labelling.batches.pieces import Change, Piece, Purpose
from sidecite.engine.labelling.batches.text import Part, Text, content_of
from sidecite.engine.labelling.settings import is_uri
from sidecite.engine.records import Work

_URIS, _LABELS, _MACHINE = "subject_uris", "subjects", "machine_subjects"
_ANNIF_COLUMNS = ("text", _URIS)


def sheet_pieces(source: Text, purpose: Purpose) -> Iterator[Piece]:
    table = _Table(source, [column for columns in sheets.COLUMNS.values() for column in columns], purpose)
    return table.pieces({entry.line: content_of(entry) for entry in sheets.parse(source.text, source.name)})


def annif_pieces(source: Text, purpose: Purpose) -> Iterator[Piece]:
    if _URIS in source.text[:1000].lower():
        rows = parse_table(source.text, _ANNIF_COLUMNS, source.name)
        table = _Table(source, _ANNIF_COLUMNS, purpose)
        return table.pieces({row.line: annif.row_document(row.cells) for row in rows})
    lines = (line for line in re.finditer(r"[^\r\n]+", source.text) if line[0].strip())
    return source.pieces((Part(*line.span(), annif.line_document(line[0])) for line in lines), _relabel_line)


def _require_uris(change: Change) -> None:
    for added in change.added:
        if not is_uri(added.id):
            raise RecordError(f"can hold only URIs, and “{added.label}” has none")


def _relabel_line(line: str, change: Change) -> str:
    _require_uris(change)
    text, *cells = line.split("\t")
    return "\t".join([text, _relabel_uris("".join(cells[:1]), change), *cells[1:]])


def _relabel_uris(cell: str, change: Change) -> str:
    kept = [uri for uri in annif.uris(cell) if not change.removes(uri)]
    return annif.format_uris([*kept, *(added.id for added in change.added if is_uri(added.id))])


class _Table:
    """A table that is written out gains a column for labels if it has none, and one for unchecked labels."""

    def __init__(self, source: Text, known: Collection[str], purpose: Purpose) -> None:
        self._source = source
        self._separator, above = find_header(source.text[:HEAD], known, source.name)
        rows = islice(
            split_rows(split_lines(source.text, self._separator), self._separator, source.name), above, None
        )
        line, headings = next(rows)
        widths = {line: len(headings)} | {line: len(cells) for line, cells in rows}
        self._lines = list(widths)
        self._columns = [*map(column_name, headings), *[""] * (max(widths.values()) - len(headings))]
        has_labels = any(name in self._columns for name in (*sheets.KEYWORDS, _URIS))
        self._new = [] if has_labels or purpose is Purpose.READ else [_LABELS]
        if purpose is Purpose.UNATTENDED and _MACHINE not in self._columns:
            self._new.append(_MACHINE)
        self._columns += self._new
        # A lone column shows no separator, and its cells may hold bare commas.
        self._needs_commas = max(widths.values()) == 1 and bool(self._new) and ".csv" in source.name.lower()
        if self._needs_commas:
            self._separator = ","
        self._target = next((name for name in sheets.KEYWORDS if name in self._columns), None)
        quoted = r'"(?:[^"\t]|"")*+"(?![^\t])' if self._separator == "\t" else r' *"(?:[^"]|"")*+"?'
        self._cell = re.compile(f"(?:{quoted})?[^{self._separator}]*")

    def pieces(self, contents: dict[int, Work | str]) -> Iterator[Piece]:
        """`contents` holds what the reader made of each row, by line."""
        return self._source.pieces(self._parts(contents), self._relabel)

    def _parts(self, contents: dict[int, Work | str]) -> Iterator[Part]:
        text = self._source.text
        starts = [self._source.line_starts[line - 1] for line in self._lines]
        for line, (start, end) in zip(self._lines, pairwise([*starts, len(text)]), strict=True):
            row = text[start:end].rstrip("\r\n")
            widened = (
                self._widened(row, is_header=line == self._lines[0]) if self._new and row.strip() else row
            )
            yield Part(start, start + len(row), contents.get(line, ""), widened)

    def _widened(self, row: str, *, is_header: bool) -> str:
        cells = [self._quoted(_unquoted(row))] if self._needs_commas else self._cells(row)
        cells += [""] * (len(self._columns) - len(self._new) - len(cells))
        return self._separator.join([*cells, *(name if is_header else "" for name in self._new)])

    def _relabel(self, row: str, change: Change) -> str:
        if self._target is None:
            _require_uris(change)
        cells = self._cells(row)
        for place, column in enumerate(self._columns):
            old = _unquoted(cells[place]) if place < len(cells) else ""
            if (new := self._relabel_cell(old, column, change)) != old:
                cells += [""] * (place + 1 - len(cells))
                cells[place] = self._quoted(new)
        return self._separator.join(cells)

    def _relabel_cell(self, cell: str, column: str, change: Change) -> str:
        if column == _URIS:
            return _relabel_uris(cell, change)
        if column == self._target or (column == _MACHINE and change.automatic):
            return change.applied(cell, add=change.labels)
        return change.applied(cell) if column in (*sheets.KEYWORDS, *sheets.MACHINE_KEYWORDS) else cell

    def _cells(self, row: str) -> list[str]:
        """Each cell's text, quotes and all."""
        cells, position = [], 0
        while position <= len(row) and (cell := self._cell.match(row, position)):
            cells.append(cell[0])
            position = cell.end() + 1
        return cells

    def _quoted(self, text: str) -> str:
        text = guard(text)
        return '"' + text.replace('"', '""') + '"' if re.search('[",;|\t\r\n]', text) else text


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
