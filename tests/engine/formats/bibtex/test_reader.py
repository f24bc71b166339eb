import pytest

from sidecite.engine.errors import InputError
from sidecite.engine.formats.bibtex import decode, parse
from sidecite.engine.formats.entries import Entry, Problem


def read(text):
    items = list(parse(text, "file"))
    return [item for item in items if isinstance(item, Entry)], [i for i in items if isinstance(i, Problem)]


def work(fields):
    [entry], problems = read(f"@misc{{key, {fields}}}")
    assert not problems
    return entry.work


def test_odd_but_legal_files():
    entries, problems = read(
        """Write to me@example.org (or not).
        % @misc{hidden, title = {No}}
        @comment{ @misc{hidden, title = {No}} }
        @Comment without braces
        @BOOK(a, TITLE = "One (1)", title = {Repeated})
        @misc{a, % a remark
          title = {Two}, note = {see
        @misc{quoted, title = {No}}
          }}@misc{title = {Three}}
        @misc{, title = {Four}, ids = {old, older},}
        """
    )
    assert not problems
    found = [(entry.key, entry.work.title, entry.line) for entry in entries]
    assert found == [("a", "One (1)", 5), ("a", "Two", 6), ("", "Three", 9), ("", "Four", 10)]
    assert entries[-1].aliases == ("old", "older")


@pytest.mark.parametrize(
    "broken",
    [
        "@misc{b,\n title = {B},\n year = 2001\n",
        "@misc{b,\n title = {B,\n year = 2001\n}",
        "@misc{b,\n title = {B}},\n year = 2001\n}",
        "@misc{b,\n title = {B}\n year = 2001\n}",
        '@misc{b,\n title = "B,\n year = 2001\n}',
        "@misc{b, title = {B},, year = 2001}",
        "@misc{b,\n title = " + "{" * 5000 + "B" + "}" * 5000 + ",\n year = 2001}",
    ],
    ids=["entry open", "value open", "extra brace", "no comma", "quote open", "two commas", "too deep"],
)
def test_a_broken_entry_is_reported_and_salvaged(broken):
    entries, [problem] = read(f'@misc{{a, title = "A"}}\n{broken}\n@misc{{c, title = "C", year = 2002}}')
    assert [(e.work.title, e.work.year) for e in entries] == [("A", None), ("B", 2001), ("C", 2002)]
    assert problem.line == 2


def test_crossref_gives_the_volume_but_not_its_identity():
    [paper, _], _ = read(
        "@inproceedings{p, title = {Paper}, crossref = {VOL}}"
        "@proceedings{vol, title = {Proceedings}, year = 2001, doi = {10.5555/vol}, editor = {Endo, E.}}"
    )
    assert (paper.work.venue, paper.work.year, paper.work.doi, paper.work.authors) == (
        "Proceedings",
        2001,
        "",
        (),
    )


def test_a_crossref_cycle_is_reported():
    entries, problems = read("@misc{a, crossref = {b}}\n@misc{b, crossref = {a}, year = 2001}")
    assert [entry.work.year for entry in entries] == [2001, 2001]
    assert ["circle" in problem.message for problem in problems] == [True, True]


def test_a_macro_bomb_is_refused():
    with pytest.raises(InputError, match="expand past the limit"):
        read('@string{s = "ha"}\n' + "@string{s = s # s # s # s}\n" * 40)


def test_names():
    names = (
        "Ludwig van Beethoven and {Barnes and Noble} and King, Jr., Martin L. AND J.~R. {\\'E}mile and "
        "family=Berg, given=Jan, prefix=van den and Li, L.Z.a  b  and others"
    )
    assert work(f"author = {{{names}}}").authors == (
        *("van Beethoven, Ludwig", "Barnes and Noble", "King, Martin L., Jr."),
        *("Émile, J. R.", "van den Berg, Jan", "Li, L.Z."),
    )


@pytest.mark.parametrize("value", ["Ice, Thin; Snow", "{Ice, Thin}, Snow", "Ice, Thin\nSnow\nSnow"])
def test_keywords_with_commas(value):
    assert work(f"keywords = {{{value}}}").subjects == ("Ice, Thin", "Snow")


def test_identifiers_come_from_any_field_that_is_about_this_work():
    found = work(
        r"abstract = {On 10.5555/other}, note = {PMID: 12}, eprint = {1412.6980}, file = {doi:10.5555/A}"
    )
    assert (found.doi, found.pmid, found.arxiv) == ("10.5555/a", "12", "1412.6980")
    assert work("eprint = {12}, eprinttype = {pubmed}").pmid == "12"


@pytest.mark.parametrize("encoding", ["iso8859-2", "utf-8"])
def test_a_declared_encoding_is_used_unless_it_is_out_of_date(encoding):
    text = "% Encoding: ISO-8859-2\n@misc{a, title = {Łódź}}"
    assert decode(text.encode(encoding), "file").text == text
