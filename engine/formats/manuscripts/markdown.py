"""Manuscripts in Pandoc's Markdown, as Quarto and R Markdown use it too."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sidecite.engine.formats.fields import tidy
from sidecite.engine.formats.latex import to_text
from sidecite.engine.formats.manuscripts import latex
from sidecite.engine.formats.manuscripts.commands import Source
from sidecite.engine.formats.manuscripts.draft import (
    SECTION_NAMES,
    Files,
    Manuscript,
    cited_work,
    split_keywords,
)
from sidecite.engine.records import Work

LONGEST_HEADER = 2**18
MOST_VALUES = 20_000  # in a header, with its aliases written out

_HEADER = re.compile(r"\s*+---[ \t]*\n(?!\s*\n)(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_STRAY = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\xa0]")  # pasted in unseen, and fatal to YAML
_TITLE_BLOCK = re.compile(r"% *(.*+(?:\n +.*+)*+)(?:\n% *(.*+(?:\n +.*+)*+))?")
_NOT_PROSE = re.compile(
    r"""^[ \t>]*+(`{3,}+|~{3,}+)(?!\{=(?:la)?tex\})[^`\n]*+\n.*?(?:^[ \t>]*+\1|\Z)
    |^`{3,}+\{=(?:la)?tex\}\n(?P<raw>.*?)(?:^`{3,}|\Z)
    |<!--.*?(?:-->|\Z)
    |(?<!`)(`{1,2}+)(?!`)(?:[^`\n]|\n(?!\n)){1,500}+\3""",
    re.X | re.S | re.M,
)
_INCLUDE = re.compile(r"""\{\{<\s*+include\s++["']?([^\n>"'\0]{1,300}+)["']?\s*+>\}\}""")
_CITATION = re.compile(
    r"(?<![\w\\/@])@(?:\{([^{}\s]{1,300}+)\}|(\w(?:\w|[:.#$%&+?<>~/-](?=\w)|:(?=/)|/(?=/))*+))"
)
_EXAMPLE = re.compile(r"^\(@([\w-]+)\)", re.M)
_CROSS_REFERENCE = re.compile(r"(?i:fig|sec|tbl|eq|lst)[:-]|(?:thm|lem|cor|prp|cnj|def|exm|exr|tip|nte|wrn)-")
_HEADING = re.compile(r"^(?:(#{1,6})[ \t]+(.*)|(\S.*)\n(=+)[ \t]*)$", re.M)
_ABSTRACT = re.compile(r"^(?:#{1,6} +|\*\*)(abstract|summary)\b(?:[.:]?\*\*[.:]?|.*)", re.I | re.M)
_MARKUP = re.compile(
    r"\^?\[[^\[\]]{0,300}@[^\[\]]{0,300}\]|\]\([^()]{0,300}\)|\{[#.-][^{}]{0,100}\}|[*\[\]]|(?<!\w)_|_(?!\w)"
)


def read(path: Path) -> Manuscript:
    files = Files(path)
    with files.text_of(path) as text:
        header, body = _split_header(text, files)
        body = _with_includes(body, files)
    named = header.get("bibliography") or _project_header(files).get("bibliography")
    files.add_bibliographies(_texts(named), ".bib")
    title, abstract = " ".join(_texts(header.get("title"))), " ".join(_texts(header.get("abstract")))
    nocite = " ".join(_texts(header.get("nocite")))
    keywords = _texts(header.get("keywords") or header.get("tags"))
    return files.manuscript(
        keys_in(f"{abstract}\n{body}\n{nocite}") + ["*"] * ("@*" in nocite),
        title=_plain(title) or _title_heading(body),
        abstract=_plain(abstract or _abstract_section(body)),
        authors=map(_plain, _names(header.get("author") or header.get("authors"))),
        keywords=split_keywords(keywords[0]) if len(keywords) == 1 else keywords,
        works=_inline_references(header.get("references")),
    )


def keys_in(text: str) -> list[str]:
    """The keys of Pandoc's citations and of raw LaTeX ones, without references to figures and examples."""
    examples = set(_EXAMPLE.findall(text))
    keys = (braced or bare for braced, bare in _CITATION.findall(text))
    cited = [key for key in keys if key not in examples and not _CROSS_REFERENCE.match(key)]
    return [*cited, *latex.keys_in(Source(text))]


