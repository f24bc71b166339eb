"""How a .bib file is laid out, so that new text can look as if its owner wrote it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from sidecite.engine.formats.bibtex.scanner import Block

_Value = TypeVar("_Value")
_SAMPLE = 50
_DECLARED_DIALECT = re.compile(r"jabref-meta: *databaseType: *(\w+)")
_LATEX_ACCENT = re.compile(r"""\\["'`^~]""")
_ACCENTED = re.compile("[À-ž]")


class Style(Struct, frozen=True):
    biblatex: bool = False
    line_end: str = "\n"
    encoding: str = "utf-8"  # What it lacks is spelled in LaTeX.
    indent: str = "  "
    equals: str = " = "
    aligned: bool = False
    quotes: bool = False
    final_comma: bool = True
    type_case: str = "lower"  # or "upper" or "title"
    field_case: str = "lower"

    @classmethod
    def of(cls, text: str, blocks: Sequence[Block], encoding: str) -> Self:
        """The commonest habits of `blocks`, which are entries in `text`."""
        intact = [block for block in blocks if block.fault is None and block.fields]
        sample = intact[:: len(intact) // _SAMPLE + 1]
        spelled = text.isascii() or len(_LATEX_ACCENT.findall(text)) > len(_ACCENTED.findall(text))
        line_end = _commonest(re.findall(r"\r\n?|\n", text[: 2**16]), "\n")
        style = cls(_is_biblatex(text, sample), line_end, "ascii" if spelled else encoding)
        return style.laid_out_like(text, sample)

    def laid_out_like(self, text: str, blocks: Sequence[Block]) -> Self:
        fields = [field for block in blocks for field in block.fields]
        heads = [text[field.start : field.value_start] for field in fields]
        gaps = [head[len(field.name) :] for head, field in zip(heads, fields, strict=True)]
        margins = (re.search(r"[\r\n]([ \t]*)\Z", text[max(0, f.start - 40) : f.start]) for f in fields)
        types = (text[block.start + 1 : block.start + 1 + len(block.type)] for block in blocks)
        tails = (text[block.fields[-1].end : block.end] for block in blocks if block.fields)
        return replace(
            self,
            indent=_commonest((margin[1] for margin in margins if margin), self.indent),
            equals=_commonest((re.sub(r"\s+", " ", gap) for gap in gaps), self.equals),
            aligned=3 * sum(gap.startswith("  ") for gap in gaps) > len(gaps),
            quotes=_commonest((text[field.value_start] == '"' for field in fields), self.quotes),
            final_comma=_commonest(("," in tail for tail in tails), self.final_comma),
            type_case=_commonest(map(_case, types), self.type_case),
            field_case=_commonest(map(_case, heads), self.field_case),
        )

    def field(self, name: str, value: str, width: int = 0) -> str:
        """`name = {value}`, where `width` is the length of the longest name beside it."""
        delimited = f'"{value}"' if self.quotes and is_quotable(value) else f"{{{value}}}"
        return f"{_in_case(name, self.field_case).ljust(width * self.aligned)}{self.equals}{delimited}"

    def entry(self, kind: str, key: str, fields: dict[str, str]) -> str:
        width = max(map(len, fields), default=0)
        lines = [self.indent + self.field(name, value, width) for name, value in fields.items()]
        body = f",{self.line_end}".join([f"@{_in_case(kind, self.type_case)}{{{key}", *lines])
        return f"{body}{',' * (self.final_comma or not fields)}{self.line_end}}}"


def is_quotable(value: str) -> bool:
    """Whether a value can stand between quotes. Pandoc refuses { and % there in some fields."""
    return not re.search(r'["{%]', value)


def _commonest(values: Iterable[_Value], default: _Value) -> _Value:
    counts = Counter(values)
    return max(counts, key=counts.__getitem__, default=default)


def _case(name: str) -> str:
    return "upper" if name.isupper() else "title" if name[:1].isupper() else "lower"


def _in_case(name: str, case: str) -> str:
    return {"upper": name.upper(), "title": name.title()}.get(case, name)


def _is_biblatex(text: str, blocks: Sequence[Block]) -> bool:
    if declared := _DECLARED_DIALECT.search(text):
        return declared[1].lower() == "biblatex"
    uses = Counter(field.name for block in blocks for field in block.fields)
    return uses["date"] + uses["journaltitle"] > uses["year"] + uses["journal"]
