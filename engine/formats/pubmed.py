"""PubMed and MEDLINE XML, with MeSH headings and reference lists."""

from collections.abc import Iterator
from io import BufferedReader

from msgspec.structs import replace

from sidecite.engine.formats.fields import distinct, find_year, medline_title, page_range, work_id
from sidecite.engine.formats.identifiers import find_doi, find_identifiers
from sidecite.engine.formats.xml import Element, elements, text_of
from sidecite.engine.progress import Progress
from sidecite.engine.records import Concept, Work

MESH = "http://id.nlm.nih.gov/mesh/"


def read(file: BufferedReader, name: str, progress: Progress) -> Iterator[Work | Concept]:
    """Each record, then the headings and cited works that it is the first to mention."""
    seen: set[str] = set()
    wrapped = b"<MedlineCitationSet" not in file.peek()  # Files from before 2017 have bare citations.
    tags = ("PubmedArticle", "PubmedBookArticle") if wrapped else ("MedlineCitation",)
    for record in elements(file, name, *tags):
        work = _work(record)
        if not work.pmid:
            progress.warn(f"{name}, line {record.sourceline}: skipped a record without a PMID.")
            continue
        headings = [_heading(descriptor) for descriptor in record.iter("DescriptorName")]
        cited = [found for found in cited_works(record) if found.id != work.id]
        seen.add(work.id)
        yield replace(
            work,
            subjects=distinct(heading.id for heading in headings),
            references=distinct(found.id for found in cited),
        )
        mentioned: list[Work | Concept] = [*headings, *cited]
        for item in mentioned:
            if item.id and item.id not in seen:
                seen.add(item.id)
                yield item


def _children(element: Element | None) -> dict[str, Element]:
    """Children by tag, the first of each: several times faster than a path look-up for every field."""
    return {} if element is None else {child.tag: child for child in reversed(element)}


def _work(record: Element) -> Work:
    parts = _children(record)
    citation = _children(parts.get("MedlineCitation", parts.get("BookDocument", record)))
    article = _children(citation.get("Article")) or citation
    source = _children(article.get("Journal", article.get("Book")))
    issue = _children(source.get("JournalIssue")) or source
    pages = _children(article.get("Pagination"))
    titles = article.get("ArticleTitle"), article.get("VernacularTitle"), source.get("BookTitle")
    types = map(text_of, article.get("PublicationTypeList", ()))
    pmid = text_of(citation.get("PMID"))
    return Work(
        id=f"pmid:{pmid}",
        title=next(filter(None, map(medline_title, map(text_of, titles))), ""),
        abstract=" ".join(
            text_of(part) for part in article.get("Abstract", ()) if part.tag == "AbstractText"
        ),
        authors=tuple(filter(None, map(_author, (source | article).get("AuthorList", ())))),
        year=find_year(" ".join(map(text_of, issue.get("PubDate", ())))),
        venue=text_of(source.get("Title", source.get("BookTitle"))),
        volume=text_of(issue.get("Volume")),
        issue=text_of(issue.get("Issue")),
        pages=text_of(pages.get("MedlinePgn"))
        or page_range(text_of(pages.get("StartPage")), text_of(pages.get("EndPage"))),
        publisher=text_of(_children(source.get("Publisher")).get("PublisherName")),
        kind="article-journal"
        if "Book" not in article
        else "chapter"
        if "ArticleTitle" in article
        else "book",
        doi=find_doi(
            _ids(_children(parts.get("PubmedData")).get("ArticleIdList")).get("doi", "")
            or " ".join(map(text_of, record.iter("ELocationID")))
        ),
        pmid=pmid,
        retracted="Retracted Publication" in types,
    )


def _author(author: Element) -> str:
    parts = _children(author)
    family = text_of(parts.get("LastName", parts.get("CollectiveName")))
    given = text_of(parts.get("ForeName", parts.get("Initials")))
    return f"{family}, {given}" if family and given else family


def _heading(descriptor: Element) -> Concept:
    label, code = text_of(descriptor), descriptor.get("UI")
    return Concept(MESH + code if code else label, {"en": label})


def _ids(id_list: Element | None) -> dict[str, str]:
    return {} if id_list is None else {item.get("IdType", "pubmed"): text_of(item) for item in id_list}


def cited_works(record: Element) -> Iterator[Work]:
    """Every entry of a record's reference lists, as that record spells it."""
    for reference in record.iter("Reference", "CommentsCorrections"):
        if reference.get("RefType", "Cites") != "Cites":  # an erratum, a comment or the like
            continue
        parts = _children(reference)
        citation = text_of(parts.get("Citation", parts.get("RefSource")))
        ids = _ids(parts.get("ArticleIdList"))
        doi, pmid, arxiv = find_identifiers(ids.get("doi", ""), citation)
        listed = ids.get("pubmed") or text_of(parts.get("PMID"))
        pmid = listed if listed.isdecimal() and listed.strip("0") else pmid
        if citation or doi or pmid:
            work = Work("", citation=citation, doi=doi, pmid=pmid, arxiv=arxiv)
            yield replace(work, id=f"pmid:{pmid}" if pmid else work_id(work))
