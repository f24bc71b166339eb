import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from sidecite.engine.errors import InputError
from sidecite.engine.progress import SILENT
from sidecite.engine.records import Work
from sidecite.engine.sources.files import file_sources
from sidecite.engine.sources.merging import Source, merge
from tests.support.openalex import record


def read_sources(paths):
    return merge(file_sources(paths, SILENT), SILENT)


WEB_OF_SCIENCE = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Berg, I
TI Eskers of the northern plateau
SO JOURNAL OF COLD LANDS
CR Dahl O, 1990, J COLD LANDS, V4, P10
   Moe K, 1985, BOREAS, V14, P201
   Moe K, 1985, BOREAS, V14, P355
PY 2001
VL 15
BP 1
ER

PT J
AU Dahl, O
TI Meltwater channels beneath thin ice
SO JOURNAL OF COLD LANDS
CR MOE KA, 1985, BOREAS, V14, P201, DOI 10.5555/moe
PY 1990
VL 4
BP 10
ER

EF
"""
SCOPUS = (
    "Authors,Title,Year,Source title,Volume,Page start,DOI,Abstract,References\n"
    "Berg I.,Eskers of the Northern Plateau,2001,Journal of Cold Lands,15,1,10.5555/berg,Long ridges.,"
    '"Dahl O., Meltwater channels beneath thin ice, J Cold Lands, 4, pp. 10-19, (1990); '
    'Moe K., Till fabric in western valleys, Boreas, 14, pp. 201-210, (1985)"\n'
)


def read(folder, **files):
    for name, text in files.items():
        (folder / name).write_text(text if isinstance(text, str) else "\n".join(map(json.dumps, text)))
    works = [work for work in read_sources([folder / name for name in files]) if isinstance(work, Work)]
    assert len({work.id for work in works}) == len(works)
    return {work.id: work for work in works}


def titled(works, start):
    [work] = [work for work in works.values() if work.title.startswith(start)]
    return work


def test_spellings_of_a_reference_are_merged_and_linked_to_its_record(tmp_path):
    works = read(tmp_path, savedrecs=WEB_OF_SCIENCE)
    eskers, meltwater = titled(works, "Eskers"), titled(works, "Meltwater")
    assert len(works) == 4
    assert eskers.references[:2] == (meltwater.id, "doi:10.5555/moe")
    assert meltwater.references == ("doi:10.5555/moe",)
    assert works[eskers.references[2]].citation.endswith("P355")


def test_files_of_mixed_kinds_describe_each_work_once(tmp_path):
    openalex = [record(7, "Eskers of the northern plateau", 2001, doi="10.5555/berg", is_retracted=True)]
    mine = [
        {"id": "my-1", "title": "Meltwater channels beneath thin ice", "year": 1990, "authors": ["O. Dahl"]}
    ]
    works = read(tmp_path, savedrecs=WEB_OF_SCIENCE, scopus=SCOPUS, openalex=openalex, mine=mine)
    eskers = titled(works, "Eskers")
    assert len(works) == 4
    assert (eskers.doi, eskers.abstract, eskers.retracted) == ("10.5555/berg", "Long ridges.", True)
    assert len(eskers.references) == 3
    assert {"my-1", "doi:10.5555/moe"} <= set(eskers.references) <= works.keys()


def test_one_work_format_file_is_trusted_to_tell_its_works_apart(tmp_path):
    twins = [{"id": id, "title": "Annual report on the glaciers", "doi": "10.5555/x"} for id in "ab"]
    assert read(tmp_path, twins=twins).keys() == {"a", "b"}
    assert read(tmp_path, twins=twins, other=[{"id": "c", "title": "Fjords"}]).keys() == {"a", "b", "c"}


def test_a_reference_that_fits_two_works_joins_neither():
    pair = [
        Work(p, f"Part {p}", "", ("Moe, K",), 1985, "Boreas", "14", pages=p, doi=f"10.5555/{p}") for p in "19"
    ]
    vague = Work("vague", citation="Moe K, 1985, BOREAS, V14")
    assert {work.id for work in merge([Source([pair[0], vague])])} == {"1"}
    assert {work.id for work in merge([Source([*pair, vague])])} == {"1", "9", "vague"}


def test_a_label_is_machine_assigned_only_if_no_person_assigned_it():
    guessed = Work("w", "Ice", subjects=("a", "b"), machine_subjects=("a", "b"))
    [work] = merge([Source([guessed]), Source([Work("w", "Ice", subjects=("b", "c"))])])
    assert (work.subjects, work.machine_subjects) == (("a", "b", "c"), ("a",))


def test_a_missing_file_is_reported_before_any_is_read(tmp_path):
    (tmp_path / "first").write_text(WEB_OF_SCIENCE)
    with pytest.raises(InputError, match="second"):
        read_sources([tmp_path / "first", tmp_path / "second"])


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans(), st.sets(st.integers(0, 11))), max_size=12))
def test_merging_loses_no_work_and_no_link(descriptions):
    works = [
        Work(f"w{n}", f"Study {which}" if has_title else "", doi=f"10.5555/{which}")
        for n, (which, has_title, _) in enumerate(descriptions)
    ]
    links = {(n, m) for n, (*_, cited) in enumerate(descriptions) for m in cited if m < len(works)}
    links = {(n, m) for n, m in links if works[n].doi != works[m].doi}
    citing = [replace(w, references=tuple(f"w{m}" for n, m in links if w.id == f"w{n}")) for w in works]
    merged = {work.id: work for work in merge([Source(citing[::2]), Source(citing[1::2])])}
    assert sorted(work.doi for work in merged.values()) == sorted({work.doi for work in works})
    assert {(work.doi, merged[id].doi) for work in merged.values() for id in work.references} == {
        (works[n].doi, works[m].doi) for n, m in links
    }


def test_real_exports_read_twice_give_nothing_twice(shared, tmp_path):
    exports = [shared / "samples/wos/wos_sample.txt", shared / "samples/csv/scopus_with_refs.csv"]
    once = {work.id: work for work in read_sources(exports)}
    assert {id for work in once.values() for id in work.references} <= once.keys()
    (tmp_path / "copy").write_bytes(exports[0].read_bytes())
    assert len(list(read_sources([*exports, tmp_path / "copy"]))) == len(once) > 500


def test_unsigned_records_with_one_title_keep_their_own_labels(tmp_path):
    path = tmp_path / "catalogue.csv"
    path.write_text("title,abstract,keywords\nEditorial,On ash,lava\nEditorial,On sand,dune\n")
    assert [work.subjects for work in read_sources([path])] == [("lava",), ("dune",)]
