import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecite.engine.errors import InputError
from sidecite.engine.formats.manuscripts import draft, read_manuscript


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, name="paper.tex", **others):
        for other, content in others.items():
            path = tmp_path / other.replace("__", "/").replace("_", ".")
            path.parent.mkdir(exist_ok=True)
            path.write_text(content)
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return read_manuscript(tmp_path / name)

    return write_and_read


@pytest.mark.parametrize(
    "text",
    [
        r"\cite{a,b}",
        "\\citep*[see][p.~{[3]}]{a, % why\n  b}",
        r"\Citet{a} \citeauthor {b} \citeyear{a}",
        r"\autocites(all)(of it)[1]{a}[see][2]{b}",
        r"\parencite{a}{\bf bold} \footfullcite{b}",
        r"\volcite[see]{3}[12]{a} \citefield{b}{title}",
        r"\citeA<e.g.>[p. 3]{a} \textcquote{b}{some words}",
        r"\nocite{a}\citetext{see \citealp{b}}",
        r"\newcommand{\see}[2][cf.]{(#1 \citealt{#2})}\def\unused{\cite{z}} \see{a} \see[also]{b}",
        "50\\% \\cite{a} % \\cite{z}\n\\\\% \\cite{z}\n\\url{http://x/%20}\\cite{b}",
        r"\verb|\cite{z}| \begin{comment}\cite{z}\end{comment} \cite{a}\cite{b}\end{document}\cite{z}",
        r"\iffalse \ifx a\cite{z}\else\fi $\iff$ \cite{z}\else\cite{a}\fi \cite{b}",
        r"\setcitestyle{round}\defcitealias{z}{Z}\citestyle{plain}\cite{a}\cite{}\cite{b}\cite{unclosed",
    ],
)
def test_citations_are_those_that_latex_would_typeset(read, text):
    assert read(text).keys == ("a", "b")


def test_the_front_matter_is_plain_text(read):
    paper = read(r"""
        \newcommand{\tool}{\textsc{Peat}\xspace}
        \title[Short]{\Large \tool: B\"ogs \& {F}ens\\ revisited\thanks{Funded.}}
        \author{Eva M\"uller\inst{1}\thanks{A, B}\\ University, Town \and N. Okafor$^{2}$, K. Ito}
        \begin{abstract}\noindent We drain $\alpha$ bogs~\citep{a}.\end{abstract}
        \keywords{peat, raised \and water}""")
    assert paper.title == "Peat: Bögs & Fens revisited"
    assert paper.authors == ("Eva Müller", "N. Okafor", "K. Ito")
    assert paper.abstract == "We drain α bogs ."
    assert paper.keywords == ("peat, raised", "water")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(read, encoding, line_end):
    paper = read(f"% \\cite{{z}}{line_end}\\title{{Über die Moore}} \\cite{{a}}".encode(encoding))
    assert (paper.title, paper.keys) == ("Über die Moore", ("a",))


def test_included_files_and_bibliographies_are_followed_and_watched(read, tmp_path):
    paper = read(
        "\\input{parts/one}\\include{two.tex}\\input two\n%\\input{off}\n\\input{gone}\\import{parts/}{three}"
        "\\bibliography{refs,lost}\\addbibresource[label=x]{\\jobname.bib}",
        parts__one_tex=r"\cite{a}\input{parts/three}",
        parts__three_tex=r"\cite{b}\end{document}",
        two_tex=r"\cite{c}\nocite{*}",
        refs_bib="",
        paper_bib="",
    )
    assert (paper.keys, paper.cites_all) == (("a", "b", "c"), True)
    assert [path.name for path in paper.bibliographies] == ["refs.bib", "paper.bib"]
    assert {tmp_path / "parts" / "three.tex", tmp_path / "gone.tex"} <= set(paper.files)
    assert paper.problems == tuple(
        f"paper.tex names {name}, which is not there." for name in ("gone.tex", "lost.bib")
    )


