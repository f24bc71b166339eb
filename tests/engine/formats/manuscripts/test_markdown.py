import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecite.engine.errors import InputError
from sidecite.engine.formats.manuscripts import cited_keys, read_manuscript


@pytest.fixture
def read(tmp_path):
    def write_and_read(text):
        (tmp_path / "paper.qmd").write_text(text, encoding="utf-8")
        return read_manuscript(tmp_path / "paper.qmd")

    return write_and_read


@pytest.mark.parametrize(
    "text",
    [
        "As shown [see @a, p. 3; -@b:2].",
        "@a [p. 3] says so, as does @{b:2}.",
        "[@a] but not me@example.org, https://example.org/@z, \\@z, @fig-map or [@tbl:one]. \\cite{b:2}",
        "@a `@z` <!-- @z\n-->\n```{r}\nx@z @z\n```\n~~~\n@z\n~~~\n@b:2",
        "(@good) An example.\n\nSee (@good), @a and\n```{=latex}\n\\cite{b:2}\n```\n",
        "---\nnocite: |\n  @b:2\n---\n@a",
    ],
)
def test_citations_are_those_that_pandoc_would_see(read, text):
    assert read(text).keys == ("a", "b:2")


def test_the_header_gives_the_front_matter(read, tmp_path):
    (tmp_path / "refs.bib").touch()
    paper = read("""---
title: "*Bogs*: 1984"
author: [Eva Müller^1^, {name: {given: N., family: Okafor}}, {name: K. Ito, orcid: 1}]
abstract: We drain [bogs](http://x) [@a].
keywords: peat; water, fresh
bibliography: [refs.bib]
nocite: "@*"
references: [{id: a, title: Fens, issued: {date-parts: [[2014]]}}]
...""")
    assert (paper.title, paper.abstract) == ("Bogs: 1984", "We drain bogs .")
    assert paper.authors == ("Eva Müller", "N. Okafor", "K. Ito")
    assert paper.keywords == ("peat", "water, fresh")
    assert (paper.keys, paper.cites_all, paper.bibliographies) == (("a",), True, (tmp_path / "refs.bib",))
    assert (paper.works["a"].title, paper.works["a"].year) == ("Fens", 2014)


@pytest.mark.parametrize(
    ("text", "title", "abstract"),
    [
        ("% Bogs\n% E. Müller\n", "Bogs", ""),
        ("# Bogs\n## Abstract\nWe use `peat`.\n## Methods\nMore.", "Bogs", "We use peat."),
        ("---\ntitle:\xa0Bogs\n---\n", "Bogs", ""),
        ("Bogs\n====\n", "Bogs", ""),
        ("# Introduction\nText.", "", ""),
        ("# Aims\n# Methods\n# Summary\nThat was all.", "", ""),
    ],
)
def test_without_a_header_the_headings_serve(read, text, title, abstract):
    paper = read(text)
    assert (paper.title, paper.abstract) == (title, abstract)


def test_a_quarto_project_is_followed(read, tmp_path):
    (tmp_path / "_quarto.yml").write_text("bibliography: refs.bib")
    (tmp_path / "refs.bib").touch()
    (tmp_path / "_part.qmd").write_text("See also @b.")
    paper = read("@a\n{{< include _part.qmd >}}")
    assert (paper.keys, paper.bibliographies) == (("a", "b"), (tmp_path / "refs.bib",))
    with pytest.raises(InputError, match="includes itself"):
        read("{{< include paper.qmd >}}")


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize("header", ["title: Bogs: a study\n", ALIASES, "a: " + "[" * 600 + "\n"], ids=len)
def test_a_broken_or_explosive_header_costs_only_itself(read, header):
    paper = read(f"---\n{header}---\n@a")
    assert paper.keys == ("a",)
    assert "YAML header of paper.qmd was skipped" in paper.problems[0]


@given(st.lists(st.from_regex(r"[A-Z][a-z]{3,6}[:_.-]?\d{1,4}", fullmatch=True), min_size=1, max_size=4))
def test_keys_survive_either_syntax(keys):
    assert cited_keys("[" + "; ".join(f"@{key}" for key in keys) + "].") == keys
    assert cited_keys(f"\\citep{{{','.join(keys)}}}") == keys
