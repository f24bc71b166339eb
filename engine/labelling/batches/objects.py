"""Labels in the JSON formats. One member of an object is rewritten, and the rest of its text stays."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedReader, BytesIO
from typing import Any

from sidecite.engine.formats import annif, csl, works
from sidecite.engine.formats.entries import Entry
from sidecite.engine.labelling.batches.pieces import Change, Piece
from sidecite.engine.labelling.batches.text import Part, Text, content_of
from sidecite.engine.labelling.settings import is_uri
from sidecite.engine.progress import SILENT
from sidecite.engine.records import Work

_decode = json.JSONDecoder(strict=False).raw_decode
_PUNCTUATION = re.compile(r"[\s,:]*")


def work_pieces(source: Text) -> Iterator[Piece]:
    def parts() -> Iterator[Part]:
        for line in re.finditer(r"\S[^\r\n]*", source.text):
            work = next(works.read(BufferedReader(BytesIO(line[0].encode())), source.name, SILENT), None)
            if not (work and work.citation and not work.title):  # What is merely cited takes no labels.
                yield Part(*line.span(), work or "is not a work in JSON")

    return source.pieces(parts(), _relabel_work)


def annif_pieces(source: Text) -> Iterator[Piece]:
    def parts() -> Iterator[Part]:
        for line in re.finditer(r"\S[^\r\n]*", source.text):
            work = next(annif.json_document(line[0].encode(), source.name, SILENT), None)
            yield Part(*line.span(), work if isinstance(work, Work) else "is not an Annif document")

    return source.pieces(parts(), _relabel_annif)


def csl_pieces(source: Text) -> Iterator[Piece]:
    def parts() -> Iterator[Part]:
        end = 0
        for entry in csl.parse(source.text, source.name):
            start = end = max(end, source.line_starts[entry.line - 1])
            if isinstance(entry, Entry):
                start, end = _find_item(source.text, start, entry.work)
            yield Part(start, end, content_of(entry))

    return source.pieces(parts(), _relabel_csl)


def _find_item(text: str, start: int, work: Work) -> tuple[int, int]:
    """An item's line may also hold other items, or the start of an object around them all."""
    while True:
        start = text.index("{", start)
        with suppress(ValueError):
            item, end = _decode(text, start)
            if csl.read_item(item) == work:
                return start, end
        start += 1


def _relabel_work(text: str, change: Change) -> str:
    new = [added.id for added in change.added]
    for name, added in (("subjects", new), ("machine_subjects", new if change.automatic else [])):
        old = _decode(text)[0].get(name) or []
        old = [word.strip() for word in old.split(";")] if isinstance(old, str) else old
        if (subjects := [*(word for word in old if not change.removes(str(word))), *added]) != old:
            text = _with_member(text, name, subjects)
    return text


def _relabel_annif(text: str, change: Change) -> str:
    document = _decode(text)[0]
    kept = [
        old for old in document.get("subjects", []) if not change.removes(old.get("uri") or old.get("label"))
    ]
    new = [
        {"uri": one.id, "label": one.label} if is_uri(one.id) else {"label": one.label}
        for one in change.added
    ]
    if change.automatic:
        text = _with_member(text, "metadata", document.get("metadata", {}) | {"provenance": change.note})
    return _with_member(text, "subjects", kept + new)


def _relabel_csl(text: str, change: Change) -> str:
    item = _decode(text)[0]
    name = next(filter(item.get, ("keyword", "subject", "categories")), "keyword")
    old = item.get(name) or ""
    if change.automatic:
        text = _with_member(text, "note", f"{item.get('note') or ''}\n{change.note}".lstrip())
    if isinstance(old, list):
        return _with_member(
            text, name, [*(word for word in old if not change.removes(str(word))), *change.labels]
        )
    old, separator = str(old), ";"
    if ";" not in old and any("," in label for label in change.labels):
        old = old.replace(",", ";")  # Among commas, such a label would fall apart.
    elif ";" not in old and old:
        separator = ","
    new = change.applied(old, separator, change.labels)
    return _with_member(text, name, f"{new};" if separator == ";" and "," in new and ";" not in new else new)


def _with_member(text: str, name: str, value: Any) -> str:
    """An object's text with one member replaced, or added after the last with the same indentation."""
    encoded = json.dumps(value, ensure_ascii=text.isascii())
    end = text.index("{") + 1
    gap = ", "
    while text[start := _past_punctuation(text, end)] != "}":
        gap = "," + (text[end:start].replace(",", "") or " ")
        key, end = _decode(text, start)
        _, end = _decode(text, start := _past_punctuation(text, end))
        if key == name:
            return text[:start] + encoded + text[end:]
    return f'{text[:end]}{gap}"{name}": {encoded}{text[end:]}'


def _past_punctuation(text: str, position: int) -> int:
    found = _PUNCTUATION.match(text, position)
    return found.end() if found else position
