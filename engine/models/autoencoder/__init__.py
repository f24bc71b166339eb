"""The multi-modal adversarial autoencoder of Galke et al. (2018), and the two models that are parts of it."""

from sidecite.engine.models.autoencoder.algorithms import Aae, Ae, Mlp, Network
from sidecite.engine.models.autoencoder.recipe import PAPER, Prior, Recipe, default_recipe
from sidecite.engine.models.autoencoder.words import WordVectors, word_vectors

__all__ = [
    "PAPER",
    "Aae",
    "Ae",
    "Mlp",
    "Network",
    "Prior",
    "Recipe",
    "WordVectors",
    "default_recipe",
    "word_vectors",
]
