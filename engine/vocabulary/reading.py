"""Reading a vocabulary file of any kind, told apart by content."""

import re
from collections.abc import Iterator
from pathlib import Path

from sidecite.engine.errors import InputError
from sidecite.engine.files import decode
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Concept

# Turtle's directives, the root of RDF/XML, or a statement that needs no prefix, as in N-Triples.
_RDF = re.compile(
    rb"^\s*@?(?:prefix\s+[\w.-]*:|base)\s*<|<(?:\w+:)?RDF\b|^\s*(?:<\S+>|_:\S+)\s+(?:<\S+>|a)\s+[<\"_]",
    re.M | re.I,
)


def read_vocabulary(path: Path, progress: Progress = SILENT) -> Iterator[Concept]:
    """The subject concepts in SKOS (Turtle, RDF/XML, N-Triples) or in Annif's TSV or CSV, gzipped or not."""
    from sidecite.engine.formats.streams import HEAD, opened, read_all

    name = str(path)
    with opened(path) as file:
        if _RDF.search(file.peek(HEAD).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")):
            from sidecite.engine.formats import skos

            concepts = skos.read(file, name, progress)
        else:
            from sidecite.engine.formats import annif

            concepts = annif.parse_vocabulary(decode(read_all(file, name), name).text, name, progress)
    first = next(concepts, None)
    if first is None:
        raise InputError(f"{path} holds no concepts with labels.")
    yield first
    yield from concepts
