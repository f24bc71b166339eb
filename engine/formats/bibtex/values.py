"""The lists inside BibTeX fields: names and keywords."""

import re
from collections.abc import Iterable
from functools import lru_cache

from sidecite.engine.formats.fields import tidy
from sidecite.engine.formats.latex import to_text

KEYWORD_FIELDS = ("keywords", "keyword", "author_keywords", "author-keywords", "mendeley-tags")
_AND = re.compile(r"\s(?:and|AND)(?=\s)")
_COMMA = re.compile(",")
_SPACE = re.compile(r"\s+|(?<!\\)~")
_SEPARATORS = {",": _COMMA, ";": re.compile(r"(?<!\\);"), "\n": re.compile(r"[\r\n]+")}
_WORD = r"[A-Z]\w*+(?:\.?-?[A-Z]\w*+)*+\.?"
_PLAIN_NAME = re.compile(rf"{_WORD}(?:, {_WORD})?(?: {_WORD})*+")  # most names, which need none of the rules
_AFFILIATIONS = re.compile(r"(?<=[A-Z]\.)[a-z](?: [a-z])*$")  # Scopus: "Li, L.Z.a b"


def split_outside_braces(text: str, separator: re.Pattern[str]) -> list[str]:
    if "{" not in text:
        return separator.split(text)
    parts, start, counted, depth = [], 0, 0, 0
    for found in separator.finditer(text):
        depth += text.count("{", counted, found.start()) - text.count("}", counted, found.start())
        counted = found.start()
        if depth <= 0:
            parts.append(text[start:counted])
            start = found.end()
    return [*parts, text[start:]]


def read_names(latex: str) -> list[str]:
    """Each name as "Family, Given"; an organisation in braces stays whole."""
    names = (name.strip() for name in split_outside_braces(latex, _AND))
    return [_name(name) for name in names if name and name != "others"]


@lru_cache(maxsize=2**12)  # The same people recur all through a library.
def _name(latex: str) -> str:
    if _PLAIN_NAME.fullmatch(latex):
        given, _, family = latex.rpartition(" ")
        return latex if "," in latex or not given else f"{family}, {given}"
    parts = split_outside_braces(latex, _COMMA)
    if len(parts) == 1:
        words = [to_text(word) for word in split_outside_braces(latex, _SPACE)]
        particle = next((n for n, word in enumerate(words) if word[:1].islower()), len(words) - 1)
        family, given = " ".join(words[particle:]), " ".join(words[:particle])
    elif "family=" in latex:  # BibLaTeX's extended format
        named = {key.strip(): to_text(value) for key, _, value in (part.partition("=") for part in parts)}
        family, given = f"{named.get('prefix', '')} {named.get('family', '')}", named.get("given", "")
    else:
        family, given = to_text(parts[0]), to_text(", ".join(reversed(parts[1:])))  # "Family, Jr, Given"
    family, given = tidy(family), _AFFILIATIONS.sub("", tidy(given))
    return f"{family}, {given}" if family and given else family or given


def usual_separator(keyword_fields: Iterable[str]) -> str:
    """Whether a file's lists of keywords mostly use commas or semicolons."""
    lead = sum(1 if ";" in value else -("," in value) for value in keyword_fields)
    return ";" if lead > 0 else ","


def separator_of(latex: str, usual: str) -> str:
    """What separates the keywords in one field. Among semicolons, a lone comma is part of a heading."""
    if len(split_keywords(latex, ";")) > 1:
        return ";"
    commas = len(split_keywords(latex, ",")) - 1
    if latex.strip().count("\n") > commas:  # EndNote writes one a line.
        return "\n"
    return "," if commas > 1 else usual


def split_keywords(latex: str, separator: str) -> list[str]:
    return split_outside_braces(latex, _SEPARATORS[separator])


def read_keywords(latex: str, usual: str) -> list[str]:
    return [to_text(word) for word in split_keywords(latex, separator_of(latex, usual))]
