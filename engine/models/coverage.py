"""Whether a request lies in a collection's field at all. Outside it, any ranking is nonsense.

A text is typical of the field if its words are commoner in the collection's titles than in the language at
large. The bar is set by the collection's own records, each judged as if it were not there.
"""

from collections import defaultdict

import numpy as np

from sidecite.engine.arrays import Array, Arrays
from sidecite.engine.matrices import row_sizes, tally
from sidecite.engine.models.dataset import Request
from sidecite.engine.search.texts import Texts

_FIELDS = ("title", "abstract")
_LIKE_THE_FIELD = 0.15  # the usual bar, a little above everyday language
# The shares of the field's own texts that the usual bar turns away, at least and at most, and the strict one.
_TURNED_AWAY = (0.05, 0.12, 0.3)
_SAMPLE = 1500
_FEWEST_TO_SET_A_BAR = 50
_OWN_SHARE = 0.8  # of a title's words, those taken to come from the field and not from the language at large
_RAREST = 1e-6
_MOST_TELLING = 4.0  # No one word may carry a text.
_UNKNOWN = np.log(1 - _OWN_SHARE)
_ENOUGH_RECOGNISED = 0.2
_TELLING_BIBLIOGRAPHY = 5  # references


def index_coverage(texts: Texts, years: Array) -> Arrays:
    in_titles, background = row_sizes(texts.postings("title")), _background(texts)
    arrays = {"typicality": _typicality(in_titles, texts.frequencies, background).astype(np.float32)}
    newest = np.lexsort((np.random.default_rng(0).random(len(years)), years))[-_SAMPLE:]
    for field in _FIELDS:
        left_out = _typicality(in_titles, texts.frequencies, background, less=(field == "title", 1))
        scores = [
            left_out[terms].mean()
            for record in newest
            if len(terms := np.unique(texts.tokens(field, record)))
        ]
        if len(scores) >= _FEWEST_TO_SET_A_BAR:
            low, most, strict = np.quantile(scores, _TURNED_AWAY)
            arrays[field] = np.array([np.clip(_LIKE_THE_FIELD, low, most), strict])
    return arrays


def _typicality(
    in_titles: Array, anywhere: Array, background: Array, less: tuple[int, int] = (0, 0)
) -> Array:
    """For each term, the log of how much likelier it is in the field than in the language."""
    own = sum(
        weight * np.maximum(counts - fewer, 0) / max(counts.sum(), 1)
        for weight, counts, fewer in zip((0.9, 0.1), (in_titles, anywhere), less, strict=True)
    )
    logs: Array = np.minimum(np.log(_OWN_SHARE * own / background + 1 - _OWN_SHARE), _MOST_TELLING)
    return logs


def _background(texts: Texts) -> Array:
    """How common each term is in everyday text."""
    from wordfreq import get_frequency_dict

    frequencies: defaultdict[str, float] = defaultdict(float)
    for word, frequency in get_frequency_dict(texts.language or "en", "small").items():
        if word.isalpha() and (term := texts.analyzer[word]):
            frequencies[term] += frequency
    total = sum(frequencies.values())
    return np.array([frequencies[term] / total + _RAREST for term in texts.terms])


def covers(arrays: Arrays, request: Request, recognised: int, given: int) -> bool:
    """Many `recognised` references among those `given` settle it; few raise the bar for the text."""
    fields = zip(_FIELDS, (request.title, request.abstract), strict=True)
    texts = {field: terms for field, terms in fields if len(terms)}
    if request.record is not None:
        return True
    if recognised >= max(1, _ENOUGH_RECOGNISED * given) and (recognised > 1 or given == 1 or not texts):
        return True
    strict = given >= _TELLING_BIBLIOGRAPHY and recognised < _ENOUGH_RECOGNISED * given
    return any(_is_typical(arrays, field, terms, strict) for field, terms in texts.items())


def _is_typical(arrays: Arrays, field: str, terms: Array, strict: bool) -> bool:
    known, unknown = tally(terms)[0], np.count_nonzero(terms < 0)
    typicality = (arrays["typicality"][known].sum() + unknown * _UNKNOWN) / (len(known) + unknown)
    bars = arrays.get(field, arrays.get("title", (-np.inf, 0.0)))
    return len(known) > 0 and bool(typicality >= bars[int(strict)])
