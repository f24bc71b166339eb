import json

import msgspec
import pytest

from sidecite.engine.collection import open_collection
from sidecite.engine.sources.recipe import HARVEST, claimed, folder_of
from tests.support.corpus import make_works, uri
from tests.support.openalex import Reply, record
from tests.support.papers import bibtex, write_paper
from tests.support.word import citation, field, paragraph, write_docx

pytestmark = pytest.mark.usefixtures("openalex")


def write_works(path, works):
    path.write_bytes(msgspec.json.Encoder().encode_lines(works))
    return path


@pytest.fixture
def collection(sidecite):
    return lambda *words: sidecite("collection", *words)


@pytest.fixture
def works(tmp_path):
    return write_works(tmp_path / "works.jsonl", make_works(15))


@pytest.fixture
def bibliography(tmp_path):
    path = tmp_path / "mine.bib"
    path.write_text("".join(f"@article{{k{n}, doi = {{10.5555/{n}}}}}\n" for n in range(3, 40, 3)))
    return path


def names(collection):
    return [json.loads(line)["name"] for line in collection("list", "--format", "jsonl").out.splitlines()]


def test_build_takes_a_vocabulary_word_vectors_and_any_algorithms(collection, works, tmp_path):
    vocabulary, vectors = tmp_path / "vocabulary.tsv", tmp_path / "vectors.vec"
    vocabulary.write_text(f"<{uri('rivers')}>\tRivers\n<{uri('deserts')}>\tDeserts\n")
    vectors.write_text("3 2\nriver 1 0\ndune 0 1\nlava 1 1\n")
    algorithms = [word for name in ("auto", "svd", "blend") for word in ("--algorithm", name)]
    result = collection(
        "build", "earth", works, "--vocabulary", vocabulary, "--word-vectors", vectors, *algorithms
    )
    assert result.status == 0
    assert "15 records" in result.out
    assert "vocabulary.tsv lacks" in result.err
    built = open_collection("earth")
    assert "svd" in built.summary.algorithms["citations"]
    assert [concept.label() for concept in built.vocabulary] == ["Rivers", "Deserts"]


def test_update_reads_the_files_again_and_survives_their_loss(collection, works):
    collection("build", "earth", works)
    write_works(works, make_works(20))
    assert "sends nothing" in collection("update", "earth", "--dry-run").out
    assert "20 records" in collection("update", "earth").out
    works.unlink()
    result = collection("update", "earth")
    assert "20 records" in result.out
    assert "no longer there" in result.err


def test_show_gives_size_years_algorithms_and_quality(collection, small_collection):
    shown, quality = collection("show", "small").out, small_collection.summary.quality
    for expected in (
        "200 (200 with references",
        "2000–2019",
        "cooccurrence",
        f"{quality['citations'].mrr:.3f}",
    ):
        assert expected in shown
    rows = [line.split() for line in shown.partition("Accept above")[2].splitlines()[1:]]
    assert rows
    assert [float(row[1]) for row in rows] == pytest.approx(
        [threshold.precision for threshold in quality["subjects"].thresholds], abs=1e-3
    )


def test_export_import_rename_and_remove(collection, small_collection, tmp_path):
    file = tmp_path / "lab.sidecite"
    assert collection("export", "small", file).status == 0
    assert "already" in collection("import", file).err
    assert collection("import", file, "--name", "copy").status == 0
    assert "already" in collection("rename", "copy", "small").err
    collection("rename", "copy", "Lab copy")
    collection("remove", "small")
    assert names(collection) == ["Lab copy"]
    assert open_collection("Lab copy").works.get("w7") == small_collection.works.get("w7")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["build", "small", "absent.jsonl"], "absent.jsonl"),
        (["build", "small", "empty"], "is empty"),
        (["build", "small", "works.jsonl", "--algorithm", "magic"], "no algorithm"),
        (["build", "small", "works.jsonl", "--vocabulary", "absent.ttl"], "absent.ttl"),
        (["build", "small", "works.jsonl", "--word-vectors", "absent.vec"], "absent.vec"),
        (["build", "../small", "works.jsonl"], "cannot name"),
        (["grow", "../new", "--search", "lava"], "cannot name"),
        (["grow", "new", "--search", " ? "], "topic is empty"),
        (["grow", "new", "--search", "lava", "--requests", "3"], "from 20"),
        (["grow", "new", "--search", "zebra"], "no works on"),
        (["grow", "new", "--from", "empty"], "is empty"),
        (["import", "works.jsonl"], "works.jsonl"),
        *(([verb, "absent"], "no collection") for verb in ("show", "update", "remove")),
        *(([verb, "absent", "other"], "no collection") for verb in ("rename", "export")),
    ],
)
def test_bad_input_gets_one_sentence_and_changes_nothing(
    collection, small_collection, works, monkeypatch, words, message
):
    monkeypatch.chdir(works.parent)
    (works.parent / "empty").touch()
    result = collection(*words)
    assert (result.status, result.out) == (1, "")
    assert message in result.err.splitlines()[-1]
    assert small_collection.is_current
    assert names(collection) == ["small"]


