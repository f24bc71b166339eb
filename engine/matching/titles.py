"""How well two normalised titles agree, where one may lie inside a citation string."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate

from rapidfuzz.distance import OSA, Indel

from sidecite.engine.matching.wording import BREAK, SMALL_WORDS, abbreviates, letters, without_article, words

SHORTEST_MISTYPED = 8  # In fewer letters, one slip makes another word.
LETTERS_PER_SLIP = 30
MOST_CLAUSES = 16  # in a title that is looked for inside a longer text

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = [tens + units for tens in ("", "x", "xx", "xxx") for units in _UNITS]
_SPELLED = ["zero", "one", "two", "three", "four", "five", "six"]
_NUMERALS = {
    word: str(number) for series in (_ROMAN, _SPELLED) for number, word in enumerate(series) if number
}
_FOLLOW_UPS = frozenset(
    {"addendum", "comment", "comments", "correction", "corrigendum", "discussion", "erratum"}
    | {"rejoinder", "reply", "response", "retraction", "revisited", "supplement"}
)
_PARTS = frozenset({"part", "pt", "vol", "volume", "teil", "partie"})
_DIGITS = re.compile(r"\d+")


class Likeness(IntEnum):
    NONE = 0
    LOOSE = 1  # enough only where the volume and page agree as well
    SHORTENED = 2  # one lacks the subtitle, or is abbreviated
    MISTYPED = 3
    SAME = 4


def title_likeness(a: str, b: str) -> Likeness:
    if likeness := _spelling(a, b):
        return likeness
    short, long = sorted((a, b), key=lambda title: len(letters(title)))
    for main, subtitle in _divisions(long):
        if subtitle and _spelling(short, main):
            return Likeness.LOOSE if _names_a_sequel(words(subtitle)) else Likeness.SHORTENED
    return Likeness.LOOSE if Indel.normalized_similarity(a, b) >= 0.6 else Likeness.NONE


def quoted_likeness(title: str, citation: str) -> Likeness:
    """How well some run of a citation's clauses spells the title. Nothing marks where its own title lies."""
    clauses = [clause.strip() for clause in citation.split(BREAK) if clause.strip()]
    opening = letters(title)[:3]
    best = Likeness.NONE
    for start in range(len(clauses)):
        rest = without_article(BREAK.join(clauses[start : start + MOST_CLAUSES]))
        if letters(rest[:12]).startswith(opening):
            about_it = start > 0 and not _FOLLOW_UPS.isdisjoint(clauses[start - 1].split()[:2])
            best = max(
                best, min(_opening_likeness(title, rest), Likeness.LOOSE if about_it else Likeness.SAME)
            )
    return best


def book_likeness(title: str, source: str) -> Likeness:
    """Web of Science cuts a book's title down: "DIS ANCIENT GREEK WO"."""
    likeness = title_likeness(title, source)
    if likeness <= Likeness.LOOSE and len(source) >= 12 and abbreviates(source, title):
        return Likeness.SHORTENED
    return likeness


def _opening_likeness(title: str, text: str) -> Likeness:
    for run, rest in _divisions(text):
        if likeness := _spelling(title, run):
            # What follows may be a year, a volume or a journal such as "PLoS One".
            first = [word for word in without_article(rest).partition(BREAK)[0].split()[:1] if word.isalpha()]
            return Likeness.LOOSE if _names_a_sequel(first) else likeness
    return Likeness.NONE


def _divisions(text: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a text at the end of a clause."""
    for end in accumulate(len(clause) + 1 for clause in text.split(BREAK)[:MOST_CLAUSES]):
        yield text[: end - 1], text[end:]


def _spelling(a: str, b: str) -> Likeness:
    """Whether two titles are the same but for slips of the pen. Another number is never a slip."""
    first, second = letters(a), letters(b)
    if first == second:
        return Likeness.SAME
    shortest = min(len(first), len(second))
    if shortest < SHORTEST_MISTYPED or not Indel.normalized_similarity(first, second, score_cutoff=0.75):
        return Likeness.NONE
    ours, theirs = ([_NUMERALS.get(word, word) for word in words(title)] for title in (a, b))
    slips = 1 + shortest // LETTERS_PER_SLIP
    if (
        _numbers(ours) != _numbers(theirs)
        or OSA.distance(_gist(ours), _gist(theirs), score_cutoff=slips) > slips
    ):
        return Likeness.NONE
    return Likeness.NONE if _swaps_a_word(set(ours), set(theirs)) else Likeness.MISTYPED


def _numbers(title: list[str]) -> list[str]:
    return _DIGITS.findall(" ".join(title))


def _gist(title: list[str]) -> str:
    return "".join(word for word in title if word not in SMALL_WORDS)


def _swaps_a_word(a: set[str], b: set[str]) -> bool:
    """Whether a difference is more than a slip: "hepatitis b" and "c", "hypertension" and "hypotension"."""
    ours, theirs = a - b, b - a
    if all(any(len(word) == 1 for word in side) for side in (ours, theirs)):
        return True
    ours, theirs = ours - SMALL_WORDS, theirs - SMALL_WORDS
    return len(ours) == len(theirs) == 1 and OSA.distance(*ours, *theirs) > 1


def _names_a_sequel(subtitle: list[str]) -> bool:
    """Whether a subtitle reads like "Part II", "2. Results", "2004" or "a reply"."""
    if len(subtitle) == 1 and subtitle[0].isdecimal():
        return True
    ends = subtitle[:1] + subtitle[-1:]
    return (
        any(word in _NUMERALS or (word.isdecimal() and len(word) < 3) for word in ends)
        or not _PARTS.isdisjoint(subtitle[:1] + subtitle[-2:-1])
        or not _FOLLOW_UPS.isdisjoint(subtitle[:2] + subtitle[-1:])
    )
