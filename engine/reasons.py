"""Why an item is suggested. Every sentence states a count or a match that the records bear out."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, cast

import numpy as np

from sidecite.engine.arrays import Array
from sidecite.engine.collection import Collection
from sidecite.engine.formats.citations import completed
from sidecite.engine.matrices import best, row
from sidecite.engine.models.blend import Blend
from sidecite.engine.models.blend.evidence import Reading
from sidecite.engine.models.dataset import Request
from sidecite.engine.models.facts import concept_names
from sidecite.engine.models.registry import BLEND
from sidecite.engine.records import Concept, Task, Work
from sidecite.engine.search.analysis import words
from sidecite.engine.text import brief, counted, family_name

_SIMILAR = 20  # records
_MOST_REASONS = 3
_MOST_EVIDENCE = 10


class Reasons(NamedTuple):
    sentences: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()


class Explainer:
    """Explains the items suggested for one request."""

    def __init__(
        self, collection: Collection, task: Task, request: Request, items: Array, language: str
    ) -> None:
        views = cast(Blend, collection.algorithm(task, BLEND)).views
        self._collection, self._views, self._request, self._language = collection, views, request, language
        self._dataset = views.dataset
        reading = Reading(views, request)
        self._known, self._references = reading.known, reading.references
        self._similar = best(reading.by_both * views.has_set, _SIMILAR)
        self._short_name = cache(lambda number: _short_name(collection.works[number]))
        self._places = {int(item): place for place, item in enumerate(items)}
        self._together = views.together(items, self._known)
        self._held = [set(row(self._dataset.sets, record).tolist()) for record in self._similar]
        term_of = self._dataset.texts.analyzer
        self._in_title = {term_of[word]: word for word in reversed(words(request.written_title))}
        self._in_abstract = {term_of[word]: word for word in words(request.written_abstract)}
        self._written = self._in_abstract | self._in_title

    def of_work(self, item: int) -> Reasons:
        partners = self._partners(item)
        related = self._dataset.task == Task.RELATED and self._request.record is not None
        sentences = [
            *(self._beside_work(item) if related else self._beside_references(item, partners)),
            *self._shared_words(item),
        ]
        if holders := self._similar_holders(item):
            sentences.append(
                f"Cited by {len(holders)} of the {counted(len(self._similar), 'most similar paper')}"
            )
        if self._wrote(item):
            sentences.append(
                "Has an author of the same surname and initial as this " + ("work" if related else "paper")
            )
        if not sentences and (citing := self._dataset.counts[item]):
            sentences.append(f"Cited by {counted(citing, 'paper')} in the collection")
        evidence = () if related else self._ids(self._known[partners])
        return Reasons(tuple(sentences[:_MOST_REASONS]) or ("Not yet cited in the collection",), evidence)

    def of_concept(self, item: int, concept: Concept) -> Reasons:
        sentences = list(self._named(concept))
        if holders := self._similar_holders(item):
            example = self._collection.works[holders[0]].name
            among = counted(len(self._similar), "most similar record")
            sentences.append(f"On {len(holders)} of the {among}, such as “{brief(example, 70)}”")
        if len(partners := self._partners(item)):
            label = self._collection.vocabulary[self._known[partners[0]]].label(self._language)
            times = self._together[self._places[item], partners[0]]
            sentences.append(f"Assigned together with “{label}” on {counted(int(times), 'record')}")
        if not sentences:
            used = self._dataset.counts[item]
            sentences.append(
                f"On {counted(used, 'record')} in the collection" if used else "On no record yet"
            )
        return Reasons(tuple(sentences), self._ids(holders))

    def _partners(self, item: int) -> Array:
        """Places among the known items of those that the item has appeared with, most often first."""
        return best(self._together[self._places[item]], len(self._known))

    def _similar_holders(self, item: int) -> list[int]:
        return [record for record, held in zip(self._similar, self._held, strict=True) if item in held]

    def _beside_references(self, item: int, partners: Array) -> Iterator[str]:
        if len(partners):
            names = " and ".join(map(self._short_name, self._known[partners[:2]]))
            lead = "most often " if len(partners) > 2 else ""
            yield f"Cited together with {len(partners)} of your references: {lead}{names}"
        if citing := len(np.intersect1d(row(self._views.holders, item), self._known, assume_unique=True)):
            yield f"Cited by {citing} of your references"
        if cited := self._shared_references(item):
            yield f"Cites {cited} of your references"

    def _beside_work(self, item: int) -> Iterator[str]:
        if times := int(self._together[self._places[item], 0]):
            yield f"Cited together with this work in {counted(times, 'paper')}"
        if item in self._references:
            yield "Cited by this work"
        elif item in row(self._views.holders, self._known[0]):
            yield "Cites this work"
        if (shared := self._shared_references(item)) > 1:
            yield f"Shares {shared} references with this work"

    def _shared_references(self, item: int) -> int:
        if item >= len(self._dataset.texts):
            return 0
        return len(np.intersect1d(row(self._dataset.sets, item), self._references, assume_unique=True))

    def _shared_words(self, item: int) -> Iterator[str]:
        texts = self._dataset.texts
        if item < len(texts):
            title = texts.tokens("title", item)
            asked = np.concatenate([self._request.title, self._request.abstract])
            shared = np.intersect1d(np.concatenate([title, texts.tokens("abstract", item)]), asked)
            weights = texts.idf[shared] * (1 + np.isin(shared, title) + np.isin(shared, self._request.title))
            if found := [self._written[texts.terms[term]] for term in shared[best(weights, 4)]]:
                yield f"Shares the word{'s' if len(found) > 1 else ''} {', '.join(found)}"

    def _wrote(self, item: int) -> bool:
        authors = self._dataset.facts["authors.indices"]
        start, end = self._dataset.facts["authors.indptr"][item : item + 2]
        return not set(authors[start:end].tolist()).isdisjoint(self._request.authors.tolist())

    def _named(self, concept: Concept) -> Iterator[str]:
        terms_of = self._dataset.texts.analyzer.terms
        names = concept_names(concept, self._dataset.texts.language)
        for place, written in (("title", self._in_title), ("abstract", self._in_abstract)):
            for name in names:
                if (terms := terms_of(name)) and all(term in written for term in terms):
                    yield f"The {place} says " + " and ".join(f"“{written[term]}”" for term in terms)
                    return

    def _ids(self, numbers: Array | list[int]) -> tuple[str, ...]:
        return tuple(self._collection.works[number].id for number in numbers[:_MOST_EVIDENCE])


def _short_name(work: Work) -> str:
    work = completed(work)
    if work.authors:
        return f"{family_name(work.authors[0])} {work.year or ''}".strip()
    return f"“{brief(work.name, 40)}”"
