"""An institution's choices. They belong to a vocabulary, so they hold in every collection that uses it."""

import re
from typing import ClassVar

from msgspec import field
from msgspec.structs import replace

from sidecite.engine.errors import InputError
from sidecite.engine.formats.marc import PRESETS, Scheme, find_preset
from sidecite.engine.settings import Section

HEADING_TAGS = {
    "650": "topic",
    "651": "place",
    "648": "period",
    "647": "named event",
    "655": "genre or form",
    "600": "person",
    "610": "corporate body",
    "611": "meeting",
    "630": "uniform title",
}


class LabellingSettings(Section):
    name: ClassVar[str] = "labelling"

    schemes: dict[str, Scheme] = field(default_factory=dict)  # by `vocabulary_name`
    languages: dict[str, str] = field(default_factory=dict)  # likewise
    tags: dict[str, str] = field(default_factory=dict)  # by concept id, where it is not the vocabulary's tag
    blocked: list[str] = field(default_factory=list)  # ids of concepts that are never suggested
    agency: str = ""  # for $q of field 883
    accepted_indicator: str = "1"  # the first indicator of field 883 for a suggestion that was accepted

    def scheme(self, vocabulary: str) -> Scheme:
        preset = next((preset.scheme for preset in PRESETS if preset.name == vocabulary), Scheme())
        return self.schemes.get(vocabulary, preset)

    def scheme_of(self, concept_id: str) -> Scheme:
        scheme = self.scheme(vocabulary_name(concept_id))
        return replace(scheme, tag=self.tags.get(concept_id, scheme.tag))


def is_uri(concept_id: str) -> bool:
    return bool(re.fullmatch(r"(?:\w+://|urn:)\S+", concept_id))


def vocabulary_name(concept_id: str) -> str:
    """The name of a well-known vocabulary, else the namespace of the concept's URI."""
    if found := find_preset(concept_id):
        return found[0].name
    return re.sub(r"[^/#:]*/?$", "", concept_id, count=1) if is_uri(concept_id) else "keywords"


def check_scheme(scheme: Scheme) -> Scheme:
    if not re.fullmatch("6[0-9][0-9]", scheme.tag):
        raise InputError(f"{scheme.tag!r} is not the tag of a subject field; use one from 600 to 699.")
    if not re.fullmatch("[0-7]", scheme.indicator):
        raise InputError(f"{scheme.indicator!r} is not a second indicator; use one from 0 to 7.")
    if scheme.indicator == "7" and not scheme.source:
        raise InputError("Second indicator 7 needs a source code for $2, such as gnd.")
    return scheme
