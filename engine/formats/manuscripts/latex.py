"""Manuscripts in LaTeX, and the .aux files that a LaTeX run leaves."""

import re
from collections.abc import Iterator
from pathlib import Path

from sidecite.engine.formats.fields import tidy, work_id
from sidecite.engine.formats.latex import to_text
from sidecite.engine.formats.manuscripts.commands import (
    MOST_ARGUMENTS,
    Command,
    Source,
    expand_macros,
    typeset_part,
)
from sidecite.engine.formats.manuscripts.draft import Files, Manuscript, split_keywords
from sidecite.engine.records import Work

_CITE = (
    r"(?![a-z]*(?:style|font|text\b)|def|bibcite|Declare|At)[a-zA-Z]{0,20}(?:[cC]ite[a-zA-Z]{0,20}|cquote)"
)
_CITE_NAME = re.compile(rf"\\({_CITE})(?![a-zA-Z@])\*?")
_KEY = re.compile(r"[^\s\\#{}]+")
_BARE_INPUT = re.compile(r"\\input[ \t]+([\w./-]+)")
_LINK = re.compile(r"\\href\s*\{([^{}]*+)\}")
_QUOTED = re.compile(r"[,.]\s+(?:``|“)(.{1,500}?)(?:''|”)", re.S)
_FROM_TEX = {"glyphtounicode", "epsf", "xy"}  # files that come with TeX, not with the manuscript
_ASIDES = (
    r"thanks|footnote(?:mark)?|[tf]noteref|fnref|corref|titlenote|thanksref|label|index|ref|begin|end|color|"
    r"inst|affil(?:iation)?|altaffilmark|textsuperscript|orcid\w*|email|IEEEauthorblockA|IEEEauthorrefmark|"
    r"IEEEmembership|bibinfo|bibfield|natexlab|keywords|bibitem"
)
_WRAPPERS = re.compile(
    r"\\(?:noindent|newblock|centering|item|[lL]arge|LARGE|[hH]uge|IEEEauthorblockN|fnm|sur|texorpdfstring"
    r"|penalty\d*|urlprefix|doi|[bB]ibitem\w+|bib\w*font)(?![a-zA-Z])"
)


def read(path: Path) -> Manuscript:
    files = Files(path)
    source = expand_macros(_with_inputs(path, files))
    for command in source.commands("bibliography|addbibresource|addglobalbib|addsectionbib"):
        files.add_bibliographies(_names(command, path), ".bib")
    listed = _bibitems(source)
    typeset = listed or ({} if files.bibliographies else _last_run(files))
    return files.manuscript(
        [*keys_in(source), *listed],
        title=_plain(source.first("title|Title|icmltitle")),
        abstract=_plain(source.environment(r"abstract\*?") or source.first("abstract|Abstract")),
        authors=_authors(source),
        keywords=_keywords(source),
        works={key: _cited_work(latex) for key, latex in typeset.items()},
        typeset=typeset,
    )


def read_aux(path: Path) -> Manuscript:
    """The citations of the last LaTeX run. Its title and the rest come from the .tex beside it, if any."""
    files = Files(path)
    source = Source(_with_inputs(path, files))
    # biblatex puts a section's number before the key.
    cited = [*source.commands("citation"), *source.commands("abx@aux@cite", arguments=2)]
    keys = [key for command in cited for key in "".join(command.arguments[-1:]).split(",")]
    for command in source.commands("bibdata"):
        names = (name for name in _names(command, path) if not name.endswith(("-blx", "Notes")))
        files.add_bibliographies(names, ".bib")
    keys = [key for key in keys if not re.fullmatch(r"biblatex-control|\w+\d\dControl", key)]
    tex = path.with_suffix(".tex")
    draft = read(tex) if tex.is_file() else Manuscript(tex)
    files.add_bibliographies(str(bibliography.resolve()) for bibliography in draft.bibliographies)
    return files.manuscript(
        keys,
        title=draft.title,
        abstract=draft.abstract,
        authors=draft.authors,
        keywords=draft.keywords,
        works=draft.works,
        typeset=draft.typeset,
    )


