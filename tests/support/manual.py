"""The README and the pages under docs/, taken apart into prose and fenced blocks."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    """Each block's language and text."""
    return _FENCED.findall(page.read_text("utf-8"))


def prose(page):
    return _FENCED.sub("", page.read_text("utf-8"))
