"""Time the four searches beside Whoosh's own searcher, tantivy and bm25s, on the same terms.

    pip install tantivy bm25s
    python -m benchmarks.search DATA [--sizes 20000 200000]

Works come from DATA/archaeology. Where it has too few, more are spliced from halves of its abstracts.
Each engine returns the top ten on one thread. The others are handed MoreLikeThis's key terms for nothing,
while Sidecite's time includes picking them.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path
from statistics import median

import bm25s
import numpy as np
import tantivy
from scipy.sparse import csr_array
from whoosh import query

from sidecite.desktop.cli.terminal import print_table
from sidecite.engine.formats import read_records
from sidecite.engine.models import searches
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.records import Task, Work
from sidecite.engine.search.index import SearchIndex, top_hits, write_index
from sidecite.engine.search.texts import Texts

SEARCHES = {
    ("title",): {"tfidf-title": searches.TfidfTitle, "mlt-title": searches.MltTitle},
    ("title", "abstract"): {
        "tfidf-title-abstract": searches.TfidfTitleAbstract,
        "mlt-title-abstract": searches.MltTitleAbstract,
    },
}
QUERIES = 300
WHOOSH_QUERIES = 30
WHOOSH_LARGEST = 20_000
TOP = 10


def grown(works, size):
    rng = random.Random(0)
    spliced = []
    for number in range(len(works), size):
        first, second = (work.abstract.split() for work in rng.sample(works, 2))
        abstract = " ".join(first[: len(first) // 2] + second[len(second) // 2 :])
        spliced.append(Work(str(number), rng.choice(works).title, abstract))
    return (works + spliced)[:size]


def whoosh_engine(documents, folder):
    write_index(folder / "whoosh", (Work("", " ".join(terms)) for terms in documents), "")
    with SearchIndex(folder / "whoosh").searcher() as searcher:
        yield lambda terms: top_hits(searcher, query.Or([query.Term("title", term) for term in terms]), TOP)


def tantivy_engine(documents, folder):
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", tokenizer_name="whitespace", index_option="freq")
    schema = builder.build()
    index = tantivy.Index(schema, path=str(folder))
    writer = index.writer(heap_size=10**9, num_threads=1)
    for terms in documents:
        writer.add_document(tantivy.Document(text=" ".join(terms)))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(terms):
        clauses = [(tantivy.Occur.Should, tantivy.Query.term_query(schema, "text", t, "freq")) for t in terms]
        return searcher.search(tantivy.Query.boolean_query(clauses), TOP, count=False).hits

    yield search


def bm25s_engine(documents, folder):
    retriever = bm25s.BM25()
    retriever.index(documents, show_progress=False)
    yield lambda terms: retriever.retrieve([terms], k=TOP, show_progress=False, n_threads=0).documents


def milliseconds(search, queries):
    """The median over the queries, in processor time, after a pass that warms the caches."""
    for _ in range(2):
        times = []
        for asked in queries:
            started = time.process_time()
            search(asked)
            times.append(time.process_time() - started)
    return 1000 * median(times)


def compare(texts, fields, requests):
    """A row for each search over these fields."""
    dataset = Dataset(Task.RELATED, texts, csr_array((len(texts), len(texts))), np.zeros(len(texts)))
    terms = np.array(texts.terms, object)
    rows, queries = {}, {}
    for name, kind in SEARCHES[fields].items():
        algorithm = kind(dataset, kind.index(dataset))
        rows[name] = {"sidecite": milliseconds(lambda request, a=algorithm: a.rank(request, TOP), requests)}
        queries[name] = [terms[algorithm.query(request)[0]].tolist() for request in requests]
    documents = [[t for field in fields for t in terms[texts.tokens(field, n)]] for n in range(len(texts))]
    peers = {"tantivy": (tantivy_engine, QUERIES), "bm25s": (bm25s_engine, QUERIES)}
    if len(texts) <= WHOOSH_LARGEST:
        peers["whoosh"] = (whoosh_engine, WHOOSH_QUERIES)
    for peer, (engine, count) in peers.items():
        with tempfile.TemporaryDirectory() as folder:
            for search in engine(documents, Path(folder)):
                for name, row in rows.items():
                    row[peer] = milliseconds(search, queries[name][:count])
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20_000, 200_000])
    arguments = parser.parse_args()
    records = read_records(arguments.data / "archaeology" / "works.jsonl.gz")
    works = [work for work in records if work.title and work.abstract]
    random.Random(0).shuffle(works)
    asked, works = works[:QUERIES], works[QUERIES:]
    engines, table = ["sidecite", "tantivy", "bm25s", "whoosh"], []
    for size in arguments.sizes:
        chosen = grown(works, size)
        texts = Texts.build([work.title for work in chosen], [work.abstract for work in chosen], "en")
        requests = [Request(texts.encode(work.title), texts.encode(work.abstract)) for work in asked]
        for fields in SEARCHES:
            for name, row in compare(texts, fields, requests).items():
                table.append([f"{size:,}", name, *(f"{row[e]:.3f}" if e in row else "" for e in engines)])
    print_table(["works", "search", *(f"{engine}, ms" for engine in engines)], table)


if __name__ == "__main__":
    main()
