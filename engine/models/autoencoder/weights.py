"""The weights that training starts from."""

from itertools import pairwise

import numpy as np

from sidecite.engine.arrays import Array, Arrays
from sidecite.engine.models.autoencoder.examples import Examples
from sidecite.engine.models.autoencoder.recipe import Recipe
from sidecite.engine.models.autoencoder.storage import ITEM_TABLES, Trained
from sidecite.engine.models.autoencoder.words import WordVectors
from sidecite.engine.models.slots import Slots
from sidecite.engine.search.texts import Texts

_WORD_SPREAD = 0.15  # of vectors that training goes on to change
_SHRINKAGE = 0.6  # Full-grown vectors leave new items little chance to catch up.


def fresh_weights(examples: Examples, recipe: Recipe, words: WordVectors | None, seed: int) -> Arrays:
    """Layers drawn as torch draws them by default, with the word vectors if titles are read."""
    rng = np.random.default_rng(seed)
    count = len(examples.items)
    weights: Arrays = {}
    joined = recipe.code if recipe.sets else 0
    if words:
        weights["words"] = _word_table(words, examples.terms, recipe)
        joined += weights["words"].shape[1]
    if recipe.sets:
        weights |= _layers("encoder", [count, *recipe.encoder, recipe.code], rng)
        if recipe.tied:
            del weights["encoder.0.weight"]
    if recipe.adversarial:
        weights |= _layers("discriminator", [recipe.code, *recipe.discriminator, 1], rng)
    weights |= _layers("decoder", [joined, *recipe.decoder], rng)
    width = recipe.decoder[-1] if recipe.decoder else recipe.code
    weights["output.weight"] = _uniform(width, (count, width), rng)
    weights["output.bias"] = _popularity(examples) if recipe.denoising else _uniform(width, (count, 1), rng)
    return weights


def continued_weights(examples: Examples, start: Trained, texts: Texts) -> Arrays:
    """An earlier fit's weights. Items and words that it never met start from nothing."""
    weights = {name: np.array(values[:]) for name, values in start.weights.items()}
    moves = dict.fromkeys(ITEM_TABLES, (start.items, examples.items))
    moves["words"] = Slots.of_terms(start.terms, texts).numbers, examples.terms
    for name in moves.keys() & weights.keys():
        if name == "output.bias":
            weights[name] = _moved(weights[name], *moves[name], _popularity(examples))
        else:
            weights[name] = _SHRINKAGE * _moved(weights[name], *moves[name])
    return weights


def _moved(rows: Array, numbers: Array, slots: Slots, defaults: Array | None = None) -> Array:
    """A table in the order of `slots`, from rows that belong to `numbers`."""
    table = np.zeros((len(slots), rows.shape[1]), np.float32) if defaults is None else defaults
    places = slots.of(numbers)
    table[places[places >= 0]] = rows[places >= 0]
    return table


def _word_table(words: WordVectors, terms: Slots, recipe: Recipe) -> Array:
    table = _moved(words.vectors, words.terms, terms)
    if not recipe.decoder and table.shape[1] != recipe.code:
        # To be added to the code, they must have its width: keep their main directions, or pad them.
        directions = np.linalg.eigh(table.T @ table).eigenvectors[:, -recipe.code :]
        table = np.pad(table @ directions, [(0, 0), (0, recipe.code - directions.shape[1])])
    if recipe.tune_words and table.any():
        table *= _WORD_SPREAD / table[table.any(axis=1)].std()
    return table


def _popularity(examples: Examples) -> Array:
    biases: Array = np.log(examples.frequencies[:, None], dtype=np.float32) / 2
    return biases


def _layers(part: str, widths: list[int], rng: np.random.Generator) -> Arrays:
    weights = {}
    for layer, (inputs, outputs) in enumerate(pairwise(widths)):
        weights[f"{part}.{layer}.weight"] = _uniform(inputs, (inputs, outputs), rng)
        weights[f"{part}.{layer}.bias"] = _uniform(inputs, (outputs,), rng)
    return weights


def _uniform(inputs: int, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    values: Array = (2 * rng.random(shape, np.float32) - 1) / max(inputs, 1) ** 0.5
    return values
