"""Where a collection's records come from: files, OpenAlex, and an indexer's finished work."""

from sidecite.engine.sources.files import read_sources

__all__ = ["read_sources"]
