"""The LaTeX of titles and names: to plain text, and back."""

import re
import unicodedata
from functools import cache

_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_ACCENT_COMMANDS = {mark: command for command, mark in _ACCENTS.items()}
# The commands that every LaTeX installation has, and that are therefore safe to write.
_LETTERS = {
    "ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ",
    "aa": "å", "AA": "Å", "i": "ı", "j": "ȷ", "textbackslash": "\\", "textasciitilde": "~",
    "textasciicircum": "^", "textbraceleft": "{", "textbraceright": "}", "textless": "<", "textgreater": ">",
    "textbar": "|", "textquotedbl": '"', "textasciigrave": "`", "textquoteleft": "‘", "textquoteright": "’",
}  # fmt: skip
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " "}
_SPACES = {"\\", " ", "\n", "\r", "\t", ",", ";", ":", "quad", "qquad", "newline", "par", "space"}
_SILENT = re.compile(
    r"text(?:bf|it|rm|sc|sf|sl|tt|up|md|normal|su(?:b|per)script)?|math(?:bf|it|rm|sf|tt|cal|bb|frak|scr)"
    r"|em|emph|it|bf|rm|sc|sf|sl|tt|cal|[a-z]{2}(?:shape|series|family)|[mh]box|url|mkbib\w+|ensuremath|bm"
    r"|boldsymbol|relax|protect|small|large|underline|uppercase|enquote|NoCaseChange|xspace|left|right|ce"
    r"|[-/!@()\[\]]|"
)
_TOKEN = re.compile(
    r"""\\(?:(?P<accent>[`'^~=."]|[urHvdckb](?![A-Za-z]))[ {]{0,3}(?P<letter>\\[ij](?![A-Za-z]) ?|[^\W\d_])
        |(?:noopsort|href|label|[hv]space|vphantom)\{(?:\\[{}]|[^{}]*+)\}
        |(?P<word>[A-Za-z]++)\ ?
        |(?P<sign>.|\Z))
    |\$(?![\d.,]+[ -][A-Za-z]{2})(?P<math>(?:[^$\\]|\\.){1,300}+)\$
    |---?|``|''|[~{}]""",
    re.X | re.S,
)
_MARKUP = ("\\", "$", *_LIGATURES)
_UNSAFE = re.compile(r"""[\\{}$&%#_~^<>|`]|(?<=-)-|(?<=')'|[^\x00-\x7f]""")
_ESCAPES = (
    {sign: f"\\{sign}" for sign in "$&%#_"}
    | {character: f"{{\\{command}}}" for command, character in _LETTERS.items()}
    | {"{": r"\{\vphantom{\}}", "}": r"\vphantom{\{}\}"}  # BibTeX counts even escaped braces.
    | dict.fromkeys("\u2010\u2011\u2012\u2212", "-")
    | dict.fromkeys("\u00ad\u200b\ufeff", "")
    | {"-": "{-}", "'": "{'}", "—": "{---}", "–": "{--}", "“": "{``}", "”": "{''}"}
)


def to_text(latex: str) -> str:
    """What a reader would see. A bare % or & is itself, and an unknown command leaves its name."""
    for sign in _MARKUP:  # Most text has none, and this is far quicker than a pattern.
        if sign in latex:
            return _TOKEN.sub(_read_token, latex)
    return latex.replace("{", "").replace("}", "")


def _read_token(token: re.Match[str]) -> str:
    match token.lastgroup:
        case "letter":
            letter = token["letter"].strip("\\ ")
            return unicodedata.normalize("NFC", letter + _ACCENTS[token["accent"]])
        case "word":
            return _command(token["word"], token[0].endswith(" "))
        case "sign":
            return _command(token["sign"], False)
        case "math":
            return to_text(re.sub(r"(\\[A-Za-z]+)(?= )|(?<!\\)[_^]", r"\1{}", token["math"]))
    return _LIGATURES.get(token[0], "")


def _command(name: str, spaced: bool) -> str:
    if name in _LETTERS:
        return _LETTERS[name]
    if name in _SPACES:
        return " "
    if _SILENT.fullmatch(name):
        return ""
    return (_symbols().get(name, name) if name.isalpha() else name) + " " * spaced


@cache
def _spellings() -> dict[int, str]:
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    return dict(get_builtin_uni2latex_dict())


@cache
def _symbols() -> dict[str, str]:
    """Commands without arguments, such as \\alpha, and their characters."""
    symbols = {
        "ldots": "…",
        "dots": "…",
        "textquotesingle": "'",
        "textunderscore": "_",
        "slash": "/",
        "to": "→",
    }
    for code, spelling in sorted(_spellings().items()):
        if found := re.fullmatch(r"(?:\\ensuremath\{)?\\([A-Za-z]+)\}?", spelling):
            symbols.setdefault(found[1], chr(code))
    return {f"text{name}": character for name, character in symbols.items()} | symbols


def to_latex(text: str, encoding: str) -> str:
    """Text that LaTeX prints as it stands. What `encoding` lacks becomes a command, if there is one."""

    def escape(found: re.Match[str]) -> str:
        character = found[0]
        if not character.isascii() and character.encode(encoding, "ignore"):
            return character
        return _ESCAPES[character] if character in _ESCAPES else _spell(character)

    printable = "".join(sign for sign in " ".join(text.split()) if unicodedata.category(sign) != "Cc")
    return _UNSAFE.sub(escape, unicodedata.normalize("NFC", printable))


def _spell(character: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENT_COMMANDS:
        accent = _ACCENT_COMMANDS[marks[0]]
        return f"{{\\{accent}{' ' * accent.isalpha()}{base}}}"
    spelling = _spellings().get(ord(character), "")
    if maths := re.fullmatch(r"\\ensuremath\{(.*)\}", spelling):
        spelling = f"${maths[1]}$"
    portable = "cyr" not in spelling.lower()  # Pandoc drops Cyrillic commands.
    return f"{{{spelling}}}" if portable and to_text(spelling) == character else character
