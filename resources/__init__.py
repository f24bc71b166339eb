"""Bundled data: the starter collection, the sample paper and icons."""
