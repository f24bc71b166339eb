"""The indexer's queue: batches, decisions, suggestions and export."""

from sidecite.engine.formats.marc import PRESETS, Heading, Scheme
from sidecite.engine.labelling.assistant import Advice, Assistant
from sidecite.engine.labelling.choosing import choose_collection, labelled_collections
from sidecite.engine.labelling.decisions import Added, Decision, State
from sidecite.engine.labelling.exports import Layout, Report, clipboard_text, export, label_unattended
from sidecite.engine.labelling.guidelines import Hint
from sidecite.engine.labelling.session import Session
from sidecite.engine.labelling.settings import HEADING_TAGS, LabellingSettings, check_scheme
from sidecite.engine.labelling.store import finished_records, move_decisions, recent_batches
from sidecite.engine.labelling.terms import Assigned, Terms

__all__ = [
    "HEADING_TAGS",
    "PRESETS",
    "Added",
    "Advice",
    "Assigned",
    "Assistant",
    "Decision",
    "Heading",
    "Hint",
    "LabellingSettings",
    "Layout",
    "Report",
    "Scheme",
    "Session",
    "State",
    "Terms",
    "check_scheme",
    "choose_collection",
    "clipboard_text",
    "export",
    "finished_records",
    "label_unattended",
    "labelled_collections",
    "move_decisions",
    "recent_batches",
]
