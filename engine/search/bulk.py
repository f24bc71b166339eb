"""Writing a Whoosh index a field at a time.

`add_document` spends most of its time passing single postings through a sorting pool. Here NumPy inverts
a whole field, and Whoosh's codec is handed each term's postings together. The files are Whoosh's own.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from whoosh import formats
from whoosh.codec.whoosh3 import W3Codec, W3PostingsWriter

from sidecite.engine.arrays import Array
from sidecite.engine.search.analysis import Numbered

_BLOCK = 512  # postings; a search skips or reads a block at a time
_BATCH = 2**18  # occurrences that are held as Python objects at once
_LAST_POSITION = 0xD7FF  # the last character below the surrogates; phrases are not found beyond it

Postings = tuple[list[int], list[float], list[str], list[int]]  # works, frequencies, positions, lengths


class Positions(formats.Positions):  # type: ignore[misc]
    """A position is one character. Whoosh pickles these strings many times faster than its own bytes."""

    def encode(self, poslist: Sequence[int]) -> str:
        return "".join(map(chr, poslist))

    def decode_positions(self, valuestring: str) -> list[int]:
        return list(map(ord, valuestring))

    def decode_frequency(self, valuestring: str) -> int:
        return len(valuestring)


class _BlockWriter(W3PostingsWriter):  # type: ignore[misc]
    _ids: list[int]

    def add_posting(self, *postings: Any) -> None:
        """Take all of a term's `Postings` where the base class takes one."""
        works, frequencies, positions, lengths = postings
        for start in range(0, len(works), _BLOCK):
            if start:
                self._write_block()
            block = slice(start, start + _BLOCK)
            self._ids, self._weights, self._values = works[block], frequencies[block], positions[block]
            self._maxweight = max(self._weights)
            self._minlength, self._maxlength = min(lengths[block]), max(lengths[block])

    def _write_block(self, last: bool = False) -> None:
        # Setting up zlib costs more than a short block does, and most terms are rare.
        self._compression = int(len(self._ids) > 32)
        super()._write_block(last)


class BulkCodec(W3Codec):  # type: ignore[misc]
    def postings_writer(self, dbfile: Any, byteids: bool = False) -> Any:
        return _BlockWriter(dbfile, _BLOCK, byteids)


def write_field(writer: Any, name: str, numbered: Numbered) -> None:
    """Write one field's postings. Fields must come in alphabetical order."""
    fields = writer.fieldwriter
    fields.start_field(name, writer.schema[name])
    for term, postings in zip(numbered.terms, _invert(numbered), strict=True):
        fields.start_term(term.encode())
        fields.add(*postings)
        fields.finish_term()
    fields.finish_field()


def write_lengths(writer: Any, lengths: dict[str, Array]) -> None:
    """Register the works, with the length in each of the fields that are scored by length."""
    documents = writer.perdocwriter
    for work, sizes in enumerate(zip(*(column.tolist() for column in lengths.values()), strict=True)):
        documents.start_doc(work)
        for name, size in zip(lengths, sizes, strict=True):
            documents.add_field(name, None, None, size)
        documents.finish_doc()
        writer.docnum += 1
    writer._added = True


def _invert(numbered: Numbered) -> Iterator[Postings]:
    terms, tokens, ends = numbered
    lengths = np.diff(ends)
    positions = np.arange(len(tokens), dtype=np.int32) - np.repeat(ends[:-1], lengths)
    written = csr_array((positions.clip(max=_LAST_POSITION), tokens, ends), shape=(len(lengths), len(terms)))
    by_term = written.tocsc()  # a stable sort that keeps repeats: by term, then work, then position
    starts = by_term.indptr
    cuts = np.unique([*np.searchsorted(starts, np.arange(0, len(tokens), _BATCH)), len(terms)])
    for first, last in pairwise(cuts):
        batch = slice(starts[first], starts[last])
        bounds = starts[first : last + 1] - starts[first]
        yield from _group(by_term.indices[batch], by_term.data[batch], bounds, lengths)


def _group(works: Array, positions: Array, bounds: Array, lengths: Array) -> Iterator[Postings]:
    """Merge occurrences into postings, for the terms that lie between successive `bounds`."""
    changes = np.diff(works, prepend=-1, append=-1) != 0
    changes[bounds] = True
    edges = np.flatnonzero(changes)
    characters = positions.astype("<u4").tobytes().decode("utf-32-le")
    places = [characters[start:end] for start, end in pairwise(edges.tolist())]
    holders = works[edges[:-1]]
    numbers, sizes = holders.tolist(), lengths[holders].tolist()
    frequencies = np.diff(edges).astype(float).tolist()
    for start, end in pairwise(np.searchsorted(edges, bounds).tolist()):
        yield numbers[start:end], frequencies[start:end], places[start:end], sizes[start:end]
