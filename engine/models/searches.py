"""The second paper's four content searches: TF-IDF and MoreLikeThis, on titles or with abstracts."""

from typing import ClassVar

import numpy as np

from sidecite.engine.arrays import Array, Arrays, pack_matrix, unpack_matrix
from sidecite.engine.matrices import sum_rows, tally
from sidecite.engine.models.algorithm import Algorithm
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.search.postings import key_terms, keyness_table, weighted_postings

KEY_TERMS = 25  # as in Solr


class _Search(Algorithm):
    """A disjunction of terms over some fields."""

    fields: ClassVar[tuple[str, ...]]

    def __init__(self, dataset: Dataset, arrays: Arrays) -> None:
        super().__init__(dataset, arrays)
        self._postings = unpack_matrix("postings", arrays)

    @classmethod
    def index(cls, dataset: Dataset) -> Arrays:
        return pack_matrix("postings", weighted_postings(dataset.texts, cls.fields))

    def can_answer(self, request: Request) -> bool:
        starts = self._postings.indptr
        return any(term >= 0 and starts[term + 1] > starts[term] for term in self._text(request).tolist())

    def scores(self, request: Request) -> Array:
        return sum_rows(self._postings, *self.query(request))

    def query(self, request: Request) -> tuple[Array, Array]:
        """The distinct terms to search for, ascending, and their boosts."""
        return tally(self._text(request))

    def _text(self, request: Request) -> Array:
        """The text that this search starts from."""
        return self._field(request, "title")

    def _field(self, request: Request, field: str) -> Array:
        """A field as the request gives it, or else as the collection has it."""
        given: Array = getattr(request, field)
        texts = self.dataset.texts
        if len(given) or request.record is None or request.record >= len(texts):
            return given
        return texts.tokens(field, request.record)


class _MoreLikeThis(_Search):
    """Searches for the key terms of a work's own fields. The work need not be in the index."""

    @classmethod
    def index(cls, dataset: Dataset) -> Arrays:
        return super().index(dataset) | {"keyness": keyness_table(dataset.texts, cls.fields)}

    def query(self, request: Request) -> tuple[Array, Array]:
        terms, weights = key_terms(self.arrays["keyness"], *super().query(request), KEY_TERMS)
        return terms, np.sqrt(weights)  # Rarity already counts once, in the postings.

    def _text(self, request: Request) -> Array:
        return np.concatenate([self._field(request, field) for field in self.fields])


class TfidfTitle(_Search):
    fields = ("title",)


class TfidfTitleAbstract(_Search):
    """The title alone is the query, as in the paper; abstracts are only searched."""

    fields = ("title", "abstract")


class MltTitle(_MoreLikeThis):
    fields = ("title",)


class MltTitleAbstract(_MoreLikeThis):
    fields = ("title", "abstract")
