import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecite.engine.formats import find_doi, find_identifiers

WILEY = "10.1002/(sici)1097-4571(199806)49:8<693::aid-asi4>3.0.co;2-0"


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("DOI: 10.5555/ABC.", "10.5555/abc"),
        ("(see https://doi.org/10.5555/s01(03)00185-7).", "10.5555/s01(03)00185-7"),
        ("https://example.org/r?doi=10.5555%2Fa%5Fb&partner=40", "10.5555/a_b"),
        ("https://example.org/doi/10.5555/abc/abstract", "10.5555/abc"),
        ("https://example.org/content/pdf/10.5555/abc.pdf", "10.5555/abc"),
        ("https://www.biorxiv.org/content/10.1101/2020.01.02.123v2.full", "10.1101/2020.01.02.123"),
        (r"{10.5555/a\_b{\_}c\textunderscore d}", "10.5555/a_b_c_d"),
        ("DOI [10.5555/a, DOI 10.5555/B]", "10.5555/a"),
        (f"{WILEY.upper()}; more", WILEY),
        ("110.5555/3 or 10.5555/ or 10.5/2", ""),
    ],
)
def test_dois(text, doi):
    assert find_doi(text) == doi


@pytest.mark.parametrize(
    ("text", "pmid", "arxiv"),
    [
        ("PMID: 0123 PMCID: PMC99", "123", ""),
        ("https://www.ncbi.nlm.nih.gov/pubmed/123", "123", ""),
        ("https://pubmed.ncbi.nlm.nih.gov/123/", "123", ""),
        ("arXiv preprint arXiv:1706.03762v5", "", "1706.03762"),
        ("https://arxiv.org/pdf/math.GT/0309136.pdf", "", "math/0309136"),
        ("CoRR abs/1412.6980", "", "1412.6980"),
        ("10.48550/arXiv.1412.6980", "", "1412.6980"),
        ("PMC123, pages 1412.6980", "", ""),
    ],
)
def test_other_identifiers(text, pmid, arxiv):
    assert find_identifiers(text)[1:] == (pmid, arxiv)


@given(
    st.from_regex(r"10\.[0-9]{4,5}/[a-z0-9][a-z0-9._-]{0,12}[0-9]", fullmatch=True),
    st.sampled_from(["{}", "doi:{}.", "<https://doi.org/{}>", "({}),", '"{}"', "http://dx.doi.org/{}?via=x"]),
)
def test_a_doi_is_found_in_any_case_and_wrapping(doi, wrapping):
    assert find_doi(wrapping.format(doi.upper())) == doi
