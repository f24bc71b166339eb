"""Opening a batch, whatever its format."""

from collections.abc import Iterator
from io import BufferedReader, FileIO
from pathlib import Path

from msgspec.structs import replace

from sidecite.engine.errors import InputError
from sidecite.engine.formats.fields import work_id
from sidecite.engine.formats.registry import detect
from sidecite.engine.formats.streams import HEAD, opened, read_all
from sidecite.engine.labelling.batches import bibtex, marc, objects, tables, tagged
from sidecite.engine.labelling.batches.pieces import Piece, Purpose, record_piece
from sidecite.engine.labelling.batches.text import Text
from sidecite.engine.library import read_library
from sidecite.engine.progress import Progress

_TEXT_FORMATS = {
    "bibtex": bibtex.pieces,
    "csl": objects.csl_pieces,
    "medline": tagged.medline_pieces,
    "ris": tagged.ris_pieces,
    "works": objects.work_pieces,
    "wos": tagged.wos_pieces,
}
_REPORT_EVERY = 50


def read_pieces(path: Path, progress: Progress, purpose: Purpose = Purpose.READ) -> Iterator[Piece]:
    stage = f"{'Reading' if purpose is Purpose.READ else 'Working through'} {path.name}"
    with opened(path) as file:
        size, done = path.stat().st_size, 0
        is_packed = not isinstance(file.raw, FileIO)
        for count, piece in enumerate(_pieces(path, file, purpose)):
            if count % _REPORT_EVERY == 0:
                progress.report(stage, None if is_packed else min(1, done / size))
            done += len(piece.raw)
            yield piece


def _pieces(path: Path, file: BufferedReader, purpose: Purpose) -> Iterator[Piece]:
    name, kind = str(path), detect(file.peek(HEAD))
    if file.peek(HEAD).startswith(b"SQLite"):
        kind = None
    if kind == "marc":
        return marc.pieces(file, name)
    if kind in ("endnote", "pubmed"):
        from sidecite.engine.labelling.batches import elements  # It loads lxml.

        return (elements.endnote_pieces if kind == "endnote" else elements.pubmed_pieces)(file, name)
    if kind not in (*_TEXT_FORMATS, "sheets", "annif"):
        return _read_only(path, purpose)
    source = Text(read_all(file, name), name)
    if kind == "sheets":
        return tables.sheet_pieces(source, purpose)
    if kind == "annif":
        is_json = source.text.lstrip().startswith("{")
        return objects.annif_pieces(source) if is_json else tables.annif_pieces(source, purpose)
    return _TEXT_FORMATS[kind](source)


def _read_only(path: Path, purpose: Purpose) -> Iterator[Piece]:
    """Zotero's database and OpenAlex's records can be labelled, but are not ours to write."""
    entries = read_library(path).entries
    if purpose is not Purpose.READ:
        raise InputError(f"Sidecite cannot write the format of {path}; export as CSV or as an Annif corpus.")
    for entry in entries:
        yield record_piece(b"", replace(entry.work, id=work_id(entry.work)), lambda _: b"")
