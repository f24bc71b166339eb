"""MARC records made by pymarc, as an independent writer, and batches to label."""

import pymarc

from sidecite.engine.clicks import ClickLog
from sidecite.engine.labelling import Assistant, LabellingSettings, Session

TITLES = [
    "Magma and lava in the crater",
    "Flood sediment in a river delta",
    "Dune sand and desert wind",
]


def field(tag, indicators, **subfields):
    """Codes that are digits are written with a leading underscore: `_0="..."`."""
    pairs = [pymarc.Subfield(code.lstrip("_"), value) for code, value in subfields.items()]
    return pymarc.Field(tag, pymarc.Indicators(*indicators), pairs)


def record(title, *fields):
    made = pymarc.Record(leader="00000nam a2200000 a 4500")
    made.add_field(pymarc.Field("001", data="1"), field("245", "10", a=title), *fields)
    return made


def as_binary(*records):
    return b"".join(one.as_marc() for one in records)


def as_xml(*records):
    body = b"\n".join(map(pymarc.record_to_xml, records))
    return b'<collection xmlns="http://www.loc.gov/MARC21/slim">\n' + body + b"\n</collection>\n"


def write(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def title_sheet(path, titles=TITLES):
    return write(path, "id,title\n" + "".join(f"{n},{title}\n" for n, title in enumerate(titles)))


def open_session(path, collection, clicks=None, **settings):
    return Session(path, Assistant(collection, LabellingSettings(**settings)), clicks or ClickLog())
