"""What every manuscript reader gives, and the files that it is read from."""

import os.path
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sidecite.engine.errors import InputError
from sidecite.engine.files import decode, read_bytes
from sidecite.engine.formats.csl import read_item
from sidecite.engine.formats.fields import distinct, work_id
from sidecite.engine.records import Work

LARGEST_MANUSCRIPT = 16 * 2**20  # bytes of text, with all that it includes
DEEPEST_INCLUSION = 32

SECTION_NAMES = re.compile(r"[\d. ]*(?:abstract|summary|introduction|background|preface|contents)\W*", re.I)


class Manuscript(Struct, frozen=True):
    path: Path
    title: str = ""
    abstract: str = ""
    authors: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()  # of the cited works, each once
    works: dict[str, Work] = {}  # by key, those that the manuscript describes itself
    cites_all: bool = False  # as \nocite{*} does
    bibliographies: tuple[Path, ...] = ()  # those that it names and that exist
    files: tuple[Path, ...] = ()  # itself and whatever it includes or names, present or not
    problems: tuple[str, ...] = ()
    typeset: dict[str, str] = {}  # by key, the LaTeX of those of `works` that are a \bibitem


class Files:
    """Reads the files of one manuscript, each once, and notes those that are missing."""

    def __init__(self, main: Path) -> None:
        self.main = main
        self.problems: list[str] = []
        self._named: dict[Path, None] = {}
        self._bibliographies: dict[Path, None] = {}
        self._read: set[Path] = set()
        self._open: list[Path] = []
        self._size = 0

    @contextmanager
    def text_of(self, path: Path) -> Iterator[str]:
        """A file's text, or nothing if it was read before. What it includes is read inside the block."""
        real = Path(os.path.realpath(path))
        if real in self._open:
            raise InputError(f"{path} includes itself, by way of {self._open[-1].name}; remove the cycle.")
        if len(self._open) > DEEPEST_INCLUSION:
            raise InputError(f"{self.main} nests its files deeper than the limit of {DEEPEST_INCLUSION}.")
        self._open.append(real)
        yield "" if real in self._read else self._load(path)
        self._read.add(self._open.pop())

    def find(self, name: str, suffix: str = "") -> Path | None:
        """The file so named, with or without `suffix`, beside the main file or the one being read."""
        folders = [self.main.parent, *(path.parent for path in self._open[-1:])]
        name = f"{Path.home()}{name[1:]}" if name.startswith("~/") else name
        names = [name] if name.lower().endswith(suffix) else [name + suffix, name]
        paths = [folder / spelling for folder in folders for spelling in names]
        found = next(filter(os.path.isfile, paths), None)  # Unlike Path.is_file, it takes any name.
        self._named[found or paths[0]] = None
        if found is None:
            self.problems.append(f"{self.main.name} names {names[0][:200]}, which is not there.")
        return found

    def add_bibliographies(self, names: Iterable[str], suffix: str = "") -> None:
        found = (self.find(name, suffix) for name in distinct(names) if "\0" not in name)
        self._bibliographies |= dict.fromkeys(filter(None, found))

    @property
    def bibliographies(self) -> tuple[Path, ...]:
        return tuple(self._bibliographies)

    def manuscript(
        self,
        keys: Iterable[str],
        *,
        title: str = "",
        abstract: str = "",
        authors: Iterable[str] = (),
        keywords: Iterable[str] = (),
        works: dict[str, Work] | None = None,
        typeset: dict[str, str] | None = None,
    ) -> Manuscript:
        """The result of reading these files. Among the keys, "*" stands for the whole bibliography."""
        keys = distinct(keys)
        return Manuscript(
            self.main,
            title,
            abstract,
            distinct(authors),
            distinct(keywords),
            keys=tuple(key for key in keys if key != "*"),
            works=works or {},
            typeset=typeset or {},
            cites_all="*" in keys,
            bibliographies=self.bibliographies,
            files=tuple({self.main: None} | self._named),
            problems=distinct(self.problems),
        )

    def _load(self, path: Path) -> str:
        self._named[path] = None
        data = read_bytes(path, LARGEST_MANUSCRIPT)
        self._size += len(data)
        if self._size > LARGEST_MANUSCRIPT:
            raise InputError(
                f"{self.main} and its parts are larger than the limit of {LARGEST_MANUSCRIPT // 2**20} MB."
            )
        return decode(data, path).text.replace("\r\n", "\n").replace("\r", "\n")


def split_keywords(text: str) -> list[str]:
    """The items of a keyword line. Commas separate them only where nothing stronger does."""
    items = re.split(r"[;·•—]", text)
    return [item.strip(" .") for item in (items if len(items) > 1 else text.split(","))]


def cited_work(item: dict[str, Any]) -> Work:
    """The work that a CSL item inside a manuscript describes."""
    work = read_item(item)
    return replace(work, id=work_id(work))
