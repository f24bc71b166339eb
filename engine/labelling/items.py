"""The records of a batch under keys that survive a re-export of the file.

Field 001 and citation keys are often missing or repeated, and positions shift, so a key is a digest of what
the record says, with a count that tells identical records apart.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from sidecite.engine.errors import InputError
from sidecite.engine.formats.marc import Heading
from sidecite.engine.labelling.batches import Piece
from sidecite.engine.labelling.decisions import Decision
from sidecite.engine.labelling.terms import Terms, subjects_of
from sidecite.engine.records import Query, Work


class Item(NamedTuple):
    key: str
    number: int  # its place in the file, from 1, counting records that cannot be read
    work: Work
    headings: tuple[Heading, ...]

    def decided(self, decision: Decision, terms: Terms) -> Work:
        """The work with the indexer's text, and with those of its labels that are in the vocabulary."""
        title, abstract = decision.text or (self.work.title, self.work.abstract)
        subjects = tuple(subjects_of(terms.assigned(self.headings, decision)))
        return replace(self.work, title=title, abstract=abstract, subjects=subjects, machine_subjects=())

    def query(self, decision: Decision, terms: Terms) -> Query:
        work = self.decided(decision, terms)
        return Query(
            "", work.title, work.abstract, work.authors, work.year, work.venue, subjects=work.subjects
        )


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()


def with_items(
    pieces: Iterable[Piece], path: Path, problems: list[str]
) -> Iterator[tuple[Piece, Item | None]]:
    """Each piece, with its item if it is a record. Records that cannot be read are added to `problems`."""
    seen: Counter[str] = Counter()
    number, first_problem = 0, ""
    for piece in pieces:
        item = None
        number += bool(piece.record or piece.problem)
        if piece.record:
            work, headings, _ = piece.record
            facts = (work.title, work.abstract, *work.authors[:1], work.year, *(h.text for h in headings))
            content = digest("\n".join(map(str, facts)))
            seen[content] += 1
            item = Item(f"{content}-{seen[content]}", number, work, headings)
        elif piece.problem:
            problems.append(f"Record {number} {piece.problem}; it is passed through unchanged.")
            first_problem = first_problem or f": record {number} {piece.problem}"
        yield piece, item
    if not seen:
        raise InputError(f"{path} holds no records that can be labelled{first_problem}.")
