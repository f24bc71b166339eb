import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from sidecite.engine.models.algorithm import Training
from sidecite.engine.models.dataset import Request
from sidecite.engine.models.svd import Svd
from sidecite.engine.records import Task, Work
from tests.support.corpus import uri
from tests.support.datasets import Field


@pytest.mark.parametrize("titles", [False, True])
def test_scores_are_the_low_rank_reconstruction(titles):
    dataset = Field(Task.SUBJECTS).dataset
    matrix = dataset.sets.toarray()
    if titles:
        weighting = TfidfTransformer()
        weighting.idf_ = dataset.texts.idf
        matrix = np.hstack([matrix, weighting.transform(dataset.texts.counts("title")).toarray()])
    factors = np.linalg.svd(matrix).Vh[:5]

    model = Svd(dataset, Svd.fit(dataset, Training(), 5, titles))
    scores = model.scores(Request(dataset.texts.tokens("title", 7), known=dataset.sets[[7]].indices))
    np.testing.assert_allclose(scores, (matrix[7] @ factors.T @ factors)[: len(scores)], atol=0.005)


def test_a_title_alone_is_answered():
    field = Field(Task.SUBJECTS)
    model = Svd(field.dataset, Svd.fit(field.dataset, Training()))
    assert field.best(model, "Caldera plume", limit=1) == [uri("volcanoes")]


def test_a_single_record_suggests_nothing():
    field = Field(Task.SUBJECTS, [Work("a", "Alone", subjects=("x", "y"))])
    assert field.best(Svd(field.dataset, Svd.fit(field.dataset, Training())), "Alone", "x") == []
