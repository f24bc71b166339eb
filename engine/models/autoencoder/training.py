"""The one trainer. A batch takes up to three steps: rebuilding, discriminating, and the encoder's reply."""

import math
from contextlib import nullcontext
from functools import partial
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sidecite.engine.arrays import Arrays
from sidecite.engine.models.algorithm import Training
from sidecite.engine.models.autoencoder.examples import Batch, Examples, Sample
from sidecite.engine.models.autoencoder.network import Bag, Forward, tie
from sidecite.engine.models.autoencoder.recipe import Prior, Recipe
from sidecite.engine.models.autoencoder.sparse import Descent, Table, bag
from sidecite.engine.models.autoencoder.storage import TABLES, Trained
from sidecite.engine.models.autoencoder.weights import continued_weights, fresh_weights
from sidecite.engine.models.autoencoder.words import WordVectors, word_vectors
from sidecite.engine.models.dataset import Dataset
from sidecite.engine.models.precision import fast_products

_CONTINUED = 0.5  # the share of the usual steps that a fit takes when it starts from an earlier one


def train(dataset: Dataset, recipe: Recipe, training: Training, words: WordVectors | None) -> Trained:
    stage = f"Training the network for {dataset.task}"
    training.progress.report(stage, 0)
    examples = Examples(dataset, recipe, np.random.default_rng([training.seed, 1]))
    size, steps = _schedule(len(examples), recipe)
    if training.start:
        weights = continued_weights(examples, Trained.unpack(training.start), dataset.texts)
        steps = math.ceil(steps * _CONTINUED)
    else:
        words = (words or word_vectors(dataset.texts, recipe, training)) if recipe.titles else None
        weights = fresh_weights(examples, recipe, words, training.seed)
    trainer = _Trainer(weights, recipe, training.seed)
    with fast_products() if recipe.denoising else nullcontext():
        for step, batch in enumerate(islice(examples.batches(size), steps)):
            training.progress.report(stage, step / steps)
            pace = 1 - step / steps if recipe.decay else 1
            trainer.reconstruct(batch, pace)
            if recipe.adversarial and step % recipe.adversary_every == 0:
                trainer.regularise(batch, pace)
    terms = [dataset.texts.terms[number] for number in examples.terms.numbers]
    return Trained(recipe, examples.items.numbers, terms, weights)


def _schedule(records: int, recipe: Recipe) -> tuple[int, int]:
    """The size of a batch and the number of batches. More records need fewer epochs."""
    if recipe.epochs is not None:
        return recipe.batch, recipe.epochs * math.ceil(records / recipe.batch)
    epochs = 26 * min(2, (10_000 / max(records, 1)) ** 0.4)
    size = min(recipe.batch, max(32, records // 8))
    return size, math.ceil(epochs * records / size)


def draw_codes(prior: Prior, shape: tuple[int, ...], rng: np.random.Generator) -> Tensor:
    if prior == Prior.GAUSSIAN:
        return torch.from_numpy(rng.standard_normal(shape, np.float32))
    if prior == Prior.BERNOULLI:
        return torch.from_numpy(rng.integers(2, size=shape)).float()
    return functional.one_hot(torch.from_numpy(rng.integers(shape[1], size=shape[0])), shape[1]).float()


class _Trainer:
    """Changes `weights` in place. Each of the three steps has its own optimiser state."""

    def __init__(self, weights: Arrays, recipe: Recipe, seed: int) -> None:
        self._recipe = recipe
        self._rng = np.random.default_rng([seed, 2])
        self._parameters = {
            name: torch.from_numpy(values).requires_grad_(name != "words" or recipe.tune_words)
            for name, values in tie(weights, recipe).items()
        }
        layers = {
            name: Table(values, sparse=recipe.row_rate is not None) if name in TABLES else values
            for name, values in self._parameters.items()
        }
        self._forward = Forward(torch, recipe, layers, self._dropout)
        self._without_dropout = Forward(torch, recipe, layers)
        self._reconstruction = self._descent("words", "encoder", "decoder", "output")
        self._discrimination = self._descent("discriminator")
        self._deception = self._descent("encoder")

    def reconstruct(self, batch: Batch, pace: float) -> None:
        items, words = bag(batch.items, batch.size), bag(batch.words, batch.size)
        loss = self._binary_loss if batch.sample is None else partial(self._softmax_loss, batch.sample)
        self._reconstruction.step(loss(batch, items, words), pace)

    def regularise(self, batch: Batch, pace: float) -> None:
        """Teach the discriminator to tell codes from the prior, then the encoder to fool it."""
        holders, examples = np.unique(batch.items.examples, return_inverse=True)
        if not len(holders):
            return
        items = bag(batch.items._replace(examples=examples), len(holders))
        with torch.no_grad():
            codes = self._without_dropout.encode(items)
        samples = draw_codes(self._recipe.prior, codes.shape, self._rng)
        real, fake = self._forward.discriminate(torch.cat([samples, codes])).chunk(2)
        self._discrimination.step(functional.softplus(-real).mean() + functional.softplus(fake).mean(), pace)
        verdicts = self._forward.discriminate(self._forward.encode(items))
        self._deception.step(functional.softplus(-verdicts).mean(), pace * self._recipe.adversary_strength)

    def _binary_loss(self, batch: Batch, items: Bag, words: Bag) -> Tensor:
        logits = self._forward.logits(items, words, slice(None))
        targets = np.zeros(logits.shape, np.float32)
        targets[batch.targets.examples, batch.targets.slots] = 1
        return functional.binary_cross_entropy_with_logits(logits, torch.from_numpy(targets))

    def _softmax_loss(self, sample: Sample, batch: Batch, items: Bag, words: Bag) -> Tensor:
        """Cross-entropy over a sample of the items, corrected for each one's chance of being in it."""
        outputs, chances = sample
        logits: Tensor = self._forward.logits(items, words, torch.from_numpy(outputs))
        columns = np.full(len(self._parameters["output.bias"]), -1)
        columns[outputs] = np.arange(len(outputs))
        known = batch.items.where(columns[batch.items.slots] >= 0)
        # Neither adjustment changes the gradient's path, so autograd need not copy the matrix for them.
        adjusted = logits.detach().numpy()
        adjusted -= np.log(chances, dtype=np.float32)
        adjusted[known.examples, columns[known.slots]] = -50
        targets = torch.from_numpy(batch.targets.examples * len(outputs) + columns[batch.targets.slots])
        return -logits.log_softmax(1).take(targets) @ torch.from_numpy(batch.targets.weights)

    def _dropout(self, values: Tensor) -> Tensor:
        kept = self._rng.random(values.shape, np.float32) >= self._recipe.dropout
        return values * torch.from_numpy(kept * np.float32(1 / (1 - self._recipe.dropout)))

    def _descent(self, *parts: str) -> Descent:
        dense: list[Tensor] = []
        tables: list[Tensor] = []
        for name, values in self._parameters.items():
            if name.startswith(parts) and values.requires_grad:
                (tables if self._recipe.row_rate and name in TABLES else dense).append(values)
        return Descent(dense, self._recipe.rate, tables, self._recipe.row_rate or 0)
