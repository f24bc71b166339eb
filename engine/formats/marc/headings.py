"""Subject headings: which vocabulary a field belongs to, and how each vocabulary's fields are written."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from sidecite.engine.formats.fields import tidy
from sidecite.engine.formats.marc.record import Field

SUBJECT_TAGS = ("600", "610", "611", "630", "647", "648", "650", "651", "653", "655", "689")
SOURCES = {
    "0": "lcsh",
    "1": "lcshac",
    "2": "mesh",
    "3": "nal",
    "5": "cash",
    "6": "rvm",
}  # by second indicator
_MAIN, _SUBDIVISIONS = set("abcdgnpqt"), set("vxyz")


class Scheme(Struct, frozen=True):
    """How a vocabulary's headings are written. The source code is used only with second indicator 7."""

    tag: str = "650"
    indicator: str = "4"
    source: str = ""


class Preset(NamedTuple):
    name: str
    scheme: Scheme
    namespace: str
    agency: str  # whose code in brackets may stand for the namespace in $0
    number: str  # a pattern for what follows either


PRESETS = (
    Preset("MeSH", Scheme("650", "2", "mesh"), "http://id.nlm.nih.gov/mesh/", "DNLM", r"[CD]\d+"),
    Preset("STW", Scheme("650", "7", "stw"), "http://zbw.eu/stw/descriptor/", "DE-STW", r"\d+-\d"),
    Preset("GND", Scheme("650", "7", "gnd"), "https://d-nb.info/gnd/", "DE-588", r"[\dX-]+"),
    Preset("YSO", Scheme("650", "7", "yso"), "http://www.yso.fi/onto/yso/", "", r"p\d+"),
    Preset("LCSH", Scheme("650", "0", "lcsh"), "http://id.loc.gov/authorities/subjects/", "DLC", r"sh ?\d+"),
)


class Heading(NamedTuple):
    """A label that a record came with."""

    subject: str  # a URI, else the main term without its subdivisions
    text: str  # in full, as a cataloguer reads it
    source: str = ""  # the code of its vocabulary, where the record gives one


def find_preset(identifier: str) -> tuple[Preset, str] | None:
    """The well-known vocabulary that an identifier belongs to, and the concept's URI in it."""
    for preset in PRESETS:
        if found := _identifier(preset).match(identifier):
            return preset, preset.namespace + found[1].replace(" ", "")
    return None


@cache
def _identifier(preset: Preset) -> re.Pattern[str]:
    """MeSH puts the year of an edition after its namespace."""
    address = re.escape(preset.namespace.partition("://")[2])
    return re.compile(rf"(?:\({preset.agency}\) ?|https?://{address}(?:\d{{4}}/)?)({preset.number})")


def main_term(field: Field) -> str:
    return _term(" ".join(field.values(_MAIN)))


def read_heading(field: Field) -> Heading | None:
    if field.tag not in SUBJECT_TAGS or not (term := main_term(field)):
        return None
    identifiers = [value.strip().removeprefix("(uri)").strip() for value in field.values({"0"})]
    uris = [found[1] for found in map(find_preset, identifiers) if found]
    uris += [value for value in identifiers if re.match(r"https?://|urn:", value)]
    source = next(iter(field.values({"2"})), "") or SOURCES.get(field.indicators[1:2], "")
    if field.tag in ("653", "689"):  # Their second indicator means something else.
        source = "gnd" if field.tag == "689" else ""
    text = " -- ".join([term, *map(_term, field.values(_SUBDIVISIONS))])
    return Heading(uris[0] if uris else term, text, source.strip(". ").partition("/")[0].lower())


def without_punctuation(text: str) -> str:
    """Drop the marks that cataloguing rules put at the end of a subfield, but not an initial's full stop."""
    text = text.rstrip(" /:;,=")
    return text if re.search(r"(?:\b\w|\.)\.$", text[-3:]) else text.removesuffix(".")


def _term(text: str) -> str:
    return without_punctuation(clean(text))


def clean(text: str) -> str:
    """One line in composed characters, without the marks around words that sorting skips."""
    return tidy(unicodedata.normalize("NFC", re.sub("[\x88\x89\x98\x9c]|<<|>>", "", text)))
