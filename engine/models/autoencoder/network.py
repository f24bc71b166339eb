"""The forward pass, in operations that torch and NumPy share: torch trains it and NumPy answers with it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NamedTuple

from sidecite.engine.models.autoencoder.recipe import Prior, Recipe

Tensor = Any  # torch's or NumPy's


class Bag(NamedTuple):
    """A sparse input: the rows of a table that are used, and each example's weights for just those."""

    rows: Tensor
    weights: Tensor

    def __matmul__(self, table: Tensor) -> Tensor:
        return self.weights @ table[self.rows]


def tie(weights: dict[str, Tensor], recipe: Recipe) -> dict[str, Tensor]:
    """The weights, with the output's vectors in the encoder too if the recipe shares them."""
    return weights | {"encoder.0.weight": weights["output.weight"]} if recipe.tied else weights


@dataclass(frozen=True)
class Forward:
    """Layer n of a part has the weights "part.n.weight", inputs by outputs, and "part.n.bias"."""

    xp: ModuleType  # torch or numpy
    recipe: Recipe
    weights: Mapping[str, Tensor]
    dropout: Callable[[Tensor], Tensor] = lambda values: values

    def encode(self, items: Bag) -> Tensor:
        code = self._perceptron("encoder", len(self.recipe.encoder) + 1, items)
        if self.recipe.prior == Prior.BERNOULLI:
            return self.sigmoid(code)
        return self.softmax(code) if self.recipe.prior == Prior.MULTINOMIAL else code

    def discriminate(self, codes: Tensor) -> Tensor:
        """The log-odds that each code was drawn from the prior."""
        return self._perceptron("discriminator", len(self.recipe.discriminator) + 1, codes)

    def logits(self, items: Bag, words: Bag, outputs: Tensor) -> Tensor:
        """The decoder's output for some of the modelled items. The title joins the code, as in the paper."""
        inputs = [self.encode(items)] if self.recipe.sets else []
        if self.recipe.titles:
            inputs.append(words @ self.weights["words"])
        if self.recipe.decoder:
            joined = self.xp.concatenate(inputs, axis=-1)
            hidden = self._activate(self._perceptron("decoder", len(self.recipe.decoder), joined))
        else:
            hidden = self.dropout(self.xp.tanh(sum(inputs[1:], inputs[0])))
        return hidden @ self.weights["output.weight"][outputs].T + self.weights["output.bias"][outputs].T

    def sigmoid(self, values: Tensor) -> Tensor:
        return 1 / (1 + self.xp.exp(-values.clip(min=-80)))

    def softmax(self, values: Tensor) -> Tensor:
        powers = self.xp.exp(values - self.xp.amax(values, axis=-1, keepdims=True))
        return powers / powers.sum(axis=-1, keepdims=True)

    def _perceptron(self, part: str, layers: int, values: Tensor) -> Tensor:
        for layer in range(layers):
            if layer:
                values = self._activate(values)
            values = values @ self.weights[f"{part}.{layer}.weight"] + self.weights[f"{part}.{layer}.bias"]
        return values

    def _activate(self, values: Tensor) -> Tensor:
        return self.dropout(values.clip(min=0))
