"""Works whose words are as unevenly spread as real ones."""

import random

from sidecite.engine.records import Work

_SYLLABLES = ["ka", "lo", "mi", "ter", "sun", "dra", "vel", "po"]
_ROOTS = [a + b + c for a in _SYLLABLES for b in _SYLLABLES for c in _SYLLABLES]
_WORDS = ["the", "of", *(root + ending for root in _ROOTS for ending in ("", "s", "ing")), "Über", "café"]


def random_works(count, seed=0):
    rng = random.Random(seed)
    weights = [1 / rank for rank in range(1, len(_WORDS) + 1)]

    def text(shortest, longest):
        return " ".join(rng.choices(_WORDS, weights, k=rng.randint(shortest, longest)))

    return [Work(f"w{n}", text(3, 14), text(20, 90) if n % 5 else "") for n in range(count)]
