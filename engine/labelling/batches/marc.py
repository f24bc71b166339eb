"""Adding and removing MARC subject headings, each with its provenance in a linked field 883."""

import re
from collections.abc import Iterator
from functools import partial
from io import BufferedReader
from itertools import count

from sidecite.engine.formats import marc
from sidecite.engine.formats.marc import Field, Heading
from sidecite.engine.labelling.batches.pieces import Change, Piece, Record
from sidecite.engine.labelling.decisions import Added
from sidecite.engine.labelling.settings import LabellingSettings, is_uri

PROCESS = "Sidecite"
_FIRST_INDICATORS = {"600": "1", "610": "2", "611": "2", "630": "0"}  # a surname, direct order, no article
_YSO_LANGUAGES = {"fi": "fin", "sv": "swe", "en": "eng"}
_UNPRINTABLE = re.compile("[\0-\x1f\ufffe\uffff]")


def pieces(file: BufferedReader, name: str) -> Iterator[Piece]:
    for raw, record, problem in marc.spans(file, name):
        if record:
            headings = tuple(dict.fromkeys(filter(None, map(marc.read_heading, record.fields))))
            yield Piece(raw, Record(marc.to_work(record), headings, partial(_edit, record)))
        else:
            yield Piece(raw, problem=problem)


def _edit(record: marc.Record, change: Change) -> bytes:
    # A link number must be new to the whole record: some hold links whose other end is gone.
    taken = {link for field in record.fields for link in marc.links(field)}
    free = (f"{number}\\p" for number in count(1) if str(number) not in taken)
    fields = _without(record.fields, change.removed)
    for added, link in zip(change.added, free, strict=False):
        heading = heading_field(added.id, added.label, change.settings, change.language, link)
        for field in (heading, _provenance(added, link, change)):
            fields.insert(_place(fields, field.tag), field)
    return record.with_fields(fields)


def _without(fields: list[Field], removed: tuple[Heading, ...]) -> list[Field]:
    """Drop headings, and the provenance that described nothing else."""
    kept = [field for field in fields if not removed or marc.read_heading(field) not in removed]
    orphans = _described(fields) - _described(kept)
    return [
        field
        for field in kept
        if not (field.tag == "883" and marc.links(field) and marc.links(field) <= orphans)
    ]


def _described(fields: list[Field]) -> set[str]:
    return {link for field in fields if field.tag != "883" for link in marc.links(field)}


def _place(fields: list[Field], tag: str) -> int:
    """Beside the fields of its own hundred, else in tag order. Real records are not always sorted."""
    numeric = [(at, field.tag) for at, field in enumerate(fields) if field.tag.isdecimal()]
    if earlier := [at for at, other in numeric if other[0] == tag[0] and other <= tag]:
        return earlier[-1] + 1
    return next((at for at, other in numeric if other > tag), numeric[-1][0] + 1 if numeric else len(fields))


def heading_field(
    concept_id: str, label: str, settings: LabellingSettings, language: str, link: str = ""
) -> Field:
    scheme = settings.scheme_of(concept_id)
    term, *subdivisions = label.split("--") if scheme.indicator == "0" else [label]
    source = scheme.source if scheme.indicator == "7" else ""
    if source == "yso" and language in _YSO_LANGUAGES:
        source = f"yso/{_YSO_LANGUAGES[language]}"
    return _field(
        scheme.tag,
        _FIRST_INDICATORS.get(scheme.tag, " ") + scheme.indicator,
        ("8", link),
        ("a", term),
        *(("x", subdivision) for subdivision in subdivisions),
        ("0", concept_id if is_uri(concept_id) else ""),
        ("2", source),
    )


def _provenance(added: Added, link: str, change: Change) -> Field:
    if added.confidence is None:
        method, confidence = "2", ""
    else:
        method = "0" if change.automatic else change.settings.accepted_indicator
        confidence = f"{added.confidence:.3f}" if added.calibrated else ""
    day = added.day.replace("-", "")
    return _field(
        "883",
        f"{method} ",
        ("8", link),
        ("a", PROCESS),
        ("c", confidence),
        ("d", day),
        ("q", change.settings.agency),
    )


def _field(tag: str, indicators: str, *subfields: tuple[str, str]) -> Field:
    cleaned = ((code, _UNPRINTABLE.sub(" ", value).strip()) for code, value in subfields)
    return Field(tag, indicators, tuple((code, value) for code, value in cleaned if value))
