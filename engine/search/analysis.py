"""Text to terms, through one Whoosh analyzer for indexing, queries and models alike."""

import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import Stemmer
from whoosh import analysis
from whoosh.lang.stopwords import stoplists

from sidecite.engine.arrays import Array
from sidecite.engine.text import fold

# Chinese and Japanese put no spaces between words, so each of their characters is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W_{_UNSPACED}]"
# Accents typed apart from their letters, Hebrew and Arabic points, and Indic vowel signs are no `\w`.
_MARK = "[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3]"
_TOKENIZER = analysis.RegexTokenizer(rf"{_LETTER}+(?:{_MARK}+{_LETTER}*)*|[{_UNSPACED}]")
# Whoosh's French list lacks some of the commonest words.
_STOP_WORDS = stoplists | {"fr": stoplists["fr"] | {"les", "ils", "elles", "cet", "cette", "leurs", "sans"}}


class _Compose(analysis.Filter):  # type: ignore[misc]
    """One spelling for ligatures and loose accents, in lower case, as stop lists and stemmers expect."""

    def __call__(self, tokens: Iterable[Any]) -> Iterator[Any]:
        for token in tokens:
            token.text = unicodedata.normalize("NFKC", token.text).lower()
            yield token


class _Stem(analysis.Filter):  # type: ignore[misc]
    """Snowball's stemmer, then folding."""

    def __init__(self, language: str) -> None:
        self.language = language

    def __call__(self, tokens: Iterable[Any]) -> Iterator[Any]:
        # A stemmer can be neither stored with the index nor shared between threads.
        stem = Stemmer.Stemmer(self.language, 0).stemWord if self.language else str
        for token in tokens:
            token.text = fold(stem(token.text))
            yield token


def whoosh_analyzer(language: str) -> Any:
    """The analyzer for a two-letter language code; with "", words are neither dropped nor stemmed."""
    stop = analysis.StopFilter(stoplist=_STOP_WORDS.get(language, ()), minsize=1)
    return _TOKENIZER | _Compose() | stop | _Stem(language)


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


class Numbered(NamedTuple):
    """Texts as term numbers, end to end: text i is `tokens[ends[i] : ends[i + 1]]`."""

    terms: list[str]  # in alphabetical order, as Whoosh keeps them
    tokens: Array
    ends: Array


def number_terms(texts: Iterable[str], language: str) -> Numbered:
    """Analyse many texts at once."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    written, ends = array("i"), array("q", [0])
    for text in texts:
        written.extend(map(numbers.__getitem__, words(text)))
        ends.append(len(written))
    stems = _analyze_words(list(numbers), language)
    terms = sorted(set(stems) - {""})
    place = dict(zip(terms, count())) | {"": -1}
    tokens = np.fromiter(map(place.__getitem__, stems), np.int32, len(stems))[np.asarray(written)]
    kept = np.flatnonzero(tokens >= 0)
    return Numbered(terms, tokens[kept], np.searchsorted(kept, ends).astype(np.int32))


def _analyze_words(distinct: list[str], language: str) -> list[str]:
    """Each word's term, or "". One pass costs a third of a call to the analyzer for each."""
    stream = whoosh_analyzer(language)(" ".join(distinct), removestops=False)
    return ["" if token.stopped else token.text for token in stream]


def detect_language(texts: Iterable[str]) -> str:
    """The language whose stop words are commonest in the texts, or "" if none stands out."""
    counts = Counter(word for text in texts for word in words(text.lower()) if len(word) > 1)
    hits = {language: sum(counts[word] for word in stop) for language, stop in sorted(_STOP_WORDS.items())}
    language = max(hits, key=hits.__getitem__)
    return language if hits[language] > 0.02 * counts.total() else ""
