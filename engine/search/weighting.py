"""Lucene's classic TF-IDF, as the second paper's Solr scored it.

This is the one definition. It takes numbers or arrays, so that Whoosh's searcher, the postings arrays and
the shelf all call it. A match scores `term_weight` times `inverse_frequency`.
"""

from typing import Any

import numpy as np


def term_weight(frequency: Any, length: Any) -> Any:
    """For a term that occurs `frequency` times in a field of `length` terms."""
    return (frequency / length) ** 0.5


def inverse_frequency(holders: Any, records: int) -> Any:
    """For a term that `holders` of the `records` hold."""
    return 1 + np.log((1 + records) / (1 + holders))
