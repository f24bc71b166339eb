"""Recognising one work under another description: by identifier, title or citation string."""

from sidecite.engine.matching.fingerprint import year_of
from sidecite.engine.matching.matcher import Matcher, keys_of, write_matcher

__all__ = ["Matcher", "keys_of", "write_matcher", "year_of"]
