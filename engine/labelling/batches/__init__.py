"""A batch in each format that it can come in."""

from sidecite.engine.labelling.batches.pieces import Change, Piece, Purpose
from sidecite.engine.labelling.batches.reading import read_pieces

__all__ = ["Change", "Piece", "Purpose", "read_pieces"]
