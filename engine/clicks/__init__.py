"""The click log: what was shown, by which algorithm, and what the user did with it."""

from sidecite.engine.clicks.log import NOTICE, ClickLog, ClickSettings
from sidecite.engine.clicks.outcomes import Impression, Outcome, read_outcomes
from sidecite.engine.clicks.store import Action, erase_clicks

__all__ = [
    "NOTICE",
    "Action",
    "ClickLog",
    "ClickSettings",
    "Impression",
    "Outcome",
    "erase_clicks",
    "read_outcomes",
]
