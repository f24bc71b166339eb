"""What is compared of a work, whether it has a record, a citation string or only an id."""

import re

from msgspec import Struct

from sidecite.engine.formats.citations import read_web_of_science
from sidecite.engine.formats.identifiers import find_identifiers
from sidecite.engine.matching.wording import BREAK, normalise, surname, without_article, words
from sidecite.engine.records import Work

LONGEST_TEXT = 1000  # characters of a title or citation that are compared

_LINK = re.compile(r"(?:\b10\.\d+/|https?:)\S+")
_PREPRINT_DOI = re.compile(r"10\.(?:48550/|1101/\d|64898/|21203/|2139/|20944/|26434/|312\d\d/|36227/)")
_PREPRINT_VENUE = re.compile(r"rxiv|preprint|\bcorr\b|\bssrn\b|research square")
_YEAR = re.compile(r"(?<![\w./-])(1[6-9]\d\d|20\d\d)[a-z]?(?![\w/–-])")
_VOLUME_AND_PAGE = re.compile(
    r"\b(?!(?:19|20)\d\d\b)(\d{1,4}) ?(?:\([^()]{1,15}\)|, no\. \d+)? ?[,:] ?(?:pp?\. ?)?([A-Za-z]{0,4}\d+)"
)
# PubMed's own form names no author and no title: "Nat Rev Genet. 2012 Nov;13(11):770-80".
_BARE = re.compile(
    r"([^.,;]{2,80})\. (\d{4})[^.;]{0,20};([^(:]{0,20})(?:\([^:]{0,30}\))?(?::(\w*))?[-\w.,; ]{0,30}"
)
_FIRST_AUTHOR = re.compile(r"\W*(?:\d+\W+)?(?:[^\W\d]\.[ -]?)*(.*?)(?:[,;.(&]| and | et al| [A-Z]{1,3}\b|$)")
_LAST_INITIALS = re.compile(r"(?<= [A-Z])([A-Z]{0,2}) (?=[A-Z][a-z])")
_PARTICLES = {"al", "bar", "ben", "da", "de", "del", "den", "der", "di", "du", "el", "la", "le", "van", "von"}
_NUMBER = re.compile(r"\d+")


class Fingerprint(Struct, array_like=True, gc=False):
    """Texts are normalised. At most one of `title`, `citation` and `source` is set."""

    identifiers: dict[str, str]  # by scheme: "doi", "pmid", "arxiv"
    title: str = ""
    citation: str = ""  # a reference in any style, which may hold a title somewhere
    source: str = ""  # from a Web of Science reference: a journal or a book, often abbreviated
    author: str = ""  # the first author's surname
    people: str = ""  # the leading authors' whole names
    year: int = 0
    venue: str = ""
    volume: str = ""
    page: str = ""
    preprint: bool = False


def fingerprint(work: Work) -> Fingerprint:
    citation = work.citation[:LONGEST_TEXT]
    found = Fingerprint(
        _identifiers(work),
        title=without_article(normalise(work.title[:LONGEST_TEXT])),
        year=work.year or 0,
        venue=work.venue[:LONGEST_TEXT].lower(),
        volume=_number(work.volume),
        page=_number(work.pages),
    )
    if work.authors:
        found.author = surname(work.authors[0])
        found.people = " ".join(words(normalise(" ".join(work.authors[:3]))))
    if citation and not found.title:
        _read_citation(citation, found)
    found.preprint = _is_preprint(found)
    return found


def year_of(work: Work) -> int | None:
    """A work's year, if need be from its citation string."""
    return work.year or fingerprint(work).year or None


def _identifiers(work: Work) -> dict[str, str]:
    pmid, arxiv = work.pmid and f"pmid:{work.pmid}", work.arxiv and f"arxiv:{work.arxiv}"
    fields = (work.doi, pmid, arxiv, work.id, work.url, work.citation, work.venue)
    doi, pmid, arxiv = find_identifiers(*filter(None, fields))
    return {scheme: value for scheme, value in (("doi", doi), ("pmid", pmid), ("arxiv", arxiv)) if value}


def _number(text: str) -> str:
    """A volume or a first page, without the letters around it."""
    found = _NUMBER.search(text) if text else None
    return found[0].lstrip("0") if found else ""


def _read_citation(citation: str, found: Fingerprint) -> None:
    indexed = read_web_of_science(citation)
    if indexed and not _VOLUME_AND_PAGE.search(indexed.venue):  # Astronomers' style looks much the same.
        author, source = "".join(indexed.authors), indexed.venue
        year, volume, page = str(indexed.year), indexed.volume, indexed.pages
        found.source = without_article(normalise(source))
        found.venue = source.lower()
        found.people = " ".join(words(normalise(author)))
        # The family name comes first here, even when the given name is spelled out.
        author = _family_first(author)
    elif bare := _BARE.fullmatch(citation):
        source, year, volume, page = bare.groups("")
        author, found.venue = "", source.lower()
    else:
        found.citation = normalise(_LAST_INITIALS.sub(rf"\1{BREAK}", citation))
        found.people = " ".join(words(found.citation)[:12])
        author = first[1] if (first := _FIRST_AUTHOR.match(citation)) else ""
        year, volume, page = _numbers_in(citation)
    found.author = found.author or surname(author)
    found.year = found.year or int(year or 0)
    found.volume = found.volume or _number(volume)
    found.page = found.page or _number(page)


def _family_first(name: str) -> str:
    """The family name in "van der Merwe Nikolaas J.": the first word that is no particle."""
    return next((word for word in name.split() if word.lower() not in _PARTICLES), name) + ","


def _numbers_in(citation: str) -> tuple[str, str, str]:
    """The year, volume and first page. A year in brackets wins; else the last, as titles hold years too."""
    text = _LINK.sub("", citation)
    years = list(_YEAR.finditer(text))
    bracketed = [year for year in years if text[year.start() - 1 : year.start()] == "("]
    places = list(_VOLUME_AND_PAGE.finditer(text))
    pages = {place.start(2) for place in places}
    years = bracketed[:1] or [year for year in years if year.start() not in pages] or years
    volume, page = places[-1].groups() if places else ("", "")
    year = years[-1][1] if years else ""
    return (year, "", "") if page == year else (year, volume, page)  # as in "Visualization '96, 1996"


def _is_preprint(found: Fingerprint) -> bool:
    if doi := found.identifiers.get("doi"):
        return bool(_PREPRINT_DOI.match(doi))
    if venue := found.venue or found.citation:
        return bool(_PREPRINT_VENUE.search(venue))
    return "arxiv" in found.identifiers
