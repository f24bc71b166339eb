import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from sidecite.engine.matching import Matcher, write_matcher, year_of
from sidecite.engine.records import Work

TITLE = "Soil α-diversity and the water table: evidence from Baltic peatlands"
RECORD = Work(
    "r",
    TITLE,
    authors=("van der Müller, Eva", "Okafor, N."),
    year=2014,
    venue="Journal of Animal Ecology",
    volume="83",
    pages="595-602",
    doi="10.5555/jae_2014.1",
    pmid="2468",
    arxiv="1311.0001",
)
ENTRY = Work("key", TITLE, authors=("van der Müller, E.",), year=2014)
OTHER = Work("o", "Grazing and the water table", authors=("Müller, E.",), year=2014)


def matches(asked, held=RECORD):
    found = Matcher.of([OTHER, held]).match([asked]) == [1]
    assert found == (Matcher.of([OTHER, asked]).match([held]) == [1]), "matching must not depend on direction"
    return found


@pytest.mark.parametrize(
    "fields",
    [
        {"doi": "10.5555/JAE_2014.1"},
        {"id": "doi:10.5555/jae_2014.1"},
        {"url": "https://dx.doi.org/10.5555%2FJAE_2014.1"},
        {"url": "https://pubmed.ncbi.nlm.nih.gov/2468/"},
        {"id": "pmid:2468"},
        {"venue": "arXiv preprint arXiv:1311.0001v2"},
        {"citation": "Some words. doi:10.5555/jae_2014.1."},
    ],
)
def test_an_identifier_is_enough_wherever_it_stands(fields):
    assert matches(replace(Work("x"), **fields))


def test_a_short_doi_known_only_from_an_id_is_matched():
    assert matches(Work("key", "A title", doi="10.1/x"), Work("doi:10.1/x"))


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"title": TITLE.upper() + "."},
        {"title": r"Soil $\alpha$-diversity \& the {W}ater table -- evidence from \emph{Baltic} peatlands"},
        {"title": "Soil alpha diversity &amp; the water table. Evidence from <i>Baltic</i> peatlands"},
        {"title": "Soil α-diversity and the water table"},
        {"title": TITLE.replace("diversity", "diverstiy")},
        {"authors": ("Eva van der Muller",)},
        {"authors": ("VANDERMUELLER E",)},
        {"authors": ()},
        {"year": 2013},
        {"year": None},
        {"year": 2010, "venue": "bioRxiv", "doi": "10.1101/2010.01.01.000001"},
        {"doi": "10.2307/1234567"},
    ],
)
def test_an_entry_is_recognised_as_people_have_it(change):
    assert matches(replace(ENTRY, **change))


@pytest.mark.parametrize(
    "change",
    [
        {"title": TITLE.replace("Baltic", "Arctic")},
        {"title": f"{TITLE}. Part II"},
        {"title": f"{TITLE}: a reply"},
        {"title": f"Erratum: {TITLE}"},
        {"title": "Soil α-diversity and the water table: a global review"},
        {"authors": ("Reviewer, Book",)},
        {"volume": "83", "pages": "700-702"},
        {"year": 2015, "doi": "10.5555/other"},
        {"year": 2018, "venue": RECORD.venue},
        {"title": "Quantum fields on a lattice", "authors": ("Ito, K.",), "arxiv": RECORD.arxiv},
    ],
)
def test_a_different_work_is_not_taken_for_it(change):
    assert not matches(replace(ENTRY, **change))


@pytest.mark.parametrize(
    ("one", "other"),
    [("Part I", "Part II"), ("2", "3"), ("in 2014", "in 2015"), ("hepatitis B", "hepatitis C"),
     ("in hypertension", "in hypotension"), ("in rats", "in mice")],
)  # fmt: skip
def test_nearly_identical_titles_are_told_apart(one, other):
    first, second = (replace(ENTRY, title=f"{TITLE}, {ending}") for ending in (one, other))
    assert Matcher.of([first, second]).match([second, first]) == [1, 0]
    assert not matches(first, second)


def test_a_part_may_be_numbered_either_way():
    assert matches(replace(ENTRY, title=f"{TITLE}, part 2"), replace(ENTRY, title=f"{TITLE}. Part II"))


