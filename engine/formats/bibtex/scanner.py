"""The syntax of a .bib file: its entries and their fields, with the place of each in the text.

General parsers drop entries with repeated keys or fields, and do not tell editing where a field ends.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct

from sidecite.engine.errors import InputError

DEEPEST_BRACES = 16
LARGEST_EXPANSION = 64 * 2**20  # of all @string macros together
_QUOTED_HEADERS = 3  # how many lines inside one entry may look like the start of another


def _balanced(depth: int) -> str:
    return r"[^{}]*+" if depth == 0 else rf"[^{{}}]*+(?:\{{{_balanced(depth - 1)}\}}[^{{}}]*+)*+"


_GROUP = rf"\{{{_balanced(DEEPEST_BRACES)}\}}"
_GAP = r"\s*+(?:%[^\r\n]*+\s*+)*+"
_NAME = r"""[^\s=,{}()"%#@][^\s=,{}"%#@]*+(?:[ \xa0][\w-]++){0,3}+"""  # Scopus writes "funding_text 1".
_PIECE = re.compile(rf'{_GROUP}|"(?:[^"{{}}\\]++|\\"?|{_GROUP})*+"|[^\s,#{{}}()"%=]++')
_FIELD = re.compile(
    rf"{_GAP}({_NAME})\s*+=\s*+({_PIECE.pattern})((?:\s*+#\s*+(?:{_PIECE.pattern}))*+){_GAP}(,?)"
)
_CLOSE = re.compile(rf"{_GAP}[}})]")
_KEY = re.compile(r"\s*+([^,={}\r\n]*+)\s*+(?:,|(?=\}))")
_START = re.compile(r"%[^\r\n]*+|(?<!\w)@[ \t]*+([A-Za-z][\w-]*+)\s*+([{(])")
_HEADER = re.compile(r"[\r\n][ \t]*+@[ \t]*+[A-Za-z][\w-]*+[ \t]*+[{(]")
_LOOSE_FIELD = re.compile(r"""(?:(?<=[\r\n])|(?<=[,{}"]))[ \t]*+([A-Za-z][\w-]*+)[ \t]*+=[ \t]*+""")
_ONE_GROUP = re.compile(_GROUP)


class Field(Struct, gc=False):
    name: str  # in lower case
    value: str  # LaTeX, with macros expanded and without its delimiters
    start: int
    value_start: int
    end: int


class Block(Struct):
    type: str  # in lower case
    key: str
    fields: list[Field]
    start: int
    end: int
    fault: int | None = None  # where the syntax goes wrong; the fields are then a best guess

    def get(self, name: str) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)

    @property
    def doubled(self) -> bool:
        """Whether each value has a second pair of braces, as in older Web of Science exports."""
        year = self.get("year")
        return year is not None and year.value.startswith("{")

    def unwrapped(self, field: Field) -> Field:
        """The field inside its second pair of braces, where those are only the exporter's habit."""
        if field.value.startswith("{") and self.doubled and _ONE_GROUP.fullmatch(field.value):
            return Field(field.name, field.value[1:-1], field.start, field.value_start + 1, field.end - 1)
        return field


class Scanner:
    """Iterates over the entries of one text. A broken one never reaches into the next."""

    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self._name = name
        self._headers = [*(header.start() for header in _HEADER.finditer(text)), len(text)]
        self._macros: dict[str, str] = {}
        self._expanded = 0

    def __iter__(self) -> Iterator[Block]:
        position = 0
        while start := _START.search(self._text, position):
            position = start.end()
            kind = (start[1] or "").lower()
            if kind in ("comment", "preamble"):
                comment = _ONE_GROUP.match(self._text, start.start(2))
                position = comment.end() if comment else position
            elif kind:
                block = self._block(kind, start)
                position = block.end
                if kind == "string":
                    self._macros.update((field.name, field.value) for field in block.fields)
                elif block.fields or block.fault is None or start[2] == "{":
                    yield block

    def _block(self, kind: str, start: re.Match[str]) -> Block:
        following = bisect_right(self._headers, start.end() - 1)
        limits = self._headers[following : following + 1 + _QUOTED_HEADERS]
        named = _KEY.match(self._text, start.end(), limits[0])
        key, body = (named[1].strip(), named.end()) if named else ("", start.end())
        faults = []
        for limit in limits:
            fields, position = self._fields(body, limit)
            close = _CLOSE.match(self._text, position, limit)
            if close and not self._spills(close.end(), limits[0]):
                return Block(kind, key, fields, start.start(), close.end())
            faults.append(position)
        return Block(kind, key, list(self._salvage(body, limits[0])), start.start(), limits[0], faults[0])

    def _spills(self, position: int, limit: int) -> bool:
        """Whether fields go on after the end, as when one brace too many has closed an entry early."""
        return self._text.startswith(",", position) and bool(_FIELD.match(self._text, position + 1, limit))

    def _fields(self, position: int, limit: int) -> tuple[list[Field], int]:
        fields = []
        while found := _FIELD.match(self._text, position, limit):
            fields.append(self._field(found))
            position = found.end()
            if not found[4]:
                break
        return fields, position

    def _field(self, found: re.Match[str]) -> Field:
        name, first, rest, _ = found.groups()
        if rest or first[0] != "{":
            value = "".join(map(self._expand, _PIECE.findall(first + rest)))
        else:
            value = first[1:-1]
        return Field(name.lower(), value, found.start(1), found.start(2), found.end(3))

    def _expand(self, piece: str) -> str:
        if piece[0] in '{"':
            return piece[1:-1]
        value = self._macros.get(piece.lower(), piece)
        self._expanded += len(value)
        if self._expanded > LARGEST_EXPANSION:
            raise InputError(
                f"The macros of {self._name} expand past the limit of {LARGEST_EXPANSION // 2**20} MB."
            )
        return value

    def _salvage(self, position: int, limit: int) -> Iterator[Field]:
        """Take whatever looks like `name = value`, each value ending where the next name begins."""
        names = list(_LOOSE_FIELD.finditer(self._text, position, limit))
        for name, end in zip(names, [*(name.start() for name in names[1:]), limit], strict=False):
            found = _FIELD.match(self._text, name.start(), end)
            if found and (found[4] or not self._text[found.end() : end].strip("}) \t\r\n")):
                yield self._field(found)
            else:
                value = self._text[name.end() : end].strip('{}", \t\r\n')
                yield Field(name[1].lower(), value, name.start(1), name.end(), end)
