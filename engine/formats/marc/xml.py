"""MARCXML, with or without a namespace, alone or inside an SRU or OAI-PMH response."""

import re
from collections.abc import Iterator, Sequence
from io import BufferedReader
from xml.parsers import expat

from sidecite.engine.formats.marc.record import Field, Record, RecordError, Span
from sidecite.engine.formats.marc.splitting import XmlText

# The wrappers have a "record" element too, but no MARC field comes first in it.
_CONTENT = r"(?=\s*(?:<!--[^>]*>\s*)*<(?:[\w.-]+:)?(?:leader|controlfield|datafield)\b)"
_SUBFIELD = re.compile(r"(\s*)<(?:[\w.-]+:)?subfield\b")
# Catalogues leave ampersands unescaped. The parser gets a stand-in of the same length, so positions hold.
_BARE_AMPERSAND, _STAND_IN = re.compile(rb"&(?!#?\w+;)"), "\x7f"


class _Parser:
    """Finds one record's fields and where they lie. It ignores namespaces, and knows no entities."""

    def __init__(self, data: bytes) -> None:
        self.leader = ""
        self.fields: list[Field] = []
        self.starts: list[int] = []
        self._data = data
        self._depth = 0
        self._text: list[str] = []
        self._attributes: dict[str, str] = {}
        self._code = ""
        self._subfields: list[tuple[str, str]] = []
        self._expat = expat.ParserCreate("utf-8")
        self._expat.buffer_text = True
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._text.append
        self._expat.Parse(_BARE_AMPERSAND.sub(_STAND_IN.encode(), data), True)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth == 2:
            self._attributes, self._subfields = attributes, []
            if not name.endswith("leader"):
                self._cut()
        if self._depth <= 3:
            self._code = attributes.get("code", "")
            self._text.clear()

    def _end(self, name: str) -> None:
        self._depth -= 1
        attribute = self._attributes.get
        if self._depth == 0:
            self._cut()
        elif self._depth == 2:
            self._subfields.append((self._code, "".join(self._text).replace(_STAND_IN, "&")))
        elif self._depth == 1 and name.endswith("leader"):
            self.leader = "".join(self._text)
        elif self._depth == 1:
            indicators = (attribute("ind1") or " ") + (attribute("ind2") or " ")
            subfields = tuple(self._subfields) or (("", "".join(self._text)),)
            self.fields.append(Field(attribute("tag", ""), indicators, subfields))

    def _cut(self) -> None:
        """A field takes the white space before it along."""
        at = self._expat.CurrentByteIndex
        while self._data[at - 1 : at].isspace():
            at -= 1
        self.starts.append(at)


class XmlRecord(Record):
    def __init__(self, text: str, source: XmlText) -> None:
        self._source = source
        try:
            data = text.encode()
            parsed = _Parser(data)
        except UnicodeError as error:
            raise RecordError("is damaged (it is not in the encoding that the file declares)") from error
        except expat.ExpatError as error:
            raise RecordError(f"is damaged (its XML is broken: {expat.ErrorString(error.code)})") from error
        starts = parsed.starts
        self._head, self._tail = data[: starts[0]], data[starts[-1] :]
        raws = map(data.__getitem__, map(slice, starts, starts[1:]))
        super().__init__(
            parsed.leader, [Field(*f[:3], raw) for f, raw in zip(parsed.fields, raws, strict=True)]
        )

    def with_fields(self, fields: Sequence[Field]) -> bytes:
        parts = [field.raw or self._format(field).encode() for field in fields]
        return self._source.encode(b"".join([self._head, *parts, self._tail]).decode())

    def _format(self, field: Field) -> str:
        """A new field, with the prefix and the indentation of the record's own."""
        prefix = self._head.split(b">")[0].split()[0].decode().removeprefix("<").removesuffix("record")
        model = next((old.raw.decode() for old in self.fields if old.raw and b"subfield" in old.raw), "")
        outer = model[: len(model) - len(model.lstrip())]
        inner = found[1] if (found := _SUBFIELD.search(model)) else ""
        subfields = "".join(
            f'{inner}<{prefix}subfield code="{code}">{self._source.escape(value)}</{prefix}subfield>'
            for code, value in field.subfields
        )
        attributes = f'tag="{field.tag}" ind1="{field.indicators[0]}" ind2="{field.indicators[1]}"'
        return (
            f"{outer}<{prefix}datafield {attributes}>{subfields}{outer if inner else ''}</{prefix}datafield>"
        )


def spans(file: BufferedReader, name: str) -> Iterator[Span]:
    source = XmlText(file, name)
    for text, is_record in source.split("record", _CONTENT):
        try:
            yield Span(source.encode(text), XmlRecord(text, source) if is_record else None)
        except RecordError as error:
            yield Span(source.encode(text), problem=str(error))
