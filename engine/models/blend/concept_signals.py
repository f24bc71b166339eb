"""Signals for items that are concepts: the words and names in the text, and relations in the thesaurus."""

import re
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from sidecite.engine.arrays import Array, Arrays, pack_matrix, prefixed, section, unpack_matrix
from sidecite.engine.matrices import (
    Rows,
    best,
    count_matrix,
    highest,
    row_sizes,
    scale_rows,
    sum_rows,
    tally,
    with_values,
)
from sidecite.engine.models.blend.evidence import Evidence, Signal
from sidecite.engine.models.blend.set_signals import vote
from sidecite.engine.models.blend.spaces import Space, centre_lengths, fragment_counts, fragments
from sidecite.engine.models.blend.views import Views
from sidecite.engine.search.texts import Texts

_SUBTITLE = re.compile(r": | [:/;=–—-] ")
_WHOLE = 0.999
_REGRESSED = (80, 160)  # neighbours, at least and at most; a larger collection has more that are near


class Associations(Signal):
    """How often a concept goes with each word of the title."""

    name = "associations"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._chances = unpack_matrix("chances", arrays)

    @classmethod
    def index(cls, views: Views) -> Arrays:
        titles = views.dataset.texts.counts("title")
        titles = scale_rows(with_values(titles, np.ones(titles.nnz)), views.has_set).T.tocsr()
        chances = scale_rows(titles @ views.dataset.sets, 1 / (titles.sum(axis=1) + 2))
        chances.data[chances.data < 0.01] = 0
        chances.eliminate_zeros()
        return pack_matrix("chances", chances) | {
            "peaks": chances.max(axis=1).toarray() if chances.nnz else np.zeros(0)
        }

    def observe(self, evidence: Evidence) -> None:
        terms, _ = tally(evidence.title)
        found = Rows(self._chances, terms)
        if not len(found.columns):
            return
        concepts, chances = found.columns, found.values
        evidence.add("associations.sum", np.bincount(concepts, chances, self.views.width), 40)
        frequencies = self.dataset.texts.frequencies[terms][found.owners]
        for name, values in (
            # Against the word's best concept, and whether the concept implies the word too.
            ("leading", chances**2 / self.arrays["peaks"][terms][found.owners]),
            ("mutual", chances**2 * frequencies / (self.dataset.counts[concepts] + 2)),
        ):
            evidence.add(f"associations.{name}", highest(concepts, values, self.views.width))


