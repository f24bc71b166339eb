"""The plain values that every part of the engine exchanges."""

from enum import StrEnum

from msgspec import Struct


class Task(StrEnum):
    CITATIONS = "citations"
    RELATED = "related"
    SUBJECTS = "subjects"


class Work(Struct, frozen=True, omit_defaults=True, gc=False):
    """One publication: a record, or only an id and a citation string if it is merely cited."""

    id: str
    title: str = ""
    abstract: str = ""
    authors: tuple[str, ...] = ()  # "Family, Given" where the source tells them apart
    year: int | None = None
    venue: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    publisher: str = ""
    kind: str = ""  # a CSL type, such as "article-journal"
    doi: str = ""  # bare and in lower case
    pmid: str = ""
    arxiv: str = ""
    url: str = ""  # an open-access copy where one is known
    citation: str = ""
    references: tuple[str, ...] = ()  # ids of works
    subjects: tuple[str, ...] = ()  # ids of concepts, or plain keywords
    machine_subjects: tuple[str, ...] = ()  # those of `subjects` that a program assigned
    retracted: bool = False

    @property
    def name(self) -> str:
        """The best line that there is to show for this work."""
        return self.title or self.citation or self.doi or self.id

    @property
    def link(self) -> str:
        """An http or https address for this work, or nothing."""
        if self.doi:
            from urllib.parse import quote

            return f"https://doi.org/{quote(self.doi)}"
        if self.pmid.isdecimal():
            return f"https://pubmed.ncbi.nlm.nih.gov/{self.pmid}/"
        return self.url if self.url.lower().startswith(("http://", "https://")) else ""


class Concept(Struct, frozen=True, omit_defaults=True):
    """One subject label. Texts are keyed by language tag, with "" where the source names none."""

    id: str
    labels: dict[str, str] = {}
    alternatives: dict[str, tuple[str, ...]] = {}
    notes: dict[str, str] = {}
    notation: str = ""
    broader: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    deprecated: bool = False
    replaced_by: tuple[str, ...] = ()

    def label(self, language: str = "") -> str:
        """The preferred label in `language`, else in the nearest one that there is."""
        labels = self.labels
        return (
            labels.get(language)
            or labels.get("")
            or labels.get("en")
            or min(labels.values(), default=self.id)
        )


class Query(Struct, frozen=True, omit_defaults=True):
    """What is known of the paper or record that is being asked about."""

    id: str = ""
    title: str = ""
    abstract: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""
    references: tuple[str, ...] = ()  # an id that the collection lacks counts as an unrecognised reference
    subjects: tuple[str, ...] = ()
    work: str = ""  # the collection's id of the work asked about, where it has one


class Suggestion(Struct, frozen=True):
    """A work or a concept, with the probability that it belongs and the evidence in plain sentences."""

    id: str
    score: float
    name: str  # the work's title or citation string, or the concept's label
    work: Work | None = None
    reasons: tuple[str, ...] = ()
    evidence: tuple[
        str, ...
    ] = ()  # ids of the works behind the reasons: co-cited references, similar records
    strength: str = ""  # "strong", "fair" or "weak"


class Choice(Struct, frozen=True):
    """Which algorithm answers a request, and how it came to be picked."""

    algorithm: str
    arm: str = "pinned"  # or "learner", or "random" in the online experiment
    probability: float = 1.0


class Answer(Struct, frozen=True):
    """The reply to one request. An empty one says why in `note`."""

    task: Task
    collection: str
    choice: Choice
    suggestions: tuple[Suggestion, ...] = ()
    covered: bool = True  # False when the query lies outside the collection's field
    note: str = ""
    features: dict[str, float] = {}  # what the meta-learner saw
    latency_ms: float = 0.0
