"""Keywords in EndNote's XML, and MeSH headings in PubMed's."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from html import unescape
from io import BufferedReader, BytesIO

from sidecite.engine.errors import InputError
from sidecite.engine.formats import endnote, pubmed
from sidecite.engine.formats.marc import Heading, RecordError, XmlText
from sidecite.engine.labelling.batches.pieces import Change, Piece, Record, record_piece
from sidecite.engine.labelling.batches.text import content_of
from sidecite.engine.progress import SILENT
from sidecite.engine.records import Concept, Work

# The elements of a MedlineCitation that its DTD puts after the lists of keywords.
_AFTER_KEYWORDS = "CoiStatement|SpaceFlightMission|InvestigatorList|GeneralNote|/MedlineCitation"
_AFTER_HEADINGS = (
    f"NumberOfReferences|PersonalNameSubjectList|OtherID|OtherAbstract|KeywordList|{_AFTER_KEYWORDS}"
)


def endnote_pieces(file: BufferedReader, name: str) -> Iterator[Piece]:
    source = XmlText(file, name)
    for text, is_record in source.split("record"):
        raw = source.encode(text)
        entry = next(endnote.parse(_readable(text), name), None) if is_record else None
        content = content_of(entry) if entry else ""
        if isinstance(content, str):
            yield Piece(raw, problem=content)
        else:
            yield record_piece(raw, content, partial(_relabel_endnote, source, text))


def pubmed_pieces(file: BufferedReader, name: str) -> Iterator[Piece]:
    source = XmlText(file, name)
    for text, is_record in source.split("(?:MedlineCitation|BookDocument)"):
        raw = source.encode(text)
        if not is_record:
            yield Piece(raw)
            continue
        alone: BufferedReader = BufferedReader(
            BytesIO(f"<PubmedArticle>{_readable(text)}</PubmedArticle>".encode())
        )
        try:
            found = list(pubmed.read(alone, name, SILENT))
        except InputError:
            found = []
        if found and isinstance(work := found[0], Work):
            headings = tuple(
                Heading(term.id, term.label(), "mesh") for term in found if isinstance(term, Concept)
            )
            yield Piece(raw, Record(work, headings, partial(_relabel_pubmed, source, text)))
        else:
            yield Piece(raw, problem="is damaged (its XML is broken, or it has no PMID)")


def _relabel_endnote(source: XmlText, text: str, change: Change) -> bytes:
    text = _without(text, "keyword", lambda element: change.removes(_content(element)))
    new = "".join(f"<keyword>{source.escape(label)}</keyword>" for label in change.labels)
    text = _append(text, "keywords", new, "/record")
    if change.automatic:
        text = _append(text, "research-notes", f"<style> {source.escape(change.note)}</style>", "/record")
    return source.encode(text)


def _relabel_pubmed(source: XmlText, text: str, change: Change) -> bytes:
    def is_removed(element: str) -> bool:
        descriptor = _content(element.partition("</DescriptorName>")[0])
        return any(heading.text == descriptor for heading in change.removed)

    if "</MedlineCitation" not in text:
        raise RecordError("is a book, for which PubMed's XML has no headings")
    headings = keywords = ""
    for added in change.added:
        label, code = source.escape(added.label), added.id.removeprefix(pubmed.MESH)
        if code != added.id and code.isalnum():
            headings += f'<MeshHeading><DescriptorName UI="{code}">{label}</DescriptorName></MeshHeading>'
        else:
            keywords += f"<Keyword>{label}</Keyword>"
    text = _append(_without(text, "MeshHeading", is_removed), "MeshHeadingList", headings, _AFTER_HEADINGS)
    text = _append(text, "KeywordList", keywords, _AFTER_KEYWORDS)
    if change.automatic:
        start, rest = text.split(">", 1)
        text = re.sub(r"\s+IndexingMethod=\S+", "", start) + f' IndexingMethod="Automated">{rest}'
    return source.encode(_without(text, "MeshHeadingList", lambda element: not _content(element)))


def _without(text: str, tag: str, is_unwanted: Callable[[str], bool]) -> str:
    element = rf"(?<!\s)\s*<{tag}(?:\s[^<>]*)?(?<!/)>.*?</{tag}>"
    return re.sub(element, lambda found: "" if is_unwanted(found[0]) else found[0], text, flags=re.S)


def _append(text: str, tag: str, content: str, before: str) -> str:
    """Put `content` at the end of an element, which if need be is made in front of one of `before`."""
    if not content:
        return text
    text = re.sub(rf"<{tag}\s*/>", f"<{tag}></{tag}>", text)
    if f"</{tag}>" in text:
        return text.replace(f"</{tag}>", f"{content}</{tag}>", 1)
    return re.sub(rf"(?=<(?:{before})\b)", lambda _: f"<{tag}>{content}</{tag}>", text, count=1)


def _content(element: str) -> str:
    return " ".join(unescape(re.sub(r"<[^<>]*>", "", element)).split())


def _readable(text: str) -> str:
    return text.encode(errors="replace").decode()
