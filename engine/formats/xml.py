"""Reading XML a record at a time, without fetching or expanding anything that it points to."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from lxml import etree

from sidecite.engine.errors import InputError

Element = Any  # lxml has no type hints


def elements(file: BinaryIO, name: str, *tags: str) -> Iterator[Element]:
    """Each element with one of the tags. It is emptied when the next is asked for."""
    try:
        for _, element in etree.iterparse(
            file, tag=tags, resolve_entities=False, no_network=True, remove_comments=True
        ):
            yield element
            element.clear()
            while element.getprevious() is not None and element.getparent() is not None:
                del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML: {error.msg}.") from error


def text_of(element: Element | None) -> str:
    """All the text inside an element, on one line."""
    if element is None:
        return ""
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())
