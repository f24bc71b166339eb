"""What is known of items apart from the sets that hold them: bibliographic facts, or labels and relations."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from zlib import crc32

import numpy as np

from sidecite.engine.arrays import Arrays, pack_matrix, pack_strings, prefixed
from sidecite.engine.matrices import count_matrix
from sidecite.engine.records import Concept, Work
from sidecite.engine.search.texts import Texts
from sidecite.engine.text import fold, split_name

_YEAR = re.compile(r"\b(1[6-9]\d\d|20\d\d)\b")
_LETTERS = re.compile(r"[^\W\d_]+")
_LEADING_AUTHOR = re.compile(r"([^,\d]{2,30}?),? ([A-Z])[\w.]*( [A-Z]\.?)*[,.]")
_STEM = re.compile(r"([^\W\d_]{3,5})[^\W\d_]*")  # Citations cut words short: "ARCHAEOL", "IRRIGAT".
_STEM_COLUMNS = 2**17
_DOI_SERIES = re.compile(r"10\.\d+/(?:j\.)?(?:[a-z]+(?!\d)|s?\d{4,7}|[a-z]+)?")
_QUALIFIER = re.compile(r"\s*[(<].*[)>]")


@lru_cache(maxsize=2**16)
def author_key(author: str) -> str:
    """The last word of the family name and the first initial, which most spellings of a name share."""
    family, given = map(fold, split_name(author))
    names = _LETTERS.findall(family)
    if not names:
        return ""
    return f"{names[-1]} {given[:1]}"


def _author_keys(work: Work) -> set[str]:
    if work.authors:
        return set(map(author_key, work.authors)) - {""}
    leading = _LEADING_AUTHOR.match(work.citation)
    return {author_key(f"{leading[1]}, {leading[2]}")} if leading else set()


def rough_year(work: Work) -> int:
    """Its year, else the first in its citation, else 0. Matching's `year_of` is surer, but slows a build."""
    found = work.year or _YEAR.search(work.citation)
    return min(max(found, 0), 9999) if isinstance(found, int) else int(found[0]) if found else 0


def stems(text: str) -> list[int]:
    """A number for the start of each word."""
    return [crc32(stem.encode()) % _STEM_COLUMNS for stem in _STEM.findall(fold(text))]


def _imprint(work: Work) -> list[int]:
    return stems(" ".join((*work.authors[:1], work.title, work.venue, work.citation)))


def _series(work: Work) -> str:
    """Its journal or proceedings, as the start of its DOI or the third part of its citation gives it."""
    if found := _DOI_SERIES.match(work.doi):
        return found[0]
    return fold(work.venue or "".join(work.citation.split(", ")[2:3]))


def work_facts(works: Sequence[Work]) -> Arrays:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    authors = [[numbers[key] for key in sorted(_author_keys(work))] for work in works]
    series = defaultdict(count(1).__next__, {"": 0})
    return {
        "years": np.array([rough_year(work) for work in works], np.int16),
        "series": np.array([series[_series(work)] for work in works], np.int32),
        "author_keys": pack_strings(numbers),
        **pack_matrix("authors", count_matrix(authors, len(numbers))),
        **pack_matrix("imprints", count_matrix(map(_imprint, works), _STEM_COLUMNS)),
    }


def concept_facts(concepts: Sequence[Concept], language: str) -> Arrays:
    """A concept's names are its preferred label, then its other labels that a text in `language` may use."""
    numbers = {concept.id: number for number, concept in enumerate(concepts)}
    names = [concept_names(concept, language) for concept in concepts]
    flat = [name for own in names for name in own]
    facts = {
        "name_owners": np.repeat(np.arange(len(concepts), dtype=np.int32), [len(own) for own in names]),
        "deprecated": np.array([concept.deprecated for concept in concepts], bool),
        **prefixed("names", Texts.build(flat, [""] * len(flat), language).arrays),
    }
    for relation in ("broader", "related"):
        links = ([numbers[id] for id in getattr(concept, relation) if id in numbers] for concept in concepts)
        facts |= pack_matrix(relation, count_matrix(links, len(concepts)))
    return facts


def concept_names(concept: Concept, language: str) -> list[str]:
    if not concept.labels and not concept.alternatives:
        return [""]  # A bare URI says nothing of the subject.
    names = [concept.label(language), *concept.labels.values()]
    for tag in (language, ""):
        names += concept.alternatives.get(tag, ())
    # A title says "Java", never "Java (programming language)".
    return list(dict.fromkeys(_QUALIFIER.sub("", name) or name for name in names))
