"""The author's view: the library, and beside it what the paper is missing."""

from sidecite.desktop.writing.view import WritingView

__all__ = ["WritingView"]
