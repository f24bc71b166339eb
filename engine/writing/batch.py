"""Answering queries that name their references by id, each on its own."""

from collections.abc import Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from sidecite.engine.collection import Collection, open_collection
from sidecite.engine.recommender import Recommender
from sidecite.engine.records import Answer, Query, Task, Work
from sidecite.engine.writing.choosing import Opener, best_for_query
from sidecite.engine.writing.lookup import Lookup, all_ids

MOST_EXPLAINED = 20  # Reasons cost time for each suggestion, and longer lists are read by programs.


def answer_batch(
    task: Task,
    queries: Iterable[Query],
    collection: Collection | None = None,
    *,
    algorithm: str = "auto",
    limit: int = 10,
    opener: Opener = open_collection,
) -> Iterator[tuple[Query, Answer]]:
    """The full ranking for each query, covered or not. Without `collection`, each gets the best for it."""
    opener, lookup_in, recommender_for = cache(opener), cache(Lookup), cache(Recommender)
    for query in queries:
        chosen = collection or best_for_query(query, task, opener)
        asked, exclude = query, set[str]()
        if task != Task.SUBJECTS:
            asked, exclude = _with_copies(query, lookup_in(chosen))
        answer = recommender_for(chosen).suggest(
            task,
            asked,
            algorithm=algorithm,
            limit=limit,
            exclude=exclude,
            gate=False,
            explain=limit <= MOST_EXPLAINED,
        )
        yield query, answer


def _with_copies(query: Query, lookup: Lookup) -> tuple[Query, set[str]]:
    """The query in the collection's own ids, and the ids of everything that it already holds."""
    given = [query.work, *query.references]
    listings = lookup.find_ids(given)
    work, *references = (found.id or name for name, found in zip(given, listings, strict=True))
    listings += lookup.find([Work("", query.title, authors=query.authors, year=query.year)])
    return replace(query, references=tuple(references), work=work), all_ids(listings)
