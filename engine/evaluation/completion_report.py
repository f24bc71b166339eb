"""The completion experiment's tables and plot."""

from pathlib import Path

import numpy as np

from sidecite.engine.arrays import Array
from sidecite.engine.evaluation.completion import MODELS, Findings
from sidecite.engine.files import make_folder, replacing, write_bytes
from sidecite.engine.formats import format_csv
from sidecite.engine.matrices import row_sizes

Table = tuple[list[str], list[list[object]]]  # a header and rows

_MARKERS = "sD^vo"


def dataset_table(findings: Findings) -> Table:
    """What each threshold leaves, as in the paper's tables 2 and 3."""
    rows: list[list[object]] = []
    for pruned in findings.datasets:
        parts = pruned.training.sets, pruned.tests
        records = [np.count_nonzero(row_sizes(part)) for part in parts]
        entries = sum(part.nnz for part in parts)
        density = entries / (sum(records) * len(pruned.items))
        rows.append([pruned.threshold, len(pruned.items), entries, *records, f"{density:.6f}"])
    return ["threshold", "items", "assignments", "training_records", "test_records", "density"], rows


def result_table(findings: Findings) -> Table:
    """Means and standard deviations across runs."""
    rows: list[list[object]] = [
        [
            result.threshold,
            result.model,
            "yes" if result.titles else "no",
            *_spread(result.mrr()),
            *_spread(result.mrr(10)),
        ]
        for result in findings.results
    ]
    return ["threshold", "model", "titles", "mrr", "mrr_sd", "mrr_at_10", "mrr_at_10_sd"], rows


def write_report(findings: Findings, title: str, folder: Path) -> list[Path]:
    paths = [make_folder(folder) / name for name in ("datasets.csv", "mrr.csv", "mrr.png")]
    write_bytes(paths[0], format_csv(*dataset_table(findings)).encode())
    write_bytes(paths[1], format_csv(*result_table(findings)).encode())
    _plot(findings, title, paths[2])
    return paths


def _deviation(runs: Array) -> float:
    return float(runs.std(ddof=1)) if len(runs) > 1 else np.nan


def _spread(runs: Array) -> tuple[str, str]:
    return f"{runs.mean():.4f}", f"{_deviation(runs):.4f}" if len(runs) > 1 else ""


def _plot(findings: Findings, title: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.8), layout="constrained")
    figure.suptitle(title, parse_math=False)
    panels = figure.subplots(1, 2, sharey=True)
    lines = {}
    for panel, titles in zip(panels, (False, True), strict=True):
        for index, model in enumerate(MODELS):
            # Co-occurrence reads no titles, but it is the baseline for both panels.
            wanted = (model, titles and model != "cooccurrence")
            if results := [result for result in findings.results if (result.model, result.titles) == wanted]:
                lines[model] = panel.errorbar(
                    [result.threshold for result in results],
                    [result.mrr().mean() for result in results],
                    [_deviation(result.mrr()) for result in results],
                    color=f"C{index}",
                    marker=_MARKERS[index],
                    capsize=3,
                )
        panel.set(title="With titles" if titles else "Known items only", xlabel="Pruning threshold")
        panel.set_xticks([pruned.threshold for pruned in findings.datasets])
        panel.grid(alpha=0.3)
    panels[0].set(ylabel="Mean reciprocal rank", ylim=(0, None))
    figure.legend(lines.values(), lines.keys(), loc="outside right center", frameon=False)
    with replacing(path) as file:
        figure.savefig(file, format="png", dpi=110)
