"""Citation strings: splitting an exported reference list, and reading the facts in one reference."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sidecite.engine.formats.fields import find_year, page_range, person, split_list, tidy, work_id
from sidecite.engine.formats.identifiers import find_identifiers
from sidecite.engine.records import Work

LONGEST_CITATION = 4000  # What follows is kept, but not searched for facts.

_CAPITAL = r"[^\W\d_a-zß-ÿ]"
_FAMILY = rf"(?:[a-z']{{1,4}} ){{0,2}}(?:[a-z]{{1,2}}['’-])?{_CAPITAL}[\w'’-]*+(?: [\w'’-]{{2,}}+){{0,2}}?"
_DOTTED = rf"(?:{_CAPITAL}[a-z]?\.[ -]{{0,2}}|[a-z]\.|{_CAPITAL}-){{0,4}}{_CAPITAL}\."
_AUTHOR = re.compile(
    rf"({_FAMILY}(?:,? {_DOTTED}| [A-Z](?:-?[A-Z]){{0,2}}(?=[,;.]| \(| Jr))),?(?: (?:Jr|II+|\drd|\dnd)\b\.?)?"
    r"(?:[,;.]? (?:& |and )?|[,;.]?$)(?:et al\.?[,;.]? (?:\. )?)?"
)
_INITIAL = re.compile(rf"(?:\.|{_CAPITAL})$")
_BRACKETED_YEAR = re.compile(r"\(((?:1\d|20)\d\d)[a-z]?\)")
_WOS = re.compile(
    r"(?:(?P<author>[^,;]{1,100}(?:, [A-Z][^,;\d]{0,20})??), )?(?P<year>(?:1\d|20)\d\d), (?P<source>[^;]*?)"
    r"(?:, V(?P<volume>[\dA-Z][^ ,]{0,9}))?(?:, [Pp](?P<page>[A-Za-z]{0,3}\d[^ ,]*|[IVXLCivxlc]+))?"
    r"(?:, (?:ARTN|UNSP) (?P<number>[^ ,]+))?(?:, (?:DOI|PII|PMID) .*)?"
)
_VANCOUVER = re.compile(
    r"[.,]? (?P<year>(?:1\d|20)\d\d)(?: [A-Za-z][\w -]{2,12})?; ?(?P<volume>[^():]{0,20})"
    r"(?:\((?P<issue>[^()]{1,20})\))?(?:: ?(?P<pages>\w+(?:[-–]\w+)?))?"
)
_NUMBERS = re.compile(
    r"(?:, (?P<volume>\d[\w-]{0,9})(?: [A-Z]{4})?"
    r"(?: ?\((?P<issue>[^()]{1,20})\)|, (?P<number>\d[\d-]{0,6})(?=,|$))?(?=[,.]|$)|(?=, pp?\. ))"
    r"(?:, art\. no\. \w+)?"
    r"(?:\.?, (?:pp?\. )?(?P<pages>[a-zA-Z]{0,2}\d+(?: ?[-–] ?\w+)?|[ivx]+-[ivx]+)\b)?"
)


def cited_works(exported: str) -> Iterator[Work]:
    """The works in a Web of Science list, which has one a line, or in a Scopus list, which has semicolons."""
    for line in exported.split("\n"):
        for citation in _split(tidy(line)):
            work = replace(parse_citation(citation), title="")  # A title would pass it off as a record.
            yield replace(work, id=work_id(work))


def _split(line: str) -> Iterator[str]:
    """Scopus puts semicolons between references, but also between authors and inside titles."""
    parts: list[str] = []
    dated = False
    for piece in filter(None, map(str.strip, line.removesuffix(";").split("; "))):
        has_year = bool(_BRACKETED_YEAR.search(piece))
        if parts and not _continues(parts[-1], dated, piece, has_year):
            yield "; ".join(parts)
            parts, dated = [], False
        parts.append(piece)
        dated |= has_year
    if parts:
        yield "; ".join(parts)


def _continues(previous: str, dated: bool, piece: str, has_year: bool) -> bool:
    if dated:
        return not (_BRACKETED_YEAR.fullmatch(previous[-6:]) or has_year or _AUTHOR.match(piece))
    lone_name = len(previous) < 50 and ", " not in previous and _INITIAL.search(previous)
    return bool(lone_name) or not _AUTHOR.match(piece)


def parse_citation(citation: str) -> Work:
    """What a citation string says, in the styles of Web of Science, Scopus, PubMed and APA. It gets no id."""
    text = citation[:LONGEST_CITATION]
    doi, pmid, arxiv = find_identifiers(text)
    work = read_web_of_science(text) or _prose(text)
    return replace(work, citation=citation, doi=doi, pmid=pmid, arxiv=arxiv)


def read_web_of_science(text: str) -> Work | None:
    found = _WOS.fullmatch(text)
    if not found:
        return None
    author = (found["author"] or "").strip("*")
    pages = found["page"] or found["number"] or ""
    return Work(
        "",
        authors=() if author in ("", "[Anonymous]") else (person(author),),
        year=int(found["year"]),
        venue=found["source"],
        volume=found["volume"] or "",
        pages=pages,
    )


def _leading_authors(text: str) -> tuple[list[str], str]:
    """The names with initials at the start of a text, and the rest of it."""
    names, position = [], 0
    while found := _AUTHOR.match(text, position):
        names.append(found[1])
        position = found.end()
    return names, text[position:]


def read_authors(text: str) -> list[str]:
    """A list of names with semicolons or "and" between them or, if they have initials, commas."""
    text = re.sub(r" \(\d+\)", "", text)  # Scopus's author ids
    if ";" in text:
        return [person(name) for name in split_list(text)]
    names, rest = _leading_authors(f"{text}, ")
    return [person(name) for name in (text.split(" and ") if rest.strip(" .,") else names)]


def read_source(text: str) -> tuple[str, str, str, str]:
    """The venue, volume, issue and pages in "Science, 138 (3542), pp. 781-788" and its like."""
    found = _NUMBERS.search(text)
    if not found:
        return re.split(r", ,|, Cited \d", text)[0].strip(" ,."), "", "", ""
    issue = found["issue"] or found["number"] or ""
    return text[: found.start()].strip(), found["volume"] or "", issue, page_range(found["pages"] or "")


def _prose(text: str) -> Work:
    names, rest = _leading_authors(text)
    title, source = "", ("", "", "", "")
    dated = _BRACKETED_YEAR.search(rest)
    year = int(dated[1]) if dated else find_year(rest)
    if numbers := _VANCOUVER.search(rest):  # Title. Venue. 2014;15(12):550.
        title, venue = _first_sentence(rest[: numbers.start()]) if names else ("", rest[: numbers.start()])
        source = (
            venue,
            numbers["volume"].strip(" ."),
            numbers["issue"] or "",
            page_range(numbers["pages"] or ""),
        )
        year = int(numbers["year"])
    elif dated and rest.endswith(f", {dated[0]}"):  # Title, Venue, 15, 12, pp. 1-9, (2014)
        source = read_source(rest[: dated.start() - 2])
        title, _, venue = source[0].rpartition(", ") if any(source[1:]) else (source[0], "", "")
        source = venue, *source[1:]
    elif dated and rest.startswith(f"{dated[0]}."):  # (2014). Title. Venue, 15(12), 550.
        title, after = _first_sentence(rest[dated.end() + 1 :].strip())
        source = read_source(after)
    elif dated and dated.end() < len(rest) - 1:  # Title (2014) Venue, 15 (12), pp. 1-9
        title, source = rest[: dated.start()], read_source(rest[dated.end() :])
    venue, volume, issue, pages = source
    authors = tuple(map(person, names))
    return Work("", title.strip(" ,."), "", authors, year, venue, volume, issue, pages)


def _first_sentence(text: str) -> tuple[str, str]:
    """A title and what follows it. With only one sentence, that is what follows."""
    parts = re.split(r"(?<!\b[A-Z])(?<!\bvs)\. (?=[A-Z]|[a-z]+[A-Z])|(?<=[?!]) (?=[^.]*$)", text, maxsplit=1)
    return (parts[0], parts[1]) if len(parts) > 1 else ("", text)


def completed(work: Work) -> Work:
    """A merely cited work, with the gaps that its citation string or its id can fill."""
    if work.title:
        return work
    parsed = parse_citation(work.citation)
    if parsed.venue and not (parsed.title or parsed.volume or work.volume or parsed.doi or work.doi):
        parsed = replace(
            parsed, title=parsed.venue, venue=""
        )  # Indexes put a book's title where a journal goes.
        work = replace(work, venue="")
    parsed = replace(parsed, kind="article-journal" if parsed.venue and parsed.volume else "")
    named = find_identifiers(work.id)._asdict()
    return Work(
        **{
            name: getattr(work, name) or named.get(name) or getattr(parsed, name)
            for name in Work.__struct_fields__
        }
    )
