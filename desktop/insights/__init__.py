"""The Insights view: the click log, its charts and its controls."""

from sidecite.desktop.insights.view import InsightsView

__all__ = ["InsightsView"]
