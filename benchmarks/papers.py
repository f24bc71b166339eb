"""The files that a user brings, made from a data set's records."""

from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

import msgspec

from sidecite.engine.formats import format_csv
from sidecite.engine.library import export_works
from sidecite.engine.records import Query, Work

CITED = 40


def write_paper(folder: Path, works: Sequence[Work], entries: int) -> tuple[Path, Path]:
    """A bibliography, and a manuscript that cites its first entries. Too few works are repeated."""
    bibliography, manuscript = folder / "library.bib", folder / "paper.tex"
    # The manuscript is modelled on the record that cites most of the others, so that it has one topic.
    by_id = {work.id: work for work in works}
    model = max(works, key=lambda work: sum(cited in by_id for cited in work.references))
    cited = [by_id[cited] for cited in model.references if cited in by_id][:CITED]
    chosen = islice(
        cycle([*cited, *(work for work in works if work is not model and work not in cited)]), entries
    )
    keys = {work.id: f"cited{number}" for number, work in enumerate(cited)}
    export_works(chosen, bibliography, keys=keys)
    manuscript.write_text(
        f"\\documentclass{{article}}\n\\title{{{model.title}}}\n\\begin{{document}}\n"
        f"\\cite{{{','.join(keys.values())}}}\n\\bibliography{{library}}\n\\end{{document}}\n",
        "utf-8",
    )
    return bibliography, manuscript


def write_lines(path: Path, records: Sequence[Query | Work]) -> Path:
    path.write_bytes(msgspec.json.Encoder().encode_lines(records))
    return path


def write_batch(folder: Path, queries: Sequence[Query]) -> Path:
    path = folder / "batch.csv"
    path.write_text(format_csv(("id", "title"), ((query.id, query.title) for query in queries)), "utf-8")
    return path
