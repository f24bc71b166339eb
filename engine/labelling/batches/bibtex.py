"""Keywords in BibTeX."""

from collections.abc import Iterator

from sidecite.engine.formats.bibtex.reader import keyword_values, line_numbers, read_blocks
from sidecite.engine.formats.bibtex.scanner import Scanner
from sidecite.engine.formats.bibtex.values import usual_separator
from sidecite.engine.formats.entries import Entry
from sidecite.engine.labelling.batches.pieces import Change, Piece
from sidecite.engine.labelling.batches.text import Part, Text, content_of


def pieces(source: Text) -> Iterator[Piece]:
    blocks = list(Scanner(source.text, source.name))
    separator = usual_separator(keyword_values(blocks))
    entries = {
        (item.line, item.key): item for item in read_blocks(blocks, source.text) if isinstance(item, Entry)
    }

    def parts() -> Iterator[Part]:
        for block, line in zip(blocks, line_numbers(blocks, source.text), strict=True):
            if block.fault is not None:
                yield Part(
                    block.start, block.end, f"is damaged (the syntax of the entry at line {line} is broken)"
                )
            elif entry := entries.get((line, block.key)):
                yield Part(block.start, block.end, content_of(entry))

    def relabel(text: str, change: Change) -> str:
        return text + separator

    return source.pieces(parts(), relabel)
