"""How much the records just finished help the next suggestion, and how fast a large vocabulary is searched.

python benchmarks/labelling.py finished COLLECTION RECORDS
python benchmarks/labelling.py search VOCABULARY [--concepts 400000]
"""

import argparse
import random
import statistics
import tempfile
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

from sidecite.engine.collection import open_collection
from sidecite.engine.formats import read_records
from sidecite.engine.labelling import Assistant, LabellingSettings
from sidecite.engine.records import Concept, Query, Work
from sidecite.engine.vocabulary import Vocabulary, read_vocabulary, write_vocabulary


def finished(arguments: argparse.Namespace) -> None:
    """Replay labelled records, which the collection must not hold, as if each were finished in turn."""
    collection = open_collection(arguments.collection)
    alone, taught = (Assistant(collection, LabellingSettings()) for _ in range(2))
    scores: dict[Assistant, list[tuple[float, float]]] = {alone: [], taught: []}
    for work in read_records(arguments.records):
        if isinstance(work, Work) and work.subjects:
            truth = {concept.id for concept in alone.terms.current(work.subjects)}
            for assistant, results in scores.items():
                answer, _ = assistant.suggest(Query(title=work.title, abstract=work.abstract))
                hits = [suggestion.id in truth for suggestion in answer.suggestions]
                results.append((2 * sum(hits[:5]) / (5 + len(truth)), sum(hits) / max(1, len(truth))))
            taught.learn(work)
    for name, results in zip(("collection alone", "with finished records"), scores.values(), strict=True):
        f1, recall = map(statistics.mean, zip(*results, strict=True))
        print(f"{name}: F1@5 {f1:.3f}, recall@10 {recall:.3f} ({len(results):,} records)")


def search(arguments: argparse.Namespace) -> None:
    """Grow a real vocabulary by pairing its labels, then type labels into it a letter at a time."""
    rng = random.Random(0)
    labels = [concept.label() for concept in read_vocabulary(arguments.vocabulary)]
    concepts = [
        Concept(str(number), {"": " ".join(rng.sample(labels, 2))}, {"": (rng.choice(labels),)})
        for number in range(arguments.concepts)
    ]
    times = []
    with tempfile.TemporaryDirectory() as folder:
        write_vocabulary(Path(folder, "vocabulary"), concepts)
        with closing(Vocabulary(Path(folder, "vocabulary"))) as vocabulary:
            for label in (concept.label() for concept in islice(concepts, 50)):
                for length in range(1, len(label) + 1):
                    started = time.process_time()
                    vocabulary.search(label[:length])
                    times.append(1000 * (time.process_time() - started))
    print(f"{len(times):,} key presses: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("finished")
    command.add_argument("collection")
    command.add_argument("records", type=Path)
    command.set_defaults(run=finished)
    command = commands.add_parser("search")
    command.add_argument("vocabulary", type=Path)
    command.add_argument("--concepts", type=int, default=400_000)
    command.set_defaults(run=search)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
