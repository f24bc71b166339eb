"""The encoding of a .bib file, which JabRef names in a first line."""

import codecs
import re

from sidecite.engine.files import Decoded, decode

_HEADER = re.compile(rb"^% ?Encoding: ?([\w-]{3,20})", re.M)
_LEGACY = re.compile(r"(?:cp|iso8859|koi8|mac|gb|big5|shift|euc).*")


def decode_bibtex(data: bytes, name: object) -> Decoded:
    """A header can be left over from before the file was saved as UTF-8, so that remains possible."""
    declared = _declared(data)
    if not declared:
        return decode(data, name)
    return decode(data, name, [declared] if data.isascii() else ["utf_8", declared])


def _declared(data: bytes) -> str:
    header = _HEADER.search(data[:500])
    try:
        encoding = codecs.lookup(header[1].decode()).name if header else ""
    except LookupError:
        return ""
    return encoding if _LEGACY.fullmatch(encoding) else ""
