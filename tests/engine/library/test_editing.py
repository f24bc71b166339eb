import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecite.engine.errors import InputError
from sidecite.engine.library import add_work, parse_text, read_library, tag_entry
from sidecite.engine.records import Work
from tests.support.libraries import EXPORTS, facts, texts, works

WORK = Work("w", "DNA found in Łódź", authors=("Müller, AB",), year=2014, venue="Ice & Snow", pages="1-9")
JABREF = """% Encoding: UTF-8

@Article{Aalto_1999,
  author       = {Aalto, Åsa},
  journaltitle = {Firn},
  keywords     = {ice; snow},
  date         = {1999},
}

@Comment{jabref-meta: databaseType:biblatex;}
"""
BY_HAND = '@BOOK(aalto99,\r\n\tAUTHOR="A. Aalto",\r\n\tYEAR="1999"\r\n)'
CITED_ONLY = [
    Work("r1", citation="Costa CD, 2009, J GLACIOL, V51, P337"),
    Work("r2", citation="Endo E., 1987, THE ICE BOOK"),
    Work("doi:10.5555/only_this"),
    Work("r3", citation="Notes on 50% of {something"),
]


@pytest.fixture
def bib(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "references.bib"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def is_one_insertion(old, new):
    shared = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old))
    return len(new) > len(old) and new.endswith(old[shared:])


def test_an_entry_follows_jabrefs_style_and_precedes_its_data(bib):
    path = bib(JABREF)
    assert add_work(path, WORK).key == "Muller_2014"
    added = """@Article{Muller_2014,
  author       = {Müller, A. B.},
  title        = {{DNA} found in {Łódź}},
  journaltitle = {Ice \\& Snow},
  date         = {2014},
  pages        = {1--9},
}

"""
    assert path.read_bytes().decode() == JABREF.replace("@Comment", f"{added}@Comment")


def test_an_entry_follows_a_hand_kept_ascii_file(bib):
    path = bib(BY_HAND)
    add_work(path, WORK)
    added = """

@ARTICLE{muller14,
\tAUTHOR={M{\\"u}ller, A. B.},
\tTITLE={{DNA} found in {{\\L}{\\'o}d{\\'z}}},
\tJOURNAL="Ice \\& Snow",
\tYEAR="2014",
\tPAGES="1--9"
}
"""
    assert path.read_bytes().decode() == BY_HAND + added.replace("\n", "\r\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16", "utf-16-be"])
def test_the_encoding_is_kept(bib, encoding):
    path = bib(JABREF, encoding)
    old = path.read_bytes()
    add_work(path, WORK)
    assert is_one_insertion(old, path.read_bytes())
    assert "Müller" in path.read_bytes().decode(encoding)
    assert read_library(path).entries[1].work.title == WORK.title


def test_text_that_the_encoding_cannot_hold_is_refused(bib):
    path = bib(JABREF, "latin-1")
    with pytest.raises(InputError, match="save it as UTF-8"):
        add_work(path, Work("w", "冰川"))
    assert path.read_bytes() == JABREF.encode("latin-1")


@pytest.mark.parametrize("text", ["", "% My references", "@misc{open, title = {Never closed"])
def test_an_entry_is_intact_in_an_empty_or_broken_file(bib, text):
    path = bib(text)
    add_work(path, WORK)
    first = read_library(path).entries[0]
    assert first.work.title == WORK.title
    assert first.line not in [problem.line for problem in read_library(path).problems]


@pytest.mark.parametrize("text", [EXPORTS["ris"], "Dear colleague,"], ids=["ris", "prose"])
def test_other_files_are_not_written(bib, text):
    path = bib(text)
    with pytest.raises(InputError, match="not a BibTeX"):
        add_work(path, WORK)
    assert path.read_bytes() == text.encode()


@pytest.mark.parametrize("work", [WORK, *CITED_ONLY])
def test_a_work_is_added_once(bib, work):
    path = bib(JABREF)
    first, second = add_work(path, work), add_work(path, work)
    assert (first.changed, second.changed, second.key) == (True, False, first.key)
    assert len(read_library(path).entries) == 2


def test_cited_only_works_make_sensible_entries(bib):
    path = bib("")
    for work in CITED_ONLY:
        add_work(path, work)
    article, book, identified, vague = read_library(path).entries
    assert (article.key, article.work.authors, article.work.kind) == (
        "Costa2009",
        ("Costa, C. D.",),
        "article-journal",
    )
    assert (article.work.venue, article.work.volume, article.work.pages) == ("J GLACIOL", "51", "337")
    assert (book.key, book.work.title) == ("Endo1987", "THE ICE BOOK")
    assert identified.work.doi == "10.5555/only_this"
    assert vague.work.citation == CITED_ONLY[3].citation


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("@misc{k, keywords = {ice; snow}}", "@misc{k, keywords = {ice; snow; Firn, Old; R\\&D}}"),
        ("@misc{k, Keywords = {ice,snow}}", "@misc{k, Keywords = {ice,snow,{Firn, Old},R\\&D}}"),
        ('@misc{k, keywords = "ice; "}', '@misc{k, keywords = "ice; Firn, Old; R\\&D"}'),
        ("@misc{k, keywords = own}", "@misc{k, keywords = own # {, ICE, {Firn, Old}, R\\&D}}"),
        (
            "@misc{k, year={{1999}}, keywords={{ice; a}}}",
            "@misc{k, year={{1999}}, keywords={{ice; a; Firn, Old; R\\&D}}}",
        ),
        ("@misc{k}", "@misc{k, keywords = {ICE, {Firn, Old}, R\\&D}}"),
        (
            "@misc{k,\r\n\tyear=1999 % sure\r\n}\r\n@misc{j, keywords={a;b}}",
            "@misc{k,\r\n\tyear=1999,\r\n\tkeywords={ICE;Firn, Old;R\\&D} % sure\r\n}\r\n"
            "@misc{j, keywords={a;b}}",
        ),
    ],
)
def test_tagging(bib, old, new):
    path = bib(old)
    assert tag_entry(path, "k", ["ICE", "Firn, Old", "R&D", "r&d"]).changed
    assert path.read_bytes().decode() == new
    assert not tag_entry(path, "K", ["Firn, Old"]).changed


