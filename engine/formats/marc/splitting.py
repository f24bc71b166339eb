"""Dividing an XML file into its records and the text between them, without losing a byte.

A parser would stop at the first damaged record, and cannot write the rest back as it was.
"""

import codecs
import re
from collections.abc import Iterator
from io import BufferedReader

from sidecite.engine.errors import InputError
from sidecite.engine.formats.streams import HEAD

LONGEST_RECORD = 16 * 2**20
_DECLARED = re.compile(rb"\s*<\?xml[^>]*encoding\s*=\s*[\"']([\w-]+)")


class XmlText:
    """An XML file as text that encodes back to the same bytes."""

    def __init__(self, file: BufferedReader, name: str) -> None:
        self._file = file
        self._name = name
        head = file.peek(HEAD)
        declared = _DECLARED.match(head)
        if b"\0" in head[:4]:
            self._encoding = "utf-16-be" if head[0] in b"\0\xfe" else "utf-16-le"
        elif declared and not declared[1].lower().startswith(b"utf"):
            self._encoding = declared[1].decode()
        else:
            self._encoding = "utf-8"

    def encode(self, text: str) -> bytes:
        return text.encode(self._encoding, "surrogateescape")

    def escape(self, text: str) -> str:
        """New text as XML that the file's encoding can hold."""
        text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return text.encode(self._encoding, "xmlcharrefreplace").decode(self._encoding)

    def split(self, tag: str, followed_by: str = "") -> Iterator[tuple[str, bool]]:
        """Each run of text, and whether it is a record: an element `tag` whose content is `followed_by`."""
        name = rf"(?:[\w.-]{{1,40}}:)?{tag}"
        marks = re.compile(
            rf"<!--(?s:.*?)(?:-->|\Z)|(?P<start><{name}(?:\s[^<>]*)?(?<!/)>{followed_by})|(?P<end></{name}\s*>)"
        )
        rest = ""
        for block in self._blocks():
            text, done, start = rest + block, 0, None
            for mark in marks.finditer(text):
                if mark["start"]:
                    yield text[done : mark.start()], start is not None  # True if the last one never ended
                    done = start = mark.start()
                elif mark["end"] and start is not None:
                    yield text[start : mark.end()], True
                    done, start = mark.end(), None
            rest = text[done:]
            if len(rest) > LONGEST_RECORD:
                raise InputError(f"{self._name} has a record over the limit of {LONGEST_RECORD // 2**20} MB.")
        yield rest, start is not None

    def _blocks(self) -> Iterator[str]:
        try:
            b"<".decode(self._encoding, "ignore")  # refuses codecs that are not text encodings
            decoder = codecs.getincrementaldecoder(self._encoding)("surrogateescape")
            while block := self._file.read(2**20):
                yield decoder.decode(block)
            yield decoder.decode(b"", final=True)
        except (LookupError, UnicodeError) as error:
            raise InputError(f"{self._name} cannot be read as {self._encoding}; save it as UTF-8.") from error
