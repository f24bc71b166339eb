import json
from base64 import b64encode
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from sidecite.engine.errors import InputError
from sidecite.engine.formats.manuscripts import read_manuscript

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def paragraph(text, style="Normal", inside=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r>{inside}</w:p>'


def citation(title, *uris):
    return json.dumps({"citationItems": [{"uris": uris, "itemData": {"title": title}}]})


def field(instruction):
    """Word splits an instruction over runs wherever it likes."""
    runs = "".join(
        f"<w:r><w:instrText>{part}</w:instrText></w:r>" for part in (instruction[:17], instruction[17:])
    )
    return f'<w:r><w:fldChar w:fldCharType="begin"/></w:r>{runs}<w:r><w:fldChar w:fldCharType="end"/></w:r>'


@pytest.fixture
def read(tmp_path):
    def write_and_read(document, prologue="", **parts):
        with ZipFile(tmp_path / "paper.docx", "w", ZIP_DEFLATED) as archive:
            for name, body in {"document": document, **parts}.items():
                archive.writestr(f"word/{name}.xml", f"{prologue}<w:{name} {NAMESPACE}>{body}</w:{name}>")
        return read_manuscript(tmp_path / "paper.docx")

    return write_and_read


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
