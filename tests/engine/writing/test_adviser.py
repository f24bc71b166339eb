import pytest

from sidecite.engine.collection import open_collection
from sidecite.engine.errors import InputError
from sidecite.engine.library import read_library
from sidecite.engine.records import Query, Suggestion, Task
from sidecite.engine.writing import (
    Adviser,
    Basis,
    Filters,
    Paper,
    State,
    answer_batch,
    best_collection,
    coverage,
    open_paper,
)
from tests.support.papers import WORKS, bibtex, write_paper

ENTRIES = [
    bibtex("first", WORKS["w0"]),
    bibtex("withdrawn", WORKS["w5"]),
    bibtex("classic", author="Brandt, Z.", title="Old ice", year=1981, volume=2, pages="11--20"),
    bibtex("bare", title="Firn notes", url="https://doi.org/10.5555/BARE"),
    bibtex("stranger", title="On tides", author="Lund, P.", year=1950),
    bibtex("owned", WORKS["w15"]),
    bibtex("again", WORKS["w0"]),
    bibtex(
        "private", title="Glacier melt and ice albedo at dawn", year=1970, keywords="cryosphere, fieldwork"
    ),
    bibtex("cooking", title="Leek soup", keywords="food"),
]
COPIES = {"w0", "preprint", "copy"}


@pytest.fixture
def paper(tmp_path):
    return open_paper(write_paper(tmp_path, ENTRIES, "first,Withdrawn,classic,bare,stranger,typo"))


def ids(advice):
    return [item.suggestion.id for item in advice.items]


def test_references_are_recognised_and_the_rest_are_shown(paper, untidy):
    recognition = Adviser().advise(paper, Task.CITATIONS, untidy).recognition
    assert recognition.summary == "Recognised 4 of 6 references"
    assert [(ref.key, ref.work is None) for ref in recognition.unrecognised] == [
        ("stranger", False),
        ("typo", True),
    ]
    assert [reference.key for reference in recognition.retracted] == ["Withdrawn"]
    assert [entry.key for entry in Adviser().retracted(paper.library, untidy)] == ["withdrawn"]


@pytest.mark.parametrize("task", [Task.CITATIONS, Task.RELATED])
def test_nothing_cited_is_suggested_in_any_copy(paper, untidy, task):
    suggested = ids(Adviser().advise(paper, task, untidy, limit=300))
    assert len(suggested) > 20
    assert not {*COPIES, "w5", "glaciers-1", "doi:10.5555/bare", "first", "again"} & set(suggested)


def test_a_work_cited_by_doi_alone_bars_its_preprint_too(tmp_path, untidy):
    def suggested(doi):
        paper = open_paper(write_paper(tmp_path, [bibtex("a", doi=doi)], "a", title=WORKS["w0"].abstract))
        return set(ids(Adviser().advise(paper, Task.RELATED, untidy, limit=300)))

    assert len(suggested("10.5555/w20") & COPIES) == 1
    assert not suggested("10.5555/w0") & COPIES


def test_suggestions_say_whether_the_library_has_them(paper, untidy):
    advice = Adviser().advise(paper, Task.RELATED, untidy, limit=300)
    owned = {item.suggestion.id: item.entry.key for item in advice.items if item.state == State.OWNED}
    assert owned == {"w15": "owned", "private": "private"}
    scores = [suggestion.score for suggestion in advice.answer.suggestions]
    assert scores == sorted(scores, reverse=True)
    assert len(scores) == len(advice.items)


def test_without_a_collection_the_library_answers(paper):
    advice = Adviser().advise(paper, Task.CITATIONS, None)
    assert not advice.covered
    assert ids(advice) == ["private", "owned"]
    assert "glacier" in advice.items[0].suggestion.reasons[0].lower()
    assert ids(Adviser().advise(paper, Task.SUBJECTS, None)) == ["cryosphere", "fieldwork"]


def test_one_entry_can_be_asked_about_in_a_library_without_a_manuscript(paper, untidy):
    first, whole = paper.entries[0], Paper(paper.library)
    suggested = ids(Adviser().advise(whole, Task.RELATED, untidy, about=first.work, limit=300))
    assert {"w5", "w15"} <= set(suggested)
    assert not {*COPIES, "again"} & set(suggested)


