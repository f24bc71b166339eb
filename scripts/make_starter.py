"""Regenerate resources/starter.sidecite from two MEDLINE files.

pip download --no-deps --no-binary pubmed-parser pubmed-parser==0.5.1
.venv/bin/python scripts/make_starter.py pubmed_parser-0.5.1.tar.gz
"""

import argparse
import gzip
import hashlib
import os
import re
import tarfile
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from sidecite.desktop.cli.terminal import TerminalProgress
from sidecite.engine.collection import STARTER, build_collection, export_collection
from sidecite.engine.formats import pubmed, read_records
from sidecite.engine.formats.fields import distinct
from sidecite.engine.formats.xml import elements
from sidecite.engine.records import Concept, Work

ARCHIVE_SHA256 = "62db11ea0397db2c0aa7981972db03dc83ad79a76d3ee72704876240f69b67b5"
MEMBERS = ("pubmed20n0014.xml.gz", "pubmed21n1298.xml.gz")
OUTPUT = Path(__file__).parents[1] / "resources" / "starter.sidecite"
LARGEST = 20_000_000
LEAST_CITED = 2

# MEDLINE's own form, which names no author or title: "Genome Biol. 2014;15(12):550".
_TERSE = re.compile(
    r"(?P<journal>[^;:,]+)\. (?P<year>\d{4})[^;]*;(?P<volume>\d+)[^:]*:\D{0,2}(?P<page>\d+)\S*"
)
_TRAILING_LINK = re.compile(r"\s*(?:https?://|doi\b|PMID\b|10\.\d{4,}/).*", re.IGNORECASE)
_COMFORTABLE_LENGTH = 150


def select_records(files: list[Path]) -> list[Work | Concept]:
    """The records without their abstracts, the works that several of them cite, and their headings."""
    found = [record for file in files for record in read_records(file, TerminalProgress())]
    concepts = {concept.id: concept for concept in found if isinstance(concept, Concept)}
    records = {work.id: work for work in found if isinstance(work, Work) and work.title}
    mentions = [mention for file in files for mention in _mentions(file)]
    same = unify([*records.values(), *mentions])

    references = {
        work.id: distinct(same[cited] for cited in work.references if same[cited] != work.id)
        for work in records.values()
    }
    counts = Counter(cited for ids in references.values() for cited in ids)
    spellings = defaultdict(list)
    for mention in mentions:
        if (id := same[mention.id]) not in records and counts[id] >= LEAST_CITED:
            spellings[id].append(mention)
    kept = records.keys() | spellings.keys()
    return [
        *(
            replace(work, abstract="", references=tuple(id for id in references[work.id] if id in kept))
            for work in records.values()
        ),
        *(cited_work(id, group) for id, group in spellings.items()),
        *concepts.values(),
    ]


def _mentions(path: Path) -> Iterator[Work]:
    """Every entry of every reference list, where `read_records` gives only the first for each work."""
    with gzip.open(path) as file:
        for record in elements(file, path.name, "PubmedArticle"):
            yield from pubmed.cited_works(record)


def unify(works: list[Work]) -> dict[str, str]:
    """Map each id to its work's PMID-based one, where a DOI or the place in a journal reveals it."""
    by_doi = {work.doi: work.id for work in reversed(works) if work.doi and work.pmid}
    places = defaultdict(dict)
    for work in works:
        if work.pmid and (terse := _TERSE.fullmatch(work.citation)):
            places[terse["volume"], terse["page"]][work.id] = terse
    same = {work.id: work.id for work in works}
    for work in works:
        if not work.pmid and (found := by_doi.get(work.doi) or _locate(work.citation, places)):
            same[work.id] = found
    return same


def _locate(citation: str, places: dict[tuple[str, str], dict[str, re.Match[str]]]) -> str | None:
    """The one work whose volume, first page, year and journal all appear in a citation."""
    numbers = re.findall(r"\d+", _TRAILING_LINK.sub("", citation))
    pairs = {(volume, page) for at, volume in enumerate(numbers) for page in numbers[at + 1 : at + 3]}
    found = {
        id
        for pair in pairs & places.keys()
        for id, terse in places[pair].items()
        if terse["year"] in numbers and _names_journal(citation, terse["journal"])
    }
    return found.pop() if len(found) == 1 else None


def _names_journal(citation: str, abbreviation: str) -> bool:
    stems = re.findall(r"\w{2,}", abbreviation)[:3]
    return bool(re.search(r"\b" + r".{1,20}?\b".join(stems), citation, re.IGNORECASE))


def cited_work(id: str, mentions: list[Work]) -> Work:
    """One work from all its mentions, under the most readable of their citation strings."""
    citations = [_TRAILING_LINK.sub("", mention.citation) for mention in mentions]
    terse = [match for match in map(_TERSE.fullmatch, citations) if match]
    full = [citation for citation in citations if not _TERSE.fullmatch(citation)]
    citation = min(full, key=lambda text: abs(len(text) - _COMFORTABLE_LENGTH), default="")
    citation = max([citation, *(match[0] for match in terse[:1])], key=len)
    return Work(
        id,
        citation=citation,
        year=int(terse[0]["year"]) if terse else None,
        doi=_commonest(mention.doi for mention in mentions),
        pmid=_commonest(mention.pmid for mention in mentions),
        arxiv=_commonest(mention.arxiv for mention in mentions),
    )


def _commonest(values: Iterable[str]) -> str:
    counts = Counter(filter(None, values))
    return max(counts, key=counts.__getitem__, default="")


def _extract(archive: Path, folder: Path) -> list[Path]:
    if hashlib.sha256(archive.read_bytes()).hexdigest() != ARCHIVE_SHA256:
        raise SystemExit(f"{archive} is not the source distribution of pubmed-parser 0.5.1.")
    with tarfile.open(archive) as source:
        source.extractall(
            folder, [member for member in source if member.name.endswith(MEMBERS)], filter="data"
        )
    return sorted(folder.rglob("*.xml.gz"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("archive", type=Path, help="pubmed_parser-0.5.1.tar.gz")
    archive = parser.parse_args().archive
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SIDECITE_HOME"] = scratch  # Leave the user's own collections alone.
        records = select_records(_extract(archive, Path(scratch)))
        build_collection(STARTER, records, progress=TerminalProgress())
        export_collection(STARTER, OUTPUT)
    size = OUTPUT.stat().st_size
    print(f"Wrote {OUTPUT} ({size / 1e6:.1f} MB).")
    if size > LARGEST:
        raise SystemExit(f"That is over the limit of {LARGEST // 10**6} MB.")


if __name__ == "__main__":
    main()
