"""The search box's query language: Whoosh's, with words sought in every field unless one is named."""

from typing import Any

from whoosh import qparser
from whoosh.qparser import syntax

from sidecite.engine.errors import InputError

LONGEST_QUERY = 1000  # characters
DEEPEST_QUERY = 20  # opening brackets
_ALIASES = {"author": ["authors", "by"], "venue": ["journal"]}


class _StopWords(qparser.Plugin):  # type: ignore[misc]
    """Drops a bare stop word, which would otherwise have to occur among the authors or in the venue."""

    def filters(self, parser: Any) -> list[tuple[Any, int]]:
        return [(self._drop, 105)]  # after field names are attached, before words spread over the fields

    def _drop(self, parser: Any, group: Any) -> Any:
        kept = group.empty_copy()
        for node in group:
            if isinstance(node, syntax.GroupNode):
                kept.append(self._drop(parser, node))
            elif not self._is_stop_word(parser, node):
                kept.append(node)
        return kept if any(not node.is_ws() for node in kept) else group

    @staticmethod
    def _is_stop_word(parser: Any, node: Any) -> bool:
        bare = isinstance(node, syntax.WordNode) and node.fieldname is None
        return bare and not any(parser.schema["title"].process_text(node.text))


def parse_query(text: str, schema: Any) -> Any:
    if len(text) > LONGEST_QUERY or text.count("(") > DEEPEST_QUERY:
        raise InputError(
            f"A search may have {LONGEST_QUERY:,} characters and {DEEPEST_QUERY} brackets at most."
        )
    parser = qparser.MultifieldParser(schema.names(), schema)
    parser.remove_plugin_class(qparser.SingleQuotePlugin)  # An apostrophe is part of a title.
    parser.add_plugins([_StopWords(), qparser.GtLtPlugin(), qparser.FieldAliasPlugin(_ALIASES)])
    return parser.parse(text)
