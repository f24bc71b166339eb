"""Text to terms, through one Whoosh analyzer for indexing, queries and models alike."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

import Stemmer
from whoosh import analysis
from whoosh.lang.stopwords import stoplists

from sidecite.engine.text import fold

# Chinese and Japanese put no spaces between words, so each of their characters is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_TOKENIZER = analysis.RegexTokenizer(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")


class _Stem:
    """Snowball's stemmer, then folding. A class, because Whoosh stores the analyzer with its index."""

    def __init__(self, language: str) -> None:
        self.language = language

    def __call__(self, word: str) -> str:
        return fold(_stemmer(self.language).stemWord(word) if self.language else word)


@cache
def _stemmer(language: str) -> Any:
    return Stemmer.Stemmer(language, 0)


def whoosh_analyzer(language: str) -> Any:
    """The analyzer for a two-letter language code; with "", words are neither dropped nor stemmed."""
    stop = analysis.StopFilter(stoplist=stoplists.get(language, ()), minsize=1)
    return (
        _TOKENIZER | analysis.LowercaseFilter() | stop | analysis.StemFilter(_Stem(language), cachesize=None)
    )


def words(text: str) -> list[str]:
    """The words of a text as they are written."""
    found: list[str] = _TOKENIZER.expression.findall(text)
    return found


class Analyzer(dict[str, str]):
    """Maps a word to its term, or to "" for a stop word. Whoosh sees each distinct word only once."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._analyze = whoosh_analyzer(language)

    def __missing__(self, word: str) -> str:
        term = self[word] = "".join(token.text for token in self._analyze(word))
        return term

    def terms(self, text: str) -> list[str]:
        return list(filter(None, map(self.__getitem__, words(text))))


def detect_language(texts: Iterable[str]) -> str:
    """The language whose stop words are commonest in the texts, or "" if none stands out."""
    counts = Counter(word for text in texts for word in words(text.lower()) if len(word) > 1)
    hits = {language: sum(counts[word] for word in stoplists[language]) for language in sorted(stoplists)}
    language = max(hits, key=hits.__getitem__)
    return language if hits[language] > 0.02 * counts.total() else ""