ITEMS = r"""\begin{thebibliography}{9}
    \bibitem[M{\"u}ller(2014)]{a} E.~M\"uller, \newblock \emph{Peat}, 2014.
    \bibitem{b} K. Ito, Fens. \end{thebibliography} An appendix."""


def test_an_inline_reference_list_is_cited_and_described(read):
    paper = read(ITEMS)
    assert paper.keys == ("a", "b")
    assert [work.citation for work in paper.works.values()] == ["E. Müller, Peat, 2014.", "K. Ito, Fens."]


def test_a_typeset_list_stands_in_for_a_missing_bibliography(read):
    paper = read(r"\cite{b}\bibliography{refs}", paper_bbl=ITEMS)
    assert (paper.keys, paper.works["b"].citation) == (("b",), "K. Ito, Fens.")


def test_an_aux_file_gives_the_citations_of_bibtex_and_biblatex(read):
    paper = read(
        "\\citation{a,b}\n{\\x}\\@input{one.aux}\\bibcite{z}{1}\\citation{biblatex-control}\\bibdata{paper-blx,refs}",
        "paper.aux",
        one_aux=r"\abx@aux@cite{0}{c}\abx@aux@cite{d}",
        paper_tex=r"\title{Peat}",
        refs_bib="",
    )
    assert (paper.keys, paper.title, paper.problems) == (("a", "b", "c", "d"), "Peat", ())
    assert [path.name for path in paper.bibliographies] == ["refs.bib"]


def test_a_cycle_of_inputs_is_refused(read):
    with pytest.raises(InputError, match=r"paper\.tex includes itself, by way of one\.tex"):
        read(r"\input{one}", one_tex=r"\input{paper}")


def test_a_file_included_again_and_again_is_read_once(read):
    chain = {f"f{n}_tex": rf"\input{{f{n + 1}}}" * 9 for n in range(25)}
    assert read(r"\input{f0}", **chain, f25_tex=r"\cite{a}").keys == ("a",)


def test_too_deep_or_too_large_a_manuscript_is_refused(read, monkeypatch):
    with pytest.raises(InputError, match="deeper than the limit"):
        read(r"\input{f0}", **{f"f{n}_tex": rf"\input{{f{n + 1}}}" for n in range(40)})
    monkeypatch.setattr(draft, "LARGEST_MANUSCRIPT", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        read(r"\input{one}\input{two}", one_tex="x" * 60, two_tex="x" * 60)


def test_macros_that_multiply_do_not_stop_the_reading(read):
    assert read(r"\def\a{" + r"\a" * 2000 + r"}\a \cite{a}").keys == ("a",)


def test_a_missing_or_foreign_file_gets_a_sentence(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        read_manuscript(tmp_path / "none.tex")
    with pytest.raises(InputError, match="is not a manuscript"):
        read_manuscript(tmp_path / "paper.pdf")


NOISE = [
    r"\title",
    r"\author",
    r"\def\x",
    r"\x",
    r"\bibitem",
    r"\newcommand",
    r"\input",
    "#1",
    *"{}[]$ é",
    "\\\\",
]


@given(noise=st.lists(st.sampled_from(NOISE)).map("".join))
def test_what_follows_a_citation_cannot_lose_it(tmp_path_factory, noise):
    path = tmp_path_factory.getbasetemp() / "noise.tex"
    path.write_text(f"\\cite{{a}} {noise}", encoding="utf-8")
    assert read_manuscript(path).keys[0] == "a"


def test_real_manuscripts_give_their_known_counts(shared):
    rows = [line.split("\t") for line in (shared / "samples" / "MANIFEST.tsv").read_text().splitlines()]
    known = {
        name: int(count) for name, count, *_ in rows if name.startswith("manuscripts/") and ".bib" not in name
    }
    assert len(known) == 6
    assert {name: len(read_manuscript(shared / "samples" / name).keys) for name in known} == known