class Fragments(Signal):
    """Records and names that share parts of words with the title, as compounds and inflections do."""

    name = "fragments"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._titles = Space(section("titles", arrays))
        self._names = unpack_matrix("names", arrays)
        self._regressed = int(np.clip(np.count_nonzero(views.has_set) // 100, *_REGRESSED))

    @classmethod
    def index(cls, views: Views) -> Arrays:
        titles = Space.index(fragment_counts(views.dataset.texts, pairs=True))
        names = fragment_counts(Texts(section("names", views.dataset.facts)), pairs=False)
        shares = _shares(names, titles["idf"])
        first_names = np.flatnonzero(np.diff(views.dataset.facts["name_owners"], prepend=-1))
        return {
            **prefixed("titles", titles),
            **pack_matrix("names", shares),
            "name norms": np.sqrt((shares * shares).sum(axis=0)).clip(min=1e-6),
            "name lengths": row_sizes(names)[first_names],
            "centres": centre_lengths(views.holders, Space(titles).vectors),
        }

    def observe(self, evidence: Evidence) -> None:
        terms = self.dataset.texts.analyzer.terms(evidence.request.written_title)
        if not terms:
            return
        columns, weights = self._titles.vector(fragments(terms))
        similarities = sum_rows(self._titles.postings, columns, weights)
        evidence.context["nearest by fragments"] = similarities.max(initial=0)
        nearest = best(similarities * self.views.has_set, self._regressed)
        kernel = self._titles.among(nearest) + np.eye(len(nearest), dtype=np.float32)
        fitted = sum_rows(self.dataset.sets, nearest, np.linalg.solve(kernel, similarities[nearest]))
        evidence.add("fragments.regression", fitted, 80)
        evidence.add("fragments.neighbours", vote(self.views, similarities + 0.35 * evidence.by_items, 4), 30)
        shares = sum_rows(self._names, columns, np.ones(len(columns)))
        names = best(shares, 200)
        facts = self.dataset.facts
        evidence.add("fragments.name", _best_name(facts, names, shares[names]), 40)
        overlaps = sum_rows(self._names, columns, weights)[names]
        evidence.add("fragments.rare name", _best_name(facts, names, shares[names] ** 2 * overlaps), 20)
        norms = self.arrays["name norms"][names]
        evidence.add("fragments.like name", _best_name(facts, names, overlaps / norms))
        evidence.add_lookup(partial(self._among_holders, similarities))

        # The words before a subtitle name the subject more often than those after.
        head = self.dataset.texts.analyzer.terms(_SUBTITLE.split(evidence.request.written_title, 1)[0])
        evidence.context["main title"] = len(head) / len(terms)
        if 0 < len(head) < len(terms):
            columns, weights = self._titles.vector(fragments(head))
            overlaps = sum_rows(self._names, columns, weights)[names]
            similarities = sum_rows(self._titles.postings, columns, weights)
        evidence.add("fragments.name like main title", _best_name(facts, names, overlaps / norms))
        evidence.add("fragments.main title", vote(self.views, similarities, 4), 15)

    def _among_holders(self, similarities: Array, concepts: Array, holders: Rows) -> dict[str, Array]:
        total = holders.total(similarities)
        return {
            "fragments.centre": total / self.arrays["centres"][concepts],
            "fragments.mean": total / (holders.sizes + 1),
            "fragments.name length": self.arrays["name lengths"][concepts],
        }


class Names(Signal):
    """Concepts that the text names, and how often naming them has meant that they apply."""

    name = "names"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._texts = Texts(section("names", self.dataset.facts))
        self._shares = unpack_matrix("shares", arrays)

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
        for start in range(0, titles.shape[0], 1000):
            matches = (titles[start : start + 1000] @ by_shared_term).tocoo()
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
        title = self._texts.encode(evidence.request.written_title)
        shares = self._shares_in(title)
        partly, whole = best(shares, 200), best(shares * (shares > _WHOLE), 60)
        evidence.add("names.share", _best_name(facts, partly, shares[partly]), 30)
        evidence.add("names.precision", _best_name(facts, whole, arrays["precision"][whole]), 40)
        for column, values in self._describe(title.tolist(), whole).items():
            evidence.add(f"names.{column}", _best_name(facts, whole, np.array(values)))
        if evidence.request.written_abstract:
            whole = np.flatnonzero(
                self._shares_in(self._texts.encode(evidence.request.written_abstract)) > _WHOLE
            )
            evidence.add("names.in abstract", _best_name(facts, whole, arrays["precision"][whole]), 20)

    def _shares_in(self, terms: Array) -> Array:
        terms, _ = tally(terms)
        return sum_rows(self._shares, terms, np.ones(len(terms)))

    def _describe(self, title: list[int], names: Array) -> dict[str, Any]:
        """How the names that a title holds stand in it."""
        phrases = [self._texts.tokens("title", name).tolist() for name in names]
        owners, precisions = self.dataset.facts["name_owners"][names], self.arrays["precision"][names]
        matches = list(zip(map(set, phrases), owners.tolist(), precisions.tolist(), strict=True))
        return {
            "named": self.arrays["named"][names],
            "preferred": self.arrays["preferred"][names],
            "weight": [self._texts.idf[phrase].sum() / len(title) for phrase in phrases],
            "unbroken": [title[title.index(phrase[0]) :][: len(phrase)] == phrase for phrase in phrases],
            # "Income tax" in a title is also a match for "Tax", which is then seldom meant.
            "outdone": [
                max(
                    (chance for others, rival, chance in matches if rival != owner and terms <= others),
                    default=0,
                )
                for terms, owner, _ in matches
            ],
        }


class Relations(Signal):
    """Concepts close to the known ones, or to the likely ones: in the thesaurus, or by their names."""

    name = "relations"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._links = {name: unpack_matrix(name, arrays) for name in ("broader", "narrower", "related")}
        self._names = Space(section("names", arrays))

    @classmethod
    def index(cls, views: Views) -> Arrays:
        facts = views.dataset.facts
        broader, related = unpack_matrix("broader", facts), unpack_matrix("related", facts)
        owned = count_matrix(facts["name_owners"][:, None].tolist(), len(facts["deprecated"])).T.tocsr()
        return {
            **pack_matrix("broader", broader),
            **pack_matrix("narrower", broader.T.tocsr()),
            **pack_matrix("related", (related + related.T).tocsr()),
            **prefixed(
                "names", Space.index(owned @ fragment_counts(Texts(section("names", facts)), pairs=False))
            ),
        }

    def observe(self, evidence: Evidence) -> None:
        known = evidence.known, np.ones(len(evidence.known))
        for group, (concepts, weights) in (("known", known), ("likely", evidence.likeliest)):
            if not len(concepts):
                continue
            for name, links in self._links.items():
                if links.nnz:
                    evidence.add(f"relations.{name} of {group}", sum_rows(links, concepts, weights), 6)
            alike = self._names.like_rows(concepts, weights)
            alike[concepts] = 0
            evidence.add(f"relations.named like {group}", alike, 12)


def _shares(names: csr_array, idf: Array) -> csr_array:
    """Terms by names: how much of each name a term makes up."""
    weights = with_values(names, idf[names.indices])
    return scale_rows(weights, 1 / np.maximum(weights.sum(axis=1), 1e-9)).T.tocsr()


def _best_name(facts: Arrays, names: Array, values: Array) -> Array:
    """For each concept, the highest value among those of its names that are given."""
    return highest(facts["name_owners"][names], values, len(facts["deprecated"]))
