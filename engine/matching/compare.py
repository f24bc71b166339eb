"""Whether two fingerprints are one work. A wrong match hides a suggestion, so doubt counts against."""

import re
from enum import IntEnum
from itertools import accumulate

from rapidfuzz.distance import OSA, Indel

from sidecite.engine.matching.fingerprint import Fingerprint
from sidecite.engine.matching.wording import BREAK, letters, without_article, words

DISTINCTIVE = 20  # letters from which a title can stand without an author
LETTERS_PER_SLIP = 30
PREPRINT_YEARS = 5

_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv"]
_SPELLED = ["one", "two", "three", "four", "five", "six"]
_NUMERALS = {word: str(n) for numerals in (_ROMAN, _SPELLED) for n, word in enumerate(numerals, 1)}
_ROMAN_WORD = re.compile(r"x{1,3}(?:ix|iv|v?i{0,3})")
_FOLLOW_UPS = frozenset(
    {"addendum", "comment", "comments", "correction", "corrigendum", "discussion", "erratum"}
    | {"rejoinder", "reply", "response", "retraction", "revisited", "supplement"}
)
_PARTS = frozenset({"part", "pt", "vol", "volume", "teil", "partie"})
_SMALL_WORDS = frozenset({"a", "an", "and", "at", "de", "der", "for", "from", "in", "of", "on", "the", "to"})
_DIGITS = re.compile(r"\d+")


class Likeness(IntEnum):
    """How well two texts agree."""

    NONE = 0
    LOOSE = 1  # enough only where the volume and page agree as well
    SHORTENED = 2  # one lacks the subtitle, or is abbreviated
    MISTYPED = 3
    SAME = 4


def agreement(a: Fingerprint, b: Fingerprint) -> int:
    """Zero for different works; otherwise, the higher the surer."""
    schemes = a.identifiers.keys() & b.identifiers.keys()
    identified = any(a.identifiers[scheme] == b.identifiers[scheme] for scheme in schemes)
    likeness = _likeness(a, b)
    authors = _same_author(a, b)
    placed = _same_place(a, b)
    if identified:
        # Reference managers attach wrong identifiers, and chapters carry their book's.
        accepted = bool(likeness or not (a.title and b.title) or (authors and _same_year(a, b)))
    elif schemes and a.preprint == b.preprint:
        # An archive may give an article a second DOI, but nothing else may differ then.
        accepted = likeness == Likeness.SAME and bool(authors) and a.year == b.year and placed is not False
    else:
        accepted = _described_alike(a, b, likeness, authors, placed)
    if not accepted:
        return 0
    return 1 + 40 * identified + 16 * bool(placed) + 3 * likeness + bool(authors) + (a.year == b.year)


def _described_alike(
    a: Fingerprint, b: Fingerprint, likeness: Likeness, authors: bool | None, placed: bool | None
) -> bool:
    if placed and _same_year(a, b):
        if a.title and b.title:
            return likeness >= (Likeness.LOOSE if authors else Likeness.SHORTENED)
        return bool(authors) or likeness > Likeness.LOOSE
    if likeness <= Likeness.LOOSE:
        return bool(authors) and placed is None and _same_volume_of_journal(a, b)
    if placed is False or authors is False:
        return False
    distinctive = (
        min(len(letters(a.title or a.citation or a.source)), len(letters(b.title or b.citation or b.source)))
        >= DISTINCTIVE
    )
    if authors is None:
        return _same_year(a, b) and (distinctive or (likeness == Likeness.SAME and a.year == b.year != 0))
    # Editions and reprints keep a title for decades; only a long one is safe without the year.
    return _same_year(a, b) or (distinctive and likeness == Likeness.SAME)


def _same_year(a: Fingerprint, b: Fingerprint) -> bool:
    """Online-first articles are dated a year apart, and preprints more."""
    allowed = PREPRINT_YEARS if a.preprint or b.preprint else 1
    return not (a.year and b.year) or abs(a.year - b.year) <= allowed


def _same_author(a: Fingerprint, b: Fingerprint) -> bool | None:
    if not (a.author and b.author):
        return None
    return (
        a.author == b.author
        or a.author in b.people.split()
        or b.author in a.people.split()
        or (min(len(a.author), len(b.author)) >= 4 and _same_spelling(a.author, b.author))
    )


def _same_spelling(a: str, b: str) -> bool:
    return a.endswith(b) or b.endswith(a) or OSA.distance(a, b, score_cutoff=1) <= 1


def _same_place(a: Fingerprint, b: Fingerprint) -> bool | None:
    """Whether both start on one page of one volume; None where that cannot be told."""
    if a.preprint or b.preprint:
        return None
    if a.volume and b.volume:
        if a.volume != b.volume:
            return False
        return a.page == b.page if a.page and b.page else None
    if a.page and b.page and (a.source or b.source) and _same_venue(a, b):
        return a.page == b.page
    return None


def _same_venue(a: Fingerprint, b: Fingerprint) -> bool:
    first, second = (re.findall(r"\w+", found.venue) for found in (a, b))
    return _abbreviates(first, second) or _abbreviates(second, first)


def _same_volume_of_journal(a: Fingerprint, b: Fingerprint) -> bool:
    """All that there is to go by when a reference has no title and the journal has no page numbers."""
    unpaged = any(found.source and not found.page for found in (a, b))
    return unpaged and a.year == b.year and a.volume == b.volume != "" and _same_venue(a, b)


