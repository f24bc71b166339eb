"""The settings of the network and its trainer: ours by default, and the paper's."""

from enum import StrEnum

from msgspec import Struct

from sidecite.engine.records import Task


class Prior(StrEnum):
    """What the adversary wants codes to look like. They are then linear, sigmoid or softmax."""

    GAUSSIAN = "gaussian"
    BERNOULLI = "bernoulli"
    MULTINOMIAL = "multinomial"


class Denoising(Struct, frozen=True):
    """Hide part of each example, and predict the hidden items through a sampled softmax."""

    whole_set: float = 0.2  # the chance of hiding every item; otherwise a random share is hidden
    whole_title: float = 0.1
    word: float = 0.2
    targets: int = 10  # about this many of an example's hidden items are predicted, at most
    negatives: int = 500  # random items that join a batch's targets in the softmax
    recency: float = 3.0  # the newest records are drawn e to this power times as often as the oldest


class Recipe(Struct, frozen=True):
    # The parts
    sets: bool = True  # whether there is an encoder, which reads the known items
    titles: bool = True
    adversarial: bool = True
    prior: Prior = Prior.GAUSSIAN

    # Their shapes. Without hidden layers, the decoder adds the title's vector to the code.
    encoder: tuple[int, ...] = ()  # widths of the hidden layers
    code: int = 192
    word_width: int = 192
    decoder: tuple[int, ...] = ()
    discriminator: tuple[int, ...] = (64,)
    tied: bool = False  # whether an item has one vector as an input and as an output
    set_damping: float = 0.4  # a set's vector is divided by its size to this power
    least_count: int = 2  # rarer items and words are not modelled
    most_rows: int | None = 40_000  # nor more than this many of either

    # Training
    denoising: Denoising | None = Denoising()  # with none, sets are rebuilt whole, by binary cross-entropy
    dropout: float = 0.6
    word_effort: int = 200_000  # word2vec reads about this many words
    word_passes: int = 5  # but no text more often than this
    tune_words: bool = True
    epochs: int | None = None  # with none, as many as suit the number of records
    batch: int = 256
    rate: float = 0.003  # Adam's
    row_rate: float | None = 0.07  # Adagrad's, on just the rows that a batch uses; with none, Adam does all
    decay: bool = True
    adversary_every: int = 4  # batches
    adversary_strength: float = 0.02  # the encoder's rate against the discriminator, as a share of its own


def default_recipe(task: Task) -> Recipe:
    """Works that are cited together are alike, so tying helps them. A record's labels differ, so it hurts."""
    return Recipe(tied=task != Task.SUBJECTS)


PAPER = Recipe(
    encoder=(100, 100),
    code=50,
    word_width=300,
    decoder=(100, 100),
    discriminator=(100, 100),
    set_damping=1,
    least_count=1,
    most_rows=None,
    denoising=None,
    dropout=0.2,
    word_effort=3_000_000,
    word_passes=50,
    tune_words=False,
    epochs=100,
    batch=100,
    rate=0.001,
    row_rate=None,
    decay=False,
    adversary_every=1,
    adversary_strength=1,
)
