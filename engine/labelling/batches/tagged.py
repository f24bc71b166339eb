"""Keywords in the formats of tagged lines: RIS, PubMed's text, and Web of Science's."""

import re
from collections.abc import Callable, Iterator

from sidecite.engine.formats import medline, ris, wos
from sidecite.engine.formats.tagged import LINE_END
from sidecite.engine.labelling.batches.pieces import Change, Piece
from sidecite.engine.labelling.batches.text import Text, line_end
from sidecite.engine.labelling.settings import vocabulary_name

_LINES = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def ris_pieces(source: Text) -> Iterator[Piece]:
    return source.pieces(source.by_line(ris.parse(source.text, source.name)), _relabel_ris)


def medline_pieces(source: Text) -> Iterator[Piece]:
    return source.pieces(source.by_line(medline.parse(source.text, source.name)), _relabel_medline)


def wos_pieces(source: Text) -> Iterator[Piece]:
    return source.pieces(source.by_line(wos.parse(source.text, source.name)), _relabel_wos)


class _Fields:
    """A record's text as fields, each with the lines that continue it."""

    def __init__(self, text: str, tagged: str) -> None:
        self._end = line_end(text)
        self._fields: list[tuple[str, str, str]] = []  # a tag, the text up to the value, and the value
        for line in _LINES.findall(text):
            if found := re.match(tagged, line):
                self._fields.append((found[1], found[0], line[found.end() :]))
            elif line.strip() and self._fields and self._fields[-1][0]:
                tag, lead, value = self._fields.pop()
                self._fields.append((tag, lead, value + line))
            else:
                self._fields.append(("", "", line))

    def __str__(self) -> str:
        return "".join(lead + value for _, lead, value in self._fields)

    def __contains__(self, tag: str) -> bool:
        return any(field[0] == tag for field in self._fields)

    def rewrite(self, tag: str, edit: Callable[[str], str]) -> None:
        """Change the values of a tag. A field that is left empty goes."""
        fields = []
        for field in self._fields:
            old = field[2].rstrip("\r\n")
            new = edit(old) if field[0] == tag else old
            if new == old or new.strip():
                fields.append((*field[:2], new + field[2][len(old) :]))
        self._fields = fields

    def add(self, tag: str, lead: str, value: str) -> None:
        """After the last field with this tag, else at the end of the record."""
        tags = [field[0] for field in self._fields]
        own = tags[: tags.index("ER") or 1] if "ER" in tags else tags
        last = max((other == tag, at) for at, other in enumerate(own) if other or not at)[1]
        if self._fields[last][2].endswith(("\r", "\n")):
            self._fields.insert(last + 1, (tag, lead, value + self._end))
        else:
            self._fields.insert(last + 1, (tag, self._end + lead, value))


def _relabel_ris(text: str, change: Change) -> str:
    def edit(value: str) -> str:  # EndNote puts a keyword on each line of one field.
        return line_end(value).join(filter(None, map(change.applied, LINE_END.split(value))))

    fields = _Fields(text, rf"\ufeff*{ris.TAGGED.pattern}[^\S\r\n]?")
    fields.rewrite("KW", edit)
    for label in change.labels:
        fields.add("KW", "KW  - ", label)
    if change.automatic:
        fields.add("N1", "N1  - ", change.note)
    return str(fields)


def _relabel_medline(text: str, change: Change) -> str:
    def keeper(term: Callable[[str], str]) -> Callable[[str], str]:
        return lambda value: "" if change.removes(" ".join(term(value).lstrip("*").split())) else value

    fields = _Fields(text, r"([A-Z][A-Z\d]{1,3}) {0,2}- ?")
    fields.rewrite("MH", keeper(lambda value: value.partition("/")[0]))  # with any qualifiers
    fields.rewrite("OT", keeper(str))
    for added in change.added:
        tag = "MH" if vocabulary_name(added.id) == "MeSH" else "OT"
        fields.add(tag, f"{tag}  - ", added.label)
    if change.automatic:
        fields.add("GN", "GN  - ", change.note)
    return str(fields)


def _relabel_wos(text: str, change: Change) -> str:
    fields = _Fields(text, r"([A-Z][A-Z\d])(?: |$|(?=\r))")
    for tag in ("DE", "ID"):
        fields.rewrite(tag, change.applied)
    tag = "ID" if change.automatic else "DE"  # ID is the format's field for keywords that a program chose.
    if change.added and tag in fields:
        fields.rewrite(tag, lambda value: change.applied(value, add=change.labels))
    elif change.added:
        fields.add(tag, f"{tag} ", "; ".join(change.labels))
    return str(fields)
