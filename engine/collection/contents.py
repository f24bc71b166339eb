"""A collection's records, the one part that cannot be made again: two JSON Lines files."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

import msgspec
from msgspec.structs import astuple, replace

from sidecite.engine.errors import InputError, StorageError
from sidecite.engine.formats import find_doi
from sidecite.engine.formats.fields import distinct
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Concept, Work
from sidecite.engine.vocabulary import with_keywords

WORKS = "works.jsonl"
CONCEPTS = "concepts.jsonl"
MOST_WORKS = 10_000_000
_Record = TypeVar("_Record", Work, Concept)


def has_record(work: Work) -> bool:
    """Whether there is more to a work than its being cited."""
    return bool(work.title or work.abstract or work.references or work.subjects)


class Contents(NamedTuple):
    """A work's or a concept's number is its place here.

    Works that have a record come first. Those cited only once come last, where ranking can leave them out.
    """

    works: list[Work]
    concepts: list[Concept]

    @classmethod
    def gather(cls, records: Iterable[Work | Concept], progress: Progress) -> Self:
        """Merge repeats of an id, and add what the records name but do not describe."""
        works: dict[str, Work] = {}
        concepts = []
        progress.report("Reading records")
        for record in records:
            if len(works) > MOST_WORKS:
                raise InputError(f"A collection holds at most {MOST_WORKS:,} works.")
            if isinstance(record, Concept):
                concepts.append(record)
            else:
                works[record.id] = combine(works[record.id], record) if record.id in works else record
        described = list(filter(has_record, works.values()))
        if not described:
            raise InputError(
                "No work has a title, an abstract, references or subjects, so there is nothing to build."
            )
        citations = Counter(chain.from_iterable(work.references for work in described))
        for cited in citations:
            if cited not in works:
                works[cited] = Work(cited, doi=find_doi(cited))
        used = Counter(chain.from_iterable(work.subjects for work in described))
        others = (work for work in works.values() if not has_record(work))
        return cls(
            described + sorted(others, key=lambda work: citations[work.id] < 2), with_keywords(concepts, used)
        )

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(list(read_lines(folder / WORKS, Work)), list(read_lines(folder / CONCEPTS, Concept)))

    def in_order(self) -> bool:
        """Whether each work that is named is there once, and those with a record come first."""
        gathered = self.gather(self.works, SILENT).works
        once = len(self.works) == len({work.id for work in self.works})
        return once and list(map(has_record, gathered)) == list(map(has_record, self.works))

    def write(self, folder: Path) -> None:
        encode = msgspec.json.Encoder().encode
        for name, records in ((WORKS, self.works), (CONCEPTS, self.concepts)):
            with (folder / name).open("wb") as file:
                file.writelines(encode(record) + b"\n" for record in records)


def read_lines(path: Path, kind: type[_Record]) -> Iterator[_Record]:
    try:
        with path.open("rb") as file:
            yield from map(msgspec.json.Decoder(kind).decode, file)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise StorageError(f"{path} is damaged; build or import the collection again.") from error


def combine(first: Work, second: Work) -> Work:
    """The first with its gaps filled. A record goes before a mere citation, and keeps its own facts."""
    if first == second:
        return first
    if second.title and not first.title:
        first, second = second, first
    subjects = distinct(first.subjects + second.subjects)
    by_hand = {id for work in (first, second) for id in work.subjects if id not in work.machine_subjects}
    return replace(
        Work(*(own or other for own, other in zip(astuple(first), astuple(second), strict=True))),
        citation=first.citation or ("" if first.title else second.citation),
        references=distinct(first.references + second.references),
        subjects=subjects,
        machine_subjects=tuple(id for id in subjects if id not in by_hand),
    )
