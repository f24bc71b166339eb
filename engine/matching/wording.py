"""Titles and names reduced to what survives being typed, exported and converted."""

import html
import re
import string
import unicodedata

from rapidfuzz.distance import Indel

from sidecite.engine.text import family_name, fold

BREAK = "|"  # stands where a title may end or a subtitle begin
SMALL_WORDS = frozenset({"a", "an", "and", "at", "de", "der", "for", "from", "in", "of", "on", "the", "to"})

_MARKUP = re.compile(
    r"</?[a-zA-Z][\w:]*(?: [^<>]*=[^<>]*)?/?>"
    r"|\\(?:emph|ensuremath|(?:text|math|mkbib)[a-z]+|it|em|bf|sc|rm|[cuvHkr])\b ?|\\[\"'`^~=.]|[{}$\\]"
)
_GREEK = {
    letter: f" {unicodedata.name(chr(letter)).split()[-1].lower().replace('lamda', 'lambda')} "
    for letter in range(ord("α"), ord("ω") + 1)
}
_SIGNS = re.compile(r"[^\w|]|_")
_BREAKS = b':;.?!,()[]"|'
_PUNCTUATION = string.punctuation.encode()
_ASCII = bytes.maketrans(
    _PUNCTUATION, bytes(ord(BREAK) if sign in _BREAKS else ord(" ") for sign in _PUNCTUATION)
)
_WIDE_BREAKS = dict.fromkeys(map(ord, "—“”«»„。、"), BREAK)
_NOBODY = {"anonymous", "anon", "unknown", "others"}
_ARTICLES = ("the ", "a ", "an ")


def normalise(text: str) -> str:
    """Lower-case words without accents or markup, with `BREAK` wherever a clause ends."""
    if "&" in text:
        text = html.unescape(text).replace("&", " and ")
    if "<" in text or "\\" in text or "{" in text or "$" in text:
        text = _MARKUP.sub("", text)
    text = fold(text).replace(" - ", BREAK).replace("--", BREAK).replace(" – ", BREAK)
    if not text.isascii():
        text = text.translate(_WIDE_BREAKS | _GREEK)
    text = text.encode(errors="replace").translate(_ASCII).decode()
    if not text.isascii():
        text = _SIGNS.sub(" ", text)
    return " ".join(text.split()).strip("| ")


def letters(text: str) -> str:
    """Normalised text without its spaces and breaks, which sources lose and add freely."""
    return text.replace(" ", "").replace(BREAK, "")


def words(text: str) -> list[str]:
    return text.replace(BREAK, " ").split()


def significant(text: str) -> list[str]:
    return [word for word in words(text) if word not in SMALL_WORDS]


def abbreviates(a: str, b: str) -> bool:
    """Whether `b` begins with the words of `a`, either shortened, as "natl" is for "national"."""
    first, second = significant(a), significant(b)
    return 0 < len(first) <= len(second) and all(map(_shortens, first, second))


def _shortens(a: str, b: str) -> bool:
    short, full = sorted((a, b), key=len)
    contracted = len(short) > 3 and short[0] == full[0] and Indel.distance(a, b) == len(full) - len(short)
    return full.startswith(short) or contracted


def without_article(text: str) -> str:
    return text.partition(" ")[2] if text.startswith(_ARTICLES) else text


def surname(author: str) -> str:
    """The last word of the family name, normalised."""
    names = words(normalise(family_name(author))) or [""]
    return "" if names[-1] in _NOBODY else names[-1]
