"""A collection's Whoosh index, and the search box that it answers."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from whoosh import collectors, fields, index, scoring

from sidecite.engine.errors import SideciteError, StorageError
from sidecite.engine.files import make_folder
from sidecite.engine.records import Work
from sidecite.engine.search.analysis import number_terms, whoosh_analyzer
from sidecite.engine.search.bulk import BulkCodec, Positions, write_field, write_lengths
from sidecite.engine.search.queries import parse_query
from sidecite.engine.search.weighting import inverse_frequency, term_weight

FIELDS: dict[str, Callable[[Work], str]] = {
    "abstract": lambda work: work.abstract,
    "author": lambda work: " ".join(work.authors),
    "citation": lambda work: "" if work.title else work.citation,
    "title": lambda work: work.title,
    "venue": lambda work: work.venue,
    "year": lambda work: str(work.year or ""),
}
_PROSE = ("abstract", "citation", "title")  # stemmed, and scored by their length
_USUAL_LENGTH = 16  # stands for the length of the other fields, which is not stored


def write_index(folder: Path, works: Iterable[Work], language: str) -> None:
    """Index works under their positions in `works`."""
    columns: dict[str, list[str]] = {name: [] for name in FIELDS}
    for work in works:
        for name, text_of in FIELDS.items():
            columns[name].append(text_of(work))
    languages = {name: language if name in _PROSE else "" for name in FIELDS}
    schema = fields.Schema(**{name: _field(languages[name], name in _PROSE) for name in FIELDS})
    writer = index.create_in(make_folder(folder), schema).writer(codec=BulkCodec(), compound=False)
    lengths = {}
    for name in sorted(FIELDS):
        numbered = number_terms(columns.pop(name), languages[name])
        write_field(writer, name, numbered)
        lengths[name] = np.diff(numbered.ends)
    write_lengths(writer, {name: lengths[name] for name in _PROSE})
    writer.commit()


def _field(language: str, scorable: bool) -> Any:
    return fields.FieldType(Positions(), whoosh_analyzer(language), scorable, multitoken_query="phrase")


class ClassicWeighting(scoring.WeightingModel):  # type: ignore[misc]
    """The formula of `weighting`, for Whoosh's searcher. Whoosh's own `TF_IDF` ignores length."""

    def idf(self, searcher: Any, fieldname: str, text: bytes) -> float:
        return float(inverse_frequency(searcher.doc_frequency(fieldname, text), searcher.doc_count_all()))

    def scorer(self, searcher: Any, fieldname: str, text: bytes, qf: int = 1) -> Any:
        return _ClassicScorer(searcher, fieldname, searcher.idf(fieldname, text))


class _ClassicScorer(scoring.BaseScorer):  # type: ignore[misc]
    def __init__(self, searcher: Any, field: str, idf: float) -> None:
        self._length = searcher.doc_field_length
        self._field = field
        self._idf = idf

    def score(self, matcher: Any) -> Any:
        length = self._length(matcher.id(), self._field, _USUAL_LENGTH)
        return self._idf * term_weight(matcher.weight(), length)


class SearchIndex:
    """Keeps no file open between searches, so it may be used from any thread."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def searcher(self) -> Iterator[Any]:
        """Whoosh's own searcher over the index."""
        try:
            with index.open_dir(self._folder).searcher(weighting=ClassicWeighting()) as searcher:
                yield searcher
        except SideciteError:
            raise
        except Exception as error:  # Whoosh reports a damaged file as anything, even a bare `Exception`.
            raise StorageError(f"Cannot read the search index in {self._folder}; rebuild it.") from error

    def search(self, text: str, limit: int) -> list[int]:
        """The numbers of the works that best match a query in Whoosh's language."""
        with self.searcher() as searcher:
            return [hit.docnum for hit in top_hits(searcher, parse_query(text, searcher.schema), limit)]


def top_hits(searcher: Any, query: Any, limit: int) -> Any:
    """Score every match: Whoosh's short cuts now and then lose a result, and save little."""
    collector = collectors.TopCollector(limit, usequality=False, replace=0)
    searcher.search_with_collector(query, collector)
    return collector.results()
