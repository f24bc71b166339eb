"""Small text helpers that several parts share."""

import re
import unicodedata

_MARKS = re.compile("[\u0300-\u036f]")
_UNMARKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


def fold(text: str) -> str:
    """Drop case and accents, so that spellings of one word compare equal."""
    if text.isascii():
        return text.lower()
    return _MARKS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_UNMARKED)


def family_name(author: str) -> str:
    """The family name in "Family, Given" or "Given Family"."""
    family, comma, _ = author.partition(",")
    return family.strip() if comma else author.strip().rpartition(" ")[2]


def counted(number: int, noun: str) -> str:
    """A count with its noun: "1 work", "1,200 works"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def brief(text: str, most: int = 60) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"
