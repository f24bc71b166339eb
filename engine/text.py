"""Small text helpers that several parts share."""

import re
import unicodedata

_MARKS = re.compile("[\u0300-\u036f]")
_UNMARKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
CAPITAL = r"[^\W\d_a-zß-ÿ]"  # Beyond Latin-1, this lets small letters through too.
_INITIALS = rf"(?:{CAPITAL}(?:[a-z]?\.[ -]?|[ -])){{0,4}}{CAPITAL}|{CAPITAL}(?:-?{CAPITAL}){{1,2}}"
_INITIALS_LAST = re.compile(rf"(.*?[^\s.])(?: [JS]r\.?)? ((?:{_INITIALS})\.?)")
_GENERATIONS = frozenset({"Jr", "Jr.", "Sr", "Sr.", "II", "III", "2nd", "3rd"})
_LONGEST_NAME = 200


def fold(text: str) -> str:
    """Drop case and accents, so that spellings of one word compare equal."""
    if text.isascii():
        return text.lower()
    return _MARKS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_UNMARKED)


def split_name(author: str) -> tuple[str, str]:
    """The family and given names in "Family, Given", "Family GN" or "Given Family"."""
    family, comma, given = author.partition(",")
    if comma:
        return family.strip(), given.strip()
    given, _, family = split_generation(author)[0].rpartition(" ")
    return split_initials(author) or (family, given)


def split_initials(name: str) -> tuple[str, str] | None:
    """The family name and initials, if `name` is in the Vancouver style: "Love MI" or "van Berg J.-P."."""
    if "," in name or len(name) > _LONGEST_NAME:
        return None
    found = _INITIALS_LAST.fullmatch(split_generation(name)[0])
    return (found[1], found[2]) if found and found[2].rstrip(".")[-1].isupper() else None


def split_generation(name: str) -> tuple[str, str]:
    """A name, and the "Jr" or "III" that ends it. After a single word, as in "Ivanov II", it is initials."""
    words = name.split()
    generation = words.pop() if len(words) > 2 and words[-1] in _GENERATIONS else ""
    return " ".join(words).removesuffix(","), generation


def family_name(author: str) -> str:
    return split_name(author)[0]


def counted(number: int, noun: str) -> str:
    """A count with its noun: "1 work", "1,200 works"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def brief(text: str, most: int = 60) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"
