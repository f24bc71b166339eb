"""Changes to the text of a .bib file, each confined to one stretch of it."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from sidecite.engine.errors import InputError
from sidecite.engine.formats.bibtex.keys import is_known, new_key, usual_pattern
from sidecite.engine.formats.bibtex.reader import keyword_values, line_numbers, read_blocks
from sidecite.engine.formats.bibtex.scanner import Block, Field, Scanner
from sidecite.engine.formats.bibtex.style import Style, is_quotable
from sidecite.engine.formats.bibtex.values import (
    KEYWORD_FIELDS,
    read_keywords,
    separator_of,
    split_keywords,
    usual_separator,
)
from sidecite.engine.formats.bibtex.writer import entry_type, format_entry
from sidecite.engine.formats.entries import Entry
from sidecite.engine.formats.fields import tidy
from sidecite.engine.formats.latex import to_latex, to_text
from sidecite.engine.records import Work

_METADATA = re.compile(r"@comment\s*\{\s*(?:jabref-|BibDesk )", re.I)
_KEY_PATTERN = re.compile(r"jabref-meta: *keypattern(?:default|_(\w+)): *([^;]{1,200});")


class Splice(NamedTuple):
    """`text` takes the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.text + text[self.end :]


class BibFile:
    """The text of one file. `encoding` names the characters that may be written as they are.

    A caller that already has the text's `entries` can spare it reading them again.
    """

    def __init__(
        self, text: str, name: str, encoding: str = "utf-8", entries: list[Entry] | None = None
    ) -> None:
        self.text = text
        self._name = name
        self._encoding = encoding
        self._blocks = list(Scanner(text, name))
        if entries is not None:
            self.entries = entries

    @cached_property
    def entries(self) -> list[Entry]:
        return [item for item in read_blocks(self._blocks, self.text) if isinstance(item, Entry)]

    @cached_property
    def _style(self) -> Style:
        return Style.of(self.text, self._blocks, self._encoding)

    @cached_property
    def _keyword_values(self) -> list[str]:
        return keyword_values(self._blocks)

    @cached_property
    def _separator(self) -> str:
        return usual_separator(self._keyword_values)

    @cached_property
    def _by_place(self) -> dict[tuple[int, str], Block]:
        lines = line_numbers(self._blocks, self.text)
        return {(line, block.key): block for line, block in zip(lines, self._blocks, strict=True)}

    def key_for(self, work: Work) -> str:
        declared = {kind.lower(): pattern for kind, pattern in _KEY_PATTERN.findall(self.text)}
        patterns = (declared.get(entry_type(work, self._style), ""), declared.get("", ""))
        pattern = next(filter(is_known, patterns), None) or usual_pattern(self.entries)
        aliases = (alias for entry in self.entries for alias in entry.aliases)
        return new_key(
            work, pattern, {key.lower() for key in (*(block.key for block in self._blocks), *aliases)}
        )

    def addition(self, work: Work, key: str) -> Splice:
        """A new entry at the end, but ahead of a manager's own data and of an entry that is never closed."""
        position = len(self.text)
        if metadata := _METADATA.search(self.text, self._blocks[-1].end if self._blocks else 0):
            position = metadata.start()
        if self._blocks and self._blocks[-1].fault is not None:
            position = self._blocks[-1].start
        line_end = self._style.line_end
        ends = self.text[max(0, position - 2 * len(line_end)) : position]
        present = 2 if ends in ("", line_end * 2) else ends.endswith(line_end)
        after = line_end * (1 if position == len(self.text) else 2)
        return Splice(
            position, position, line_end * (2 - present) + format_entry(work, key, self._style) + after
        )

    def tagging(self, entry: Entry, added: Sequence[str], removed: Collection[str] = ()) -> Splice:
        """The entry, which is one of `entries`, with its keywords changed."""
        block = self._by_place[entry.line, entry.key]
        if block.fault is not None:
            raise InputError(
                f"{self._name}, line {entry.line}: mend this entry's syntax before it is tagged."
            )
        text = self.text[block.start : block.end]
        target = block.get("keywords") or block.get("keyword")
        splices = [] if target or not added else [self._new_keywords(block, added)]
        for field in reversed(block.fields):
            if field is target or (removed and field.name in KEYWORD_FIELDS):
                more = added if field is target else ()
                splices.append(self._changed_keywords(block.unwrapped(field), more, removed))
        for start, end, new in splices:
            text = Splice(start - block.start, end - block.start, new).applied_to(text)
        return Splice(block.start, block.end, text)

    def _new_keywords(self, block: Block, labels: Sequence[str]) -> Splice:
        style = self._style.laid_out_like(self.text, [block])
        width = max((len(field.name) for field in block.fields), default=0)
        value = self._extended("", labels)
        field = style.field("keywords", f"{{{value}}}" if block.doubled else value, width)
        position = block.fields[-1].end if block.fields else block.end - 1
        comma = "" if not block.fields and "," in self.text[block.start : position] else ","
        one_line = style.line_end not in self.text[block.start : block.end]
        return Splice(
            position, position, comma + (" " if one_line else style.line_end + style.indent) + field
        )

    def _changed_keywords(self, field: Field, added: Sequence[str], removed: Collection[str]) -> Splice:
        separator = separator_of(field.value, self._separator)
        words = split_keywords(field.value, separator)
        kept = [word for word in words if tidy(to_text(word)) not in removed]
        value = self._extended(field.value if kept == words else separator.join(kept).strip(), added)
        raw = self.text[field.value_start : field.end]
        if raw[1:-1] == field.value and (raw[0] == "{" or value == field.value or is_quotable(value)):
            return Splice(field.value_start + 1, field.end - 1, value)
        if kept == words and raw[1:-1] != field.value:  # It is made of macros, which stay.
            more = value.removeprefix(field.value)
            return Splice(field.end, field.end, more and f" # {{{more}}}")
        return Splice(field.value_start, field.end, f"{{{value}}}")

    def _extended(self, value: str, labels: Sequence[str]) -> str:
        """A list of keywords with more at its end. One that would be read as two gets braces."""
        if not labels:
            return value
        separator = separator_of(value, self._separator)
        joint = self._joint(separator, value)
        if value.rstrip().endswith((",", ";")):
            lead = value + joint[1:] * (value == value.rstrip())
        else:
            lead = value + joint * bool(value.strip())
        spelled = [to_latex(label, self._style.encoding) for label in labels]
        plain = lead + joint.join(spelled)
        readings = ([tidy(word) for word in read_keywords(plain, usual)] for usual in ",;")
        if all(words[-len(labels) :] == list(labels) for words in readings):
            return plain
        return lead + joint.join(f"{{{word}}}" if re.search("[,;]", word) else word for word in spelled)

    def _joint(self, separator: str, value: str) -> str:
        """The separator with the space that follows it in this field, else in the file."""
        if separator == "\n":
            return self._style.line_end
        examples = value if separator in value else "".join(self._keyword_values[:200])
        tight = len(re.findall(rf"{separator}\S", examples))
        return separator if 2 * tight > examples.count(separator) else f"{separator} "