def test_filters_look_beyond_the_first_page(paper, untidy):
    def filtered(task=Task.RELATED, **filters):
        return Adviser().advise(paper, task, untidy, limit=4, filters=Filters(**filters))

    assert {item.suggestion.work.year for item in filtered(first_year=2018).items} <= {2018, 2019}
    assert len(filtered(first_year=2018).items) == 4
    assert ids(filtered(Task.CITATIONS, first_year=1980, last_year=1980)) == ["glaciers-0"]
    assert ids(filtered(words="DAWN ice")) == ["private"]
    assert set(ids(filtered(states=frozenset({State.OWNED})))) == {"w15", "private"}
    assert "w5" not in ids(filtered(Task.CITATIONS, states=frozenset(State)))
    assert {item.state for item in filtered(states=frozenset({State.CITED})).items} == {State.CITED}
    assert filtered(words="zebra").note == "No suggestion passes the filters."


@pytest.mark.parametrize("task", list(Task))
def test_a_dismissal_lasts_for_its_paper_and_can_be_undone(paper, small_collection, tmp_path, task):
    before = Adviser().advise(paper, task, small_collection, algorithm="blend")
    dismissed = [item.suggestion for item in before.items[:3]]
    for suggestion in dismissed:
        before.dismissals.add(suggestion)

    after = Adviser().advise(open_paper(paper.manuscript.path), task, small_collection, algorithm="blend")
    assert [suggestion.id for suggestion in after.dismissals.all()] == ids(before)[2::-1]
    assert not set(ids(before)[:3]) & set(ids(after))
    other = open_paper(write_paper(tmp_path, ENTRIES, "first", name="other.tex"))
    assert Adviser().advise(other, task, small_collection).dismissals.all() == []

    for suggestion in dismissed:
        after.dismissals.remove(suggestion.id)
    assert ids(Adviser().advise(paper, task, small_collection, algorithm="blend")) == ids(before)


def test_a_dismissal_follows_the_work_and_not_its_id(paper, untidy):
    dismissals = Adviser().advise(paper, Task.RELATED, untidy).dismissals
    dismissals.add(Suggestion("elsewhere", 0, WORKS["w15"].title, WORKS["w15"]))
    dismissals.add(Suggestion("w20", 0, "Leek soup", paper.entries[-1].work))
    suggested = ids(Adviser().advise(paper, Task.RELATED, untidy, limit=300))
    assert "w20" in suggested
    assert not {"w15", "owned"} & set(suggested)


def test_references_come_from_the_selection_the_manuscript_or_the_file(paper):
    library, owned = paper.library, paper.entries[5]
    selected = Paper(library, paper.manuscript, [owned], title="Typed")
    assert (selected.basis, selected.title) == (Basis.SELECTION, "Typed")
    assert [reference.key for reference in selected.references] == ["owned"]
    assert selected.cites(owned)
    assert selected.cites(library.entries[0])
    assert not paper.cites(owned)
    assert (Paper(library).basis, len(Paper(library).references)) == (Basis.LIBRARY, len(ENTRIES))
    assert paper.files == [paper.manuscript.path, library.path]


def test_a_manuscript_with_other_keys_still_finds_its_works_in_the_library(paper, tmp_path):
    (tmp_path / "all.bib").write_text(bibtex("mine", WORKS["w0"]) + bibtex("spare", WORKS["w1"]))
    paper = Paper(read_library(tmp_path / "all.bib"), paper.manuscript)
    assert list(map(paper.cites, paper.entries)) == [True, False]
    assert paper.references[4].work.title == "On tides"


def test_an_empty_paper_says_what_to_do(untidy):
    advice = Adviser().advise(Paper(), Task.CITATIONS, untidy)
    assert not advice.items
    assert "give the paper a title" in advice.note


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("owned", ("owned", State.OWNED)),
        (r"\citep[p.~3]{first}", ("first", State.CITED)),
        ("[@OWNED]", ("owned", State.OWNED)),
        ("https://doi.org/10.5555/W15", ("owned", State.OWNED)),
        ("doi: 10.5555/w20\n", ("w20", State.NEW)),
        (WORKS["w20"].title.upper(), ("w20", State.NEW)),
        (f"Aalto, A. ({WORKS['w20'].year}). {WORKS['w20'].title}. Journal of Glaciers.", ("w20", State.NEW)),
        (bibtex("theirs", WORKS["w15"]), ("owned", State.OWNED)),
        (bibtex("first", title="Something else"), ("Something else", State.NEW)),
        ("Snow on\nthe Moon", ("Snow on the Moon", State.NEW)),
    ],
)
def test_pasted_text_is_resolved(paper, untidy, text, expected):
    work, state, _ = Adviser().resolve(text, paper, untidy)
    assert (work.id if work.id == expected[0] else work.title, state) == expected
    assert (work.id in {entry.work.id for entry in paper.entries}) == (state != State.NEW)


