"""Citation strings: splitting an exported reference list, and reading the facts in one reference."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sidecite.engine.formats.fields import find_year, page_range, person, split_list, tidy, work_id
from sidecite.engine.formats.identifiers import find_identifiers
from sidecite.engine.records import Work
from sidecite.engine.text import CAPITAL

LONGEST_CITATION = 4000  # What follows is kept, but not searched for facts.

_FAMILY = rf"(?:[a-z']{{1,4}} ){{0,2}}(?:[a-z]{{1,2}}['’-])?{CAPITAL}[\w'’-]*+(?: [\w'’-]{{2,}}+){{0,2}}?"
_DOTTED = rf"(?:{CAPITAL}[a-z]?\.[ -]{{0,2}}|[a-z]\.|{CAPITAL}-){{0,4}}{CAPITAL}\."
_AUTHOR = re.compile(
    rf"({_FAMILY}(?:,? {_DOTTED}"
    rf"| [A-Z](?:-?[A-Z]){{0,2}}(?=[,;.:]| \(| Jr| et al| and | &))),?(?: (?:Jr|II+|\drd|\dnd)\b\.?)?"
    r"(?:[,;.:]? (?:& |and )?|[,;.]?$)(?:et al\.?[,;.]? (?:\. )?)?"
)
_INITIALS_FIRST = re.compile(rf"({_DOTTED} ?{_FAMILY})(?:,? and |, |,? et al\.,? )")
_ET_AL = re.compile(r"\bet al\b")
_INITIAL = re.compile(rf"(?:\.|{CAPITAL})$")
_BRACKETED_YEAR = re.compile(r"\(((?:1\d|20)\d\d)(?:[a-z]| [A-Z][a-z]{2})?\)")
_WOS = re.compile(
    r"(?:(?P<author>[^,;]{1,100}(?:, [A-Z][^,;\d]{0,20})??), )?(?P<year>(?:1\d|20)\d\d), (?P<source>[^;]*?)"
    r"(?:, V(?P<volume>[\dA-Z][^ ,]{0,9}))?(?:, [Pp](?P<page>[A-Za-z]{0,3}\d[^ ,]*|[IVXLCivxlc]+))?"
    r"(?:, (?:ARTN|UNSP) (?P<number>[^ ,]+))?(?:, (?:DOI|PII|PMID) .*)?"
)
_VANCOUVER = re.compile(
    r"[.,]? (?P<year>(?:1\d|20)\d\d)(?: [A-Za-z][\w -]{2,12})?(?:; ?|, ?(?=\d+[(:,]))"
    r"(?P<volume>[^():,]{0,20})"
    r"(?:\((?P<issue>[^()]{1,20})\))?(?:[:,] ?(?P<pages>\w+(?:[-–]\w+)?))?"
)
_NUMBERS = re.compile(
    r"(?:, (?P<volume>\d[\w-]{0,9})(?: [A-Z]{4})?"
    r"(?: ?\((?P<issue>[^()]{1,20})\)|, (?P<number>\d[\d-]{0,6})(?=,|$))?(?=[,.]|$)|(?=, pp?\. ))"
    r"(?:, art\. no\. \w+)?"
    r"(?:\.?, (?:pp?\. )?(?P<pages>[a-zA-Z]{0,2}\d+(?: ?[-–] ?\w+)?|[ivx]+-[ivx]+)\b)?"
)
_LEADING_YEAR = re.compile(r"((?:1\d|20)\d\d)[a-z]?[.,](?= )")
_LAST_NUMBERS = re.compile(
    r"[.,]? (?P<volume>\d{1,4})(?: ?\((?P<issue>[^()]{1,20})\))?"
    r"(?:[,:] ?(?:pp?\. ?)?(?P<pages>[A-Za-z]{0,4}\d[\w.]{0,15}?(?:[-–]\w{1,8})?)(?:\.e\d+)?)?[. ]*$"
)
_SCOPUS_SOURCE = re.compile(r" (?:(?![a-z]{5}\. ).)*?(?:, ,|, pp?\. |, \d+(?: \(\d+\))?$)")
_SPRINGER_END = re.compile(r"[\d)]: ?\w+(?:[-–]\w+)?[. ]*$")
_TRAILER = re.compile(r"\s*(?:\bdoi\b|https?://|\bPMID\b|\b10\.\d{4,9}/).*", re.I)
_SENTENCE_END = re.compile(r"(?<!\bvs)\. (?=[A-Z(]|[a-z]+[A-Z])|(?<=[?!]) (?=[A-Z])")
_ABBREVIATED = re.compile(r"(?:[A-Z][\w-]{0,12} ?){1,3}")

_Source = tuple[str, str, str, str]  # venue, volume, issue, pages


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
    """What a citation string says, in the styles of the big indexes and publishers. It gets no id."""
    text = " ".join(citation[:LONGEST_CITATION].split())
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
    name = _INITIALS_FIRST if _INITIALS_FIRST.match(text) else _AUTHOR
    while found := name.match(text, position):
        names.append(found[1])
        position = found.end()
    return names, text[position:]


def omits_authors(work: Work) -> bool:
    """Whether its authors are only those that its citation string names before "et al"."""
    text = " ".join(work.citation[:LONGEST_CITATION].split())
    names, rest = _leading_authors(text)
    cut_short = _ET_AL.search(text.removesuffix(rest)) or _ET_AL.match(rest)
    return bool(cut_short) and 0 < len(work.authors) <= len(names)


def read_authors(text: str) -> list[str]:
    """A list of names with semicolons or "and" between them or, if they have initials, commas."""
    text = re.sub(r" \(\d+\)", "", text)  # Scopus's author ids
    if ";" in text:
        return [person(name) for name in split_list(text)]
    names, rest = _leading_authors(f"{text}, ")
    return [person(name) for name in (text.split(" and ") if rest.strip(" .,") else names)]


def read_source(text: str) -> _Source:
    """The venue, volume, issue and pages in "Science, 138 (3542), pp. 781-788" and its like."""
    found = _NUMBERS.search(text)
    if not found:
        return re.split(r", ,|, Cited \d", text)[0].strip(" ,."), "", "", ""
    issue = found["issue"] or found["number"] or ""
    return text[: found.start()].strip(), found["volume"] or "", issue, page_range(found["pages"] or "")


def _prose(text: str) -> Work:
    names, rest = _leading_authors(text)
    if _VANCOUVER.match(f" {rest}"):  # MEDLINE's terse "Biochem J. 1972;129:605" names a journal, no person.
        names, rest = [], text
    dated = _LEADING_YEAR.match(rest) or _BRACKETED_YEAR.search(rest)
    year = int(dated[1]) if dated else find_year(rest)
    title, source = "", ("", "", "", "")
    if numbers := _VANCOUVER.search(rest):  # Title. Venue. 2014;15(12):550.
        divide = _at_last_comma if _INITIALS_FIRST.match(text) else _title_and_source
        title, venue = divide(rest[: numbers.start()]) if names else ("", rest[: numbers.start()])
        pages = page_range(numbers["pages"] or "")
        source, year = (
            (venue, numbers["volume"].strip(" ."), numbers["issue"] or "", pages),
            int(numbers["year"]),
        )
    elif dated:
        title, source = _around_year(rest[: dated.start()], rest[dated.end() :])
    elif names and year is None and _LAST_NUMBERS.search(bare := _TRAILER.sub("", rest)):
        title, source = _numbered_last(bare)  # Nature's style, cut off before the year
    venue, volume, issue, pages = source
    return Work("", title.strip(" ,."), "", tuple(map(person, names)), year, venue, volume, issue, pages)


def _around_year(before: str, after: str) -> tuple[str, _Source]:
    """The title and source in the styles that put the year in brackets."""
    before, after = _TRAILER.sub("", before), _TRAILER.sub("", after)
    if before.endswith(", ") and not after:  # Scopus: Title, Venue, 15, 12, pp. 1-9, (2014)
        source = read_source(before[:-2])
        title, _, venue = source[0].rpartition(", ") if any(source[1:]) else (source[0], "", "")
        return title, (venue, *source[1:])
    if not after.strip(". "):  # Nature: Title. Venue 15, 1-9 (2014).
        return _numbered_last(before)
    if (not before or _SPRINGER_END.search(after)) and not _SCOPUS_SOURCE.match(after):
        # APA and Springer: (2014) Title. Venue 15(12):1-9. Anything before it is a name that was not read.
        return _numbered_last(after.lstrip(".: "))
    return before, read_source(after)  # older Scopus: Title (2014) Venue, 15 (12), pp. 1-9


def _numbered_last(text: str) -> tuple[str, _Source]:
    numbers = _LAST_NUMBERS.search(text)
    if not numbers:  # a book, or a page on the web
        return _SENTENCE_END.split(text)[0], ("", "", "", "")
    title, venue = _title_and_source(text[: numbers.start()])
    return title, (venue, numbers["volume"], numbers["issue"] or "", page_range(numbers["pages"] or ""))


def _at_last_comma(text: str) -> tuple[str, str]:
    """Styles that put initials first part the title from the venue with a comma."""
    title, _, venue = text.rpartition(", ")
    return title, venue


def _title_and_source(text: str) -> tuple[str, str]:
    """The venue is the last sentence, with the abbreviations before it: "N. Engl. J. Med"."""
    ends = list(_SENTENCE_END.finditer(text))
    while len(ends) > 1 and _ABBREVIATED.fullmatch(text[ends[-2].end() : ends[-1].start()]):
        ends.pop()
    if not ends or (len(text[: ends[-1].start()]) < 12 and _ABBREVIATED.fullmatch(text[: ends[-1].start()])):
        return "", text
    return text[: ends[-1].start()], text[ends[-1].end() :]


def completed(work: Work) -> Work:
    """A merely cited work, with the gaps that its citation string or its id can fill."""
    if work.title:
        return work
    parsed = parse_citation(work.citation)
    identified = parsed.doi or work.doi or work.pmid
    if parsed.venue and not (parsed.title or parsed.volume or work.volume or identified):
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
