"""What the manual names must exist: pages, headings, files, commands and options."""

import argparse
import re
from importlib import import_module

from sidecite.desktop.cli.main import COMMANDS
from tests.support.manual import PAGES, ROOT, blocks, each_page, prose

OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


def links(page):
    """The file and the anchor of each link that stays within the project."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        name, _, anchor = target.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path)


def test_the_readme_links_to_every_page():
    readme, *pages = PAGES
    assert set(pages) - {path for path, _ in links(readme)} == set()


@each_page
def test_named_files_exist(page):
    text = page.read_text("utf-8")
    paths = re.findall(r"(?<![\w/.])(?:benchmarks|desktop|engine|resources|scripts|tests)/[\w/.-]*\w", text)
    modules = [name.replace(".", "/") + ".py" for name in re.findall(r"-m (benchmarks\.[\w.]*\w)", text)]
    assert [name for name in paths + modules if not (ROOT / name).exists()] == []


def options_by_command():
    """Such as {"library show": {"--format"}}. The window's command is ""."""

    def walk(name, parser):
        verbs = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
        if not verbs:
            yield name, {option for action in parser._actions for option in action.option_strings}
        for verb, inner in verbs[0].choices.items() if verbs else ():
            yield from walk(f"{name} {verb}", inner)

    found = {}
    for name in ("", *COMMANDS):
        parser = argparse.ArgumentParser()
        import_module(f"sidecite.desktop.cli.{name or 'window'}").configure(parser)
        found |= {command: options - {"-h", "--help"} for command, options in walk(name, parser)}
    return found


def synopses(page):
    """Commands that are shown but not run. An indented line goes on from the one before."""
    for language, text in blocks(page):
        if language == "text":
            yield from re.findall(r"^sidecite\b(.*(?:\n .*)*)", text, re.MULTILINE)


def command_of(synopsis, commands):
    return max((name for name in commands if f"{synopsis.strip()} ".startswith(f"{name} ")), default="")


@each_page
def test_named_options_exist(page):
    known = options_by_command()
    for synopsis in [*synopses(page), *re.findall(r"`sidecite( [^`]+)`", prose(page))]:
        if options := set(OPTION.findall(synopsis)) - {"--help"}:
            assert options <= known[command_of(synopsis, known)], synopsis


def test_the_reference_has_every_command_and_option():
    known = options_by_command()
    shown = synopses(ROOT / "docs" / "command-line.md")
    assert {command_of(synopsis, known): set(OPTION.findall(synopsis)) for synopsis in shown} == known
