"""Advice for an author: from a library and a manuscript to the suggestions that fit the paper."""

from sidecite.engine.formats.manuscripts import (
    MANUSCRIPT_SUFFIXES,
    Manuscript,
    is_manuscript,
    read_manuscript,
)
from sidecite.engine.writing.advice import Advice, Filters, Found, Item, Recognition, State
from sidecite.engine.writing.adviser import Adviser
from sidecite.engine.writing.batch import answer_batch
from sidecite.engine.writing.choosing import Coverage, best_collection, coverage
from sidecite.engine.writing.dismissals import Dismissals
from sidecite.engine.writing.paper import Basis, Paper, Reference, find_bibliography, open_paper

__all__ = [
    "MANUSCRIPT_SUFFIXES",
    "Advice",
    "Adviser",
    "Basis",
    "Coverage",
    "Dismissals",
    "Filters",
    "Found",
    "Item",
    "Manuscript",
    "Paper",
    "Recognition",
    "Reference",
    "State",
    "answer_batch",
    "best_collection",
    "coverage",
    "find_bibliography",
    "is_manuscript",
    "open_paper",
    "read_manuscript",
]
