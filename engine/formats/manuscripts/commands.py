"""As much of TeX as finding a command's arguments takes: comments, braces and the author's own macros."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

MACRO_DEPTH = 6
MOST_GROWTH = 2**22  # Macros that add more characters than this are left as they stand.
MOST_ARGUMENTS = 200

_HIDDEN = re.compile(
    r"""\\begin\{(comment|[vV]erbatim\*?|lstlisting|minted|filecontents\*?)\}.*?(?:\\end\{\1\}|\Z)
    |\\verb\*?([^a-zA-Z\s*])[^\n]*?(?:\2|$)
    |(?P<kept>\\(?:url|href|doi)\{[^{}\n]*+\}|\\let\s*+\\[a-zA-Z@]++[\s=]*+\\iffalse|\\[\\%])
    |%[^\n]*+\n?[ \t]*+""",
    re.X | re.S | re.M,
)
_CONDITIONAL = re.compile(
    r"(?:\\let\s*+\\[a-zA-Z@]++[\s=]*+)?\\(if[a-zA-Z@]*+(?!\s*+\{)|iffalse|else|fi)(?![a-zA-Z])"
)
_END = re.compile(r"\\end\{document\}|^\\endinput\b", re.M)
_BRACE = re.compile(r"\\.|[{}]", re.S)
_OPTION = re.compile(
    r"\s*+(?:\[((?:[^\[\]{}]|\{[^{}]{0,300}+\}){0,300}+)\]|\([^()]{0,300}+\)(?=\s*+[(\[{])|<[^<>]{0,300}+>)"
)
_GROUP = re.compile(r"[ \t]*+\n?[ \t]*+\{")
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand)\*?\s*+(?:\{\s*+\\([a-zA-Z]++)\s*+\}|\\([a-zA-Z]++))"
    r"|\\[ge]?def\s*+\\([a-zA-Z]++)((?:#\d)*+)"
)
_NAME = re.compile(r"\\([a-zA-Z]++|.)", re.S)
# A preamble restyles these without changing what they mean.
_STRUCTURAL = {
    "abstract",
    "and",
    "author",
    "begin",
    "bibitem",
    "bibliography",
    "cite",
    "end",
    "keywords",
    "title",
}


class Command(NamedTuple):
    name: str
    options: list[str]
    arguments: list[str]
    start: int
    end: int


class Source:
    """LaTeX without comments. Its braces are paired once, so that no unclosed one is searched for twice."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _closers(self) -> dict[int, int]:
        closers, opened = {}, []
        for brace in _BRACE.finditer(self.text):
            if brace[0] == "{":
                opened.append(brace.start())
            elif brace[0] == "}" and opened:
                closers[opened.pop()] = brace.start()
        return closers

    def commands(self, names: str, arguments: int = 1) -> Iterator[Command]:
        """Each use of the commands that the pattern `names` matches, but for uses inside another."""
        end = 0
        for found in re.finditer(rf"\\(?:({names})(?![a-zA-Z@])\*?|\\)", self.text):
            if found[1] and found.start() >= end:
                command = self.command(found[1], found, arguments)
                end = command.end
                yield command

    def command(self, name: str, found: re.Match[str], most: int) -> Command:
        """The command whose name is at `found`, with up to `most` arguments and the options among them."""
        options: list[str] = []
        arguments: list[str] = []
        at = end = found.end()
        while len(arguments) < most and len(options) < MOST_ARGUMENTS:
            if option := _OPTION.match(self.text, at):
                options.append(option[1] or "")
                at = option.end()
            elif (group := _GROUP.match(self.text, at)) and group.end() - 1 in self._closers:
                at = end = self._closers[group.end() - 1] + 1
                arguments.append(self.text[group.end() : at - 1])
            else:
                break
        return Command(name, options, arguments, found.start(), end)

    def first(self, names: str) -> str:
        """The argument of the first of these commands that has one."""
        return next((found.arguments[0] for found in self.commands(names) if any(found.arguments)), "")

    def environment(self, names: str) -> str:
        """The body of the first of these environments."""
        begin = re.search(rf"\\begin\s*\{{({names})\}}", self.text)
        return self.text[begin.end() :].partition(f"\\end{{{begin[1]}}}")[0] if begin else ""

    def replace(self, changes: Iterator[tuple[Command, str]]) -> str:
        """The text with each command, in order, replaced."""
        pieces: list[str] = []
        at = 0
        for command, text in changes:
            pieces += self.text[at : command.start], text
            at = command.end
        return "".join(pieces) + self.text[at:]

    def without(self, names: str) -> str:
        return self.replace((command, "") for command in self.commands(names))


def typeset_part(text: str) -> str:
    """What TeX would act on: no comments, verbatim text, `\\iffalse` passages, or notes after the end."""
    text = _without_false(_HIDDEN.sub(lambda found: found["kept"] or "", text))
    return _END.split(text, maxsplit=1)[0]


def _without_false(text: str) -> str:
    pieces, at, depth = [], 0, 0
    for found in _CONDITIONAL.finditer(text) if "\\iffalse" in text else ():
        word = "" if found[0].startswith("\\let") or found[1] == "iff" else found[1]
        if depth == 0 and word == "iffalse":
            pieces.append(text[at : found.start()])
            at, depth = found.start(), 1
        elif depth and word.startswith("if"):
            depth += 1
        elif depth and (word == "fi" or (word == "else" and depth == 1)):
            depth -= 1
            at = at if depth else found.end()
    return "".join(pieces) + text[at:]


class _Macro(NamedTuple):
    body: str
    arity: int
    default: list[str]  # for an optional first argument


def expand_macros(text: str) -> Source:
    """The text with its own macros' definitions taken out and their uses filled in."""
    macros: dict[str, _Macro] = {}
    source = Source(text)
    source = Source(source.replace(_definitions(source, macros)))
    for _ in range(MACRO_DEPTH if macros else 0):
        expanded = source.replace(_expansions(source, macros))
        if expanded == source.text:
            break
        source = Source(expanded)
    return source


def _definitions(source: Source, macros: dict[str, _Macro]) -> Iterator[tuple[Command, str]]:
    end = 0
    for found in _DEFINITION.finditer(source.text):
        if found.start() < end:
            continue
        command = source.command(found[1] or found[2] or found[3], found, 1)
        end = command.end
        if command.arguments and command.name not in _STRUCTURAL:
            count = "".join(command.options[:1]).strip()
            arity = int(count) if count in list("123456789") else (found[4] or "").count("#")
            macros[command.name] = _Macro(command.arguments[0], arity, command.options[1:2])
        yield command, ""


def _expansions(source: Source, macros: dict[str, _Macro]) -> Iterator[tuple[Command, str]]:
    end, room = 0, MOST_GROWTH // MACRO_DEPTH
    for found in _NAME.finditer(source.text):
        if found.start() < end or not (macro := macros.get(found[1])):
            continue
        command = source.command(found[1], found, macro.arity - len(macro.default))
        given = [*(command.options[:1] or macro.default)[: len(macro.default)], *command.arguments, *[""] * 9]
        room -= len(macro.body) + macro.body.count("#") * (command.end - command.start)
        if room < 0:
            return
        end = command.end
        yield command, _fill(macro.body, given)


def _fill(body: str, arguments: list[str]) -> str:
    return re.sub(r"#([1-9])", lambda number: arguments[int(number[1]) - 1], body)
