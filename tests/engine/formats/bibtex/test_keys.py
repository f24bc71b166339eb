import pytest

from sidecite.engine.formats.bibtex.edits import BibFile
from sidecite.engine.records import Work

WORK = Work(
    "w", "The calving of glaciers in Norway", authors=("Müller, A.", "Endo, E."), year=2014, pages="5-9"
)
FIELDS = "author = {Aalto, A. and Brandt, B.}, title = {On ice and snow loads}, year = 1999, pages = {12}"


@pytest.mark.parametrize(
    ("own", "new"),
    [
        ("Aalto1999", "Muller2014"),
        ("aalto1999ice", "muller2014calving"),
        ("aalto_ice_1999", "muller_calving_2014"),
        ("aaltoIceSnowLoads1999", "mullerCalvingGlaciersNorway2014"),
        ("AaltoBrandt:99a", "MullerEndo:14"),
        ("AB99", "ME14"),
        ("Aalto199912", "Muller20145"),
        ("RN17", "Muller2014"),
    ],
)
def test_a_key_follows_the_keys_in_the_file(own, new):
    assert BibFile(f"@book{{{own}, {FIELDS}}}", "file").key_for(WORK) == new


@pytest.mark.parametrize(
    ("pattern", "key"), [("[auth3:upper]-[shortyear]", "MUL-14"), ("[odd]", "muller2014")]
)
def test_jabrefs_pattern_wins_where_it_is_understood(pattern, key):
    text = f"@book{{aalto1999, {FIELDS}}}\n@Comment{{jabref-meta: keypatterndefault:{pattern};}}"
    assert BibFile(text, "file").key_for(WORK) == key


def test_a_key_is_new_in_any_case_and_among_aliases():
    assert BibFile("@book{MULLER2014, ids = {muller2014a}}", "file").key_for(WORK) == "Muller2014b"
