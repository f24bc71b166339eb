import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecite.engine.formats.latex import to_latex, to_text
from tests.support.libraries import texts


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (
            r"M\"uller, M\"{u}ller, {\"u}, {\c c}, \v{S}, {\'\i}, \'{\i}, {\ss}, \o rn",
            "Müller, Müller, ü, ç, Š, í, í, ß, ørn",
        ),
        (r"50% of R&D \& 5\% of {\TeX} users", "50% of R&D & 5% of TeX users"),
        (r"\emph{E. coli} and {\it in vivo} \textbf{data}", "E. coli and in vivo data"),
        (r"CO$_2$, $\alpha$-helix, {$\beta$}, \textgreater{}", "CO2, α-helix, β, >"),
        (r"From $5 to $10", "From $5 to $10"),
        (r"1--2---``three''~four\noopsort{x}", "1–2—“three” four"),
    ],
)
def test_to_text(latex, text):
    assert to_text(latex) == text


@given(texts, st.sampled_from(["ascii", "latin-1", "utf-8"]))
def test_text_survives_the_round_trip(text, encoding):
    latex = to_latex(text, encoding)
    assert to_text(latex) == text
    assert latex.count("{") == latex.count("}")


def test_typographic_hyphens_need_no_unicode():
    assert to_latex("X\u2010ray dif\u00adfraction", "ascii") == "X-ray diffraction"
