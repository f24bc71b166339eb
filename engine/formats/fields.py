"""Turning the text of a field, as any exporter writes it, into the value that a work holds."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from html import unescape

from sidecite.engine.records import Work
from sidecite.engine.text import fold, split_generation, split_initials

ORGANISATION = re.compile(
    r"\b(?:and|of|for|the|group|consortium|collaboration|committee|team|organi[sz]ation|institute|association"
    r"|society|university|network|project|council|investigators|agency|commission|cent(?:er|re))\b",
    re.I,
)
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?=(?:[01]\d[0-3]\d)?(?!\d))")
_TAG = re.compile(
    r"</?(?:i|b|u|em|strong|su[bp]|inf|scp?|span|italic|bold|p|(?:jats|mml):\w+)(?: [^<>]*)?/?>"
)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_DASH = re.compile(r" ?[-–—]+ ?")
_ENTITY = re.compile(r"&#?\w{1,8};")


def tidy(text: str) -> str:
    """One line, without the HTML that publishers leave in titles and abstracts."""
    if not text:
        return text
    if "&" in text:
        text = _ENTITY.sub(lambda entity: unescape(entity[0]), text)
    if "<" in text:
        text = _TAG.sub("", text)
    if not text.isprintable():
        return " ".join(_CONTROLS.sub(" ", text).split())
    return " ".join(text.split()) if "  " in text else text.strip()


def find_year(text: str) -> int | None:
    found = _YEAR.search(text)
    return int(found[0]) if found else None


def person(name: str) -> str:
    """Give an index's "Love M.I." or "Love MI" the comma that tells its parts apart."""
    name = tidy(name).strip(",")
    return ", ".join(split_initials(name) or (name,))


def family_first(name: str) -> str:
    """Turn "Ida van Berg" into "van Berg, Ida". Bodies stay whole, as do names without capitals."""
    name = tidy(name)
    bare, generation = split_generation(name)
    words = bare.split()
    if "," in bare or len(words) < 2 or words[-1] == words[-1].lower() or ORGANISATION.search(name):
        return name
    if (indexed := person(name)) != name:
        return indexed
    start = next((n for n, word in enumerate(words) if n and word[0].islower()), len(words) - 1)
    return ", ".join(filter(None, (" ".join(words[start:]), " ".join(words[:start]), generation)))


def page_range(first: str, last: str = "") -> str:
    pages = f"{first}-{last}" if first and last and last != first else first
    return _DASH.sub("-", pages)


def distinct(values: Iterable[str]) -> tuple[str, ...]:
    """The values that are not blank, each once, in order."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, values))))


def work_id(work: Work) -> str:
    """An id that is the same for the same work in any file: its best identifier, else a digest."""
    for scheme, value in (("doi", work.doi), ("pmid", work.pmid), ("arxiv", work.arxiv)):
        if value:
            return f"{scheme}:{value}"
    facts = work.citation or f"{work.title} {work.authors[:1]} {work.year} {work.venue} {work.pages}"
    if not (work.citation or work.authors):  # Many an unsigned work is called "Editorial" or "Annual report".
        facts += f" {work.volume} {work.issue} {work.publisher} {work.abstract}"
    return "ref:" + blake2b(re.sub(r"\W+", "", fold(facts)).encode(), digest_size=8).hexdigest()


def numbered(id: str, uses: Counter[str]) -> str:
    """An id as it is the first time, and from then on with its count: "x", "x,2", "x,3"."""
    uses[id] += 1
    return id if uses[id] == 1 else f"{id},{uses[id]}"


def first_of(fields: Mapping[str, str], *names: str) -> str:
    """The first of these fields that has a value."""
    for name in names:
        if value := fields.get(name):
            return value
    return ""


def split_list(text: str) -> list[str]:
    """The items between semicolons, other than those that end an HTML entity."""
    return [item.strip() for item in tidy(text).split(";")]


def medline_title(title: str) -> str:
    """A title without the full stop that MEDLINE adds, or the brackets that mark a translation."""
    title = title.removesuffix(".")
    if title.startswith("[") and title.endswith("]") and "]" not in title[:-1]:
        title = title[1:-1].removesuffix(" (author's transl)")
    return "" if title == "Not Available" else title
