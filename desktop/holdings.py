"""A collection in words and figures, the same in the terminal and in the window."""

from pathlib import Path
from typing import NamedTuple

from sidecite.engine.collection import Summary
from sidecite.engine.records import Task
from sidecite.engine.sources import Holding
from sidecite.engine.text import counted

UNMEASURED = "Too few records to hold any out, so the quality was not measured."


def years(summary: Summary) -> str:
    return "–".join(map(str, dict.fromkeys(summary.years or ())))


def state(holding: Holding) -> str:
    return "Unfinished" if holding.recipe.unfinished else "Ready"


def announcement(summary: Summary) -> str:
    return (
        f"The collection “{summary.name}” is ready: {counted(summary.records, 'record')}, "
        f"{summary.cited_only:,} more only cited, and {counted(summary.concepts, 'subject')}."
    )


def facts(holding: Holding) -> list[tuple[str, str]]:
    summary = holding.summary
    made = [("Made from", _made_from(holding))]
    if holding.recipe.unfinished:
        made.append(("Download", "unfinished; an update resumes it"))
    if not holding.built:
        return made
    kinds = f"{summary.with_references:,} with references, {summary.labelled:,} labelled"
    return [
        ("Records", f"{summary.records:,} ({kinds})"),
        ("Cited only", f"{summary.cited_only:,}"),
        ("Subjects", f"{summary.concepts:,}"),
        ("Years", years(summary) or "unknown"),
        ("Language", summary.language or "unknown"),
        *made,
        *(
            (f"Algorithms for {task}", ", ".join(names))
            for task, names in summary.algorithms.items()
            if names
        ),
    ]


def _made_from(holding: Holding) -> str:
    recipe = holding.recipe
    sources = [Path(path).name for path in (*recipe.files, recipe.vocabulary) if path]
    if origin := recipe.origin:
        library = Path(origin.bibliography).name or "a library"
        sources.append(f"OpenAlex, starting from {f'“{origin.topic}”' if origin.topic else library}")
    return ", ".join(sources) or "a ready-made collection"


class Table(NamedTuple):
    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]


def measurements(summary: Summary) -> list[Table]:
    """The quality of each task, and what accepting every label above a probability gives."""
    subjects = summary.quality.get(Task.SUBJECTS)
    tables = [
        Table(
            "Quality on held-out records",
            ("Task", "Requests", "MRR", "Recall@10"),
            [
                (task, f"{q.cases:,}", f"{q.mrr:.3f}", f"{q.recall:.3f}")
                for task, q in summary.quality.items()
            ],
        ),
        Table(
            "Subject labels on held-out records, by threshold",
            ("Accept above", "Precision", "Recall"),
            [
                (f"{t.probability:.1f}", f"{t.precision:.3f}", f"{t.recall:.3f}")
                for t in (subjects.thresholds if subjects else ())
            ],
        ),
    ]
    return [table for table in tables if table.rows]
