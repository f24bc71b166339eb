"""Text analysis and search, on Whoosh."""
