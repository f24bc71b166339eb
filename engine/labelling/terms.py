"""A collection's vocabulary as one institution uses it."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from sidecite.engine.formats.marc import SOURCES, Heading
from sidecite.engine.labelling.decisions import Added, Decision
from sidecite.engine.labelling.settings import LabellingSettings, is_uri, vocabulary_name
from sidecite.engine.records import Concept
from sidecite.engine.vocabulary import Vocabulary


class Assigned(NamedTuple):
    """A label that a record has now."""

    text: str
    concept: Concept | None  # None for a heading from outside the vocabulary
    origin: Heading | Added


class Terms:
    def __init__(self, vocabulary: Vocabulary, settings: LabellingSettings, language: str) -> None:
        """`language` is that of the labels until the settings choose another."""
        self.vocabulary = vocabulary
        self.settings = settings
        self.name = vocabulary_name(vocabulary[0].id)
        self._language = language

    @property
    def language(self) -> str:
        return self.settings.languages.get(self.name, self._language)

    def label(self, concept: Concept) -> str:
        return concept.label(self.language)

    def current(self, ids: Iterable[str]) -> list[Concept]:
        """The concepts with these ids, each deprecated one giving way to its successors."""
        return [new for old in self.vocabulary.known(ids) for new in self.vocabulary.successors(old)]

    def resolve(self, heading: Heading) -> Concept | None:
        """The concept that a heading stands for. The same words under another source are another heading."""
        if concept := self.vocabulary.get(heading.subject):
            return concept
        concept = self.vocabulary.find(heading.subject)
        if concept is None or not heading.source:
            return concept
        scheme = self.settings.scheme_of(concept.id)
        source = SOURCES.get(scheme.indicator, scheme.source).partition("/")[0].lower()
        return concept if source in ("", heading.source) else None

    def assigned(self, headings: Iterable[Heading], decision: Decision) -> list[Assigned]:
        labels = []
        for heading in headings:
            if heading not in decision.removed:
                concept = self.resolve(heading)
                text = self.label(concept) if concept and is_uri(heading.text) else heading.text
                labels.append(Assigned(text, concept, heading))
        added = map(self.relabelled, decision.added)
        return labels + [Assigned(label.label, self.vocabulary.get(label.id), label) for label in added]

    def relabelled(self, added: Added) -> Added:
        """An added label in the language that is chosen now."""
        concept = self.vocabulary.get(added.id)
        return replace(added, label=self.label(concept)) if concept else added


def subjects_of(labels: Iterable[Assigned]) -> dict[str, str]:
    """The labels that are concepts of the vocabulary: their texts by id."""
    return {label.concept.id: label.text for label in labels if label.concept}
