"""How the subjects written in records are recognised as concepts."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from sidecite.engine.records import Concept


def name_of(label: str) -> str:
    """What two spellings of one label share. Accents stay: they tell "Bär" from "Bar"."""
    return " ".join(unicodedata.normalize("NFC", label).casefold().split()).rstrip(".")


def addresses(subject: str) -> tuple[str, ...]:
    """The ids that a subject may mean: catalogues write one URI with http or https, and in brackets."""
    scheme, _, rest = subject.strip("<>").partition("://")
    twin = {"http": "https", "https": "http"}.get(scheme)
    return (subject, f"{scheme}://{rest}", f"{twin}://{rest}") if twin and rest else (subject,)


def all_labels(concept: Concept) -> Iterator[tuple[str, bool]]:
    """Each label in every language, and whether it is a preferred one."""
    for label in concept.labels.values():
        yield label, True
    for alternatives in concept.alternatives.values():
        for label in alternatives:
            yield label, False


def with_keywords(concepts: Iterable[Concept], used: Counter[str]) -> list[Concept]:
    """The concepts, each once, then a plain concept for each used subject that is none of them."""
    known: dict[str, Concept] = {}
    for concept in concepts:
        first = known.setdefault(concept.id, concept)
        if first != concept:
            known[concept.id] = _merged(first, concept)
    strangers = [subject for subject, _ in used.most_common() if known.keys().isdisjoint(addresses(subject))]
    if strangers:
        names = {name_of(label) for concept in known.values() for label, _ in all_labels(concept)}
        for subject in strangers:
            if (name := name_of(subject)) and name not in names:
                names.add(name)
                known[subject] = Concept(subject, {"": subject})
    return list(known.values())


def _merged(first: Concept, later: Concept) -> Concept:
    return replace(
        first,
        # A label without a language would hide the first one's labels from every other language.
        labels={tag: text for tag, text in later.labels.items() if tag or not first.labels} | first.labels,
        alternatives=later.alternatives | first.alternatives,
        notes=later.notes | first.notes,
        notation=first.notation or later.notation,
        broader=first.broader or later.broader,
        related=first.related or later.related,
    )
