"""Fits the ranker, in torch, to requests whose right answers are known."""

import math
from collections.abc import Sequence

import numpy as np
import torch

from sidecite.engine.arrays import Array, Arrays, pack_strings
from sidecite.engine.models.algorithm import Training
from sidecite.engine.models.blend.lessons import Lesson
from sidecite.engine.models.blend.ranker import Ranker, Sheet, forward
from sidecite.engine.models.precision import fast_products

_FEWEST_LESSONS = 100
_RECORDS_FOR_ONE = 5000  # A network that learns from fewer is erratic, so several are averaged.
_MOST_MEMBERS = 3
_WIDTHS = (96, 32)
_BATCH = 32
_ROWS = 256  # A batch is padded to a multiple of this, since each new shape is compiled anew.
_EPOCHS = 12
_VISITS = 32  # to the lessons from one record; with more, the ranker learns it by heart
_RATE = 4e-3
_DECAY = 0.3
_POINTWISE = 0.1

_Sample = tuple[Array, Array, Array]  # a lesson with its sheet as standardised inputs


def fit_ranker(lessons: Sequence[Lesson], training: Training) -> Arrays:
    """The ranker's weights, or none if there is too little to improve on its prior."""
    if sum(lesson.relevant.any() for lesson in lessons) < _FEWEST_LESSONS:
        return {}
    layout = _layout([lesson.sheet for lesson in lessons])
    rng = np.random.default_rng(training.seed)
    inputs_of = Ranker(layout).inputs
    some = np.concatenate([inputs_of(lesson.sheet) for lesson in lessons[:: 1 + len(lessons) // 1000]])
    mean, spread = some.mean(axis=0), some.std(axis=0) + 0.05
    samples = [
        (((inputs_of(sheet) - mean) / spread).astype(np.float16, order="C"), relevant, counts)
        for sheet, relevant, counts, _ in lessons
        if len(counts)
    ]
    records = len({lesson.source for lesson in lessons})
    steps = max(100, min(_EPOCHS * len(samples), _VISITS * records) // _BATCH)
    size = min(_MOST_MEMBERS, math.ceil(_RECORDS_FOR_ONE / records))
    with fast_products():
        members = [_train(samples, steps, rng, training, member, size) for member in range(size)]
    weights = {name: np.stack([member[name] for member in members]) for name in members[0]}
    # Fold the standardisation into the weights, so that answering need not repeat it.
    for name, bias in (("first", "first bias"), ("direct", "last bias")):
        weights[name] /= spread[:, None]
        weights[bias] -= mean[None] @ weights[name]
    return layout | weights


def _layout(sheets: Sequence[Sheet]) -> Arrays:
    """Which columns there are, and for each the size below which its scale is linear, not logarithmic."""
    columns = tuple(sorted({name for sheet in sheets for name in sheet.names}))
    table = np.abs(np.hstack([sheet.table(columns) for sheet in sheets[:: 1 + len(sheets) // 500]]))
    scales = [np.quantile(line[line > 0], 0.3) if line.any() else 1 for line in table]
    names = sorted({name for sheet in sheets for name in sheet.context})
    context = np.array([[sheet.context.get(name, 0) for name in names] for sheet in sheets], np.float32)
    return {
        "columns": pack_strings(columns),
        "context": pack_strings(names),
        "context range": np.array([context.min(axis=0), context.max(axis=0)]),
        "scales": np.array(scales, np.float32)[:, None],
    }


def _train(
    samples: list[_Sample],
    steps: int,
    rng: np.random.Generator,
    training: Training,
    member: int,
    members: int,
) -> Arrays:
    width, (first, second) = samples[0][0].shape[1], _WIDTHS
    start = {
        "first": rng.normal(0, width**-0.5, (width, first)),
        "first bias": np.zeros((1, first)),
        "second": rng.normal(0, first**-0.5, (first, second)),
        "second bias": np.zeros((1, second)),
        "last": rng.normal(0, 0.3 * second**-0.5, (second, 1)),
        "last bias": np.full((1, 1), -4.0),
        "direct": np.zeros((width, 1)),
    }
    weights = {
        name: torch.tensor(array, dtype=torch.float32, requires_grad=True) for name, array in start.items()
    }
    optimiser = torch.optim.AdamW(weights.values(), _RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=steps, pct_start=0.1)
    order = np.concatenate([rng.permutation(len(samples)) for _ in range(1 + steps * _BATCH // len(samples))])
    blanks = [np.zeros((_ROWS, *part.shape[1:]), part.dtype) for part in samples[0]]
    for step in range(steps):
        training.progress.report("Training the ranker", (member + step / steps) / members)
        batch = [samples[number] for number in order[step * _BATCH : (step + 1) * _BATCH]]
        sizes = [len(sample[1]) for sample in batch]
        spare = -sum(sizes) % _ROWS
        sizes[-1] += spare
        inputs, relevant, counts = (
            torch.from_numpy(np.concatenate([*part, blank[:spare]]))
            for part, blank in zip(zip(*batch, strict=True), blanks, strict=True)
        )
        owners = torch.from_numpy(np.repeat(np.arange(_BATCH), sizes))
        optimiser.zero_grad()
        _loss(forward(weights, inputs.float(), torch.relu_), relevant, counts, owners).backward()
        optimiser.step()
        schedule.step()
    return {name: tensor.detach().numpy() for name, tensor in weights.items()}


def _loss(
    odds: torch.Tensor, relevant: torch.Tensor, counts: torch.Tensor, owners: torch.Tensor
) -> torch.Tensor:
    """Each right answer competes with its request's wrong ones; a second term keeps the odds absolute."""

    def by_request(values: torch.Tensor) -> torch.Tensor:
        return torch.zeros(_BATCH).index_add(0, owners, values)[owners]

    # A request with many right answers teaches more, but not in proportion.
    share = by_request(relevant).clamp(min=1) ** -0.5
    rivals = by_request(odds.clamp(max=30).exp() * counts * (1 - relevant)) + 1e-9
    listwise = torch.nn.functional.softplus(rivals.log() - odds) * relevant
    pointwise = torch.nn.functional.binary_cross_entropy_with_logits(odds, relevant, counts, reduction="none")
    return ((listwise + _POINTWISE * pointwise) * share).sum() / _BATCH
