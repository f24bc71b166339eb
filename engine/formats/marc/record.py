"""A MARC 21 record, whichever way it is serialised."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

_NOT_BIBLIOGRAPHIC = {"z": "an authority", "w": "a classification", **dict.fromkeys("uvxy", "a holdings")}


class RecordError(Exception):
    """One record cannot be read or written. The message completes "Record 12 ..."."""


class Field(NamedTuple):
    tag: str
    indicators: str
    subfields: tuple[tuple[str, str], ...]  # a control field has one, whose code is ""
    raw: bytes | None = None  # as it stood in the file; None for a new field

    def values(self, codes: Container[str]) -> list[str]:
        return [value for code, value in self.subfields if code in codes]


class Record(ABC):
    def __init__(self, leader: str, fields: list[Field]) -> None:
        self.fields = fields
        tags = {field.tag for field in fields}
        if kind := _NOT_BIBLIOGRAPHIC.get(leader[6:7]):
            raise RecordError(f"is {kind} record, not a bibliographic one")
        if "200" in tags and "245" not in tags:
            raise RecordError("is UNIMARC, not MARC 21 (its title is in field 200)")

    def tagged(self, *tags: str) -> Iterator[Field]:
        return (field for field in self.fields if field.tag in tags)

    def first(self, tag: str, codes: Container[str]) -> str:
        """The subfields with these codes, joined, from the first field with this tag that has any."""
        return next(filter(None, (" ".join(field.values(codes)) for field in self.tagged(tag))), "")

    @abstractmethod
    def with_fields(self, fields: Sequence[Field]) -> bytes:
        """The record's bytes with these fields in place of its own. Those that it had keep their bytes."""


class Span(NamedTuple):
    """A run of a file's bytes: a record, a record that cannot be read, or what lies between records."""

    raw: bytes
    record: Record | None = None
    problem: str = ""
