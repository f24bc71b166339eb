"""The works that a manuscript cites, with nothing of the manuscript itself."""

from pathlib import Path

from msgspec.structs import replace

from sidecite.engine.formats.citations import completed
from sidecite.engine.formats.manuscripts.latex import typeset_title
from sidecite.engine.matching.wording import letters, normalise
from sidecite.engine.progress import Progress
from sidecite.engine.records import Work
from sidecite.engine.writing import open_paper


def cited_in(manuscript: Path, progress: Progress) -> list[Work]:
    paper = open_paper(manuscript)
    for problem in paper.problems:
        progress.warn(problem)
    typeset = paper.manuscript.typeset if paper.manuscript else {}
    works = []
    for reference in paper.references:
        work = completed(reference.known)
        if reference.key in typeset and not reference.entry:
            # Some journals put the author's own notes among the references. They lack a year or an author.
            title = typeset_title(typeset[reference.key]) or (work.title if work.authors else "")
            work = replace(work, title=title if work.year else "")
        works.append(work)
    # A paper may cite its own preprint or data set, whose title would give its own away.
    own = letters(normalise(paper.title))
    return [work for work in works if not own or own not in letters(normalise(work.title))]
