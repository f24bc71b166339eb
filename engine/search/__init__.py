"""Text analysis and search, on Whoosh."""

from sidecite.engine.search.shelf import Shelf, Similar, Vote

__all__ = ["Shelf", "Similar", "Vote"]
