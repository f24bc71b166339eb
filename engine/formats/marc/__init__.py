"""MARC 21 bibliographic records: binary, in MARC-8 or UTF-8, and MARCXML."""

from sidecite.engine.formats.marc.headings import (
    PRESETS,
    SOURCES,
    Heading,
    Scheme,
    find_preset,
    read_heading,
)
from sidecite.engine.formats.marc.reading import links, read, spans, to_work
from sidecite.engine.formats.marc.record import Field, Record, RecordError
from sidecite.engine.formats.marc.splitting import XmlText

__all__ = [
    "PRESETS",
    "SOURCES",
    "Field",
    "Heading",
    "Record",
    "RecordError",
    "Scheme",
    "XmlText",
    "find_preset",
    "links",
    "read",
    "read_heading",
    "spans",
    "to_work",
]
