"""Bundled data: the starter collection, the sample paper and icons."""

from pathlib import Path

RESOURCES = Path(__file__).parent  # `importlib.resources` would be slow to import before the first paint.
