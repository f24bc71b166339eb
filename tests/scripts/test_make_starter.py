import gzip

from scripts.make_starter import select_records

FULL = "Aalto A, Costa B. Melt ponds on thin ice. Polar Research. 2014;15(2):550-560."
TERSE = "Polar Res. 2014 Feb;15(2):550-60"


def reference(citation, pmid=""):
    ids = f'<ArticleIdList><ArticleId IdType="pubmed">{pmid}</ArticleId></ArticleIdList>' if pmid else ""
    return f"<Reference><Citation>{citation}</Citation>{ids}</Reference>"


def starter(tmp_path, *reference_lists):
    articles = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>Ice</ArticleTitle>"
        "<Abstract><AbstractText>Cold.</AbstractText></Abstract></Article></MedlineCitation>"
        f"<PubmedData><ReferenceList>{references}</ReferenceList></PubmedData></PubmedArticle>"
        for pmid, references in enumerate(reference_lists, 1)
    )
    path = tmp_path / "medline.xml.gz"
    path.write_bytes(gzip.compress(f"<PubmedArticleSet>{articles}</PubmedArticleSet>".encode()))
    return {work.id: work for work in select_records([path])}


def test_spellings_of_one_work_are_joined_under_the_readable_one(tmp_path):
    works = starter(tmp_path, reference(TERSE, 77), reference(f"{FULL} https://doi.org/10.5555/ponds"))
    assert works["pmid:1"].references == works["pmid:2"].references == ("pmid:77",)
    cited = works["pmid:77"]
    assert (cited.citation, cited.doi, cited.pmid, cited.year) == (FULL, "10.5555/ponds", "77", 2014)


def test_abstracts_and_works_cited_once_are_left_out(tmp_path):
    elsewhere = FULL.replace("Polar Research", "Glaciology")
    works = starter(tmp_path, reference(TERSE, 77), reference(elsewhere) + reference("Ice.", 1))
    assert {id: work.references for id, work in works.items()} == {"pmid:1": (), "pmid:2": ("pmid:1",)}
    assert not any(work.abstract for work in works.values())
