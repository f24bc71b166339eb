import pytest

from sidecite.engine.errors import InputError
from sidecite.engine.formats import read_records
from sidecite.engine.library import read_library
from sidecite.engine.records import Concept, Work

CITATION = """<MedlineCitation><PMID>1</PMID><Article>
<Journal><JournalIssue><Volume>3</Volume><PubDate><MedlineDate>1978 Jan-Feb</MedlineDate></PubDate>
</JournalIssue><Title>Liver Notes</Title></Journal>
<ArticleTitle>[Insulin <i>in vivo</i> (author's transl)].</ArticleTitle>
<Abstract><AbstractText>One.</AbstractText><AbstractText>Two.</AbstractText>
<CopyrightInformation>Reserved</CopyrightInformation></Abstract>
<AuthorList><Author><LastName>Aalto</LastName><ForeName>A B</ForeName></Author>
<Author><CollectiveName>Liver Group</CollectiveName></Author></AuthorList>
<PublicationTypeList><PublicationType>Retracted Publication</PublicationType></PublicationTypeList></Article>
<CommentsCorrectionsList><CommentsCorrections RefType="ErratumIn"><PMID>9</PMID></CommentsCorrections>
</CommentsCorrectionsList>
<MeshHeadingList><MeshHeading><DescriptorName UI="D007328">Insulin</DescriptorName></MeshHeading>
</MeshHeadingList></MedlineCitation>"""
ARTICLE = f"""<PubmedArticle>{CITATION}<PubmedData>
<ArticleIdList><ArticleId IdType="doi">10.5555/OWN</ArticleId></ArticleIdList><ReferenceList>
<Reference><Citation>Cell. 1975;4:1</Citation><ArticleIdList><ArticleId IdType="pubmed">2</ArticleId>
</ArticleIdList></Reference><Reference><Citation>Notes, doi:10.5555/cited.</Citation></Reference>
</ReferenceList></PubmedData></PubmedArticle>"""
INSULIN = "http://id.nlm.nih.gov/mesh/D007328"


@pytest.fixture
def xml(tmp_path):
    def write(body, root="PubmedArticleSet", doctype=""):
        path = tmp_path / "pubmed.xml"
        path.write_text(f'<?xml version="1.0"?>{doctype}<{root}>{body}</{root}>')
        return path

    return write


def test_a_record_brings_its_headings_and_references(xml):
    work, *rest = read_records(xml(ARTICLE))
    assert (work.id, work.title, work.abstract) == ("pmid:1", "Insulin in vivo", "One. Two.")
    assert (work.authors, work.year, work.doi) == (("Aalto, A B", "Liver Group"), 1978, "10.5555/own")
    assert (work.subjects, work.references) == ((INSULIN,), ("pmid:2", "doi:10.5555/cited"))
    assert work.retracted
    assert rest == [
        Concept(INSULIN, {"en": "Insulin"}),
        Work("pmid:2", pmid="2", citation="Cell. 1975;4:1"),
        Work("doi:10.5555/cited", doi="10.5555/cited", citation="Notes, doi:10.5555/cited."),
    ]


def test_old_files_and_books_are_read(xml):
    assert next(read_records(xml(CITATION, "MedlineCitationSet"))).title == "Insulin in vivo"
    [chapter] = read_records(
        xml(
            "<PubmedBookArticle><BookDocument><PMID>5</PMID><Book><BookTitle>Reviews</BookTitle><PubDate><Year>1993"
            "</Year></PubDate></Book><ArticleTitle>Liver</ArticleTitle></BookDocument></PubmedBookArticle>"
        )
    )
    assert (chapter.title, chapter.venue, chapter.year, chapter.kind) == ("Liver", "Reviews", 1993, "chapter")


def test_as_a_library_it_has_records_only_and_labels_for_keywords(xml):
    [entry] = read_library(xml(ARTICLE)).entries
    assert entry.work.subjects == ("Insulin",)


def test_a_cut_file_is_refused(xml):
    with pytest.raises(InputError, match="not well-formed XML"):
        list(read_records(xml(ARTICLE + ARTICLE[:200])))


def test_an_entity_bomb_is_refused(xml):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    path = xml(ARTICLE.replace("One.", "&e10;"), doctype=f'<!DOCTYPE x [<!ENTITY e0 "ha">{entities}]>')
    with pytest.raises(InputError, match="XML"):
        list(read_records(path))


def test_an_entity_does_not_read_another_file(xml, tmp_path):
    (tmp_path / "private").write_text("my draft")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    assert "draft" not in next(read_records(xml(ARTICLE.replace("One.", "&e;"), doctype=doctype))).abstract
