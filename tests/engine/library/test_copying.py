import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecite.engine.errors import InputError
from sidecite.engine.library import Entry, add_work, cite_as, export_works, read_library, with_keys
from sidecite.engine.records import Work
from tests.support.libraries import facts, works

WORK = Work(
    "w", "Why ice?", authors=("Aalto, A.",), year=2014, venue="Firn", volume="3", issue="2", doi="10.5555/a"
)


@pytest.mark.parametrize(
    ("style", "key", "text"),
    [
        ("latex", "", "\\cite{Aalto2014}"),
        ("pandoc", "a:1", "[@a:1]"),
        ("pandoc", "Jr.", "[@{Jr.}]"),
        ("text", "", "Aalto, A. (2014). Why ice? Firn, 3(2). https://doi.org/10.5555/a"),
    ],
)
def test_styles(style, key, text):
    assert cite_as(style, WORK, key) == text


def test_a_cited_only_work_is_copied_as_its_citation():
    assert cite_as("text", Work("r", citation="Endo E, 1987, ICE")) == "Endo E, 1987, ICE"


@pytest.mark.parametrize("suffix", [".bib", ".ris", ".csv"])
@given(listed=st.lists(works, min_size=1, max_size=3))
def test_an_export_reads_back_with_distinct_keys(tmp_path_factory, suffix, listed):
    path = tmp_path_factory.getbasetemp() / f"export{suffix}"
    export_works(listed, path, keys={"new": "mine"})
    entries = read_library(path).entries
    assert [facts(entry.work) for entry in entries] == list(map(facts, listed))
    assert entries[0].key == "mine"
    assert len({entry.key for entry in entries}) == len(listed)


def test_an_unknown_suffix_writes_nothing(tmp_path):
    with pytest.raises(InputError, match=r"\.bib, \.ris or \.csv"):
        export_works([WORK], tmp_path / "list.doc")
    assert not (tmp_path / "list.doc").exists()


@pytest.mark.parametrize(
    ("citation", "authors"),
    [
        ("Aalto, A. et al. Firn at dawn. Nat. Ice 14, 417-419 (2017).", "Aalto, A. and others"),
        ("Aalto A, Endo E, et al. Firn at dawn. Ice. 2009;25:20-9.", "Aalto, A. and Endo, E. and others"),
        ("Aalto A, Endo E et al (1997) Firn at dawn. Ice 25:20-29", "Aalto, A. and Endo, E. and others"),
        ("Aalto A. A reply to Endo et al. on firn. Ice. 2009;25:20-9.", "Aalto, A."),
    ],
)
def test_a_shortened_list_of_authors_stays_marked_as_such(citation, authors):
    assert f"author = {{{authors}}}," in cite_as("bibtex", Work("r", citation=citation))


def test_a_new_work_is_copied_under_the_key_that_it_will_get_and_never_under_that_of_another(tmp_path):
    bib, ris = tmp_path / "mine.bib", tmp_path / "mine.ris"
    bib.write_text("@book{aalto:2014, author = {Aalto, B.}, title = {Snow}, year = {2014}}\n")
    ris.write_text("TY  - BOOK\nID  - Aalto2014\nTI  - Snow\nER  - \n")
    keys = [with_keys([Entry("", WORK)], read_library(path))[0].key for path in (bib, ris)]
    assert keys == [add_work(bib, WORK).key, "Aalto2014a"]
    assert keys[0] == "aalto:2014a"
