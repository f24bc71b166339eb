import numpy as np
import pytest
import torch
from msgspec.structs import replace
from torch import nn

from sidecite.engine.models.algorithm import Training
from sidecite.engine.models.autoencoder import PAPER, Aae, Ae, Prior, Recipe, training, word_vectors
from sidecite.engine.models.autoencoder.examples import Examples
from sidecite.engine.models.autoencoder.recipe import Denoising
from sidecite.engine.models.autoencoder.weights import fresh_weights
from sidecite.engine.models.dataset import Request
from sidecite.engine.models.slots import title_matrix
from sidecite.engine.records import Task
from tests.support.datasets import Field


@pytest.fixture(scope="module")
def dataset():
    return Field(Task.SUBJECTS).dataset


def perceptron(*layers):
    """Torch's own modules, holding copies of (weight, bias) pairs."""
    modules = []
    for weight, bias in layers:
        linear = nn.Linear(*weight.shape)
        linear.load_state_dict({"weight": torch.tensor(weight.T), "bias": torch.tensor(bias.ravel())})
        modules += [linear, nn.ReLU()]
    return nn.Sequential(*modules[:-1])


def layers(weights, part, count):
    return [(weights[f"{part}.{n}.weight"], weights[f"{part}.{n}.bias"]) for n in range(count)]


@pytest.mark.parametrize(
    ("prior", "activation"),
    [(Prior.GAUSSIAN, nn.Identity()), (Prior.BERNOULLI, nn.Sigmoid()), (Prior.MULTINOMIAL, nn.Softmax(1))],
)
def test_the_papers_recipe_matches_a_plain_dense_implementation(dataset, monkeypatch, prior, activation):
    """Without dropout, with one batch an epoch and fixed samples, only the first weights are random."""
    samples = activation(torch.randn(200, 50, generator=torch.Generator().manual_seed(0)))
    monkeypatch.setattr(training, "draw_codes", lambda *_: samples)
    recipe = replace(PAPER, prior=prior, dropout=0, batch=200, epochs=6, rate=0.005, word_effort=1)
    words = word_vectors(dataset.texts, recipe, Training())
    examples = Examples(dataset, recipe, np.random.default_rng())
    start = fresh_weights(examples, recipe, words, 0)
    encoder = perceptron(*layers(start, "encoder", 3)).append(activation)
    decoder = perceptron(*layers(start, "decoder", 2), (start["output.weight"].T, start["output.bias"]))
    judge = perceptron(*layers(start, "discriminator", 3)).append(nn.Sigmoid())
    sets = torch.tensor(dataset.sets.toarray())
    inputs = sets / sets.sum(1, keepdim=True)
    titles = torch.tensor(title_matrix(examples.terms, dataset.texts) @ start["words"])

    def rebuild():
        return decoder(torch.cat([encoder(inputs), titles], 1)).sigmoid()

    steps = [
        ([encoder, decoder], lambda: nn.functional.binary_cross_entropy(rebuild(), sets)),
        ([judge], lambda: -judge(samples).log().mean() - (1 - judge(encoder(inputs))).log().mean()),
        ([encoder], lambda: -judge(encoder(inputs)).log().mean()),
    ]
    steps = [(torch.optim.Adam(nn.ModuleList(parts).parameters(), 0.005), loss) for parts, loss in steps]
    for adam, loss in steps * recipe.epochs:
        adam.zero_grad()
        loss().backward()
        adam.step()

    model = Aae(dataset, Aae.fit(dataset, Training(), recipe, words))
    requests = [Request(dataset.texts.tokens("title", n), known=dataset.sets[[n]].indices) for n in range(20)]
    # Stored tables are rounded.
    np.testing.assert_allclose(list(map(model.scores, requests)), rebuild().detach()[:20], atol=0.01)
    for number, layer in ((1, encoder[2]), (2, encoder[4])):
        gaps = model.arrays[f"weights.encoder.{number}.weight"] - layer.weight.detach().numpy().T
        assert np.abs(gaps).mean() < 1e-4


def test_the_papers_network_has_the_papers_shapes(dataset):
    trained = training.train(dataset, replace(PAPER, epochs=1, word_effort=1), Training(), None)
    items = len(trained.items)
    assert {name: w.shape for name, w in trained.weights.items() if name.endswith("weight")} == {
        "encoder.0.weight": (items, 100),
        "encoder.1.weight": (100, 100),
        "encoder.2.weight": (100, 50),
        "decoder.0.weight": (350, 100),
        "decoder.1.weight": (100, 100),
        "output.weight": (items, 100),
        "discriminator.0.weight": (50, 100),
        "discriminator.1.weight": (100, 100),
        "discriminator.2.weight": (100, 1),
    }


def test_each_prior_gives_its_own_kind_of_code():
    gaussian, bernoulli, multinomial = (
        training.draw_codes(prior, (500, 4), np.random.default_rng(0)).numpy() for prior in Prior
    )
    assert (gaussian.mean(), gaussian.std()) == pytest.approx((0, 1), abs=0.05)
    assert set(bernoulli.flat) == set(multinomial.flat) == {0, 1}
    assert bernoulli.mean() == pytest.approx(0.5, abs=0.05)
    assert set(multinomial.sum(axis=1)) == {1}


def test_denoising_never_shows_a_target_and_always_samples_it(dataset):
    recipe = Recipe(denoising=Denoising(negatives=3))
    batches = Examples(dataset, recipe, np.random.default_rng(0)).batches(4)
    for batch in (next(batches) for _ in range(50)):
        shown, hidden = (set(zip(*part[:2], strict=True)) for part in (batch.items, batch.targets))
        assert not shown & hidden
        assert set(batch.targets.examples) == set(range(batch.size))
        assert set(batch.targets.slots) <= set(batch.sample.slots)
        assert len(batch.sample.slots) < dataset.sets.shape[1]


def test_a_sampled_softmax_estimates_the_same_probabilities_as_a_whole_one(dataset):
    def probabilities(negatives):
        denoising = Denoising(whole_set=1, whole_title=1, negatives=negatives, recency=0)
        recipe = Recipe(titles=False, adversarial=False, code=4, batch=4, epochs=8, denoising=denoising)
        return Ae(dataset, Ae.fit(dataset, Training(), recipe)).scores(Request())

    common = dataset.counts > 30  # the five topics
    assert probabilities(2)[common].sum() == pytest.approx(probabilities(1000)[common].sum(), abs=0.03)
