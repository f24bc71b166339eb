"""Writes NOTICES.md and licences/ for whatever a frozen application turned out to hold."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, distributions
from importlib.resources import files
from pathlib import Path

# Debian's copyright files refer to these texts. They also serve PySide6, whose wheels come without any.
COMMON_TEXTS = Path("/usr/share/common-licenses")
_NOTICE = re.compile(r"(licen[cs]e|copying|copyright|notice|authors)(?!.*\.py[ci]?$)", re.IGNORECASE)
_HOME = re.compile(r"home|source|repository|code|github", re.IGNORECASE)

_TEMPLATE = """\
# Notices

This application holds the following work of others, each under its own terms. They are not terms for
Sidecite itself.

## The starter collection

{starter}

## Word frequencies

The word lists in `_internal/wordfreq/data` are from wordfreq, by Robyn Speer, and are unchanged.
In its own words:

{wordfreq}

## Software

Each one's texts are in `licences/`, under its name. Where a package comes without any, as PySide6 (Qt) does,
the standard text of its licence is in `licences/common`, and its home page has its source and its own
notices. Qt, PySide6 and gensim are under the LGPL: they are unchanged, and are separate files in `_internal`
that you may replace.

| Name | Version | Licence | Home page |
|---|---|---|---|
{software}
"""


def write_notices(folder: Path, sources: Iterable[str]) -> None:
    """`sources` are the paths from which the application's files were taken."""
    bundled, licences = {Path(source) for source in sources}, folder / "licences"
    rows = [
        _add_python(licences),
        *(_add_package(package, licences) for package in _packages(bundled)),
        *_add_system_libraries(bundled, licences),
    ]
    starter = (files("sidecite.resources") / "starter.md").read_text("utf-8")
    wordfreq = distribution("wordfreq").read_text("METADATA")
    text = _TEMPLATE.format(
        starter=_between(starter, "**Courtesy", "\n\n"),
        wordfreq=_between(wordfreq, "## License", "\n## Citing").removeprefix("## License").strip(),
        software="\n".join(f"| {' | '.join(row)} |" for row in rows),
    )
    (folder / "NOTICES.md").write_text(text, "utf-8")


def _between(text: str, first: str, after: str) -> str:
    start = text.index(first)
    return text[start : text.index(after, start)]


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _add_python(licences: Path) -> tuple[str, ...]:
    place = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    _copy(Path(place, "LICENSE.txt"), licences / "Python" / "LICENSE.txt")
    return "Python", sys.version.split()[0], "PSF-2.0", "https://www.python.org"


def _packages(bundled: set[Path]) -> list[Distribution]:
    """PyInstaller is always one of them, since the program itself is its bootloader."""
    found = {
        (package.name.lower(), package.version): package
        for package in distributions()
        if package.name == "pyinstaller"
        or any(Path(file.locate()) in bundled for file in package.files or ())
    }
    return [found[key] for key in sorted(found) if key[0] != "sidecite"]


def _add_package(package: Distribution, licences: Path) -> tuple[str, ...]:
    for file in package.files:
        if _NOTICE.match(file.name) or file.parts[1:2] == ("licenses",):
            _copy(file.locate(), licences.joinpath(package.name, *file.parts[1:] or file.parts))
    metadata = package.metadata
    # Older packages put anything into `License`, up to the whole text.
    declared = metadata.get("License-Expression") or metadata.get("License", "")
    licence = declared if declared and "\n" not in declared else "see its text"
    links = [
        link.partition(",")[2].strip() for link in metadata.get_all("Project-URL", ()) if _HOME.match(link)
    ]
    return package.name, package.version, licence, metadata.get("Home-page") or next(iter(links), "")


def _add_system_libraries(bundled: set[Path], licences: Path) -> list[tuple[str, ...]]:
    if not shutil.which("dpkg-query"):
        print("warning: add the notices of system libraries, and licences/common, by hand.", file=sys.stderr)
        return []
    shutil.copytree(COMMON_TEXTS, licences / "common")
    # Debian knows a library as under /lib or under /usr/lib, whichever way it was found.
    patterns = [
        "*" + str(path.resolve()).removeprefix("/usr")
        for path in bundled
        if path.is_relative_to("/lib") or path.is_relative_to("/usr/lib")
    ]
    owners = sorted({line.partition(": ")[0] for line in _ask_dpkg("--search", *patterns)})
    lines = _ask_dpkg("--show", "--showformat=${Package}\t${Version}\tsee its text\t${Homepage}\n", *owners)
    rows = [tuple(line.split("\t")) for line in lines]
    for name, *_ in rows:
        _copy(Path("/usr/share/doc", name, "copyright"), licences / name / "copyright")
    return rows


def _ask_dpkg(*words: str) -> list[str]:
    return subprocess.run(["dpkg-query", *words], stdout=subprocess.PIPE, text=True).stdout.splitlines()
