"""The click log: what was shown, by which algorithm, and what the user did with it."""

from sidecite.engine.clicks.export import FORMATS, export_clicks
from sidecite.engine.clicks.log import NOTICE, ClickLog, ClickSettings, switch_logging, unseen_notice
from sidecite.engine.clicks.outcomes import Impression, Outcome, read_outcomes
from sidecite.engine.clicks.pooling import Imported, import_clicks
from sidecite.engine.clicks.report import TOO_LITTLE, Breakdown, Report, report_clicks
from sidecite.engine.clicks.rows import Row, latest_rows
from sidecite.engine.clicks.scope import ARMS, Scope
from sidecite.engine.clicks.statistics import Rate, percent
from sidecite.engine.clicks.store import Action, erase_clicks
from sidecite.engine.clicks.trail import Click, Trail

__all__ = [
    "ARMS",
    "FORMATS",
    "NOTICE",
    "TOO_LITTLE",
    "Action",
    "Breakdown",
    "Click",
    "ClickLog",
    "ClickSettings",
    "Imported",
    "Impression",
    "Outcome",
    "Rate",
    "Report",
    "Row",
    "Scope",
    "Trail",
    "erase_clicks",
    "export_clicks",
    "import_clicks",
    "latest_rows",
    "percent",
    "read_outcomes",
    "report_clicks",
    "switch_logging",
    "unseen_notice",
]
