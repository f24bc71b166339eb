"""What a collection grows from, what of it is sent, and what that may cost."""

import re
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from sidecite.engine.errors import InputError
from sidecite.engine.library import Library, read_library
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Work
from sidecite.engine.sources.openalex.client import LIST_CREDITS, PAGE, SEARCH_CREDITS, address
from sidecite.engine.text import counted

REQUESTS = 300
FEWEST_REQUESTS = 20
MOST_REQUESTS = 5000
TOPIC_PAGES = 2
LONGEST_SEARCH = 250  # characters; at twelve bytes each in a URL, that still fits
KEYLESS_CREDITS = 1000
KEYED_CREDITS = 10_000
CREDITS_PER_DOLLAR = 10_000


class Origin(msgspec.Struct, frozen=True, omit_defaults=True):
    """A library's or a manuscript's references, or a topic, and the most requests that one run may make."""

    entries: tuple[Work, ...] = ()
    bibliography: str = ""  # the entries' file, where they came from one
    topic: str = ""
    requests: int = REQUESTS

    @classmethod
    def of_library(cls, library: Library, requests: int = REQUESTS) -> Self:
        return cls._of_works((entry.work for entry in library.entries), library.path, requests)

    @classmethod
    def of_file(cls, path: Path, requests: int = REQUESTS, progress: Progress = SILENT) -> Self:
        """A library's entries, or the works that a manuscript cites."""
        from sidecite.engine.formats.manuscripts import is_manuscript

        if is_manuscript(path):
            from sidecite.engine.sources.cited import cited_in

            works = cited_in(path, progress)
            origin = cls._of_works(works, path, requests)
            if unknown := len(works) - len(origin.entries):
                progress.warn(f"Left out {counted(unknown, 'reference')} with no identifier or clear title.")
            return origin
        library = read_library(path)
        for problem in library.problems:
            progress.warn(f"{library.name}, {problem}")
        return cls.of_library(library, requests)

    @classmethod
    def _of_works(cls, works: Iterable[Work], path: Path | None, requests: int) -> Self:
        """Keep only what it takes to recognise each."""
        entries = tuple(
            Work("", w.title, authors=w.authors[:3], year=w.year, doi=w.doi, pmid=w.pmid, arxiv=w.arxiv)
            for w in works
            if identifier(w) or title_words(w)
        )
        if not entries:
            raise InputError(
                f"No reference in {path or 'the library'} has a title, DOI, PMID or arXiv id to look up."
            )
        return cls(entries, str(path.absolute()) if path else "", requests=_checked(requests))

    @classmethod
    def of_topic(cls, text: str, requests: int = REQUESTS) -> Self:
        topic = " ".join(re.sub(r"[*?]", " ", text).split())  # The service refuses wildcards here.
        if not any(map(str.isalnum, topic)):
            raise InputError("The topic is empty; give a few words, such as “glacial erosion”.")
        if len(topic) > LONGEST_SEARCH:
            raise InputError(f"The topic is longer than the limit of {LONGEST_SEARCH} characters.")
        return cls(topic=topic, requests=_checked(requests))

    @property
    def searches(self) -> int:
        """The most searches in one run. Each costs as much as ten other requests."""
        titled = sum(1 for entry in self.entries if title_words(entry))
        return TOPIC_PAGES if self.topic else min(titled, self.requests // 5)

    def digest(self) -> str:
        return sha256(repr(self).encode()).hexdigest()


def _checked(requests: int) -> int:
    if not FEWEST_REQUESTS <= requests <= MOST_REQUESTS:
        raise InputError(f"The number of requests must be from {FEWEST_REQUESTS} to {MOST_REQUESTS:,}.")
    return requests


def identifier(entry: Work) -> str:
    """How OpenAlex is asked for an entry: "doi:10.1/x", "pmid:123", or nothing."""
    if entry.doi:
        return f"doi:{entry.doi[:LONGEST_SEARCH]}"
    if entry.pmid.isdecimal():
        return f"pmid:{entry.pmid[:12]}"
    return f"doi:10.48550/arxiv.{entry.arxiv[:40]}" if entry.arxiv else ""


def title_words(entry: Work) -> str:
    """A title as a search in which nothing acts as an operator."""
    words = " ".join(re.findall(r"[^\s\"()\[\]{}*?~:|!+^\\/<>=&,;-]+", entry.title.lower()))
    return words if len(words) <= LONGEST_SEARCH else words[:LONGEST_SEARCH].rsplit(" ", 1)[0]


class Disclosure(NamedTuple):
    """What the user is told before anything is sent."""

    what: str
    cost: str
    items: list[str]  # everything of the user's that may be sent, a line for each entry


def disclose(origin: Origin, *, keyed: bool) -> Disclosure:
    if origin.topic:
        what, items = f"Sends the words of the topic to {address()}.", [origin.topic]
    else:
        identified = sum(1 for entry in origin.entries if identifier(entry))
        titles = f", and up to {counted(origin.searches, 'title')} of those that no identifier finds"
        what = f"Sends {counted(identified, 'identifier')} of your references to {address()}"
        what += f"{titles}." if origin.searches else "."
        items = [f"{identifier(entry)}  {title_words(entry)}".strip() for entry in origin.entries]
    return Disclosure(
        f"{what} A manuscript's own title and text are never sent.", _cost(origin, keyed), items
    )


def _cost(origin: Origin, keyed: bool) -> str:
    credits = origin.searches * SEARCH_CREDITS + (origin.requests - origin.searches) * LIST_CREDITS
    budget = KEYED_CREDITS if keyed else KEYLESS_CREDITS
    cost = (
        f"At most {counted(origin.requests, 'request')} of up to {PAGE} works, and "
        f"${credits / CREDITS_PER_DOLLAR:.3f} of the free daily budget of "
        f"${budget / CREDITS_PER_DOLLAR:.2f} {'with' if keyed else 'without'} a key ({credits / budget:.0%})."
    )
    return cost if credits <= budget else f"{cost} If the budget runs out, resume on the next day."
