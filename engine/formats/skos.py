"""SKOS thesauri in Turtle, N-Triples and RDF/XML, read as a stream of triples."""

import re
from collections import defaultdict
from collections.abc import Iterator
from io import BufferedReader
from typing import Any

from pyoxigraph import Literal, RdfFormat, parse

from sidecite.engine.errors import InputError
from sidecite.engine.files import decode
from sidecite.engine.formats.fields import distinct
from sidecite.engine.formats.streams import HEAD, read_all
from sidecite.engine.progress import Progress
from sidecite.engine.records import Concept

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_PROPERTIES = {
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": "type",
    "http://www.w3.org/2000/01/rdf-schema#label": "label",
    "http://www.w3.org/2002/07/owl#deprecated": "deprecated",
    "http://purl.org/dc/terms/isReplacedBy": "replacement",
    "http://purl.org/dc/terms/replaces": "replaces",
    f"{_XL}prefLabel": "prefLabel",
    f"{_XL}altLabel": "altLabel",
    f"{_XL}literalForm": "literalForm",
    f"{_SKOS}hiddenLabel": "altLabel",
    **{_SKOS + name: name for name in ("prefLabel", "altLabel", "notation", "scopeNote", "definition")},
    **{_SKOS + name: name for name in ("broader", "narrower", "related")},
}
_INVERSES = {"narrower": "broader", "replaces": "replacement", "related": "related"}
# What has labels but is never assigned to a record: the scheme itself, and headings that group concepts.
_NOT_SUBJECTS = {
    f"{_SKOS}ConceptScheme",
    f"{_SKOS}Collection",
    f"{_SKOS}OrderedCollection",
    "http://purl.org/iso25964/skos-thes#ConceptGroup",
    "http://purl.org/iso25964/skos-thes#ThesaurusArray",
    "http://zbw.eu/namespaces/zbw-extensions/Thsys",
    *(f"http://www.w3.org/2002/07/owl#{name}" for name in ("Ontology", "ObjectProperty", "DatatypeProperty")),
}
_XML = re.compile(rb"\s*<(?:[?!]|[\w.-]+(?::[\w.-]+)?\s)")
_ENTITY = re.compile(rb"<!ENTITY(?!\s+[\w.-]+\s+(?:\"[^\"&]{0,300}\"|'[^'&]{0,300}')\s*>)", re.I)
_REPORT_EVERY = 50_000

# A property's values by subject. Each is a text with its language, or a resource's id with None.
Values = dict[str, list[tuple[str, str | None]]]


def read(file: BufferedReader, name: str, progress: Progress) -> Iterator[Concept]:
    graph: defaultdict[str, Values] = defaultdict(lambda: defaultdict(list))
    try:
        for count, (subject, predicate, value, _) in enumerate(_triples(file, name)):
            if count % _REPORT_EVERY == 0:
                progress.report("Reading the vocabulary")
            if (known := _PROPERTIES.get(predicate.value)) and hasattr(value, "value"):
                language = (value.language or "") if type(value) is Literal else None
                graph[known][subject.value].append((value.value, language))
                if known in _INVERSES:
                    graph[_INVERSES[known]][value.value].append((subject.value, None))
    except SyntaxError as error:
        raise InputError(f"{name} cannot be read as SKOS: {error.msg}.") from error
    return _Thesaurus(graph).concepts()


def _triples(file: BufferedReader, name: str) -> Iterator[Any]:
    head = file.peek(HEAD)
    whole_lines = head[: head.rfind(b"\n") + 1]
    if not _XML.match(head) and _is_plain_utf8(whole_lines):
        # N-Triples is a subset of Turtle. Its dumps run to gigabytes, so they are streamed.
        return parse(file, RdfFormat.TURTLE, lenient=True)
    data = read_all(file, name)
    if not _is_plain_utf8(data):
        data = decode(data, name).text.encode()
    if not _XML.match(data):
        return parse(data, RdfFormat.TURTLE, lenient=True)
    if _ENTITY.search(data):  # The parser would expand them without limit.
        raise InputError(f"{name} declares an XML entity that is nested, external or over 300 characters.")
    return parse(re.sub(rb"\A\s*<\?xml[^>]*>", b"", data), RdfFormat.RDF_XML, lenient=True)


def _is_plain_utf8(data: bytes) -> bool:
    """Whether the parser can take these bytes as they are."""
    try:
        return not data.decode().startswith("\ufeff") and b"\0" not in data[:4] and bool(data)
    except UnicodeDecodeError:
        return False


class _Thesaurus:
    def __init__(self, graph: dict[str, Values]) -> None:
        self._graph = graph
        labelled = [*graph["prefLabel"], *graph["label"], *graph["replacement"]]
        self._subjects = dict.fromkeys(filter(self._is_subject, labelled))

    def concepts(self) -> Iterator[Concept]:
        for uri in self._subjects:
            labels = self._texts("prefLabel", uri) or self._texts("label", uri)
            notes = self._texts("definition", uri) | self._texts("scopeNote", uri)
            yield Concept(
                uri,
                labels={language: texts[0] for language, texts in labels.items()},
                alternatives=self._texts("altLabel", uri),
                notes={language: " ".join(texts) for language, texts in notes.items()},
                notation=next(iter(self._values("notation", uri)), ""),
                broader=self._links("broader", uri),
                related=self._links("related", uri),
                deprecated=self._is_deprecated(uri),
                replaced_by=self._links("replacement", uri),
            )

    def _is_subject(self, uri: str) -> bool:
        types = self._values("type", uri)
        if not _NOT_SUBJECTS.isdisjoint(types):
            return False
        # Publishers strip a deprecated concept of its type and its preferred label.
        return uri in self._graph["prefLabel"] or f"{_SKOS}Concept" in types or self._is_deprecated(uri)

    def _is_deprecated(self, uri: str) -> bool:
        flags = self._values("deprecated", uri)
        return flags[0].lower() in ("true", "1") if flags else uri in self._graph["replacement"]

    def _values(self, name: str, uri: str) -> list[str]:
        return [value for value, _ in self._graph[name].get(uri, ())]

    def _links(self, name: str, uri: str) -> tuple[str, ...]:
        return distinct(
            other for other in self._values(name, uri) if other in self._subjects and other != uri
        )

    def _texts(self, name: str, uri: str) -> dict[str, tuple[str, ...]]:
        texts: dict[str, tuple[str, ...]] = {}
        for value, language in self._graph[name].get(uri, ()):
            # In SKOS-XL a label is a resource of its own.
            forms = self._graph["literalForm"].get(value, ()) if language is None else [(value, language)]
            for text, tag in forms:
                short = (tag or "").partition("-")[0].lower()
                texts[short] = (*texts.get(short, ()), " ".join(text.split()))
        return texts