def test_a_title_that_fits_two_works_matches_neither_but_bars_both():
    works = [replace(ENTRY, title=f"Peat and water: {subtitle}") for subtitle in ("bogs", "the fens")]
    assert Matcher.of(works).find([replace(ENTRY, title="Peat and water")]) == [(None, [0, 1])]


@pytest.mark.parametrize(
    "citation",
    [
        "VANDERMULLER E, 2014, J ANIM ECOL, V83, P595",
        "van der Muller Eva, 2014, J ANIM ECOL, V83",
        "J Anim Ecol. 2014 May;83(3):595-602",
        f"van der Müller E, Okafor N. {TITLE}. J Anim Ecol. 2014;83:595-602.",
        f"van der Müller, E., & Okafor, N. (2014). {TITLE}. Journal of Animal Ecology.",
        f"[3] E. van der Müller and N. Okafor, “{TITLE},” J. Anim. Ecol., vol. 83, no. 3, pp. 595–602, 2014.",
        "van der Müller, E., 2014, J. Anim. Ecol., 83, 595",
        f"van der Müller E. {TITLE}. PLoS One, 2014.",
        f"E. van der Müller, “{TITLE},” Proc. Peat '14, 2014.",
        "van der Müller, E. & Okafor, N., 2014, J. Anim. Ecol., 83, 595",
    ],
)
def test_a_work_known_only_by_its_citation_string_is_matched(citation):
    assert matches(RECORD, Work("c", citation=citation))
    assert year_of(Work("c", citation=citation)) == 2014


@pytest.mark.parametrize(
    "citation",
    [
        "VANDERMULLER E, 2014, J ANIM ECOL, V83, P700",
        "Smith J, 2014, ECOL LETT, V83, P595",
        "J Plant Physiol. 2014 May;83(3):595-602",
        f"van der Müller E. {TITLE}. Part II. J Anim Ecol. 2014.",
        f"van der Müller E. Correction to: {TITLE}. J Anim Ecol. 2014.",
    ],
)
def test_a_citation_of_another_work_is_not(citation):
    assert not matches(RECORD, Work("c", citation=citation))


def test_a_book_matches_its_abbreviated_title():
    book = Work("b", "Diseases in the Ancient Greek World", authors=("Grmek, Mirko D.",), year=1989)
    assert matches(book, Work("c", citation="Grmek M. D., 1989, DIS ANCIENT GREEK WO"))
    assert not matches(book, Work("c", citation="Grmek M. D., 1989, DISCOVERY OF BLOOD CI"))


def test_a_preprint_leads_to_its_published_version():
    preprint = replace(ENTRY, year=2012, venue="bioRxiv", doi="10.1101/000001")
    matcher = Matcher.of([preprint, OTHER, RECORD])
    assert matcher.find([preprint]) == [(2, [0, 2])]
    assert matcher.twins([2, 1]) == [[0, 2], [1]]


def test_a_stored_matcher_answers_like_one_in_memory(tmp_path):
    write_matcher(tmp_path / "matcher", iter([OTHER, RECORD]))
    assert Matcher(tmp_path / "matcher").match([ENTRY, Work("nothing")]) == [1, None]
    write_matcher(tmp_path / "empty", [])
    assert Matcher(tmp_path / "empty").match([ENTRY]) == [None]


texts = st.lists(st.sampled_from([*"ab1 .,:;(){}\\&é中|", " 2014", ", V1", ", P2", "II", "10.1/x"])).map(
    "".join
)
works = st.builds(Work, texts, texts, authors=st.tuples(texts), venue=texts, pages=texts, citation=texts)


@given(st.lists(works, max_size=6), works)
def test_any_text_can_be_matched_and_the_best_is_among_the_copies(held, asked):
    best, copies = Matcher.of(held).find([asked])[0]
    assert best is None or best in copies
    assert set(copies) <= set(range(len(held)))


@given(st.lists(st.text("abcdefgh", min_size=4, max_size=9), min_size=3, max_size=12), st.randoms())
def test_case_markup_and_punctuation_never_hide_a_work(words, rng):
    dressed = [rng.choice(["%s", "{%s}", "<i>%s</i>", "%s,", "“%s”"]) % word.upper() for word in words]
    assert matches(replace(ENTRY, title=" ".join(dressed)), replace(RECORD, title=" ".join(words)))
