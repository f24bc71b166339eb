"""Subject vocabularies: reading them, storing them, and finding concepts in them."""

from sidecite.engine.vocabulary.names import with_keywords
from sidecite.engine.vocabulary.reading import read_vocabulary
from sidecite.engine.vocabulary.store import Hit, Vocabulary, write_vocabulary

__all__ = ["Hit", "Vocabulary", "read_vocabulary", "with_keywords", "write_vocabulary"]
