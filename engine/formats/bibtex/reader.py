"""The meaning of a .bib file's entries: types, inheritance, and the fields of each exporter."""

import re
from collections.abc import Iterable, Iterator

from sidecite.engine.formats.bibtex.scanner import Block, Scanner
from sidecite.engine.formats.bibtex.values import KEYWORD_FIELDS, read_keywords, read_names, usual_separator
from sidecite.engine.formats.entries import Entry, Problem, make_work
from sidecite.engine.formats.fields import distinct, first_of
from sidecite.engine.formats.kinds import kind_of
from sidecite.engine.formats.latex import to_text
from sidecite.engine.records import Work

LONGEST_INHERITANCE = 16
_INHERITED = ("author", "year", "date", "booktitle", "journal", "journaltitle", "volume", "publisher")
# Identifiers in these belong to other works.
_ABOUT_OTHERS = {
    "abstract",
    "title",
    "references",
    "cited-references",
    "cites",
    "related",
    "annote",
    "annotation",
}
_URL_MARKUP = re.compile(r"\\url|\\(?=[_%&#])|[{}]")
_NEW_COMMAND = re.compile(r"\\(?:newcommand|providecommand|def)\{?(\\[A-Za-z]++)\}?\{([^{}]{1,200})\}")

_Fields = dict[str, str]


def parse(text: str, name: str) -> Iterator[Entry | Problem]:
    return read_blocks(list(Scanner(text, name)), text)


def read_blocks(blocks: list[Block], text: str) -> Iterator[Entry | Problem]:
    by_key = {block.key.lower(): block for block in reversed(blocks)}
    separator = usual_separator(keyword_values(blocks))
    commands = dict(_NEW_COMMAND.findall(text))
    for block, line in zip(blocks, line_numbers(blocks, text), strict=True):
        if block.fault is not None:
            yield Problem(line, _describe_fault(block, text, line))
        if block.type in ("xdata", "set") or (block.fault is not None and not block.fields):
            continue
        fields = _fields(block)
        if ("crossref" in fields or "xdata" in fields) and not _inherit(fields, by_key):
            yield Problem(line, f"The crossref of {block.key} leads in a circle or through too many entries.")
        yield Entry(
            block.key,
            _work(block, fields, separator, commands),
            line,
            distinct(fields["ids"].split(",")) if "ids" in fields else (),
            _reference_list(fields),
        )


def keyword_values(blocks: Iterable[Block]) -> list[str]:
    return [
        block.unwrapped(field).value
        for block in blocks
        for field in block.fields
        if field.name in KEYWORD_FIELDS
    ]


def line_numbers(blocks: Iterable[Block], text: str) -> Iterator[int]:
    line, position, line_end = 1, 0, "\n" if "\n" in text else "\r"
    for block in blocks:
        line += text.count(line_end, position, block.start)
        position = block.start
        yield line


def _describe_fault(block: Block, text: str, line: int) -> str:
    rest = text[block.fault : block.end].lstrip()
    subject = f"The entry {block.key[:80]}".strip()
    outcome = "what could be read is kept" if block.fields else "it is left out"
    if not rest:
        return f"{subject} lacks a closing brace; {outcome}."
    line += text.count("\n", block.start, block.end - len(rest))
    return f"{subject} has a stray or missing comma, brace or quote near line {line}; {outcome}."


def _fields(block: Block) -> _Fields:
    """The first value of each field, as BibTeX takes it."""
    return {field.name: field.value for field in reversed(block.fields) if field.value}


def _inherit(fields: _Fields, by_key: dict[str, Block]) -> bool:
    """Fill gaps from the entry's ancestors. False if they never end."""
    waiting = _parents(fields)
    for _ in range(LONGEST_INHERITANCE):
        if not waiting:
            break
        if parent := by_key.get(waiting.pop(0)):
            inherited = _fields(parent)
            if "title" in inherited and parent.type != "xdata":
                inherited.setdefault("booktitle", inherited["title"])
            for name in inherited.keys() if parent.type == "xdata" else inherited.keys() & _INHERITED:
                fields.setdefault(name, inherited[name])
            waiting += _parents(inherited)
    return not waiting


def _parents(fields: _Fields) -> list[str]:
    return list(distinct(f"{fields.get('xdata', '')},{fields.get('crossref', '')}".lower().split(",")))


def _work(block: Block, fields: _Fields, separator: str, commands: dict[str, str]) -> Work:
    def text(*names: str) -> str:
        for name in names:
            if name in fields:
                return to_text(fields[name])
        return ""

    def keywords(*names: str) -> list[str]:
        if fields.keys().isdisjoint(names):
            return []
        values = (block.unwrapped(field).value for field in block.fields if field.name in names)
        return [word for value in values for word in read_keywords(value, separator)]

    venue = first_of(fields, "journal", "journaltitle", "booktitle", "eventtitle", "shortjournal")
    others = [value for name, value in reversed(fields.items()) if name not in _ABOUT_OTHERS]
    if eprint := first_of(fields, "eprint", "arxivid", "arxiv"):
        others.insert(0, f"{first_of(fields, 'eprinttype', 'archiveprefix') or 'arxiv'}:{eprint}")
    return make_work(
        title=f"{text('title')}: {text('subtitle')}" if "subtitle" in fields else text("title"),
        authors=read_names(first_of(fields, "author", "authors", "editor")),
        date=f"{fields.get('year', '')} {fields.get('date', '')}",
        abstract=text("abstract"),
        venue=to_text(commands.get(venue, venue)),
        volume=text("volume"),
        issue=text("number", "issue"),
        pages=text("pages", "eid", "art_number", "article-number"),
        publisher=text("publisher", "school", "institution", "organization"),
        kind=kind_of(block.type),
        doi=fields.get("doi", ""),
        pmid=text("pmid", "pubmed_id", "pubmed-id", "pubmedid"),
        url=_URL_MARKUP.sub("", first_of(fields, "url", "howpublished")),
        citation="" if "title" in fields else text("annote", "note"),
        keywords=keywords(*KEYWORD_FIELDS),
        machine_keywords=keywords("keywords-plus"),
        elsewhere=others,
    )


def _reference_list(fields: _Fields) -> str:
    if "cited-references" in fields:  # Web of Science ends each with a full stop and a new line.
        return "\n".join(map(_one_reference, re.split(r"\.\s*?[\r\n]", fields["cited-references"])))
    return " ".join(to_text(fields.get("references", "")).split())


def _one_reference(latex: str) -> str:
    return " ".join(to_text(latex).split()).removesuffix(".")
