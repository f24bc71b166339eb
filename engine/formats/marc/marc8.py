"""The MARC-8 character set. A character outside its Latin sets is written losslessly, as `&#xXXXX;`."""

import re
import unicodedata
from functools import cache

_ANSEL = 0x45
_REFERENCE = re.compile(r"&#x((?!D[89A-F])[0-9A-F]{4}|(?:[1-9A-F]|10)[0-9A-F]{4});", re.I)


def decode(data: bytes) -> str:
    if data.isascii() and b"\x1b" not in data:
        text = data.decode()
    else:
        from pymarc.marc8 import marc8_to_unicode

        text = marc8_to_unicode(data, hide_utf8_warnings=True)
    return _REFERENCE.sub(lambda reference: chr(int(reference[1], 16)), text)


def encode(text: str) -> bytes:
    return b"".join(map(_character, unicodedata.normalize("NFC", text)))


def _character(character: str) -> bytes:
    codes = _codes()
    if not unicodedata.combining(character):
        if character in codes:
            return codes[character]
        letter, *marks = list(unicodedata.normalize("NFD", character))
        if marks and codes.keys() >= {letter, *marks}:
            return b"".join(codes[part] for part in (*marks, letter))  # Marks go before their letter.
    return b"&#x%04X;" % ord(character)


@cache
def _codes() -> dict[str, bytes]:
    from pymarc.marc8_mapping import CODESETS

    extended = {chr(point): bytes([code]) for code, (point, _) in CODESETS[_ANSEL].items() if code > 0xA0}
    return extended | {chr(code): bytes([code]) for code in range(0x20, 0x7F)}
