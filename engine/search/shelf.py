"""A small index in memory, for works that are in no collection: a library, or records just labelled."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sidecite.engine.matrices import best
from sidecite.engine.records import Query, Work
from sidecite.engine.search.analysis import Analyzer, detect_language, number_terms, words
from sidecite.engine.search.weighting import inverse_frequency, term_weight

NEIGHBOURS = 10  # the works that vote on labels
_WORDS_SHOWN = 5
_DOUBT = 0.2  # a vote for no label, so that a few faint neighbours do not make a certainty
_POSTING = np.dtype([("holder", np.int32), ("weight", np.float32)])


class Similar(NamedTuple):
    work: Work
    score: float  # from 0 to 1, which the query's own text would score
    words: tuple[str, ...]  # the most telling words in common, as the query spells them


class Vote(NamedTuple):
    label: str
    score: float  # the share of the neighbours' votes, from 0 to 1
    works: tuple[Work, ...]  # the neighbours that have the label, nearest first


class Shelf:
    """Works are told apart by id. Without a `language`, that of the first works is taken."""

    def __init__(self, works: Iterable[Work] = (), language: str | None = None) -> None:
        works = list(works)
        self._analyzer = Analyzer(detect_language(map(_text, works[:500])) if language is None else language)
        self._works: list[Work] = []
        self._numbers: dict[str, int] = {}
        self._removed: list[int] = []
        self._labelled = bytearray()
        self._postings: dict[str, bytes] = {}  # packed, for each term
        self._indexed = 0  # how many of the works are in them
        for work in works:
            self.add(work)

    def __len__(self) -> int:
        return len(self._numbers)

    def add(self, work: Work) -> None:
        """Shelve a work, in place of any that has its id."""
        self.remove(work.id)
        self._numbers[work.id] = len(self._works)
        self._works.append(work)
        self._labelled.append(bool(work.subjects))

    def remove(self, work_id: str) -> None:
        if work_id in self._numbers:
            self._removed.append(self._numbers.pop(work_id))

    def similar(self, query: Query | Work, limit: int = 10, exclude: Collection[str] = ()) -> list[Similar]:
        """The works most like the query's title and abstract, but for those whose ids are in `exclude`."""
        nearest = self._nearest(query, limit, exclude, labelled=False)
        return [Similar(work, score, self._shared_words(query, work)) for work, score in nearest]

    def labels(self, query: Query | Work, limit: int = 10, exclude: Collection[str] = ()) -> list[Vote]:
        """The labels of the nearest labelled works, less the query's own. `exclude` holds ids of works."""
        votes: defaultdict[str, float] = defaultdict(float)
        voters = defaultdict(list)
        total = _DOUBT
        for work, score in self._nearest(query, NEIGHBOURS, exclude, labelled=True):
            total += score**2
            for label in dict.fromkeys(work.subjects):
                votes[label] += score**2
                voters[label].append(work)
        new = sorted((label for label in votes if label not in query.subjects), key=lambda x: -votes[x])
        return [Vote(label, votes[label] / total, tuple(voters[label])) for label in new[:limit]]

    def _nearest(
        self, query: Query | Work, limit: int, exclude: Collection[str], labelled: bool
    ) -> list[tuple[Work, float]]:
        if self._indexed < len(self._works):
            self._index_new_works()
        scores = np.zeros(len(self._works))
        own = 0.0
        for term, weight in self._weigh(query).items():
            boost = weight * self._idf(term) ** 2  # once for the query and once for the work
            own += boost * weight
            postings = np.frombuffer(self._postings.get(term, b""), _POSTING)
            scores[postings["holder"]] += boost * postings["weight"]
        scores[self._removed + [self._numbers[key] for key in exclude if key in self._numbers]] = 0
        if labelled:
            scores *= np.array(self._labelled)
        return [(self._works[n], min(1.0, float(scores[n] / own))) for n in best(scores, limit)]

    def _index_new_works(self) -> None:
        """Put off until a search, because many works at once are far quicker than each in turn."""
        new = self._works[self._indexed :]
        terms, tokens, ends = number_terms(map(_text, new), self._analyzer.language)
        lengths = np.diff(ends)
        # One number for each pair of a term and a work, so that one sort both groups and counts them.
        pairs = tokens.astype(np.int64) * len(new) + np.repeat(np.arange(len(new)), lengths)
        pairs, counts = np.unique(pairs, return_counts=True)
        numbers, holders = np.divmod(pairs, len(new))
        postings = np.empty(len(pairs), _POSTING)
        postings["holder"] = self._indexed + holders
        postings["weight"] = term_weight(counts, lengths[holders])
        packed = postings.tobytes()
        bounds = np.searchsorted(numbers, np.arange(len(terms) + 1)) * _POSTING.itemsize
        for term, (start, end) in zip(terms, pairwise(bounds.tolist()), strict=True):
            self._postings[term] = self._postings.get(term, b"") + packed[start:end]
        self._indexed = len(self._works)

    def _weigh(self, work: Query | Work) -> dict[str, float]:
        terms = self._analyzer.terms(_text(work))
        return {term: term_weight(count, len(terms)) for term, count in Counter(terms).items()}

    def _idf(self, term: str) -> float:
        holders = len(self._postings.get(term, b"")) // _POSTING.itemsize
        return float(inverse_frequency(holders, len(self._works)))

    def _shared_words(self, query: Query | Work, work: Work) -> tuple[str, ...]:
        spellings = {self._analyzer[word]: word for word in reversed(words(_text(query)))}
        asked, held = self._weigh(query), self._weigh(work)
        shared = sorted(
            (t for t in asked if t in held), key=lambda t: -asked[t] * held[t] * self._idf(t) ** 2
        )
        return tuple(spellings[term] for term in shared[:_WORDS_SHOWN])


def _text(work: Query | Work) -> str:
    return f"{work.title} {work.abstract}"
