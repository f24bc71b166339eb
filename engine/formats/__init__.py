"""A module for each file format: bytes to works, and works back to text."""

from sidecite.engine.formats.identifiers import Identifiers, find_doi, find_identifiers
from sidecite.engine.formats.registry import format_of, read_records
from sidecite.engine.formats.table import format_csv, read_table, write_csv
from sidecite.engine.formats.works import read_queries

__all__ = [
    "Identifiers",
    "find_doi",
    "find_identifiers",
    "format_csv",
    "format_of",
    "read_queries",
    "read_records",
    "read_table",
    "write_csv",
]
