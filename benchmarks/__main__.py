"""Time every feature through each way in, beside its peer, and print a Markdown table for each part.

Needs Linux. docs/speed.md gives the set-up and the method.
"""

import argparse
import compileall
import sys
import tempfile
import traceback
from importlib import import_module
from pathlib import Path

from benchmarks.processes import ROOT
from benchmarks.report import table
from benchmarks.workspace import Workspace

PARTS = {
    "subjects": "Subjects",
    "citations": "Citations and related works",
    "window": "The window",
    "library": "Libraries",
    "labelling": "Labelling",
    "collections": "Collections and experiments",
    "clicks": "The click log",
    "search": "TF-IDF and MoreLikeThis",
    "scale": "Large builds",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, metavar="DATA", help="the folder of data sets")
    add("--work", type=Path, metavar="DIR", help="keep builds and tables here, and reuse its builds")
    add("--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART", help=", ".join(PARTS))
    add("--annif", type=Path, metavar="DIR", help="Annif's environment; without it, Annif is left out")
    add("--bench", type=Path, metavar="DIR", help="holds yardstick.py (default: DATA/../bench)")
    add("--fraction", type=float, default=1.0, metavar="F", help="shrink every input, for a trial run")
    arguments = parser.parse_args()
    arguments.bench = arguments.bench or arguments.data.absolute().parent / "bench"
    if not 0 < arguments.fraction <= 1:
        parser.error("--fraction must be above 0 and at most 1")
    for folder, name in ((arguments.bench, "yardstick.py"), (arguments.annif, "bin/annif")):
        if folder and not (folder / name).is_file():
            parser.error(f"there is no {folder / name}")
    return arguments


def report(part: str, workspace: Workspace) -> bool:
    """Print a part's table and keep it. A failure is shown, and does not cost the later parts their turn."""
    lines = []
    try:
        for line in table(PARTS[part], import_module(f"benchmarks.parts.{part}").measure(workspace)):
            print(line, flush=True)
            lines.append(line)
    except Exception:
        traceback.print_exc()
        return False
    (workspace.folder("results") / f"{part}.md").write_text("\n".join(lines) + "\n", "utf-8")
    return True


def main() -> None:
    arguments = parse_arguments()
    for package in ("engine", "desktop", "resources", "benchmarks"):
        compileall.compile_dir(ROOT / package, quiet=1)  # as installing a wheel does
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch, "work")
        workspace = Workspace(
            arguments.data.absolute(),
            work.absolute() / ("" if arguments.fraction == 1 else f"fraction-{arguments.fraction}"),
            arguments.bench.absolute(),
            arguments.annif and arguments.annif.absolute(),
            arguments.fraction,
        )
        failed = [part for part in arguments.only if not report(part, workspace)]
    if failed:
        sys.exit(f"These parts failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
