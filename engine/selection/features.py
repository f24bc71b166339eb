"""What the meta-learner knows of a request."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sidecite.engine.arrays import Array
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.text import fold

Features = dict[str, float]  # one that is absent counts as zero

PAPER_FEATURES = ("title_characters", "title_words", "venue", "hour")
_MOST_COLUMNS = 32  # the usual features and the commonest venues


def describe(dataset: Dataset, request: Request, hour: int) -> Features:
    """The second paper's features, and the richer ones that it asks for."""
    idf = dataset.texts.idf[request.title[request.title >= 0]].tolist() or [0.0]
    holders = dataset.counts[request.known].tolist() or [0]
    features = {
        "title_characters": len(request.written_title),
        "title_words": len(request.written_title.split()),
        "hour": hour,
        "mean_idf": round(sum(idf) / len(idf), 1),
        "max_idf": round(max(idf), 1),
        "unknown_terms": np.count_nonzero(request.title < 0),
        "has_abstract": len(request.abstract) > 0,
        "abstract_terms": len(request.abstract),
        "recognised": len(request.known),
        "unrecognised": request.unrecognised,
        "popularity": round(float(np.log1p(holders).mean()), 1),
        "known_authors": len(request.authors),
        "in_collection": request.record is not None,
    }
    if venue := " ".join(fold(request.venue).split()):
        features[f"venue:{venue}"] = 1  # Exports leave out a name with a colon, since it holds user text.
    return {name: float(value) for name, value in features.items()}


def only(features: Features, kinds: Sequence[str]) -> Features:
    """The features of some kinds. A feature's kind is its name up to any colon."""
    return {name: value for name, value in features.items() if name.partition(":")[0] in kinds}


def common_names(requests: Sequence[Features]) -> list[str]:
    counts = Counter(name for features in requests for name in features)
    return sorted(name for name, _ in counts.most_common(_MOST_COLUMNS))


def tabulate(requests: Sequence[Features], names: Sequence[str]) -> Array:
    """Requests by features, in the precision in which scikit-learn's trees compare them."""
    table = np.array([[features.get(name, 0.0) for name in names] for features in requests])
    return table.reshape(len(requests), len(names)).clip(-1e9, 1e9).astype(np.float32)
