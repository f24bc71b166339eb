"""Signals for items that are concepts: their names in the text, and their relations in the thesaurus."""

import numpy as np
from scipy.sparse import csr_array

from sidecite.engine.arrays import Array, Arrays, pack_matrix, prefixed, section, unpack_matrix
from sidecite.engine.matrices import best, scale_rows, sum_rows, with_values
from sidecite.engine.models.blend.evidence import Evidence, Signal, Views
from sidecite.engine.models.blend.set_signals import vote
from sidecite.engine.models.blend.spaces import Space, fragment_counts, fragments
from sidecite.engine.search.texts import Texts

_WHOLE = 0.999


class Fragments(Signal):
    """Records and names that share parts of words with the title, as compounds and inflections do."""

    name = "fragments"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._titles = Space(section("titles", arrays))
        self._names = unpack_matrix("names", arrays)

    @classmethod
    def index(cls, views: Views) -> Arrays:
        titles = Space.index(fragment_counts(views.dataset.texts))
        names = fragment_counts(Texts(section("names", views.dataset.facts)))
        return prefixed("titles", titles) | pack_matrix("names", _shares(names, titles["idf"]))

    def observe(self, evidence: Evidence) -> None:
        terms = self.dataset.texts.analyzer.terms(evidence.request.written_title)
        if not terms:
            return
        columns, weights = self._titles.vector(fragments(terms)[0])
        similarities = sum_rows(self._titles.postings, columns, weights)
        evidence.context["nearest by fragments"] = similarities.max(initial=0)
        evidence.add("fragments.neighbours", vote(self.views, similarities, 3), 60)
        evidence.add("fragments.all neighbours", vote(self.views, similarities + evidence.by_items, 5), 40)
        shares = sum_rows(self._names, columns, np.ones(len(columns)))
        names = best(shares, 200)
        facts = self.dataset.facts
        evidence.add("fragments.name", _best_name(facts, names, shares[names]), 40)
        found = shares[names] ** 2 * sum_rows(self._names, columns, weights)[names]
        evidence.add("fragments.rare name", _best_name(facts, names, found), 20)


class Names(Signal):
    """Concepts that the text names, and how often naming them has meant that they apply."""

    name = "names"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._texts = Texts(section("names", self.dataset.facts))
        self._shares = unpack_matrix("shares", arrays)
        self._lengths = np.diff(self._texts.arrays["title.ends"])

    @classmethod
    def index(cls, views: Views) -> Arrays:
        dataset = views.dataset
        names, owners = Texts(section("names", dataset.facts)), dataset.facts["name_owners"]
        shares = _shares(names.counts("title"), names.idf)
        as_name_term = np.array([names.numbers.get(term, -1) for term in dataset.texts.terms], np.int32)
        shared = np.flatnonzero(as_name_term >= 0)
        titles = dataset.texts.counts("title")[views.has_set][:, shared]
        titles, sets = with_values(titles, np.ones(titles.nnz)), dataset.sets[views.has_set]
        by_shared_term = shares[as_name_term[shared]]
        named, applied = np.zeros(len(owners)), np.zeros(len(owners))
        for start in range(0, titles.shape[0], 5000):
            matches = (titles[start : start + 5000] @ by_shared_term).tocoo()
            records, found = (axis[matches.data > _WHOLE] for axis in matches.coords)
            if len(found):
                named += np.bincount(found, minlength=len(owners))
                applied += np.bincount(found, sets[records + start, owners[found]], len(owners))
        return {
            **pack_matrix("shares", shares),
            "named": named.astype(np.float32),
            "precision": ((applied + 0.3) / (named + 1)).astype(np.float32),
            "preferred": np.diff(owners, prepend=-1) > 0,
        }

    def observe(self, evidence: Evidence) -> None:
        facts, arrays = self.dataset.facts, self.arrays
        shares = self._shares_in(evidence.request.written_title)
        partly, whole = best(shares, 200), np.flatnonzero(shares > _WHOLE)
        evidence.add("names.share", _best_name(facts, partly, shares[partly]), 30)
        evidence.add("names.precision", _best_name(facts, whole, arrays["precision"][whole]), 40)
        evidence.add("names.named", _best_name(facts, whole, arrays["named"][whole]))
        evidence.add("names.preferred", _best_name(facts, whole, arrays["preferred"][whole]))
        evidence.add("names.length", _best_name(facts, whole, self._lengths[whole]))
        if evidence.request.written_abstract:
            whole = np.flatnonzero(self._shares_in(evidence.request.written_abstract) > _WHOLE)
            evidence.add("names.in abstract", _best_name(facts, whole, arrays["precision"][whole]), 40)

    def _shares_in(self, text: str) -> Array:
        terms = self._texts.encode(text)
        terms = np.unique(terms[terms >= 0])
        return sum_rows(self._shares, terms, np.ones(len(terms)))


class Relations(Signal):
    """Concepts next to the known ones, or to the likely ones, in the thesaurus."""

    name = "relations"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._links = {name: unpack_matrix(name, arrays) for name in ("broader", "narrower", "related")}

    @classmethod
    def index(cls, views: Views) -> Arrays:
        broader, related = (unpack_matrix(name, views.dataset.facts) for name in ("broader", "related"))
        links = {"broader": broader, "narrower": broader.T.tocsr(), "related": (related + related.T).tocsr()}
        return {
            key: array for name, matrix in links.items() for key, array in pack_matrix(name, matrix).items()
        }

    def observe(self, evidence: Evidence) -> None:
        known = evidence.known
        for name, links in self._links.items():
            if links.nnz:
                evidence.add(f"relations.{name}", sum_rows(links, known, np.ones(len(known))), 10)


def _shares(names: csr_array, idf: Array) -> csr_array:
    """Terms by names: how much of each name a term makes up."""
    weights = with_values(names, idf[names.indices])
    return scale_rows(weights, 1 / np.maximum(weights.sum(axis=1), 1e-9)).T.tocsr()


def _best_name(facts: Arrays, names: Array, values: Array) -> Array:
    """For each concept, the highest value among those of its names that are given."""
    scores = np.zeros(len(facts["deprecated"]), np.float32)
    np.maximum.at(scores, facts["name_owners"][names], values.astype(np.float32))
    return scores
