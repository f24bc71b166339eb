"""Citation keys that look like a file's own. Patterns are written as JabRef writes them."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import lru_cache
from itertools import count, product
from string import ascii_lowercase

from sidecite.engine.formats.entries import Entry
from sidecite.engine.records import Work
from sidecite.engine.text import family_name, fold

DEFAULT_PATTERN = "[auth][year]"
_SAMPLE = 60
_MARKER = re.compile(r"\[([A-Za-z.]+)(\d{0,2})((?::\w+)*)\]")
_SMALL_WORDS = set(
    "a an the of on in at to for from with by and or as is are der die das le la les el".split()  # noqa: SIM905
)
_MODIFIERS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "capitalize": lambda text: text[:1].upper() + text[1:],
}


def _plain(text: str) -> str:
    """ASCII letters and digits, in the case they had."""
    return "".join(
        re.sub(r"[^a-zA-Z0-9]", "", fold(sign).capitalize() if sign.isupper() else fold(sign))
        for sign in text
    )


@lru_cache(maxsize=2 * _SAMPLE)
def _parts(work: Work) -> tuple[list[str], list[str]]:
    """Family names, and the first telling words of the title. Words stand in for authors that are unknown."""
    words = [_plain(word) for word in (work.name if work.title else work.venue or work.name).split()[:20]]
    words = [word for word in words if word and word.lower() not in _SMALL_WORDS]
    names = [_plain(family_name(author)) for author in work.authors[:10]]
    names = [name.capitalize() if name.isupper() else name for name in names if name]
    return names or [word[:24] for word in words[:1]] or ["Work"], words


def _marker(name: str, number: int | None, work: Work) -> str | None:
    names, words = _parts(work)
    year = str(work.year or "")
    match name:
        case "auth" | "authorLast":
            return names[0 if name == "auth" else -1][:number]
        case "authors":
            return "".join(names[:number]) + ("EtAl" if number and len(names) > number else "")
        case "authEtAl":
            return "And".join(names) if len(names) < 3 else f"{names[0]}EtAl"
        case "auth.etal":
            return ".".join(names) if len(names) < 3 else f"{names[0]}.etal"
        case "authorsAlpha":
            initials = "".join(name[0] for name in names)
            return names[0][:3] if len(names) == 1 else initials if len(names) < 5 else f"{initials[:3]}+"
        case "year" | "shortyear":
            return year if name == "year" else year[2:]
        case "veryshorttitle" | "shorttitle" | "camel" | "title":
            length = number or {"veryshorttitle": 1, "shorttitle": 3}.get(name)
            return "".join(map(_MODIFIERS["capitalize"], words[:length]))
        case "firstpage":
            return _plain(work.pages.partition("-")[0])
    return None


def _expand(pattern: str, work: Work) -> str:
    def value(marker: re.Match[str]) -> str:
        text = _marker(marker[1], int(marker[2]) if marker[2] else None, work) or ""
        for modifier in marker[3].split(":")[1:]:
            text = _MODIFIERS.get(modifier, str)(text)
        return text

    return re.sub(r"[^\w:.+/-]", "", _MARKER.sub(value, pattern), flags=re.A).strip("_:.-/")


def is_known(pattern: str) -> bool:
    """Whether every marker in a pattern is one that can be filled in here."""
    names = [name for name, _, _ in _MARKER.findall(pattern)]
    return 0 < len(names) == pattern.count("[") and all(
        _marker(name, None, Work("")) is not None for name in names
    )


def _candidates() -> Iterator[str]:
    """The patterns of the common managers and of hand-kept files, simplest first."""
    authors = ("auth", "auth:lower", "authEtAl", "authors2", "authors3", "authors", "authorsAlpha", "auth3")
    words = ("[veryshorttitle:lower]", "[veryshorttitle]", "[shorttitle]")
    for author, year, gap in product(authors, ("[year]", "[shortyear]"), ("", "_", ":", "-")):
        yield f"[{author}]{gap}{year}"
        if author in authors[:2]:
            yield f"[{author}]{gap}{year}[firstpage]"
            for word in words:
                yield f"[{author}]{gap}{year}{gap}{word}"
                yield f"[{author}]{gap}{word}{gap}{year}"


def usual_pattern(entries: Sequence[Entry]) -> str:
    """The pattern that explains most of the keys, judged on entries from all through the file."""
    usable = [entry for entry in entries if entry.key and entry.work.authors and entry.work.year]
    sample = usable[:: len(usable) // _SAMPLE + 1]

    def fit(pattern: str) -> int:
        keys = ((entry.key, _expand(pattern, entry.work)) for entry in sample)
        return sum(key == made or (key[:-1] == made and key[-1] in "abcd") for key, made in keys)

    return max(_candidates(), key=fit)


def new_key(work: Work, pattern: str = DEFAULT_PATTERN, taken: Container[str] = ()) -> str:
    """A key by the pattern, with a letter added if it is `taken`: in lower case, as BibTeX ignores case."""
    stem = _expand(pattern, work) or _expand(DEFAULT_PATTERN, work)
    suffixes = ("".join(letters) for length in count() for letters in product(ascii_lowercase, repeat=length))
    return next(stem + suffix for suffix in suffixes if (stem + suffix).lower() not in taken)
