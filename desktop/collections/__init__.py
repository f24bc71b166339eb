"""The view in which collections are made, inspected and shared."""

from sidecite.desktop.collections.view import CollectionsView

__all__ = ["CollectionsView"]
