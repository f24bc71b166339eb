import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import convert as typed

from sidecite.engine.errors import InputError
from sidecite.engine.formats import read_records
from sidecite.engine.formats.openalex import Record, convert
from sidecite.engine.progress import Progress
from sidecite.engine.records import Concept, Work
from tests.support.openalex import record

ICE = "http://id.nlm.nih.gov/mesh/D007053"
TOPIC = "https://openalex.org/T1"
KEYWORD = "https://openalex.org/keywords/creep"
FULL = record(
    1,
    "Creep of <i>polar</i> ice &amp; firn",
    1999,
    [2, 2, 1],
    "10.5555/ICE",
    ids={"pmid": "https://pubmed.ncbi.nlm.nih.gov/42"},
    abstract_inverted_index={"ice": [1, 3], "Old": [0], "is": [2]},
    primary_location={"source": {"display_name": "Cold Regions", "host_organization_name": "North Press"}},
    biblio={"volume": "4", "issue": "2", "first_page": "10", "last_page": "19"},
    type="article",
    open_access={"oa_url": "https://example.org/ice.pdf"},
    mesh=[{"descriptor_ui": "D007053", "descriptor_name": "Ice", "qualifier_ui": q} for q in ("Q1", None)],
    topics=[{"id": TOPIC, "display_name": "Glaciology"}],
    keywords=[{"id": KEYWORD, "display_name": "Creep"}],
    is_retracted=True,
)


def test_a_file_gives_records_concepts_and_links_to_cited_works(tmp_path):
    path = tmp_path / "part_000.gz"
    path.write_bytes(gzip.compress(f'{json.dumps(FULL)}\n\n{{"id": 5}}\n'.encode()))
    progress, warnings = Progress(), []
    progress.warn = warnings.append
    assert list(read_records(path, progress)) == [
        Work(
            "openalex:W1",
            "Creep of polar ice & firn",
            "Old ice is ice",
            ("Stone, Ada",),
            1999,
            venue="Cold Regions",
            volume="4",
            issue="2",
            pages="10-19",
            publisher="North Press",
            kind="article-journal",
            doi="10.5555/ice",
            pmid="42",
            url="https://example.org/ice.pdf",
            references=("openalex:W2",),
            subjects=(ICE, TOPIC, KEYWORD),
            machine_subjects=(TOPIC, KEYWORD),
            retracted=True,
        ),
        Concept(ICE, {"en": "Ice"}),
        Concept(TOPIC, {"en": "Glaciology"}),
        Concept(KEYWORD, {"en": "Creep"}),
        Work("openalex:W2", url="https://openalex.org/W2"),
    ]
    assert ["line 3" in warning for warning in warnings] == [True]


@pytest.mark.parametrize("document", [[FULL], {"meta": {"count": 1}, "results": [FULL]}])
def test_an_array_or_a_saved_reply_reads_like_lines(tmp_path, document):
    lines, path = tmp_path / "works.jsonl", tmp_path / "works.json"
    lines.write_text(json.dumps(FULL))
    path.write_text(json.dumps(document, indent=2), "utf-8-sig")
    assert list(read_records(path)) == list(read_records(lines))
    path.write_text(json.dumps(document)[:-9])
    with pytest.raises(InputError, match="not a whole list"):
        list(read_records(path))


def test_the_work_format_with_openalex_ids_is_still_the_work_format(tmp_path):
    path = tmp_path / "works.jsonl"
    path.write_text('{"id": "https://openalex.org/W1", "title": "Ice", "year": 1999}\n')
    assert list(read_records(path)) == [Work("https://openalex.org/W1", "Ice", year=1999)]


def with_gaps(value):
    if isinstance(value, dict):
        return st.fixed_dictionaries({}, optional={key: st.none() | with_gaps(v) for key, v in value.items()})
    if isinstance(value, list) and isinstance(value[0], dict):
        return st.lists(with_gaps(value[0]), max_size=2)
    return st.just(value)


@given(with_gaps({key: value for key, value in FULL.items() if key != "abstract_inverted_index"}))
def test_any_field_may_be_absent_or_null(fields):
    work, concepts = convert(typed({**fields, "id": FULL["id"]}, Record))
    assert typed(work, Work) == work
    assert work.subjects == tuple(concept.id for concept in concepts)
    assert bool(work.doi) == bool(fields.get("doi"))


def test_recorded_works(shared):
    reply = shared / "samples/services/openalex/pro_request_search_biodiversity_AND_fiance_1.json"
    results = json.loads(reply.read_bytes())["results"]
    works = [work for work in read_records(reply) if isinstance(work, Work)][: len(results)]
    assert [work.year for work in works] == [found["publication_year"] for found in results]
    assert [bool(work.abstract) for work in works] == [bool(r["abstract_inverted_index"]) for r in results]
    assert sum(len(work.references) for work in works) > 1000


@pytest.mark.parametrize(
    ("shown", "stored"),
    [
        ("Ida M. Berg", "Berg, Ida M."),
        ("Ida van der Berg", "van der Berg, Ida"),
        ("Ola Dahl Jr.", "Dahl, Ola, Jr."),
        ("Ola Dahl III", "Dahl, Ola, III"),
        ("Berg IM", "Berg, IM"),
        ("Berg I M", "Berg, I M"),
        ("Berg, Ida", "Berg, Ida"),
        ("The Ice Consortium", "The Ice Consortium"),
        ("山田 太郎", "山田 太郎"),
    ],
)
def test_names_are_turned_so_that_a_reference_manager_finds_the_family_name(shown, stored):
    work, _ = convert(typed(record(1, "Ice", authors=[shown]), Record))
    assert work.authors == (stored,)
