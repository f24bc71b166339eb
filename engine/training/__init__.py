"""Fits a collection's algorithms, and measures them on records that they have not seen."""
