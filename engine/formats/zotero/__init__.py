"""Zotero's items, and the database in which it keeps them."""