def test_a_dry_run_lists_everything_and_sends_nothing(collection, bibliography, openalex):
    result = collection("grow", "mine", "--from", bibliography, "--dry-run")
    assert f"13 identifiers of your references to {openalex.url}" in result.out
    assert result.out.count("doi:10.5555/") == 13
    assert "$0.030 of the free daily budget of $0.10 without a key" in result.out
    assert (openalex.seen, names(collection)) == ([], [])


def listed(result):
    return [line.strip() for line in result.out.splitlines()[1:-1]]


def test_a_word_manuscript_gives_the_references_in_its_fields(collection, tmp_path):
    cited = "".join(field(f"ADDIN ZOTERO_ITEM CSL_CITATION {citation(title)}") for title in ("Bogs", "Fens"))
    path = write_docx(tmp_path / "paper.docx", paragraph("Secret", "Title") + paragraph("Hush", inside=cited))
    assert listed(collection("grow", "mine", "--from", path, "--dry-run")) == ["bogs", "fens"]


def test_a_manuscript_gives_only_the_entries_that_it_cites(collection, tmp_path):
    entries = [bibtex("bogs", title="Bogs"), bibtex("fens", title="Fens")]
    path = write_paper(tmp_path, entries, "fens,lost")
    assert listed(collection("grow", "mine", "--from", path, "--dry-run")) == ["fens"]
    write_paper(tmp_path, entries, "lost")
    assert "No reference in" in collection("grow", "mine", "--from", path).err


def test_titles_are_found_in_the_styles_of_bibtex(collection, tmp_path):
    (tmp_path / "paper.tex").write_text(
        r"""\begin{thebibliography}{9}
        \bibitem{a} Ida~M. Berg and Ola Dahl. \newblock \href{https://example.org}{Bogs in {N}orway}.
            \newblock {\em Firn}, 11(2):1--9, 1981.
        \bibitem{b} K.~Moe and O.~Dahl, ``Fens and mires,'' in \emph{Proc. Peat}, 2017, pp. 5--8.
        \bibitem{c} K. Moe, Phys. Rev. Lett. {\bf 12}, 345 (1999).
        \end{thebibliography}"""
    )
    result = collection("grow", "mine", "--from", tmp_path / "paper.tex", "--dry-run")
    assert listed(result) == ["bogs in norway", "fens and mires"]
    assert "Left out 1 reference with" in result.err


def test_growing_from_typeset_references_sends_nothing_else_of_the_manuscript(collection, tmp_path, openalex):
    openalex.shrink(75)
    path = tmp_path / "paper.tex"
    text = r"""\title{Secret eskers} Secret text \cite{a}. \begin{thebibliography}{9}
        \bibitem{a} Berg I. Firn. 2001;4:1-9. doi:10.5555/3
        \bibitem{b} Dahl O. Kettle holes of the north. Firn. 1990;2:10-12.
        \bibitem{c} Moe K. Data for Secret Eskers. Firn Data. 2026;1:1.
        \bibitem{d} We thank the dean for the ``secret plan'' (2020).
        \end{thebibliography} Secret appendix"""
    path.write_text(text)
    assert collection("grow", "mine", "--from", path).status == 0
    sent = " ".join(seen.url for seen in openalex.seen).lower()
    assert ("10.5555" in sent, "kettle" in sent, "secret" in sent) == (True, True, False)
    path.write_text(text.replace("5555/3", "5555/6"))
    updated = listed(collection("update", "mine", "--dry-run"))
    assert updated == ["doi:10.5555/6", "kettle holes of the north"]


