"""Word documents, whose Zotero and Mendeley citations each carry a description of the work."""

import re
import zlib
from base64 import b64decode
from collections.abc import Iterator
from io import BytesIO
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import msgspec

from sidecite.engine.errors import InputError
from sidecite.engine.formats.fields import tidy
from sidecite.engine.formats.manuscripts.draft import (
    SECTION_NAMES,
    Files,
    Manuscript,
    cited_work,
    split_keywords,
)
from sidecite.engine.records import Work

if TYPE_CHECKING:
    from sidecite.engine.formats.xml import Element

LARGEST_PART = 64 * 2**20  # unpacked; a thesis comes to a tenth of this
MOST_SHRINKAGE = 100  # A document's XML packs to a twentieth or so.
LONGEST_TITLE = 300

_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_MENDELEY_CITE = "MENDELEY_CITATION_v3_"
_ABSTRACT = re.compile(r"abstract(?:\s*[:.—–]\s*(.*))?", re.I)
_KEYWORDS = re.compile(r"(?:key ?words|index terms)\s*[:.—–]\s*(.*)", re.I)


class _Paragraph(NamedTuple):
    style: str  # its English name, in lower case
    text: str
    cites: bool


class _Item(msgspec.Struct, rename={"data": "itemData"}):
    data: dict[str, Any] | None = None
    uris: list[str] = []


class _Citation(msgspec.Struct, rename={"items": "citationItems"}):
    items: list[_Item]


class _Fields:
    """Collects the instructions of fields, which may be split over runs and paragraphs, and nested."""

    def __init__(self) -> None:
        self.citations: list[str] = []
        self._open: list[list[str]] = []

    def read(self, paragraph: "Element") -> None:
        for element in paragraph.iter("{*}fldChar", "{*}instrText", "{*}fldSimple"):
            kind = _attribute(element, "fldCharType")
            if kind == "begin":
                self._open.append([])
            elif kind == "end" and self._open:
                self._add("".join(self._open.pop()))
            elif element.text and self._open:
                self._open[-1].append(element.text)
            self._add(_attribute(element, "instr"))
        for element in paragraph.iter("{*}tag"):
            if (tag := _attribute(element, "val")).startswith(_MENDELEY_CITE):
                self.citations.append(tag)

    def _add(self, instruction: str) -> None:
        if "CSL_CITATION" in instruction[:50]:
            self.citations.append(instruction[instruction.find("{") : instruction.rfind("}") + 1])


def read(path: Path) -> Manuscript:
    fields = _Fields()
    try:
        with ZipFile(path) as archive:
            if "word/document.xml" not in archive.namelist():
                raise BadZipFile
            paragraphs = list(_paragraphs(archive, fields))
            for name in _NOTES:
                for note in _elements(archive, name, "p"):
                    fields.read(note)
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"{path} is damaged, locked or no Word document; save it again as .docx.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    files = Files(path)
    cited = dict(_cited(fields, files))
    authors = ", ".join(_styled(paragraphs, "author"))
    keywords = (found[1] for _, text, _ in paragraphs if (found := _KEYWORDS.match(text)))
    return files.manuscript(
        cited,
        title=" ".join(_styled(paragraphs, "title")) or _opening_line(paragraphs),
        abstract=" ".join(_styled(paragraphs, "abstract")) or _abstract_section(paragraphs),
        authors=re.split(r",| and | & ", re.sub(r"[\d*†‡]", "", authors)),
        keywords=split_keywords(next(keywords, "")),
        works={key: work for key, work in cited.items() if work},
    )


def _elements(archive: ZipFile, name: str, tag: str) -> Iterator["Element"]:
    from sidecite.engine.formats.xml import elements

    try:
        part = archive.getinfo(name)
    except KeyError:
        return iter(())
    # ZipFile reads no further than the size that is declared.
    if part.file_size > min(LARGEST_PART, 2**22 + MOST_SHRINKAGE * part.compress_size):
        raise InputError(f"{archive.filename} unpacks to far more text than a manuscript holds.")
    with archive.open(part) as file:
        return elements(BytesIO(file.read(part.file_size)), str(archive.filename), f"{{*}}{tag}")


def _attribute(element: "Element | None", name: str) -> str:
    """An attribute in the element's own namespace, which differs between Word's two dialects."""
    return "" if element is None else element.get(f"{element.tag.partition('}')[0]}}}{name}", "")


def _paragraphs(archive: ZipFile, fields: _Fields) -> Iterator[_Paragraph]:
    # A style's id is in the language of the author's Word, but its name is English.
    styles = {
        _attribute(style, "styleId"): _attribute(style.find("{*}name"), "val")
        for style in _elements(archive, "word/styles.xml", "style")
    }
    for paragraph in _elements(archive, "word/document.xml", "p"):
        before = len(fields.citations)
        fields.read(paragraph)
        style = _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
        if text := tidy("".join(part.text or " " for part in paragraph.iter("{*}t", "{*}br", "{*}tab"))):
            yield _Paragraph(styles.get(style, style).lower(), text, len(fields.citations) > before)


def _cited(fields: _Fields, files: Files) -> Iterator[tuple[str, Work | None]]:
    """Each cited work, under Zotero's key for it where there is one."""
    for citation in fields.citations:
        try:
            packed = citation.startswith(_MENDELEY_CITE)
            text = b64decode(citation.removeprefix(_MENDELEY_CITE)) if packed else citation
            items = msgspec.json.decode(text, type=_Citation).items
        except (ValueError, msgspec.MsgspecError, RecursionError):
            files.problems.append(f"A citation in {files.main.name} is damaged; insert it again.")
            continue
        for item in items:
            work = cited_work(item.data) if item.data else None
            keys = (uri.rpartition("/")[2] for uri in item.uris if "zotero.org/" in uri)
            yield next(keys, work.id if work else ""), work


def _styled(paragraphs: list[_Paragraph], name: str) -> list[str]:
    return [text for style, text, _ in paragraphs if style == name and not SECTION_NAMES.fullmatch(text)]


def _opening_line(paragraphs: list[_Paragraph]) -> str:
    """Most authors make their title bold, not a Title. A sentence or a section's name is no title."""
    _, text, cites = paragraphs[0] if paragraphs else ("", "", False)
    is_prose = cites or len(text) > LONGEST_TITLE or text.endswith(".") or _ABSTRACT.fullmatch(text)
    return "" if is_prose or SECTION_NAMES.fullmatch(text) else text


def _abstract_section(paragraphs: list[_Paragraph]) -> str:
    for number, (_, text, _) in enumerate(paragraphs):
        if found := _ABSTRACT.fullmatch(text):
            following = takewhile(_continues_abstract, paragraphs[number + 1 : number + 6])
            return found[1] or " ".join(paragraph.text for paragraph in following)
    return ""


def _continues_abstract(paragraph: _Paragraph) -> bool:
    style, text, _ = paragraph
    return not (style.startswith("heading") or _KEYWORDS.match(text) or SECTION_NAMES.fullmatch(text))
