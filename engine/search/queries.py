"""The search box's query language: Whoosh's, with words sought in every field unless one is named."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from whoosh import qparser, query
from whoosh.qparser import syntax

from sidecite.engine.errors import InputError

LONGEST_QUERY = 1000  # characters
MOST_BRACKETS = 20
SHORTEST_PREFIX = 3  # letters; fewer would read much of the index, and are taken as a whole word
_SHORTEST_STEM = 5
_FIELD = re.compile(r"\b(abstract|author|citation|title|venue|year)s?: *", re.IGNORECASE)
_YEARS = {
    r"(\d{4})(?:-|–|\.\.)(\d{4})": r"[\1 to \2]",
    r">=(\d{4})": r"[\1 to]",
    r">(\d{4})": r"{\1 to]",
    r"<=(\d{4})": r"[to \1]",
    r"<(\d{4})": r"[to \1}",
}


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


class _StemPrefix(query.Prefix):  # type: ignore[misc]
    """`visualiz*` must also find "visual", the stem under which "visualization" is indexed."""

    def _btexts(self, reader: Any) -> Iterator[bytes]:
        yield from super()._btexts(reader)
        stems = (self.text[:size].encode() for size in range(len(self.text) - 1, _SHORTEST_STEM - 1, -1))
        if reader.schema[self.fieldname].scorable:
            yield from islice((stem for stem in stems if (self.fieldname, stem) in reader), 1)


def parse_query(text: str, schema: Any) -> Any:
    if len(text) > LONGEST_QUERY or text.count("(") > MOST_BRACKETS:
        raise InputError(
            f"A search may have {LONGEST_QUERY:,} characters and {MOST_BRACKETS} brackets at most."
        )
    # Wildcards, boosts and single quotes are left out: pasted titles hold "?", "^" and apostrophes.
    plugins = [
        qparser.WhitespacePlugin(),
        qparser.FieldsPlugin(r"(?P<text>\w+):"),
        qparser.PhrasePlugin(),
        qparser.RangePlugin(),
        qparser.GroupPlugin(),
        qparser.OperatorsPlugin(AndNot=None, AndMaybe=None, Require=None),
        qparser.PrefixPlugin(),
        qparser.MultifieldPlugin(schema.names()),
        _StopWords(),
    ]
    try:
        return qparser.QueryParser(None, schema, plugins).parse(_tidy(text)).accept(_with_stems)
    except IndexError as error:  # as Whoosh says it
        raise InputError("NOT must be followed by something to search for.") from error


def _tidy(text: str) -> str:
    """Rewrite what people type (`Author: Smith`, `year:2010-2015`, curly quotes) as Whoosh wants it."""
    text = re.sub("[“”„]", '"', text.encode(errors="replace").decode())
    text = _FIELD.sub(lambda found: f"{found[1].lower()}:", text)
    for typed, meant in _YEARS.items():
        text = re.sub(f"year:{typed}", f"year:{meant}", text)
    return text


def _with_stems(part: Any) -> Any:
    if not isinstance(part, query.Prefix):
        return part
    return (_StemPrefix if len(part.text) >= SHORTEST_PREFIX else query.Term)(part.fieldname, part.text)