def test_grow_then_update_after_the_library_and_the_name_changed(
    collection, bibliography, openalex, monkeypatch, home
):
    openalex.shrink(90)
    monkeypatch.setenv("OPENALEX_API_KEY", openalex.key)
    result = collection("grow", "mine", "--from", bibliography)
    assert "28 records" in result.out
    assert result.err.index("Sends 13") < result.err.index("with a key") < result.err.index("Finding")
    assert all(seen.authorization for seen in openalex.seen)
    collection("rename", "mine", "ours")
    openalex.add([record(901, "A withdrawn claim", doi="10.5555/901", is_retracted=True)])
    bibliography.write_text(bibliography.read_text() + "@article{new, doi = {10.5555/901}}")
    assert "29 records" in collection("update", "ours").out
    grown = open_collection("ours")
    assert grown.works.get("openalex:W901").retracted
    assert [concept.label() for concept in grown.vocabulary] == ["Glacier"]
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert openalex.key.encode() not in stored + result.err.encode()


def test_growing_an_existing_collection_keeps_what_it_had(collection, works, openalex):
    collection("build", "earth", works)
    openalex.add([record(901, "Unique kettle holes", doi="10.5555/w3", is_retracted=True)])
    openalex.add([record(902, "More kettle holes", references=[901])])
    openalex.works["W901"]["title"] = make_works(15)[3].title
    assert "16 records" in collection("grow", "earth", "--search", "kettle").out
    grown = open_collection("earth").works
    assert grown.get("openalex:W902").references == ("w3",)
    assert grown.get("w3").retracted


def test_a_spent_budget_builds_from_what_there_is(collection, bibliography, openalex):
    openalex.credits = 0
    assert collection("grow", "mine", "--from", bibliography).status == 1
    assert names(collection) == []
    openalex.credits = 1
    result = collection("grow", "mine", "--from", bibliography)
    assert "13 records" in result.out
    assert "budget is spent" in result.err
    assert "Unfinished" in collection("list").out


def test_an_outage_is_an_error_and_what_was_fetched_can_be_built_or_removed(
    collection, bibliography, openalex, home
):
    for name in ("mine", "other"):
        openalex.seen, openalex.script = [], dict.fromkeys(range(1, 99), Reply(503))
        result = collection("grow", name, "--from", bibliography)
        assert result.status == 1
        assert "HTTP 503" in result.err.splitlines()[-1]
    assert "unfinished" in collection("show", "mine").out
    openalex.seen = []
    assert "13 records" in collection("update", "mine", "--offline").out
    assert collection("remove", "other").status == 0
    assert (names(collection), openalex.seen) == (["mine"], [])
    assert not (home / "sources" / "other").exists()


def test_without_a_verb_it_names_them(collection):
    assert "build,grow,update" in collection().err


@pytest.mark.starter
def test_removing_the_starter_says_that_it_comes_back(collection):
    assert "stays in the list" in collection("remove", "starter").err
    assert names(collection) == ["starter"]


def test_two_copies_cannot_work_on_one_collection(collection, openalex):
    with claimed("mine"):
        assert "being built" in collection("grow", "mine", "--search", "lava").err
    assert openalex.seen == []


def test_export_replaces_an_export_but_no_other_file(collection, small_collection, bibliography, tmp_path):
    before = bibliography.read_bytes()
    assert (collection("export", "small", bibliography).status, bibliography.read_bytes()) == (1, before)
    (tmp_path / "small.sidecite").write_text("an older export")
    assert collection("export", "small", tmp_path / "small.sidecite").status == 0


def test_building_from_files_forgets_what_was_downloaded_under_that_name(collection, works):
    download = folder_of("earth") / HARVEST
    download.parent.mkdir(parents=True)
    download.touch()
    assert collection("build", "earth", works).status == 0
    assert not download.exists()
