"""The algorithms by name, and a pool that makes each one when it is first needed."""

from pkgutil import resolve_name

from sidecite.engine.arrays import Arrays
from sidecite.engine.errors import InputError
from sidecite.engine.models.algorithm import Algorithm
from sidecite.engine.models.dataset import Dataset

AUTO = "auto"
BLEND = "blend"
SEARCHES = ("mlt-title-abstract", "tfidf-title-abstract", "tfidf-title", "mlt-title")
ON_REQUEST = ("svd", "mlp", "ae")  # A default build leaves these out.

_CLASSES = {
    "tfidf-title": "searches:TfidfTitle",
    "tfidf-title-abstract": "searches:TfidfTitleAbstract",
    "mlt-title": "searches:MltTitle",
    "mlt-title-abstract": "searches:MltTitleAbstract",
    "cooccurrence": "cooccurrence:Cooccurrence",
    "svd": "svd:Svd",
    "mlp": "autoencoder:Mlp",
    "ae": "autoencoder:Ae",
    "aae": "autoencoder:Aae",
    BLEND: "blend:Blend",
}
ALGORITHMS = (*_CLASSES, AUTO)


def check_algorithm(name: str) -> None:
    if name not in ALGORITHMS:
        raise InputError(f"There is no algorithm called {name!r}; choose from {', '.join(ALGORITHMS)}.")


def algorithm_class(name: str) -> type[Algorithm]:
    found: type[Algorithm] = resolve_name(f"sidecite.engine.models.{_CLASSES[name]}")
    return found


class Pool(dict[str, Algorithm]):
    """The algorithms for one dataset, from each one's weights and index."""

    def __init__(self, dataset: Dataset, arrays: dict[str, Arrays]) -> None:
        self.dataset = dataset
        self._arrays = arrays

    def __missing__(self, name: str) -> Algorithm:
        algorithm = algorithm_class(name)(self.dataset, self._arrays[name])
        algorithm.others = {part: self[part] for part in algorithm.parts if part in self._arrays}
        self[name] = algorithm
        return algorithm
