"""A work as the text of an entry."""

import re
from urllib.parse import quote

from sidecite.engine.formats.bibtex.style import Style
from sidecite.engine.formats.citations import omits_authors
from sidecite.engine.formats.fields import ORGANISATION
from sidecite.engine.formats.kinds import KINDS, UNKNOWN
from sidecite.engine.formats.latex import to_latex
from sidecite.engine.records import Work

_MEETING = re.compile(r"\b(?:conference|workshop|symposium|congress)\b", re.I)
_WORD = re.compile(r"\w+")


def format_entry(work: Work, key: str, style: Style) -> str:
    fields = {name: value for name, value in _fields(work, _kind(work), style).items() if value}
    return style.entry(entry_type(work, style), key, fields)


def entry_type(work: Work, style: Style) -> str:
    names = KINDS.get(_kind(work), UNKNOWN)
    return names.biblatex if style.biblatex else names.bibtex


def _kind(work: Work) -> str:
    if work.kind in KINDS:
        return work.kind if work.venue or work.kind != "article-journal" else ""
    return "" if not work.venue else "paper-conference" if _MEETING.search(work.venue) else "article-journal"


def _fields(work: Work, kind: str, style: Style) -> dict[str, str]:
    def text(value: str) -> str:
        return to_latex(value, style.encoding)

    journal = "journaltitle" if style.biblatex else "journal"
    venue = {"article-journal": journal, "paper-conference": "booktitle", "chapter": "booktitle"}
    publisher = {"thesis": "institution" if style.biblatex else "school", "report": "institution"}
    described = work.title or work.venue
    authors = [_name(text(author)) for author in work.authors if author.strip(", ")]
    return {
        "author": " and ".join([*authors, "others"] if omits_authors(work) else authors),
        "title": _title(work.title, style.encoding),
        venue.get(kind, "howpublished"): text(work.venue),
        "date" if style.biblatex else "year": str(work.year or ""),
        "volume": text(work.volume),
        "number": text(work.issue),
        "pages": "--".join(map(text, re.split(r"[-–]+", work.pages))),
        publisher.get(kind, "publisher"): text(work.publisher),
        "doi": _verbatim(work.doi),
        "pmid": _verbatim(work.pmid),
        "eprint": _verbatim(work.arxiv),
        "eprinttype" if style.biblatex else "archiveprefix": work.arxiv and "arXiv",
        "url": "" if work.doi else _verbatim(work.link),
        # The citation string that the rest was read from is printed only if there is nothing else to print.
        "annote" if described else "note": text(_known_as(work)),
    }


def _known_as(work: Work) -> str:
    if work.citation or work.title:
        return work.citation
    return f"doi:{work.doi}" if work.doi else "" if work.venue else work.id


def _verbatim(value: str) -> str:
    """Identifiers and links are not LaTeX; what would break the file is encoded as in a URL."""
    return re.sub(r'[^!-~]|[{}\\"]', lambda sign: quote(sign[0]), value)


def _name(latex: str) -> str:
    """Braces keep BibTeX from splitting an organisation's name, or a name with too many parts."""
    organisation = ORGANISATION.search(latex) if "," not in latex else re.search(r"\band\b", latex, re.I)
    family, *rest = [part.strip() for part in latex.strip(", ").split(",")]
    if organisation or len(rest) > 2:
        return f"{{{latex}}}"
    if rest and re.fullmatch("[A-Z]{1,3}", rest[0]):  # BibTeX would take "MI" for one given name.
        rest[0] = " ".join(f"{letter}." for letter in rest[0])
    return ", ".join([family, *reversed(rest)])  # It wants "Jr" before the given names.


def _title(title: str, encoding: str) -> str:
    """Braces guard the capitals that a style must not lower: acronyms and, in a sentence, proper names."""
    if title.isupper():
        return to_latex(title, encoding)
    words = title.split()
    capitals = [word[0].isupper() for word in words[1:] if len(word) > 3]
    in_sentence_case = 2 * sum(capitals) <= len(capitals)

    def guarded(number: int, word: str) -> str:
        latex = to_latex(word, encoding)
        inner = any(part[1:] != part[1:].lower() for part in _WORD.findall(word))
        proper = number and in_sentence_case and word != word.lower() and words[number - 1][-1] not in ":.?!"
        if not (inner or proper):
            return latex
        return f"{{{{{latex}}}}}" if latex.startswith("\\") else f"{{{latex}}}"

    return " ".join(guarded(number, word) for number, word in enumerate(words))
