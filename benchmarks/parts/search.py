"""The four searches beside the faster of tantivy and bm25s: the same terms, the top ten, one thread.

The peers are handed the terms for nothing, while our time includes picking MoreLikeThis's key terms.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import bm25s
import numpy as np
import tantivy
from scipy.sparse import csr_array
from whoosh.query import Or, Term

from benchmarks.report import API, Peer, Row, Target
from benchmarks.timing import Cost, per_call
from benchmarks.workspace import QUERIES, Workspace
from sidecite.engine.formats import read_records
from sidecite.engine.models import searches
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.records import Task, Work
from sidecite.engine.search.index import SearchIndex, top_hits, write_index
from sidecite.engine.search.texts import Texts

Terms = list[str]
Search = Callable[[Terms], Sequence[object]]

SIZES = (20_000, 200_000)
SEARCHES = {
    ("title",): {"tfidf-title": searches.TfidfTitle, "mlt-title": searches.MltTitle},
    ("title", "abstract"): {
        "tfidf-title-abstract": searches.TfidfTitleAbstract,
        "mlt-title-abstract": searches.MltTitleAbstract,
    },
}
TOP = 10
WHOOSH_QUERIES = 70


def measure(workspace: Workspace) -> Iterator[Row]:
    records = read_records(workspace.data / "archaeology" / "works.jsonl.gz")
    works = [work for work in records if work.title and work.abstract]
    random.Random(0).shuffle(works)
    asked, works = works[:QUERIES], works[QUERIES:]
    for size in map(workspace.scaled, SIZES):
        chosen = _grown(works, size)
        texts = Texts.build([work.title for work in chosen], [work.abstract for work in chosen], "en")
        requests = [Request(texts.encode(work.title), texts.encode(work.abstract)) for work in asked]
        for fields in SEARCHES:
            yield from _compare(texts, fields, requests)


def _grown(works: list[Work], size: int) -> list[Work]:
    """Where there are too few works, more are spliced from halves of their abstracts."""
    rng = random.Random(0)
    spliced = []
    for number in range(len(works), size):
        first, second = (work.abstract.split() for work in rng.sample(works, 2))
        abstract = " ".join(first[: len(first) // 2] + second[len(second) // 2 :])
        spliced.append(Work(str(number), rng.choice(works).title, abstract))
    return (works + spliced)[:size]


def _compare(texts: Texts, fields: tuple[str, ...], requests: list[Request]) -> Iterator[Row]:
    size, terms = len(texts), np.array(texts.terms, object)
    dataset = Dataset(Task.RELATED, texts, csr_array((size, size)), np.zeros(size))
    documents = [[term for field in fields for term in terms[texts.tokens(field, n)]] for n in range(size)]
    engines = {"tantivy": _tantivy(documents), "bm25s": _bm25s(documents)}
    for name, kind in SEARCHES[fields].items():
        algorithm = kind(dataset, kind.index(dataset))
        ours = per_call(lambda request, rank=algorithm.rank: rank(request, TOP)[0], requests)
        queries = [terms[algorithm.query(request)[0]].tolist() for request in requests]
        peers = [Peer(engine, per_call(search, queries)) for engine, search in engines.items()]
        faster = min(peers, key=lambda peer: peer.cost.wall)
        yield Row(f"{size:,} works: {name}", API, ours, faster, Target(ratio=1))
        if "abstract" in fields and size <= SIZES[0]:
            whoosh = Peer("Whoosh's searcher", _time_whoosh(documents, queries[:WHOOSH_QUERIES]))
            yield Row(f"{size:,} works: {name}", API, ours, whoosh, Target(ratio=0.01))


def _time_whoosh(documents: list[Terms], queries: list[Terms]) -> Cost:
    with TemporaryDirectory() as folder:
        write_index(Path(folder), (Work("", " ".join(terms)) for terms in documents), "")
        with SearchIndex(Path(folder)).searcher() as searcher:
            return per_call(
                lambda terms: top_hits(searcher, Or([Term("title", t) for t in terms]), TOP), queries
            )


def _tantivy(documents: list[Terms]) -> Search:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", tokenizer_name="whitespace", index_option="freq")
    schema = builder.build()
    index = tantivy.Index(schema)
    writer = index.writer(heap_size=10**9, num_threads=1)
    for terms in documents:
        writer.add_document(tantivy.Document(text=" ".join(terms)))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(terms: Terms) -> Sequence[object]:
        clauses = [(tantivy.Occur.Should, tantivy.Query.term_query(schema, "text", t, "freq")) for t in terms]
        return searcher.search(tantivy.Query.boolean_query(clauses), TOP, count=False).hits

    return search


def _bm25s(documents: list[Terms]) -> Search:
    retriever = bm25s.BM25()
    retriever.index(documents, show_progress=False)
    return lambda terms: terms and retriever.retrieve([terms], k=TOP, show_progress=False).documents[0]
