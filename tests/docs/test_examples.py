"""The examples of each page run in order, as a reader would try them. A block's language says how:

sh      each `sidecite` or `scripts/start` command must succeed; installing and benchmarking are left out
python  must run, and print something if it says `print`
json    each line must be a work
text    is not run: a synopsis, some output, or a job too long for a test
"""

import json
import re
import shlex
from pathlib import Path

import msgspec
import pytest

from sidecite.engine.records import Work
from tests.support.manual import PAGES, blocks, each_page

LANGUAGES = {"sh", "python", "json", "text"}


def commands(script):
    for line in script.replace("\\\n", " ").splitlines():
        program, *words = shlex.split(line, comments=True) or [""]
        if program in ("sidecite", "scripts/start"):
            words = words or (["--sample"] if program == "scripts/start" else [])
            yield [Path(word).expanduser() if word.startswith("~") else word for word in words]


def has_examples(page):
    return any(kind == "python" or (kind == "sh" and list(commands(text))) for kind, text in blocks(page))


@each_page
def test_every_block_names_its_language(page):
    assert {language for language, _ in blocks(page)} <= LANGUAGES, __doc__


@each_page
def test_json_examples_are_works(page):
    for line in [line for kind, text in blocks(page) if kind == "json" for line in text.splitlines()]:
        assert json.loads(msgspec.json.encode(msgspec.json.decode(line, type=Work))) == json.loads(line)


@pytest.mark.starter
@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, desk, sidecite, capfd):
    for language, text in blocks(page):
        if language == "python":
            exec(compile(text, page.name, "exec"), {})
            assert bool(capfd.readouterr().out) == ("print(" in text), text
        for words in commands(text) if language == "sh" else ():
            result = sidecite(*words)
            assert result.status == 0, (words, result.err)
            if words[:1] == ["suggest"]:
                assert re.search(r'^1 |"suggestions":\[{', result.out, re.MULTILINE), (words, result.err)
