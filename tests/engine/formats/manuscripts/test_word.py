from base64 import b64encode

import pytest

from sidecite.engine.errors import InputError
from sidecite.engine.formats.manuscripts import read_manuscript
from tests.support.word import citation, field, paragraph, write_docx


@pytest.fixture
def read(tmp_path):
    return lambda *args, **parts: read_manuscript(write_docx(tmp_path / "paper.docx", *args, **parts))


def test_zotero_and_mendeley_citations_describe_their_works(read):
    zotero = field(
        " ADDIN ZOTERO_ITEM CSL_CITATION " + citation("Bogs", "http://zotero.org/users/1/items/AB12CD34")
    )
    packed = b64encode(citation("Fens").encode()).decode()
    control = f'<w:sdt><w:tag w:val="MENDELEY_CITATION_v3_{packed}"/></w:sdt>'
    paper = read(
        paragraph("As shown", inside=zotero + zotero + control + field("PAGEREF x")),
        footnotes=paragraph("", inside=field("ADDIN CSL_CITATION " + citation("Mires"))),
    )
    assert [paper.works[key].title for key in paper.keys] == ["Bogs", "Fens", "Mires"]
    assert (paper.keys[0], paper.title, paper.problems) == ("AB12CD34", "", ())


def test_a_damaged_citation_costs_only_itself(read):
    fields = field("ADDIN CSL_CITATION {broken") + field("ADDIN CSL_CITATION " + citation("Bogs"))
    paper = read(paragraph("Text", inside=fields))
    assert len(paper.keys) == len(paper.problems) == 1


def test_styles_give_the_front_matter_in_any_language(read):
    paper = read(
        paragraph("Draft 3") + paragraph("Bogs", "Titel") + paragraph("Eva Müller1, K. Ito*", "Author"),
        styles='<w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>',
    )
    assert (paper.title, paper.authors) == ("Bogs", ("Eva Müller", "K. Ito"))


def test_without_styles_the_layout_gives_it(read):
    paper = read("".join(map(paragraph, ["Bogs", "ABSTRACT", "We drain.", "Keywords: peat, water", "More."])))
    assert (paper.title, paper.abstract, paper.keywords) == ("Bogs", "We drain.", ("peat", "water"))


def test_a_zip_bomb_is_refused_before_it_is_unpacked(read):
    with pytest.raises(InputError, match="far more text than a manuscript"):
        read("<w:p/>" * 2_000_000)


def test_entities_are_not_expanded(read):
    paper = read(paragraph("Bogs&more;"), prologue='<!DOCTYPE d [<!ENTITY more " and more">]>')
    assert paper.title == "Bogs"


def test_what_is_no_word_document_gets_a_sentence(read, tmp_path):
    with pytest.raises(InputError, match="not well-formed"):
        read("<w:p>")
    (tmp_path / "paper.docx").write_text("plain text")
    with pytest.raises(InputError, match="no Word document"):
        read_manuscript(tmp_path / "paper.docx")
