import numpy as np
import pytest

from sidecite.engine.selection.learners import Learner, export, fit_regressor, predict


@pytest.mark.parametrize("learner", Learner)
@pytest.mark.parametrize("rows", [5, 400])
def test_the_arrays_predict_what_scikit_learn_does(learner, rows):
    rng = np.random.default_rng(0)
    table = np.c_[rng.random((rows + 100, 3)), rng.integers(0, 9, rows + 100), np.ones(rows + 100)]
    table = table.astype(np.float32)
    targets = (table[:, 0] > 0.5) * table[:, 3] + table[:, 1] + rng.normal(size=len(table))
    model = fit_regressor(learner, table[:rows], targets[:rows])
    assert predict(export(model), table) == pytest.approx(model.predict(table.astype(np.float64)))
