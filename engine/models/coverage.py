"""Whether a request lies in a collection's field at all. Outside it, any ranking is nonsense.

A text is typical of the field if its words are commoner in the collection's titles than in the language at
large. The bar is set by the collection's own records, each judged as if it were not there.
"""

from collections import Counter

import numpy as np

from sidecite.engine.arrays import Array, Arrays
from sidecite.engine.matrices import row_sizes
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.records import Task
from sidecite.engine.search.texts import Texts

_FIELDS = ("title", "abstract")
_TURNED_AWAY = 0.04  # the share of the field's own titles that fall below the bar
_SAMPLE = 1500
_FEWEST_TO_SET_A_BAR = 50
_OWN_SHARE = 0.8  # of a title's words, those taken to come from the field and not from the language at large
_RAREST = 1e-6
_MOST_TELLING = 4.0  # No one word may carry a text.
_UNKNOWN = np.log(1 - _OWN_SHARE)
_ENOUGH_RECOGNISED = 0.2
_TOO_FEW_RECOGNISED = 0.03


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
            arrays[field] = np.array(np.quantile(scores, _TURNED_AWAY))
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

    frequencies: Counter[str] = Counter()
    for word, frequency in get_frequency_dict(texts.language or "en", "small").items():
        if word.isalpha():
            frequencies[texts.analyzer[word]] += frequency
    del frequencies[""]
    return np.array([frequencies[term] for term in texts.terms]) / frequencies.total() + _RAREST


def covers(dataset: Dataset, arrays: Arrays, request: Request) -> bool:
    """Recognised references settle it if there are enough of them, or hardly any; otherwise the text does."""
    if request.record is not None:
        return True
    texts = [
        (field, terms)
        for field, terms in zip(_FIELDS, (request.title, request.abstract), strict=True)
        if len(terms)
    ]
    recognised, given = len(request.known), len(request.known) + request.unrecognised
    if dataset.task == Task.SUBJECTS:
        # A label such as "Germany" fits a record from any field, so labels count only where there is no text.
        if not texts or not dataset.sets.nnz:
            return bool(texts or recognised)
    elif (
        recognised
        and recognised >= _ENOUGH_RECOGNISED * given
        and (recognised > 1 or given == 1 or not texts)
    ):
        return True
    elif dataset.sets.nnz and recognised + 1 < _TOO_FEW_RECOGNISED * given:
        return False
    return any(_is_typical(arrays, field, terms) for field, terms in texts)


def _is_typical(arrays: Arrays, field: str, terms: Array) -> bool:
    known, unknown = np.unique(terms[terms >= 0]), np.count_nonzero(terms < 0)
    typicality = (arrays["typicality"][known].sum() + unknown * _UNKNOWN) / (len(known) + unknown)
    return len(known) > 0 and bool(typicality >= arrays.get(field, arrays.get("title", -np.inf)))