def _abbreviates(short: list[str], full: list[str]) -> bool:
    """Whether "j anim ecol" begins to spell "journal of animal ecology"."""
    short, full = ([word for word in text if word not in _SMALL_WORDS] for text in (short, full))
    return 0 < len(short) <= len(full) and all(map(str.startswith, full, short))


def _likeness(a: Fingerprint, b: Fingerprint) -> Likeness:
    if not a.title:
        a, b = b, a
    if not a.title:
        same = letters(a.citation or a.source) == letters(b.citation or b.source) != ""
        return Likeness.SAME if same and (a.citation or not (a.volume or b.volume)) else Likeness.NONE
    if b.title:
        return _title_likeness(a.title, b.title)
    if b.citation:
        return _quoted_likeness(a.title, b.citation)
    return _book_likeness(a.title, b.source) if b.source and not b.volume else Likeness.NONE


def _title_likeness(a: str, b: str) -> Likeness:
    first, second = letters(a), letters(b)
    if first == second:
        return Likeness.SAME
    similarity = Indel.normalized_similarity(first, second)
    if similarity >= 0.8 and _marks(a) == _marks(b):
        slips = 1 + min(len(first), len(second)) // LETTERS_PER_SLIP if len(first) >= 10 else 0
        if OSA.distance(_gist(a), _gist(b), score_cutoff=slips) <= slips and not _swaps_a_word(a, b):
            return Likeness.MISTYPED
    short, long = sorted((a, b), key=lambda title: len(letters(title)))
    subtitle = _subtitle(long, letters(short))
    if subtitle is not None and not _names_a_sequel(subtitle):
        return Likeness.SHORTENED
    return Likeness.LOOSE if subtitle is not None or similarity >= 0.6 else Likeness.NONE


def _marks(title: str) -> list[str]:
    """The numbers and the words that tell the instalments of one title apart."""
    return [
        mark
        for word in words(title)
        for mark in (
            [word]
            if word in _FOLLOW_UPS or (word not in _NUMERALS and _ROMAN_WORD.fullmatch(word))
            else _DIGITS.findall(_NUMERALS.get(word, word))
        )
    ]


def _gist(title: str) -> str:
    return "".join(_NUMERALS.get(word, word) for word in words(title) if word not in _SMALL_WORDS)


def _swaps_a_word(a: str, b: str) -> bool:
    """Whether a difference is more than a slip: "hepatitis b" and "c", "hypertension" and "hypotension"."""
    first, second = ({_NUMERALS.get(word, word) for word in words(title)} for title in (a, b))
    ours, theirs = first - second, second - first
    if any(len(word) == 1 for word in ours) and any(len(word) == 1 for word in theirs):
        return True
    ours, theirs = ours - _SMALL_WORDS, theirs - _SMALL_WORDS
    return len(ours) == len(theirs) == 1 and OSA.distance(*ours, *theirs) > 1


def _subtitle(title: str, main: str) -> str | None:
    """What follows in `title` once its leading clauses have spelled the letters `main`."""
    clauses = title.split(BREAK)
    for count, start in enumerate(accumulate(map(letters, clauses)), 1):
        if len(start) >= len(main) - 1 and OSA.distance(start, main, score_cutoff=1) <= (
            len(main) >= DISTINCTIVE
        ):
            return BREAK.join(clauses[count:])
        if len(start) > len(main):
            break
    return None


def _names_a_sequel(subtitle: str) -> bool:
    """Whether a subtitle reads like "Part II", "2. Results" or "a reply"."""
    found = words(subtitle)
    return bool(found) and (
        found[0] in _NUMERALS
        or (found[0].isdecimal() and len(found[0]) < 3)
        or not _PARTS.isdisjoint(found[:1] + found[-2:-1])
        or not _FOLLOW_UPS.isdisjoint(found[:2] + found[-1:])
    )


def _quoted_likeness(title: str, citation: str) -> Likeness:
    """How well some run of a citation's clauses spells the title."""
    clauses = citation.split(BREAK)
    opening = letters(title)[:3]
    best = Likeness.NONE
    for start, clause in enumerate(clauses):
        if letters(without_article(clause.strip())).startswith(opening):
            best = max(best, _opening_likeness(title, clauses[start:]))
    return best


def _opening_likeness(title: str, clauses: list[str]) -> Likeness:
    """How well the leading clauses spell the title. Where the title ends in them is not marked."""
    rest = without_article(BREAK.join(clauses).strip())
    after = _subtitle(rest, letters(title))
    if after is not None:
        following = after.lstrip("| ").partition(BREAK)[0]
        return Likeness.LOOSE if _names_a_sequel(following) and not following.isdecimal() else Likeness.SAME
    runs = accumulate(rest.split(BREAK)[: title.count(BREAK) + 3], lambda run, clause: f"{run}|{clause}")
    likenesses = [_title_likeness(title, run) for run in runs]
    if Likeness.MISTYPED in likenesses:
        return Likeness.MISTYPED
    # Another subtitle may follow the shared main title, so a shortened title alone proves little.
    return min(max(likenesses), Likeness.LOOSE)


def _book_likeness(title: str, source: str) -> Likeness:
    likeness = _title_likeness(title, source)
    if likeness <= Likeness.LOOSE and len(source) >= 12 and _abbreviates(words(source), words(title)):
        return Likeness.SHORTENED
    return likeness
