"""Points out sets of labels that indexing guidelines advise against."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sidecite.engine.labelling.terms import Terms
from sidecite.engine.records import Concept


class Hint(NamedTuple):
    """A remark and, where there is one clear remedy, the exchange that it proposes."""

    text: str
    old: tuple[Concept, ...] = ()
    new: tuple[Concept, ...] = ()


def hints(concepts: Sequence[Concept], terms: Terms) -> list[Hint]:
    assigned = {concept.id: concept for concept in concepts}
    return [*_deprecated(assigned, terms), *_ancestors(assigned, terms), *_siblings(assigned, terms)]


def _deprecated(assigned: dict[str, Concept], terms: Terms) -> Iterator[Hint]:
    for concept in assigned.values():
        if concept.deprecated:
            new = terms.vocabulary.successors(concept)
            remedy = f"; use {_listed(new, terms)}" if new else ""
            yield Hint(f"{_listed([concept], terms)} is deprecated{remedy}.", (concept,), tuple(new))


def _ancestors(assigned: dict[str, Concept], terms: Terms) -> Iterator[Hint]:
    above = {concept.id: terms.vocabulary.ancestors(concept) for concept in assigned.values()}
    for ancestor in assigned.values():
        if below := [concept for concept in assigned.values() if ancestor.id in above[concept.id]]:
            yield Hint(
                f"{_listed([ancestor], terms)} is broader than {_listed(below, terms)}; one may be enough."
            )


def _siblings(assigned: dict[str, Concept], terms: Terms) -> Iterator[Hint]:
    families = defaultdict(list)
    for concept in assigned.values():
        for parent in terms.vocabulary.known(concept.broader):
            if parent.id not in assigned and not parent.deprecated:
                families[parent.id].append(concept)
    for parent in terms.vocabulary.known(families):
        if len(children := families[parent.id]) > 1:
            text = f"{_listed([parent], terms)} could replace {_listed(children, terms)}."
            yield Hint(text, tuple(children), (parent,))


def _listed(concepts: Sequence[Concept], terms: Terms) -> str:
    *others, last = (f"“{terms.label(concept)}”" for concept in concepts)
    return f"{', '.join(others)} and {last}" if others else last
