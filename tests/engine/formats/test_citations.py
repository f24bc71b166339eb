import pytest

from sidecite.engine.formats.citations import cited_works, parse_citation


@pytest.mark.parametrize(
    "citation",
    [
        "Aalto A.B.; de Costa C., Ice, snow and firn, J Glaciol, 45, 2, pp. 12-19, (1999)",
        "Aalto AB; de Costa C, Ice, snow and firn., J Glaciol, 45, pp. 12-19, (1999)",
        "Aalto, A.B., de Costa, C., Ice, snow and firn (1999) J Glaciol, 45 (2), pp. 12-19. , Reprinted",
        "Aalto AB, de Costa C, et al. Ice, snow and firn. J Glaciol. 1999 Mar;45(2):12–19. doi: 10.5555/a.",
        "Aalto A-B, de Costa C Jr. Ice, snow and firn. J Glaciol 1999; 45:12-19.",
        "Aalto AB, de Costa C et al (1999) Ice, snow and firn. J Glaciol 45(2):12–19. https://doi.org/10.5555/a",
        "Aalto, A. B. & de Costa, C. Ice, snow and firn. J Glaciol. 45, 12–19 (1999).",
        "Aalto\xa0AB, de Costa C. Ice, snow and firn. J Glaciol, 1999,45(2):12–19",
        "Aalto, A.B., and de Costa, C. 1999. Ice, snow and firn. J Glaciol 45 (2): 12–19.",
        "Aalto, A. B., & de Costa, C. (1999). Ice, snow and firn. J Glaciol, 45(2), 12-19.",
    ],
)
def test_the_facts_of_each_style(citation):
    work = parse_citation(citation)
    assert [author.split(",")[0] for author in work.authors] == ["Aalto", "de Costa"]
    assert (work.title, work.venue, work.year) == ("Ice, snow and firn", "J Glaciol", 1999)
    assert (work.volume, work.pages, work.citation) == ("45", "12-19", citation)


@pytest.mark.parametrize(
    ("citation", "authors", "venue", "pages"),
    [
        ("van Aalto AB, 1999, J GLACIOL, V45, pE12", ("van Aalto, AB",), "J GLACIOL", "E12"),
        ("Aalto, A, 1999, ICE, SNOW AND FIRN, P3", ("Aalto, A",), "ICE, SNOW AND FIRN", "3"),
        ("[Anonymous], 1999, NATURE, V5, DOI [10.5555/a, 10.5555/b]", (), "NATURE", ""),
        ("Br Glaciol J. 1999 Sep;129(3):605-18", (), "Br Glaciol J", "605-18"),
        ("Glaciology. 1999 Jan 1;29(1):15-21", (), "Glaciology", "15-21"),
    ],
)
def test_styles_without_titles(citation, authors, venue, pages):
    work = parse_citation(citation)
    assert (work.authors, work.year, work.venue, work.pages, work.title) == (authors, 1999, venue, pages, "")


def test_semicolons_inside_a_reference_do_not_split_it():
    references = [
        "Aalto AB; Brandt B; Costa C, Ice; a survey, J Glaciol, 4, (1999)",
        "The state of the ice, Nature, 5, (2023)",
        "Endo E.; Faure F., An undated page",
        "Gupta, G., Firn (2001) Ice, 3, p. 4. , Oslo; second printing",
        "(1959) Proceedings on Snow",
    ]
    assert [work.citation for work in cited_works("; ".join(references))] == references


def test_an_id_ignores_case_and_punctuation():
    first, second, other = cited_works(
        "Aalto A, 1999, ICE, V1\nAALTO A., 1999, Ice, V1\nAalto A, 1999, ICE, V2"
    )
    assert first.id == second.id != other.id


def test_full_stops_in_a_title_and_in_a_journal_are_told_apart():
    work = parse_citation(
        "Aalto, A. et al. Ice. II. Growth of E. coli in firn. N. Engl. J. Ice 378, 625 (2018)."
    )
    assert (work.title, work.venue) == ("Ice. II. Growth of E. coli in firn", "N. Engl. J. Ice")


def test_a_reference_that_has_lost_its_year_still_gives_its_title():
    work = parse_citation("Aalto, E. et al. Melt of alpine glaciers. Nat. Geosci. 37, 852–857.")
    assert (work.title, work.venue, work.volume) == ("Melt of alpine glaciers", "Nat. Geosci", "37")
