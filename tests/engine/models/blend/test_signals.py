from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from sidecite.engine.collection.contents import Contents
from sidecite.engine.collection.datasets import Datasets
from sidecite.engine.models.blend import Blend
from sidecite.engine.progress import SILENT
from sidecite.engine.records import Query, Task, Work
from sidecite.engine.vocabulary import Vocabulary, write_vocabulary

CITED = [
    Work("misspelt", citation="Okafr N, 1987, IRRIGAT NETW"),
    Work("canals", citation="Okafor N, 1987, IRRIGAT NETW"),
    Work("pots", citation="Lindqvist A, 2019, GLAZED POTTERY, P12"),
    Work("kilns", citation="Moreau C, 2019, GLAZED POTTERY, P80"),
]


def papers(count):
    """Those of 2020 cite everything that there is to cite, and those of 2010 could cite only the canals."""
    return [
        Work(f"paper{n}", f"Survey {n}", year=year, references=references + ("misspelt",) * (n == 0))
        for n in range(count)
        for year, references in [(2020, ("canals", "pots", "kilns")) if n % 2 else (2010, ("canals",))]
    ]


@pytest.fixture
def evidence(tmp_path):
    def ask(works, title, *known, reorder=lambda works: works):
        contents = Contents.gather(works, SILENT)
        contents = contents._replace(works=reorder(contents.works))
        ids = [work.id for work in contents.works]
        path = tmp_path / str(len(list(tmp_path.iterdir())))
        write_vocabulary(path, [])
        with closing(Vocabulary(path)) as vocabulary:
            datasets = Datasets(Datasets.index(contents, vocabulary, "en"))
        dataset = datasets[Task.CITATIONS]
        request = replace(
            datasets.describe(Query(title=title)), known=np.array([*map(ids.index, known)], int)
        )
        sheet = Blend(dataset, Blend.index(dataset)).sheet(request)
        return {
            ids[item]: dict(zip(sheet.names, values, strict=True))
            for item, values in zip(sheet.items, sheet.values.T, strict=True)
        }

    return ask


def test_a_title_matches_the_shortened_words_of_a_citation(evidence):
    found = evidence(CITED + papers(10), "A survey of irrigation")
    assert found["canals"]["imprints.words"] > found["pots"]["imprints.words"] == 0


def test_a_chapter_is_linked_to_another_of_its_book(evidence):
    found = evidence(CITED + papers(10), "Survey", "pots")
    for column in ("imprints.twin", "imprints.same series"):
        assert found["kilns"][column] > found["canals"][column] == 0


def test_a_recent_work_is_judged_by_the_papers_that_could_cite_it(evidence):
    found = evidence(CITED + papers(10), "Survey")
    assert found["pots"]["dates.rate"] == pytest.approx(5 / 105)
    assert found["canals"]["dates.rate"] == pytest.approx(10 / 110)


@pytest.mark.parametrize(("count", "offered"), [(10, True), (300, False)])
def test_only_a_small_collection_offers_a_work_that_is_cited_once(evidence, count, offered):
    assert ("misspelt" in evidence(CITED + papers(count), "Survey 0", "canals")) == offered


def test_the_order_of_cited_works_changes_no_evidence(evidence):
    asked = (CITED + papers(300), "Survey 0", "pots")
    usual, shuffled = evidence(*asked), evidence(*asked, reorder=lambda works: works[:300] + works[:299:-1])
    assert usual.keys() == shuffled.keys()
    assert usual["kilns"] == pytest.approx(shuffled["kilns"], rel=1e-4)
