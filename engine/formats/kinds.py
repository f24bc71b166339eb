"""Types of publication: the CSL names that works carry, and what each format calls them."""

from typing import NamedTuple


class Names(NamedTuple):
    bibtex: str
    biblatex: str
    ris: str
    others: str  # further names that readers meet


KINDS = {
    "article-journal": Names(
        "article", "article", "JOUR", "journalarticle ejour jfull j review letter editorial"
    ),
    "paper-conference": Names(
        "inproceedings",
        "inproceedings",
        "CONF",
        "conference cpaper conferencepaper conferenceproceedings proceedingspaper c",
    ),
    "chapter": Names("incollection", "incollection", "CHAP", "inbook booksection bookchapter inreference"),
    "book": Names("book", "book", "BOOK", "proceedings collection mvbook editedbook edbook ebook b"),
    "thesis": Names("phdthesis", "thesis", "THES", "mastersthesis"),
    "report": Names("techreport", "report", "RPRT", ""),
    "webpage": Names("misc", "online", "ELEC", "electronic www web blogpost"),
    "dataset": Names("misc", "dataset", "DATA", ""),
    "software": Names("misc", "software", "COMP", "computerprogram"),
    "manuscript": Names("unpublished", "unpublished", "UNPB", ""),
}
UNKNOWN = Names("misc", "misc", "GEN", "")
_BY_NAME = {
    name.lower(): kind
    for kind, names in KINDS.items()
    for name in " ".join((kind, *names)).split()
    if name != "misc"
}


def kind_of(name: str) -> str:
    """The CSL type for any format's name of it, or nothing."""
    return _BY_NAME.get(name.lower().replace(" ", "").replace("_", ""), "")
