"""DOIs, PubMed ids and arXiv ids, wherever they stand and however they are spelled."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_DOI = re.compile(
    # A prefix of under four digits is taken only where it is plainly meant for a DOI.
    r"10\.(?:(?<!\d10\.)\d{4,9}|(?:(?<=\A10\.)|(?<=doi[: ]10\.)|(?<=doi\.org/10\.))\d{1,3})(?:\.\d+){0,2}/"
    # Old Wiley DOIs hold angle brackets and semicolons, which end any other DOI.
    r"(?:[^\s<>]{1,80}<[^\s<>]{1,40}>[\d.]+co;2-[\w#]|[^\s\"<>{}|;]{1,300})"
)
_PLAIN_DOI = re.compile(r"10\.(?!1101/)\d{4,9}/[\w./-]{0,80}\d")  # needs no cleaning
_URL_TAIL = re.compile(
    r"(?:\?|&(?:amp;)?\w+=|#\w|,10\.\d{4}|,https?:).*"
    r"|(?:/(?:abstract|full|fulltext|e?pdf|meta|html|summary)|(?:\.full|\.abstract)?(?:\.pdf|\.html)?)/?$"
)
_PREPRINT_VERSION = re.compile(r"^(10\.1101/[\d.]+)v\d+.*")
_PMID = re.compile(
    r"(?:\bpmid|\bpubmed(?:[ _-]?id)?|pubmed\.ncbi\.nlm\.nih\.gov|europepmc\.org/\w+/med)[\s:=/]+(\d{1,9})\b"
)
_ARXIV = re.compile(
    r"(?:arxiv(?:\.org/(?:abs|pdf|html)/|[\s:.]*+(?:(?:e-?prints?|preprint)[\s:,]*+)?)|\babs/)"
    r"(\d{4}\.\d{4,5}|[a-z-]{2,10}(?:\.[a-z]{2})?/\d{7})(?!\d)"
)
_CLOSERS = {")": "(", "]": "["}


class Identifiers(NamedTuple):
    doi: str = ""
    pmid: str = ""
    arxiv: str = ""  # without a version


def find_identifiers(*texts: str) -> Identifiers:
    """The first identifier of each kind in any of the texts, which come most trusted first."""
    text = "\n".join(texts).lower()
    pmid = _PMID.search(text) if "pm" in text or "pubmed" in text else None
    arxiv = _ARXIV.search(text) if "arxiv" in text or "abs/" in text else None
    return Identifiers(
        texts[0].lower() if texts and _PLAIN_DOI.fullmatch(texts[0]) else find_doi(text),
        pmid[1].lstrip("0") if pmid else "",
        re.sub(r"\.[a-z]{2}/", "/", arxiv[1]) if arxiv else "",
    )


def find_doi(text: str) -> str:
    """The first DOI in a text, bare and in lower case, or nothing."""
    if "10." not in text:
        return ""
    if "\\" in text or "{" in text:
        text = re.sub(r"\{?\\textunderscore\b ?(?:\{\}|\})?|\{\\?_\}", "_", text)
        text = re.sub(r"\{?\\text(less|greater)\b ?(?:\{\}|\})?", lambda m: "<>"[m[1] != "less"], text)
        text = text.replace("\\", "")
    found = _DOI.search(unquote(text).lower())
    if not found:
        return ""
    doi = _PREPRINT_VERSION.sub(r"\1", _URL_TAIL.sub("", _without_punctuation(found[0]), count=1))
    return doi if doi.partition("/")[2] else ""


def _without_punctuation(doi: str) -> str:
    """Drop what belongs to the sentence around a DOI, but not a bracket that the DOI itself opened."""
    while True:
        doi = doi.rstrip(".,:'’”")
        last = doi[-1]
        if last not in _CLOSERS or doi.count(last) <= doi.count(_CLOSERS[last]):
            return doi
        doi = doi[:-1]
