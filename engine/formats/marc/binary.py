"""Binary MARC (ISO 2709). Fields are never re-encoded: an edit only rearranges their bytes."""

import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from sidecite.engine.errors import InputError
from sidecite.engine.formats.marc import marc8
from sidecite.engine.formats.marc.record import Field, Record, RecordError, Span

LONGEST_RECORD = 99_999
LONGEST_FIELD = 9_999
_LONGEST_DAMAGE = 16 * 2**20
_LEADER_SIZE, _ENTRY_SIZE = 24, 12
_RECORD_END, _FIELD_END, _SUBFIELD = b"\x1d", b"\x1e", b"\x1f"
_BETWEEN_RECORDS = b"\xef\xbb\xbf\0\x1a \t\r\n"
_LEADER = re.compile(rb"(?=(\d{5})[ -~]{5}22\d{5})")


class BinaryRecord(Record):
    def __init__(self, raw: bytes) -> None:
        self._leader = raw[:_LEADER_SIZE]
        self._is_unicode = _is_unicode(raw)
        try:
            fields = [self._field(tag, data) for tag, data in _directory(raw)]
        except UnicodeDecodeError as error:
            raise RecordError("is damaged (its text is neither MARC-8 nor UTF-8)") from error
        super().__init__(self._leader.decode("latin-1"), fields)

    def _field(self, tag: str, raw: bytes) -> Field:
        if tag.startswith("00"):
            return Field(tag, "", (("", self._decode(raw[:-1])),), raw)
        indicators, *parts = raw[:-1].split(_SUBFIELD)
        subfields = tuple((chr(part[0]), self._decode(part[1:])) for part in parts if part)
        return Field(tag, indicators.decode("latin-1"), subfields, raw)

    def _decode(self, data: bytes) -> str:
        return data.decode(errors="replace") if self._is_unicode else marc8.decode(data)

    def with_fields(self, fields: Sequence[Field]) -> bytes:
        directory, body = bytearray(), bytearray()
        for field in fields:
            raw = field.raw or self._encode(field)
            if len(raw) > LONGEST_FIELD:
                raise RecordError(f"would have a field longer than MARC's {LONGEST_FIELD:,} bytes")
            directory += b"%s%04d%05d" % (field.tag.encode("latin-1"), len(raw), len(body))
            body += raw
        base = _LEADER_SIZE + len(directory) + 1
        size = base + len(body) + 1
        if size > LONGEST_RECORD:
            raise RecordError(f"would be {size:,} bytes long, and MARC allows {LONGEST_RECORD:,}")
        leader = b"%05d%s%05d%s" % (size, self._leader[5:12], base, self._leader[17:])
        return leader + directory + _FIELD_END + body + _RECORD_END

    def _encode(self, field: Field) -> bytes:
        encode = str.encode if self._is_unicode else marc8.encode
        parts = (encode(code + value) for code, value in field.subfields)
        return _SUBFIELD.join([field.indicators.encode(), *parts]) + _FIELD_END


def _is_unicode(raw: bytes) -> bool:
    """The leader's flag is often wrong, so it counts only where the bytes leave a doubt."""
    flagged = raw[9:10] == b"a"
    if raw.isascii():
        return flagged
    text = raw.decode(errors="ignore")
    return len(text.encode()) == len(raw) or (flagged and not text.isascii())


def _directory(raw: bytes) -> Iterator[tuple[str, bytes]]:
    if not raw.endswith(_RECORD_END):
        raise RecordError("is damaged (it is cut short)")
    if not (raw[:5].isdigit() and raw[12:17].isdigit()):
        raise RecordError("is damaged (it has no leader)")
    if int(raw[:5]) != len(raw):
        raise RecordError(f"is damaged (its leader says {int(raw[:5]):,} bytes, but it has {len(raw):,})")
    base = int(raw[12:17])
    mismatch = RecordError("is damaged (its directory does not match its fields)")
    if raw[base - 1 : base] != _FIELD_END or (base - 1 - _LEADER_SIZE) % _ENTRY_SIZE:
        raise mismatch
    covered = 0
    for at in range(_LEADER_SIZE, base - 1, _ENTRY_SIZE):
        if not raw[at + 3 : at + _ENTRY_SIZE].isdigit():
            raise mismatch
        start = base + int(raw[at + 7 : at + _ENTRY_SIZE])
        data = raw[start : start + int(raw[at + 3 : at + 7])]
        covered += len(data)
        if not data.endswith(_FIELD_END) or covered > len(raw):
            raise mismatch
        yield raw[at : at + 3].decode("latin-1"), data
    if base + covered + 1 != len(raw):  # An edit would lose the bytes that no entry points to.
        raise mismatch


def spans(file: BinaryIO, name: str) -> Iterator[Span]:
    """The whole file. It is divided at terminators, so that a wrong length costs only one record."""
    rest = b""
    while block := file.read(2**20):
        *chunks, rest = (rest + block).split(_RECORD_END)
        for chunk in chunks:
            yield from _chunk_spans(chunk + _RECORD_END)
        if len(rest) > _LONGEST_DAMAGE:
            raise InputError(f"{name} has no MARC record terminator in {_LONGEST_DAMAGE // 2**20} MB.")
    yield from _chunk_spans(rest)


def _chunk_spans(chunk: bytes) -> Iterator[Span]:
    raw = chunk.lstrip(_BETWEEN_RECORDS)
    if raw == _RECORD_END:
        raw = b""
    if len(raw) < len(chunk):
        yield Span(chunk[: len(chunk) - len(raw)])
    # A record that has lost its end runs into the next one, whose leader gives it away.
    start = next((m.start() for m in _LEADER.finditer(raw) if int(m[1]) == len(raw) - m.start()), 0)
    for part in filter(None, (raw[:start], raw[start:])):
        try:
            yield Span(part, BinaryRecord(part))
        except RecordError as error:
            yield Span(part, problem=str(error))
