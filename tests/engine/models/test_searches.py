import math

import numpy as np
import pytest
from scipy.sparse import csr_array
from whoosh import query

from sidecite.engine.models import searches
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.records import Task, Work
from sidecite.engine.search.index import SearchIndex, top_hits, write_index
from sidecite.engine.search.texts import Texts
from tests.support.texts import random_works

WORKS = random_works(400)
ALL = [searches.TfidfTitle, searches.TfidfTitleAbstract, searches.MltTitle, searches.MltTitleAbstract]


def _built(kind, works):
    texts = Texts.build([work.title for work in works], [work.abstract for work in works], "en")
    dataset = Dataset(Task.RELATED, texts, csr_array((len(works), len(works))), np.zeros(len(works)))
    return kind(dataset, kind.index(dataset))


def _request(algorithm, work, **others):
    encode = algorithm.dataset.texts.encode
    return Request(encode(work.title), encode(work.abstract), **others)


def _whoosh_query(searcher, kind, work):
    """The query as Whoosh makes it, from its own analysis and its own key terms."""
    if kind in (searches.MltTitle, searches.MltTitleAbstract):
        text = _copy_field(kind, work)
        terms = searcher.key_terms_from_text("title", text, searches.KEY_TERMS, normalize=False)
        return [query.Term("title", term, boost=math.sqrt(weight)) for term, weight in terms]
    return [query.Term("title", term) for term in searcher.schema["title"].process_text(work.title)]


def _copy_field(kind, work):
    return " ".join(getattr(work, field) for field in kind.fields)


@pytest.mark.parametrize("kind", ALL)
def test_whoosh_gives_the_same_top_ten(tmp_path, kind):
    algorithm = _built(kind, WORKS)
    write_index(tmp_path, [Work(work.id, _copy_field(kind, work)) for work in WORKS], "en")
    with SearchIndex(tmp_path).searcher() as searcher:
        for work in random_works(15, seed=1):  # none of which is in the index
            hits = top_hits(searcher, query.Or(_whoosh_query(searcher, kind, work)), len(WORKS))
            expected = sorted(hits, key=lambda hit: (-round(hit.score, 9), hit.docnum))[:10]
            ranking = algorithm.rank(_request(algorithm, work), 10)
            assert ranking.items.tolist() == [hit.docnum for hit in expected]
            assert ranking.scores / ranking.scores[0] == pytest.approx(
                [hit.score / expected[0].score for hit in expected], rel=1e-5
            )


def test_the_score_is_lucenes_classic_formula():
    algorithm = _built(searches.TfidfTitle, [Work("a", "oak oak elm"), Work("b", "oak"), Work("c", "ash")])
    idf = 1 + math.log((3 + 1) / (2 + 1))
    scores = algorithm.scores(_request(algorithm, Work("q", "oak")))
    assert scores == pytest.approx([math.sqrt(2) * idf / math.sqrt(3), idf, 0])


@pytest.mark.parametrize("kind", ALL)
def test_a_record_stands_in_for_missing_text(kind):
    algorithm = _built(kind, WORKS)
    by_number = algorithm.rank(Request(record=7), 10).items.tolist()
    assert by_number == algorithm.rank(_request(algorithm, WORKS[7], record=7), 10).items.tolist()
    assert len(by_number) == 10
    assert 7 not in by_number
    assert not algorithm.can_answer(Request(record=len(WORKS) + 5))  # merely cited


def test_each_search_reads_only_its_own_fields():
    works = [Work("a", "Oak", "Acorns"), Work("b", "Elm")]

    def answering(work):
        built = [_built(kind, works) for kind in ALL]
        return [algorithm.can_answer(_request(algorithm, work)) for algorithm in built]

    assert answering(Work("q", "acorn")) == [False, True, False, True]
    assert answering(Work("q", "zebra", "elm")) == [False, False, False, True]
    assert answering(Work("q", "the zebra")) == [False] * 4


@pytest.mark.parametrize("kind", ALL)
def test_records_without_any_text(kind):
    algorithm = _built(kind, [Work("a"), Work("b")])
    assert len(algorithm.rank(_request(algorithm, Work("q", "oak"), record=0), 10).items) == 0