def test_a_repeated_key_is_ambiguous_but_an_entry_is_not(bib):
    text = "@misc{k, title = {A}}\n@misc{k, title = {B}}\n"
    second = read_library(bib(text)).entries[1]
    path = bib(f"% The lines have moved.\n{text}")
    with pytest.raises(InputError, match="lines 2, 3"):
        tag_entry(path, "k", ["ice"])
    tag_entry(path, second, ["ice"])
    assert [entry.work.subjects for entry in read_library(path).entries] == [(), ("ice",)]


@pytest.mark.parametrize(
    ("key", "label", "message"), [("j", "ice", "no entry"), ("k", " ", "blank"), ("k", "ice", "syntax")]
)
def test_tagging_refusals(bib, key, label, message):
    with pytest.raises(InputError, match=message):
        tag_entry(bib("@misc{k, title = {A"), key, [label])


def test_undo_keeps_later_changes_and_refuses_to_drop_them(bib):
    path = bib(JABREF)
    added, tagged = add_work(path, WORK), tag_entry(path, "Aalto_1999", ["firn"])
    path.write_bytes(b"% Later\n" + path.read_bytes().replace(b"{1999}", b"{1998}"))
    added.undo()
    with pytest.raises(InputError, match="cannot be undone"):
        tagged.undo()
    assert path.read_bytes().decode() == "% Later\n" + JABREF.replace("{1999}", "{1998}").replace(
        "snow", "snow; firn"
    )


@given(
    works, st.lists(texts, min_size=1, max_size=3, unique_by=str.casefold), st.sampled_from([JABREF, BY_HAND])
)
def test_edits_only_insert_read_back_and_undo(tmp_path_factory, work, labels, text):
    path = tmp_path_factory.getbasetemp() / "round-trip.bib"
    path.write_bytes(text.encode())
    added = add_work(path, work)
    between = path.read_bytes()
    tagged = tag_entry(path, added.key, labels)
    assert is_one_insertion(text.encode(), between)
    assert is_one_insertion(between, path.read_bytes())
    own, new = read_library(path).entries
    assert own == parse_text(text)[0]
    assert (facts(new.work), new.work.subjects) == (facts(work), tuple(labels))
    tagged.undo()
    added.undo()
    assert path.read_bytes() == text.encode()


def test_real_files_change_by_one_insertion(shared, tmp_path):
    for sample in sorted((shared / "samples" / "bib").iterdir()):
        path = shutil.copyfile(sample, tmp_path / sample.name)
        edit = add_work(path, WORK)
        assert is_one_insertion(sample.read_bytes(), path.read_bytes())
        assert [e.work.title for e in read_library(path).entries if e.key == edit.key] == [WORK.title]


AWKWARD = Work(
    "w",
    'A {lone "brace" \\ 50% of $5 & #1_a ~^ <α> – Łódź @misc{x,',
    authors=("Müller, A., Jr.", "Ice and Snow Group", "a, b, c, d, e"),
    year=2014,
    venue="R&D",
    doi="10.5555/a_b%c",
)
READERS = {
    "bibtex": (["bibtex", "paper"], "paper.bbl"),
    "biber": (["biber", "--tool", "--output-file=out.bib", "references.bib"], "out.bib"),
    "pandoc": (
        ["pandoc", "--fail-if-warnings", "references.bib", "-t", "csljson", "-o", "out.json"],
        "out.json",
    ),
}


@pytest.mark.parametrize(
    "text", [JABREF, BY_HAND.replace("(", "{").replace(")", "}")], ids=["utf-8", "ascii"]
)
@pytest.mark.parametrize("reader", READERS)
def test_real_readers_accept_the_result(bib, reader, text):
    if not shutil.which(reader):
        pytest.skip(f"{reader} is not installed")
    path = bib(text)
    keys = [add_work(path, work).key for work in (AWKWARD, *CITED_ONLY)]
    tag_entry(path, keys[0], ["Firn, Old", "50% {"])
    path.with_name("paper.aux").write_text("\\citation{*}\n\\bibstyle{plain}\n\\bibdata{references}\n")
    command, output = READERS[reader]
    done = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr
    written = path.with_name(output).read_text("utf-8", "replace")
    assert [key for key in keys if key not in written] == []
    if reader == "pandoc":
        assert parse_text(written)[1].work.title.lower().replace("\\alpha", "α") == AWKWARD.title.lower()
