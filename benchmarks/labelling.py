"""How much the records just finished help the next suggestion.

    python -m benchmarks.labelling COLLECTION RECORDS

The labelled records, which the collection must not hold, are replayed as if each were finished in turn.
"""

import argparse
import statistics
from pathlib import Path

from sidecite.engine.collection import open_collection
from sidecite.engine.formats import read_records
from sidecite.engine.labelling import Assistant, LabellingSettings
from sidecite.engine.records import Query, Work


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("collection")
    parser.add_argument("records", type=Path)
    arguments = parser.parse_args()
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


if __name__ == "__main__":
    main()
