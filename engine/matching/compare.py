"""Whether two fingerprints are one work. A wrong match hides a suggestion, so doubt counts against.

The `_same_...` functions give None where the fingerprints do not tell.
"""

import re

from rapidfuzz.distance import OSA

from sidecite.engine.matching.fingerprint import Fingerprint
from sidecite.engine.matching.titles import Likeness, book_likeness, quoted_likeness, title_likeness
from sidecite.engine.matching.wording import abbreviates, letters, normalise, significant, words

DISTINCTIVE = 20  # letters from which a title can stand without an author or a year
PREPRINT_YEARS = 5


def agreement(a: Fingerprint, b: Fingerprint) -> int:
    """Zero for different works; otherwise, the higher the surer."""
    schemes = a.identifiers.keys() & b.identifiers.keys()
    identified = any(a.identifiers[scheme] == b.identifiers[scheme] for scheme in schemes)
    authors, placed = _same_author(a, b), _same_place(a, b)
    # Titles cost the most to compare, so each case asks about them last.
    if identified:
        # Reference managers attach wrong identifiers, and chapters carry their book's.
        likeness = _likeness(a, b)
        accepted = likeness or not (a.title and b.title) or (authors and _near_in_time(a, b))
    elif schemes and a.preprint == b.preprint:
        # An archive may give an article a second DOI, but nothing else may differ then.
        if not authors or a.year != b.year or placed is False:
            return 0
        likeness = _likeness(a, b)
        accepted = likeness == Likeness.SAME
    elif placed and _near_in_time(a, b):
        likeness = _likeness(a, b)
        accepted = _confirms_place(a, b, likeness, authors)
    elif placed is False or authors is False:
        return 0
    else:
        likeness = _likeness(a, b)
        accepted = _described_alike(a, b, likeness, authors)
    if not accepted:
        return 0
    return 1 + 40 * identified + 16 * bool(placed) + 2 * likeness + bool(authors) + 3 * (a.year == b.year)


def _confirms_place(a: Fingerprint, b: Fingerprint, likeness: Likeness, authors: bool | None) -> bool:
    """Another journal has the same volume and page, and two letters may share a page."""
    if a.title and b.title:
        return likeness >= (Likeness.LOOSE if authors else Likeness.SHORTENED)
    return likeness > Likeness.LOOSE or _same_venue(a, b) if authors is None else authors


def _described_alike(a: Fingerprint, b: Fingerprint, likeness: Likeness, authors: bool | None) -> bool:
    if likeness <= Likeness.LOOSE:
        return bool(authors) and _in_unpaged_volume(a, b)
    distinctive = all(len(letters(one.title or one.citation or one.source)) >= DISTINCTIVE for one in (a, b))
    if authors is None:
        return _near_in_time(a, b) and (distinctive or (likeness == Likeness.SAME and a.year == b.year != 0))
    # Editions and reprints keep a title for decades, but in one journal that is a yearly report.
    return _near_in_time(a, b) or (distinctive and likeness == Likeness.SAME and not _same_venue(a, b))


def _likeness(a: Fingerprint, b: Fingerprint) -> Likeness:
    if not a.title:
        a, b = b, a
    if not a.title:
        same = letters(a.citation or a.source) == letters(b.citation or b.source) != ""
        return Likeness.SAME if same and (a.citation or not (a.volume or b.volume)) else Likeness.NONE
    if b.title:
        return title_likeness(a.title, b.title)
    if b.citation:
        return quoted_likeness(a.title, b.citation)
    return book_likeness(a.title, b.source) if b.source and not b.volume else Likeness.NONE


def _near_in_time(a: Fingerprint, b: Fingerprint) -> bool:
    """Online-first articles are dated a year apart, and preprints more."""
    allowed = PREPRINT_YEARS if a.preprint or b.preprint else 1
    near = not (a.year and b.year) or abs(a.year - b.year) <= allowed
    # A citation may hold other years than its own, in the title or the journal's name.
    return near or str(a.year) in words(b.citation) or str(b.year) in words(a.citation)


def _same_author(a: Fingerprint, b: Fingerprint) -> bool | None:
    if not (a.author and b.author):
        return None
    if a.author == b.author or a.author in b.people.split() or b.author in a.people.split():
        return True
    short, long = sorted((a.author, b.author), key=len)
    # One may have its particles joined on, and a slip or a spelled-out umlaut as well.
    ending = long[-len(short) - 1 :] if len(short) > 5 else long
    return len(short) >= 4 and (long.endswith(short) or OSA.distance(short, ending, score_cutoff=1) <= 1)


def _same_place(a: Fingerprint, b: Fingerprint) -> bool | None:
    """Whether both start on one page of one volume."""
    if a.preprint or b.preprint:
        return None
    if a.page and (a.volume, a.page) == (b.volume, b.page) and a.volume:
        return True
    for cited, other in ((a, b), (b, a)):
        # Which numbers of a citation are its volume and page is only a guess.
        if (
            cited.citation
            and other.page
            and {other.volume, other.page} <= {*re.findall(r"\d+", cited.citation)}
        ):
            return None if cited.volume == other.volume else True
    if a.volume and b.volume:
        return False if a.volume != b.volume or (a.page and b.page) else None
    if a.page and b.page and (a.source or b.source) and _same_venue(a, b):
        return a.page == b.page  # a chapter, which Web of Science cites by its book
    return None


def _same_venue(a: Fingerprint, b: Fingerprint) -> bool:
    if a.citation or b.citation:
        venue, cited = (b.venue, a.citation) if a.citation else (a.venue, b.citation)
        venue, found = normalise(venue), significant(cited)
        return any(abbreviates(venue, " ".join(found[start : start + 12])) for start in range(len(found)))
    short, full = sorted((normalise(a.venue), normalise(b.venue)), key=lambda venue: len(significant(venue)))
    initials = "".join(word[0] for word in significant(full))
    return abbreviates(short, full) or (len(short) > 2 and initials.startswith(short))


def _in_unpaged_volume(a: Fingerprint, b: Fingerprint) -> bool:
    """All that there is to go by when a reference has no title and the journal has no page numbers."""
    unpaged = any(one.source and not one.page for one in (a, b))
    return unpaged and a.year == b.year and a.volume == b.volume != "" and _same_venue(a, b)
