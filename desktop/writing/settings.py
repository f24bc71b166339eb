"""What the writing view remembers."""

from pathlib import Path
from typing import ClassVar

from msgspec import Struct, field

from sidecite.engine.records import Task
from sidecite.engine.settings import Section
from sidecite.engine.zotero import Source

MOST_RECENT = 10


class Origin(Struct, frozen=True, omit_defaults=True):
    """Where a paper comes from. With no library named, it is the one that the manuscript names."""

    bibliography: str = ""
    manuscript: str = ""
    zotero: Source | None = None

    @property
    def name(self) -> str:
        library = f"Zotero: {self.zotero.name}" if self.zotero else Path(self.bibliography).name
        return " with ".join(filter(None, (Path(self.manuscript).name, library)))


class WritingSettings(Section):
    name: ClassVar[str] = "writing"

    recent: tuple[Origin, ...] = ()
    layout: bytes = b""
    copy_style: str = "latex"
    collection: str = ""  # or else the one that fits best
    algorithms: dict[Task, str] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)  # typed for papers that have no manuscript
    exports: dict[str, bool] = field(default_factory=dict)  # by path: does Better BibTeX regenerate it?

    def remember(self, origin: Origin) -> None:
        self.recent = (origin, *(other for other in self.recent if other != origin))[:MOST_RECENT]
