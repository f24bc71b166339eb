"""A batch in a text format, which is written back in the encoding that it came in."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from msgspec.structs import replace

from sidecite.engine.files import byte_order_mark, decode
from sidecite.engine.formats.entries import Entry, Problem
from sidecite.engine.formats.fields import work_id
from sidecite.engine.formats.marc import RecordError
from sidecite.engine.formats.tagged import LINE_END
from sidecite.engine.labelling.batches.pieces import Change, Piece, record_piece
from sidecite.engine.records import Work

Relabel = Callable[[str, Change], str]


class Part(NamedTuple):
    """Where a record lies in the text, and what it holds or why it cannot be read."""

    start: int
    end: int
    content: Work | str
    written: str = ""  # its text in an export, where that differs even without a change


class Text:
    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        self.text, encoding = decode(data, name)
        self._mark, self.encoding = byte_order_mark(data, encoding)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in LINE_END.finditer(self.text))]

    def by_line(self, entries: Iterable[Entry | Problem]) -> Iterator[Part]:
        """For formats in which a record begins on a line of its own, and runs up to the next."""
        start, content = 0, None
        for entry in entries:
            following = self.line_starts[entry.line - 1]
            if content is not None:
                yield Part(start, following, content)
            start, content = following, content_of(entry)
        if content is not None:
            yield Part(start, len(self.text), content)

    def pieces(self, parts: Iterable[Part], relabel: Relabel) -> Iterator[Piece]:
        def edit(text: str, change: Change) -> bytes:
            return self.encode(relabel(text, change))

        yield Piece(self._mark)
        done = 0
        for start, end, content, written in parts:
            yield Piece(self.encode(self.text[done:start]))
            text, done = written or self.text[start:end], end
            if isinstance(content, str):
                yield Piece(self.encode(text), problem=content)
            else:
                yield record_piece(self.encode(text), content, partial(edit, text))
        yield Piece(self.encode(self.text[done:]))

    def encode(self, text: str) -> bytes:
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise RecordError(
                f"needs “{text[error.start]}”, which the file's encoding lacks (save the batch as UTF-8)"
            ) from error


def content_of(entry: Entry | Problem) -> Work | str:
    """An entry's work, under the id that it gets in a collection."""
    if isinstance(entry, Problem):
        return f"cannot be read ({entry.message.removesuffix('; it is left out.').rstrip('.')})"
    return replace(entry.work, id=work_id(entry.work))


def line_end(text: str) -> str:
    found = LINE_END.search(text)
    return found[0] if found else "\n"
