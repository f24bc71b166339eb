"""Freezes Sidecite into the folder dist/sidecite.

PyInstaller cannot follow an editable install, so run this where the wheel is installed, as
scripts/build_installer does.
"""

import shutil
import sys
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path, PurePath
from runpy import run_path

import langcodes
import wordfreq
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from whoosh.lang.stopwords import stoplists

HELPERS = Path(SPECPATH, "scripts", "installer")
ICON = files("sidecite.resources") / "icons" / "sidecite.svg"


def word_lists():
    """A collection's language is one that has a stop list, and only wordfreq's small lists are read."""
    available = wordfreq.available_languages("small")
    languages = {langcodes.closest_match(language, list(available))[0] for language in stoplists}
    return [(available[language], "wordfreq/data") for language in sorted(languages)]


def painted_icon():
    """PyInstaller turns a bitmap, but not a drawing, into the platform's own kind of icon."""
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    path = str(Path(workpath, "sidecite.png"))
    image.save(path)
    return path


def needed(entries):
    """PyTorch ships its own test programs and a compiler, and needs only one of them to start."""
    return [
        (name, *rest)
        for name, *rest in entries
        if PurePath(name).parts[:2] not in {("torch", "bin"), ("torch", "test")} or "torch_shm_manager" in name
    ]


analysis = Analysis(
    [find_spec("sidecite.desktop.__main__").origin],
    # Commands and formats are imported by name, and msgspec imports its own parts from C.
    hiddenimports=[
        module
        for package in ("sidecite.desktop", "sidecite.engine", "sidecite.resources", "msgspec")
        for module in collect_submodules(package)
    ],
    datas=[*collect_data_files("sidecite.resources"), *copy_metadata("sidecite"), *word_lists()],
    hooksconfig={"matplotlib": {"backends": "Agg"}},
    # None is used, and the last two would bring in libraries that are under the GPL.
    excludes=["tkinter", "_gdbm", "readline"],
    # As plain files, so that users can replace it, as the LGPL requires.
    module_collection_mode={"gensim": "py"},
)
contents = needed([*analysis.binaries, *analysis.datas])
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="sidecite",
    icon=None if sys.platform == "linux" else painted_icon(),
    # One program is both the window and the command line, so Windows must hide the console that it opens.
    hide_console="hide-early" if sys.platform == "win32" else None,
)
folder = Path(COLLECT(program, contents, name="sidecite").name)

write_notices = run_path(str(HELPERS / "notices.py"))["write_notices"]
write_notices(folder, [source for _, source, _ in [*analysis.pure, *contents] if source])
if sys.platform == "linux":
    for extra in (ICON, HELPERS / "sidecite.desktop", HELPERS / "add-to-menu"):
        shutil.copy(extra, folder)
