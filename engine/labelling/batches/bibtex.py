"""Keywords in BibTeX, written as the library's own editor writes them."""

import re
from collections.abc import Iterator

from sidecite.engine.errors import InputError
from sidecite.engine.formats.bibtex.edits import BibFile
from sidecite.engine.formats.entries import Entry
from sidecite.engine.formats.latex import to_latex
from sidecite.engine.labelling.batches.pieces import Change, Piece
from sidecite.engine.labelling.batches.text import Part, Text, content_of


def pieces(source: Text) -> Iterator[Piece]:
    bibliography = BibFile(source.text, source.name, source.encoding)
    entries: dict[str, Entry] = {}  # by their text

    def parts() -> Iterator[Part]:
        end = 0
        for entry in bibliography.entries:
            try:
                start, end, text = bibliography.tagging(entry, ())
            except InputError:
                yield Part(end, end, f"is damaged (the entry at line {entry.line} has broken syntax)")
            else:
                entries[text] = entry
                yield Part(start, end, content_of(entry))

    def relabel(text: str, change: Change) -> str:
        removed = [heading.subject for heading in change.removed]
        text = bibliography.tagging(entries[text], change.labels, removed).text
        if not change.automatic:
            return text
        note = f"provenance = {{{to_latex(change.note, source.encoding)}}},"
        return re.sub(r",(\s*)", lambda comma: f"{comma[0]}{note}{comma[1]}", text, count=1)

    return source.pieces(parts(), relabel)
