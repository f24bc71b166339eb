"""Zotero items to entries, and works to the items that its connector saves."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from sidecite.engine.formats.entries import Entry, make_work
from sidecite.engine.records import Work

NOT_WORKS = ("attachment", "note", "annotation")
AUTOMATIC = 1  # the type of a tag that came with an item, as opposed to one that the user gave it

_KEY_IN_EXTRA = re.compile(r"^\s*citation key\s*:\s*(\S+)", re.I | re.M)
_SIDE_ROLES = {"editor", "seriesEditor", "bookAuthor", "translator", "contributor", "reviewedAuthor"}


class _Type(NamedTuple):
    csl: str
    venue: str = ""  # what this type of item calls the field, if it has one
    publisher: str = ""


_TYPES = {
    "journalArticle": _Type("article-journal", "publicationTitle"),
    "magazineArticle": _Type("article-magazine", "publicationTitle"),
    "newspaperArticle": _Type("article-newspaper", "publicationTitle"),
    "conferencePaper": _Type("paper-conference", "proceedingsTitle", "publisher"),
    "book": _Type("book", "", "publisher"),
    "bookSection": _Type("chapter", "bookTitle", "publisher"),
    "encyclopediaArticle": _Type("entry-encyclopedia", "encyclopediaTitle", "publisher"),
    "dictionaryEntry": _Type("entry-dictionary", "dictionaryTitle", "publisher"),
    "thesis": _Type("thesis", "", "university"),
    "report": _Type("report", "", "institution"),
    "preprint": _Type("article", "repository"),
    "dataset": _Type("dataset", "repository"),
    "computerProgram": _Type("software", "", "company"),
    "webpage": _Type("webpage", "websiteTitle"),
    "blogPost": _Type("post-weblog", "blogTitle"),
    "manuscript": _Type("manuscript"),
    "patent": _Type("patent"),
    "document": _Type("document", "", "publisher"),
}
_TYPE_NAMES = {kind.csl: name for name, kind in _TYPES.items()}
_WITH_DOI_IN_ZOTERO_7 = {"journalArticle", "conferencePaper", "preprint", "dataset"}


class Creator(Struct, rename="camel"):
    creator_type: str = "author"
    last_name: str = ""
    first_name: str = ""
    name: str = ""  # instead of the two above, for a body

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.last_name or self.name, self.first_name)))


class Tag(Struct, omit_defaults=True):
    tag: str
    type: int = 0


class Item(Struct, rename="camel"):
    """An item under the names that Zotero's API uses; `fields` holds those of its parts that are text."""

    key: str
    item_type: str
    creators: list[Creator] = []
    tags: list[Tag] = []
    fields: dict[str, str] = {}
    retracted: bool = False

    def first(self, *names: str) -> str:
        return next(filter(None, map(self.fields.get, names)), "")

    @property
    def citation_key(self) -> str:
        pinned = _KEY_IN_EXTRA.search(self.first("extra"))
        return self.first("citationKey") or (pinned[1] if pinned else "")


class Source(Struct, frozen=True):
    """A Zotero library, or one of its collections together with those inside it."""

    library: str = "users/0"  # or "groups/ID", as in the API's addresses
    collection: str = ""  # its key
    path: tuple[str, ...] = ("My Library",)

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def depth(self) -> int:
        return len(self.path) - 1


MY_LIBRARY = Source()


def source_tree(library: Source, collections: Iterable[tuple[str, str, str]]) -> Iterator[Source]:
    """A library and then its collections, given as key, name and parent's key, as Zotero lists them."""
    children: dict[str, list[tuple[str, str]]] = {}
    for key, name, parent in sorted(collections, key=lambda each: each[1].casefold(), reverse=True):
        children.setdefault(parent, []).append((key, name))
    waiting = [library]
    while waiting:
        yield (source := waiting.pop())
        inside = children.pop(source.collection, [])
        waiting += [Source(library.library, key, (*source.path, name)) for key, name in inside]


def to_entry(item: Item) -> Entry:
    """The entry goes by the item's citation key if it has one. Its one alias is always the item's own key."""
    kind = _TYPES.get(item.item_type, _TYPES["document"])
    authors = [creator for creator in item.creators if creator.creator_type not in _SIDE_ROLES]
    work = make_work(
        title=item.first("title", "caseName", "nameOfAct", "subject"),
        authors=map(str, authors or item.creators),
        date=item.first("date", "issueDate", "dateDecided", "dateEnacted"),
        abstract=item.first("abstractNote"),
        venue=item.first(kind.venue, "conferenceName"),
        volume=item.first("volume"),
        issue=item.first("issue"),
        pages=item.first("pages"),
        publisher=item.first(kind.publisher, "publisher"),
        kind=kind.csl,
        doi=item.first("DOI"),
        pmid=item.first("PMID"),
        url=item.first("url"),
        keywords=sorted(tag.tag for tag in item.tags if tag.type != AUTOMATIC),
        machine_keywords=sorted(tag.tag for tag in item.tags if tag.type == AUTOMATIC),
        elsewhere=(item.first("extra"), item.first("archiveID")),
        retracted=item.retracted,
    )
    return Entry(item.citation_key or item.key, work, aliases=(item.key,))


def to_connector_item(work: Work) -> dict[str, object]:
    name = _TYPE_NAMES.get(work.kind, "journalArticle")
    kind = _TYPES[name]
    has_doi = name in _WITH_DOI_IN_ZOTERO_7
    extra = {"DOI": "" if has_doi else work.doi, "PMID": work.pmid, "arXiv": work.arxiv}
    item = {
        "id": "work",
        "itemType": name,
        "title": work.name,
        "creators": [_creator(author) for author in work.authors],
        "abstractNote": work.abstract,
        "date": str(work.year or ""),
        kind.venue: work.venue,
        kind.publisher: work.publisher,
        "volume": work.volume,
        "issue": work.issue,
        "pages": work.pages,
        "DOI": has_doi and work.doi,
        "url": work.url,
        "extra": "\n".join(f"{label}: {value}" for label, value in extra.items() if value),
    }
    return {field: value for field, value in item.items() if field and value}


def _creator(author: str) -> dict[str, object]:
    family, comma, given = author.partition(",")
    # Without a comma it may be a body, whose name Zotero keeps in one piece.
    return {"creatorType": "author", "lastName": family.strip()} | (
        {"firstName": given.strip()} if comma else {"fieldMode": 1}
    )