def keys_in(source: Source) -> Iterator[str]:
    """The keys in every natbib, biblatex, apacite or csquotes citation command."""
    end = 0
    for found in _CITE_NAME.finditer(source.text):
        if found.start() < end:
            continue
        name = found[1].lower()
        step = 2 if "volcite" in name else 1  # A volume comes before each key.
        command = source.command(name, found, MOST_ARGUMENTS if name.endswith("cites") else step)
        end = command.end
        for argument in command.arguments[step - 1 :: step]:
            keys = (key.strip() for key in argument.split(","))
            yield from (key.lstrip("*") or key for key in keys if _KEY.fullmatch(key))


def _with_inputs(path: Path, files: Files) -> str:
    with files.text_of(path) as text:
        source = Source(_BARE_INPUT.sub(r"\\input{\1}", typeset_part(text)))
        inputs = [
            *source.commands("@?input|include|subfile"),
            *source.commands("(?:sub)?import", arguments=2),
        ]
        return source.replace((command, _included(command, files)) for command in _in_order(inputs))


def _in_order(commands: list[Command]) -> Iterator[Command]:
    end = 0
    for command in sorted(commands, key=lambda command: command.start):
        if command.start >= end:
            end = command.end
            yield command


def _included(command: Command, files: Files) -> str:
    name = "/".join(argument.strip(' "') for argument in command.arguments if argument.strip())
    if not name or name in _FROM_TEX or re.search(r"[\\#\0]", name):
        return ""
    path = files.find(name, "" if name.endswith((".aux", ".bbl")) else ".tex")
    return f"\n{_with_inputs(path, files)}\n" if path else ""


def _names(command: Command, path: Path) -> list[str]:
    names = "".join(command.arguments).replace("\\jobname", path.stem)
    return [name.strip() for name in re.sub(r'[{}"]', "", names).split(",")]


def _last_run(files: Files) -> dict[str, str]:
    """Journals and arXiv take a manuscript with its typeset .bbl in place of the bibliography."""
    typeset = files.main.with_suffix(".bbl")
    if not typeset.is_file():
        return {}
    with files.text_of(typeset) as text:
        return _bibitems(Source(typeset_part(text)))


def _bibitems(source: Source) -> dict[str, str]:
    """The LaTeX of each typeset reference, by key."""
    items = [item for item in source.commands("bibitem") if item.arguments]
    ends = [item.start for item in items[1:]] + [len(source.text)]
    return {
        item.arguments[0].strip(): source.text[item.end : end].partition("\\end{thebibliography}")[0]
        for item, end in zip(items, ends, strict=False)
    }


def _cited_work(latex: str) -> Work:
    citation = _plain(_LINK.sub(r" \1 ", latex))
    return Work(work_id(Work("", citation=citation)), citation=citation)


def typeset_title(latex: str) -> str:
    """A typeset reference's title: BibTeX's styles put it in quotes, or in the block after the authors."""
    latex = _LINK.sub("", latex)
    blocks = latex.split("\\newblock")
    quoted = _QUOTED.search(latex)
    return _plain(blocks[1] if len(blocks) > 2 else quoted[1] if quoted else "").strip(" ,.")


def _plain(latex: str) -> str:
    return tidy(to_text(_WRAPPERS.sub(" ", Source(latex).without(f"{_ASIDES}|{_CITE}"))))


def _authors(source: Source) -> Iterator[str]:
    for command in source.commands("author|Author|icmlauthor"):
        text = re.sub(r"\$[^$]{0,80}\$", "", Source("".join(command.arguments)).without(_ASIDES))
        for block in re.split(r"\\(?:and|And|AND)\b", text):
            # A new line starts the affiliation, unless the list of names plainly goes on.
            names = re.split(r"(?<![,\s])\s*+\\\\", block, maxsplit=1)[0]
            yield from re.split(r",| and | & ", _plain(re.sub(r"\\q?quad\b", ",", names)))


def _keywords(source: Source) -> list[str]:
    text = source.first("[kK]eywords?") or source.environment("keywords?|IEEEkeywords")
    return split_keywords(_plain(re.sub(r"\\(?:sep|and)\b", ";", text)))
