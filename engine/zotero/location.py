"""Where Zotero keeps its database."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_DATA_FOLDER = re.compile(r'^user_pref\("extensions\.zotero\.dataDir", (".*")\);', re.M)
_IN_USE = 'user_pref("extensions.zotero.useDataDir", true);'


def find_database() -> Path | None:
    folders = [*_chosen_folders(), Path.home() / "Zotero", Path.home() / "snap/zotero-snap/common/Zotero"]
    return next((path for folder in folders if (path := folder / "zotero.sqlite").is_file()), None)


def _chosen_folders() -> Iterator[Path]:
    """The data folders that Zotero's profiles name, that of the profile last used first."""
    home = Path.home()
    roots = [
        home / ".zotero/zotero",
        home / "Library/Application Support/Zotero/Profiles",
        Path(os.environ.get("APPDATA", home)) / "Zotero/Zotero/Profiles",
    ]
    with suppress(OSError, ValueError):
        files = [file for root in roots for file in root.glob("*/prefs.js")]
        for file in sorted(files, key=lambda file: -file.stat().st_mtime):
            preferences = file.read_text("utf-8")
            if _IN_USE in preferences and (found := _DATA_FOLDER.search(preferences)):
                yield Path(json.loads(found[1]))