@pytest.mark.parametrize(
    "text", [" ", "10.5555/none", "nokey2020", r"\cite{no} \cite{such}", "x" * 1_000_001], ids=len
)
def test_pasted_text_that_leads_nowhere_gets_a_sentence(paper, untidy, text):
    with pytest.raises(InputError):
        Adviser().resolve(text, paper, untidy)


def test_the_best_collection_is_chosen_for_each_task(paper, untidy):
    assert coverage(paper.evidence, untidy) == (4, 5)
    assert coverage(paper.evidence, open_collection("kitchen")).share == 0
    assert best_collection(paper.evidence, Task.CITATIONS).name == "untidy"
    assert best_collection(paper.evidence, Task.SUBJECTS).name == "kitchen"
    assert best_collection([], Task.RELATED, text="Onion soup").name == "kitchen"
    assert best_collection([], Task.RELATED, text="Lava and ash").name == "untidy"


def test_without_collections_there_is_no_best(paper):
    assert best_collection(paper.evidence, Task.CITATIONS) is None


def test_a_batch_bars_copies_and_answers_each_query_alone(untidy):
    queries = [
        Query("a", "Glacier ice", references=("https://doi.org/10.5555/W0",)),
        Query("b", "Onion soup"),
    ]
    (_, first), (_, second) = answer_batch(Task.RELATED, queries, limit=300)
    assert (first.collection, second.collection) == ("untidy", "kitchen")
    assert not COPIES & {suggestion.id for suggestion in first.suggestions}
    ((_, alone),) = answer_batch(Task.RELATED, queries[:1], untidy, limit=300)
    assert alone.suggestions == first.suggestions != ()


def test_search_results_carry_their_state(paper, untidy):
    states = {
        item.suggestion.id: item.state
        for item in Adviser().search("glacier OR ice OR firn", paper, untidy, 99)
    }
    assert [states[name] for name in ("preprint", "w15", "w20")] == [State.CITED, State.OWNED, State.NEW]


def test_a_manuscript_that_names_no_bibliography_takes_the_one_beside_it_with_its_keys(tmp_path):
    (tmp_path / "paper.md").write_text("Ice melts [@first; @owned].")
    (tmp_path / "another.bib").write_text(bibtex("else", title="Else"))
    (tmp_path / "blank.bib").touch()
    assert open_paper(tmp_path / "paper.md").library is None
    (tmp_path / "few.bib").write_text(ENTRIES[0])
    (tmp_path / "most.bib").write_text("".join(ENTRIES))
    assert open_paper(tmp_path / "paper.md").library.name == "most.bib"


def test_keys_that_nothing_explains_are_named_as_the_reason_for_an_empty_list(tmp_path):
    (tmp_path / "paper.md").write_text("Ice melts [@first].")
    assert "none of the keys" in Adviser().advise(open_paper(tmp_path / "paper.md"), Task.RELATED, None).note


def test_a_new_paper_whose_bibliography_is_empty_goes_by_its_title(tmp_path, small_collection):
    assert Adviser().advise(open_paper(write_paper(tmp_path, [], "")), Task.CITATIONS, small_collection).items


def test_outside_the_field_the_library_answers_in_its_own_name_and_claims_no_chance(
    tmp_path, small_collection
):
    entries = [bibtex("soup", title="Leek soup 2"), bibtex("other", title="Volume 2")]
    paper = open_paper(write_paper(tmp_path, entries, "", title="Leek soup, part 2"))
    advice = Adviser().advise(paper, Task.RELATED, small_collection)
    (item,) = advice.items
    assert (advice.covered, advice.answer.choice.algorithm, item.suggestion.strength) == (
        False,
        "library",
        "",
    )
    assert item.suggestion.reasons == ("In your library, with the words Leek, soup",)
