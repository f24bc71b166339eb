"""How works are described on screen."""

from sidecite.engine.records import Work
from sidecite.engine.text import brief, family_name

NAMED_AUTHORS = 3


def byline(work: Work) -> str:
    """Such as "Robinson, McCarthy, Smyth · 2010 · Bioinformatics". A citation string says it all itself."""
    if not work.title:
        return work.doi if work.citation else ""
    names = ", ".join(map(family_name, work.authors[:NAMED_AUTHORS]))
    names += " et al." * (len(work.authors) > NAMED_AUTHORS)
    return " · ".join(filter(None, (names, str(work.year or ""), work.venue))) or work.doi


def quoted(text: str) -> str:
    return f"“{brief(text)}”"
