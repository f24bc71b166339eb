"""How soon `auto` learns from the clicks of a SIMULATED user. No person's clicks are involved.

    python -m benchmarks.simulated_user DATA [--set researchers] [--seeds 5]

A simulated colleague asks for related works with the online experiment on, and sees the top five. Their log
is exported as it grows, and imported into another data folder, where `auto` then answers other requests.

The picky user wants, for a short title, what a search of titles finds, and otherwise what the blend finds.
The random user clicks without looking. Neither knows which algorithm answered.
"""

import argparse
import os
import random
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import fmean, median
from unittest.mock import patch

from sidecite.desktop.cli.terminal import print_table
from sidecite.engine.clicks import Action, ClickLog, erase_clicks, export_clicks, import_clicks
from sidecite.engine.collection import build_collection, open_collection
from sidecite.engine.formats import read_records
from sidecite.engine.learning import forget_clicks, learn_from_imported
from sidecite.engine.recommender import Recommender
from sidecite.engine.records import Query, Task
from sidecite.engine.selection import SelectionSettings

SEEN = 5
WANTED, UNWANTED, BLIND = 0.25, 0.02, 0.1  # chances of a click
CHECKPOINTS = (100, 200, 300, 400, 600, 800, 1200, 1600)
HELD_OUT = 400


class PickyUser:
    def __init__(self, collection, queries):
        self.recommender = Recommender(collection)
        self.short = median(len(query.title) for query in queries)
        self.top = cache(self._top)

    def _top(self, query, algorithm):
        answer = self.recommender.suggest(
            Task.RELATED, query, algorithm=algorithm, limit=SEEN, gate=False, explain=False
        )
        return [suggestion.id for suggestion in answer.suggestions]

    def chance(self, query, item):
        favourite = "tfidf-title" if len(query.title) < self.short else "blend"
        return WANTED if item in self.top(query, favourite) else UNWANTED

    def click_rate(self, queries, algorithms):
        """The expected share of suggestions clicked, if each query is answered by its algorithm."""
        pairs = zip(queries, algorithms, strict=True)
        return fmean(sum(self.chance(q, item) for item in self.top(q, name)) / SEEN for q, name in pairs)


def blind_chance(query, item):
    return BLIND


@contextmanager
def another_home():
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, SIDECITE_HOME=folder):
        yield Path(folder)


def write_exports(collection, queries, chance, checkpoints, seed, folder):
    """Let a colleague work, and return their log's export as it stood at each number of requests."""
    random.seed(seed)  # The experiment draws from the global generator too.
    exports = []
    with another_home():
        SelectionSettings(experiment=True).save()
        recommender, log = Recommender(collection), ClickLog()
        for count in range(1, max(checkpoints) + 1):
            query = random.choice(queries)
            answer = recommender.suggest(Task.RELATED, query, limit=SEEN, explain=False)
            request = log.record(answer)
            for rank, suggestion in enumerate(answer.suggestions, 1):
                log.shown(request, suggestion.id, rank)
                if random.random() < chance(query, suggestion.id):
                    log.acted(request, suggestion.id, Action.OPENED)
            if count in checkpoints:
                log.flush()
                exports.append(folder / f"clicks-{count}.csv")
                export_clicks(exports[-1])
    return exports


def choices(recommender, queries):
    answers = (recommender.suggest(Task.RELATED, q, limit=1, gate=False, explain=False) for q in queries)
    return [answer.choice.algorithm for answer in answers]


def learning_curve(user, exports, queries):
    """After each import: the picky user's click rate under `auto`, and the share of choices that changed."""
    erase_clicks()
    forget_clicks()
    before = choices(user.recommender, queries)
    for export in exports:
        steered = learn_from_imported(import_clicks([export]).collections)
        after = choices(user.recommender, queries) if steered else before
        yield user.click_rate(queries, after), fmean(a != b for a, b in zip(before, after, strict=True))


def report(collection, seeds, folder):
    queries = [Query(title=w.title, abstract=w.abstract, work=w.id) for w in collection.works if w.title]
    random.Random(0).shuffle(queries)
    held_out, asked = queries[:HELD_OUT], queries[HELD_OUT:]
    user = PickyUser(collection, queries)
    fixed = {
        name: user.click_rate(held_out, [name] * HELD_OUT) for name in collection.algorithms(Task.RELATED)
    }
    print_table(["fixed algorithm", "click rate"], ([name, f"{rate:.3f}"] for name, rate in fixed.items()))
    rows = []
    for name, chance in (("picky", user.chance), ("random", blind_chance)):
        runs = (write_exports(collection, asked, chance, CHECKPOINTS, seed, folder) for seed in range(seeds))
        curves = [list(learning_curve(user, exports, held_out)) for exports in runs]
        for count, points in zip(CHECKPOINTS, zip(*curves, strict=True), strict=True):
            rates, changed = zip(*points, strict=True)
            ahead = sum(rate > max(fixed.values()) for rate in rates)
            rows.append([name, count, f"{fmean(rates):.3f}", f"{ahead} of {seeds}", f"{fmean(changed):.1%}"])
    print_table(["simulated user", "requests", "click rate", "ahead of best fixed", "choices changed"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", default="researchers")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    with another_home() as folder:
        build_collection("simulation", read_records(arguments.data / arguments.set / "works.jsonl.gz"))
        report(open_collection("simulation"), arguments.seeds, folder)


if __name__ == "__main__":
    main()