def _with_includes(text: str, files: Files) -> str:
    def include(found: re.Match[str]) -> str:
        if not (path := files.find(found[1].strip())):
            return ""
        with files.text_of(path) as part:
            return _with_includes(part, files)

    return _INCLUDE.sub(include, _NOT_PROSE.sub(lambda found: found["raw"] or _inline_code(found), text))


def _inline_code(found: re.Match[str]) -> str:
    """Its words belong to the sentence, but it cites nothing."""
    return re.sub(r"[@\\`{]", "", found[0]) if found[3] else ""


def _split_header(text: str, files: Files) -> tuple[dict[str, Any], str]:
    if found := _HEADER.match(text):
        return _read_yaml(found[1], files), text[found.end() :]
    if found := _TITLE_BLOCK.match(text):
        return {"title": found[1], "author": re.split(r"[;\n]", found[2] or "")}, text[found.end() :]
    return {}, text


def _project_header(files: Files) -> dict[str, Any]:
    """A Quarto project names the bibliography once, for all its documents."""
    project = files.main.with_name("_quarto.yml")
    if not project.is_file():
        return {}
    with files.text_of(project) as text:
        return _read_yaml(text, files)


def _read_yaml(text: str, files: Files) -> dict[str, Any]:
    """A header that is being edited may be broken for a while; the citations below it still count."""
    import yaml

    try:
        if len(text) > LONGEST_HEADER:
            raise ValueError(f"it is longer than the limit of {LONGEST_HEADER // 2**10} kB")
        header = yaml.load(_STRAY.sub(" ", text), yaml.BaseLoader)  # Every value stays a string.
        _refuse_huge(header)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        files.problems.append(f"The YAML header of {files.main.name} was skipped: {tidy(str(error))[:200]}")
        return {}
    return {str(key).lower(): value for key, value in header.items()} if isinstance(header, dict) else {}


def _refuse_huge(header: object) -> None:
    """Aliases let a few lines stand for billions of values."""
    pending, room = [header], MOST_VALUES
    while pending:
        value = pending.pop()
        inside = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
        pending += inside
        room -= len(inside) + (len(value) // 100 if isinstance(value, str) else 0)
        if room < 0:
            raise ValueError(f"it holds more than the limit of {MOST_VALUES:,} values")


def _texts(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def _names(value: object) -> Iterator[str]:
    for author in value if isinstance(value, list) else [value]:
        name = author.get("name", author) if isinstance(author, dict) else author
        if isinstance(name, dict):
            parts = ("given", "given-names", "family", "surname", "literal")
            name = " ".join(_texts([name.get(part) for part in parts]))
        if isinstance(name, str):
            yield from re.sub(r"\^\[[^\]]{0,300}\]|\^[^^ ]{1,20}\^", "", name).split(" and ")


def _inline_references(items: object) -> dict[str, Work]:
    if not isinstance(items, list):
        return {}
    return {str(item.get("id")): cited_work(item) for item in items if isinstance(item, dict)}


def _title_heading(body: str) -> str:
    """The first heading, if it is the only one at the top level and no section's name."""
    headings = list(_HEADING.finditer(body))
    top = [heading for heading in headings if heading[1] in (None, "#")]
    title = _plain(top[0][2] or top[0][3] or "") if top == headings[:1] != [] else ""
    return "" if SECTION_NAMES.fullmatch(title) else title


def _abstract_section(body: str) -> str:
    """A summary is the abstract only where it opens the paper."""
    heading = _ABSTRACT.search(body)
    if not heading or (
        heading[1].lower() == "summary" and len(_HEADING.findall(body, 0, heading.start())) > 1
    ):
        return ""
    return _HEADING.split(body[heading.end() :], maxsplit=1)[0]


def _plain(markdown: str) -> str:
    return tidy(to_text(_MARKUP.sub("", markdown)))
