"""CSL-JSON, as Zotero, Better BibTeX, Pandoc and Crossref write it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from sidecite.engine.errors import InputError
from sidecite.engine.formats.entries import Entry, Problem, checked, make_work
from sidecite.engine.formats.fields import split_list, tidy
from sidecite.engine.formats.kinds import kind_of
from sidecite.engine.records import Work

_OPENING = re.compile(r'\s*\[|\s*\{(?s:.{0,2000}?)"(?:items|references)"\s*:\s*\[(?=\s*\{)|')
_BETWEEN = re.compile(r"[\s,\[\]]*+")
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse(text: str, name: str) -> Iterator[Entry | Problem]:
    """Items are decoded one by one, which tells their lines and keeps a broken one from spoiling the rest."""
    decode = json.JSONDecoder(strict=False).raw_decode
    position, line, counted = _past(_OPENING, text, 0), 1, 0
    while (start := _past(_BETWEEN, text, position)) < len(text) and text[start] != "}":
        line += text.count("\n", counted, start)
        counted = start
        try:
            item, position = decode(text, start)
        except RecursionError as error:
            raise InputError(f"{name}, line {line}: the JSON is nested too deeply.") from error
        except ValueError as error:
            yield Problem(line, f"This item is not valid JSON ({error}); it is left out.")
            position = _next_item(text, start)
            continue
        if isinstance(item, dict):
            key = _text(item.get("citation-key") or item.get("citationKey") or item.get("id"))
            yield checked(Entry(key, read_item(item), line))
        elif text.startswith(":", position):  # The list is over, and the object around it goes on.
            return
        else:
            yield Problem(line, "This item is not an object in braces; it is left out.")


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _next_item(text: str, start: int) -> int:
    """The next brace that is indented like the one at `start`."""
    indent = text[text.rfind("\n", 0, start) + 1 : start]
    following = text.find(f"\n{indent if indent.isspace() else ''}{{", start)
    return following if following > 0 else len(text)


def read_item(item: dict[str, Any]) -> Work:
    """The work that one CSL item describes. Its id is left empty."""

    def text(*names: str) -> str:
        return next(filter(None, (_text(item.get(name)) for name in names)), "")

    people = item.get("author") or item.get("editor")
    keywords = item.get("keyword") or item.get("subject") or item.get("categories")
    return make_work(
        title=text("title"),
        authors=map(_name, people if isinstance(people, list) else [people]),
        date=_date(item.get("issued")),
        abstract=text("abstract"),
        venue=text("container-title", "event-title", "event", "journalAbbreviation"),
        volume=text("volume"),
        issue=text("issue"),
        pages=text("page", "article-number"),
        publisher=text("publisher"),
        kind=kind_of(text("type")) or text("type"),
        doi=text("DOI", "doi"),
        pmid=text("PMID", "pmid"),
        url=text("URL", "url"),
        keywords=map(_text, keywords) if isinstance(keywords, list) else _keywords(_text(keywords)),
        elsewhere=[text("note"), text("number"), text("archive_location"), text("id")],
    )


def _text(value: Any) -> str:
    if isinstance(value, list):  # Crossref wraps titles in lists.
        value = value[0] if value else None
    return _SURROGATE.sub("\ufffd", str(value)) if type(value) in (str, int, float) else ""


def _keywords(text: str) -> list[str]:
    return split_list(text) if ";" in text else text.split(",")


def _name(person: Any) -> str:
    if not isinstance(person, dict):
        return tidy(_text(person))
    family = tidy(" ".join(_text(person.get(part)) for part in ("non-dropping-particle", "family")))
    given = tidy(" ".join(_text(person.get(part)) for part in ("given", "dropping-particle")))
    whole = tidy(_text(person.get("literal") or person.get("name")))
    return f"{family}, {given}" if family and given else family or whole or given


def _date(date: Any) -> str:
    if not isinstance(date, dict):
        return _text(date)
    parts = date.get("date-parts")
    first = _text(parts[0]) if isinstance(parts, list) and parts else ""
    return first or _text(date.get("raw") or date.get("literal"))
