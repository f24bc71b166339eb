"""The networks as algorithms. Answering needs only NumPy."""

from typing import ClassVar

import numpy as np
from msgspec.structs import replace

from sidecite.engine.arrays import Array, Arrays
from sidecite.engine.models.algorithm import Algorithm, Training
from sidecite.engine.models.autoencoder.network import Bag, Forward, tie
from sidecite.engine.models.autoencoder.recipe import Recipe, default_recipe
from sidecite.engine.models.autoencoder.storage import Trained
from sidecite.engine.models.autoencoder.words import WordVectors
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.models.slots import Slots, title_weights

_ALL = slice(None)


class Network(Algorithm):
    """Scores are probabilities: of being the missing item or, by the paper's recipe, of being in the set."""

    omitted: ClassVar[tuple[str, ...]] = ()  # the parts of a recipe that a subclass goes without

    def __init__(self, dataset: Dataset, arrays: Arrays) -> None:
        super().__init__(dataset, arrays)
        self._recipe, items, terms, weights = Trained.unpack(arrays)
        self._items = Slots(items, dataset.sets.shape[1])
        self._terms = Slots.of_terms(terms, dataset.texts)
        # Every request uses the whole output layer, so it is expanded once.
        weights |= {name: weights[name][_ALL] for name in ("output.weight", "output.bias")}
        self._forward = Forward(np, self._recipe, tie(weights, self._recipe))

    @classmethod
    def fit(
        cls,
        dataset: Dataset,
        training: Training,
        recipe: Recipe | None = None,
        words: WordVectors | None = None,
    ) -> Arrays:
        """Several fits may share `words`; without them, each makes its own."""
        from sidecite.engine.models.autoencoder.training import train

        recipe = replace(recipe or default_recipe(dataset.task), **dict.fromkeys(cls.omitted, False))
        return train(dataset, recipe, training, words).pack()

    def can_answer(self, request: Request) -> bool:
        known = self._recipe.sets and len(self._items.find(request.known))
        return len(self._items) > 0 and bool(known or len(self._terms.find(request.title)))

    def scores(self, request: Request) -> Array:
        scores = np.zeros(self.dataset.sets.shape[1], np.float32)
        if not len(self._items):
            return scores
        known = self._items.find(request.known)
        items = Bag(known, np.full(len(known), max(len(known), 1) ** -self._recipe.set_damping, np.float32))
        words = Bag(*title_weights(request.title, self._terms, self.dataset.texts))
        logits = self._forward.logits(items, words, _ALL)[0]
        if self._recipe.denoising:
            logits[known] = -1e9  # As in training, the known items do not compete.
            scores[self._items.numbers] = self._forward.softmax(logits)
        else:
            scores[self._items.numbers] = self._forward.sigmoid(logits)
        return scores


class Aae(Network):
    """The adversarial autoencoder."""


class Ae(Network):
    """The same autoencoder without its adversary."""

    omitted = ("adversarial",)


class Mlp(Network):
    """The decoder alone, which reads only the title."""

    omitted = ("adversarial", "sets", "tied")
