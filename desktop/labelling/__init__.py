"""The subject indexer's workplace."""

from sidecite.desktop.labelling.view import LabellingView

__all__ = ["LabellingView"]
