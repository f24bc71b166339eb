import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from sidecite.engine.arrays import save_arrays
from sidecite.engine.errors import CancelledError
from sidecite.engine.models.algorithm import Training
from sidecite.engine.models.autoencoder import Aae, Mlp, Recipe
from sidecite.engine.models.dataset import Request
from sidecite.engine.progress import Progress
from sidecite.engine.records import Task, Work
from tests.support.corpus import make_works, uri
from tests.support.datasets import Field

QUICK = Recipe(code=16, word_width=16, word_effort=1, epochs=1)


@pytest.fixture(scope="module")
def field():
    return Field()


@pytest.fixture(scope="module")
def aae(field):
    return Aae(field.dataset, Aae.fit(field.dataset, Training()))


def same(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[name], second[name]) for name in first)


def topics(field, ids):
    records = {work.id: work.venue.split()[-1].lower() for work in make_works() if work.title}
    return {records.get(id) or id.split("-")[0] for id in ids}


def test_a_title_alone_finds_the_works_that_its_words_cite(field, aae):
    assert set(field.best(aae, "Magma and lava", limit=2)) == {"volcanoes-1", "volcanoes-3"}


def test_one_reference_alone_finds_its_field(field, aae):
    assert topics(field, field.best(aae, "", "rivers-2", limit=8)) == {"rivers"}


def test_labels_are_completed():
    field = Field(Task.SUBJECTS)
    model = Aae(field.dataset, Aae.fit(field.dataset, Training()))
    assert field.best(model, "Dune and sand", uri("deserts"), uri("dune"), limit=1) == [uri("sand")]


@given(st.data())
def test_scores_are_probabilities_of_modelled_items_that_are_not_known(field, aae, data):
    known = np.array(data.draw(st.lists(st.integers(0, len(field.ids) - 1), unique=True, max_size=40)), int)
    title = data.draw(st.lists(st.integers(-1, len(field.dataset.texts.idf) - 1), max_size=20))
    scores = aae.scores(Request(title=np.array(title, np.int32), known=known))
    assert scores.min() >= 0
    assert scores.sum() == pytest.approx(1, abs=1e-4)
    assert not scores[known].any()
    assert not np.delete(scores, aae.arrays["items"]).any()


def test_each_model_answers_only_from_what_it_reads(field, aae):
    mlp = Mlp(field.dataset, Mlp.fit(field.dataset, Training(), QUICK))
    assert aae.can_answer(field.request("", "rivers-2"))
    assert not aae.can_answer(field.request("Baking sourdough"))
    assert not mlp.can_answer(field.request("", "rivers-2"))
    assert mlp.can_answer(field.request("Rivers"))


def test_a_seed_reproduces_a_fit(field):
    first, again, other = (Aae.fit(field.dataset, Training(seed), QUICK) for seed in (1, 1, 2))
    assert same(first, again)
    assert not same(first, other)


def test_held_out_records_leave_no_trace():
    """Rewriting the held-out records, with the words and items that the field has anyway, changes nothing."""
    works = make_works()
    changed = [replace(work, title=works[0].title, references=works[0].references) for work in works[190:200]]
    fields = Field(works=works), Field(works=[*works[:190], *changed])
    assert same(*(Aae.fit(f.dataset.without(np.arange(190, 200)), Training(), QUICK) for f in fields))


def test_a_continued_fit_keeps_what_it_knew_and_learns_new_items_and_words():
    new = [Work(f"n{n}", "Fjord tides", year=2020, references=("fjords-0", "fjords-1")) for n in range(8)]
    field = Field(works=make_works() + new)
    first = Aae.fit(field.dataset.without(np.arange(200, 208)), Training())
    assert not Aae(field.dataset, first).can_answer(field.request("Fjord", "fjords-0"))

    model = Aae(field.dataset, Aae.fit(field.dataset, Training(start=first)))
    assert set(field.best(model, "Fjord tides", limit=2)) == {"fjords-0", "fjords-1"}
    barely = Aae(field.dataset, Aae.fit(field.dataset, Training(start=first), Recipe(tied=True, epochs=1)))
    assert topics(field, field.best(barely, "Magma and lava", limit=5)) == {"volcanoes"}


def test_only_the_commonest_items_are_modelled_when_there_are_too_many():
    dataset = Field(Task.SUBJECTS).dataset
    items = Aae.fit(dataset, Training(), replace(QUICK, most_rows=5))["items"]
    assert sorted(dataset.counts[items]) == sorted(dataset.counts)[-5:]


@pytest.mark.parametrize(
    ("works", "answers"),
    [
        ([Work("a", "Alone", subjects=("x",))], False),
        ([Work("a", "No labels"), Work("b", "No labels")], False),
        ([Work("a", "The", subjects=("x", "y")), Work("b", "The", subjects=("x", "y"))], True),
    ],
)
def test_the_smallest_collections_can_be_fitted_twice(works, answers):
    dataset = Field(Task.SUBJECTS, works).dataset
    model = Aae(dataset, Aae.fit(dataset, Training(start=Aae.fit(dataset, Training()))))
    request = Request(known=np.arange(dataset.sets.shape[1])[:1])
    assert len(model.rank(request, 5).items) == answers
    assert np.isfinite(model.scores(request)).all()


def test_training_can_be_cancelled(field):
    class Impatient(Progress):
        def report(self, stage, fraction=None):
            if fraction:
                raise CancelledError

    with pytest.raises(CancelledError):
        Aae.fit(field.dataset, Training(progress=Impatient()), replace(QUICK, epochs=2))


def test_answering_imports_no_training_library(aae, tmp_path):
    save_arrays(tmp_path / "aae", aae.arrays)
    script = f"""
import pathlib, sys
import sidecite.engine.models.svd
from sidecite.engine.arrays import load_arrays
from sidecite.engine.models.autoencoder import Aae
from tests.support.datasets import Field
field = Field()
print(*field.best(Aae(field.dataset, load_arrays(pathlib.Path({str(tmp_path / "aae")!r}))), "Magma", limit=1))
print(*{{"torch", "gensim", "sklearn"}} & sys.modules.keys())
"""
    root = __file__.rpartition("tests")[0]
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=root, capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["volcanoes-1"]
