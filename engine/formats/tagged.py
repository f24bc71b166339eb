"""What RIS, PubMed's text and Web of Science's text share: records of tagged lines."""

import re
from collections.abc import Iterator

LINE_END = re.compile(r"\r\n?|\n")


class Record:
    """The values of each tag. A value that runs over several lines keeps its line breaks."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.values: dict[str, list[list[str]]] = {}

    def first(self, *tags: str) -> str:
        """The first value of the first of these tags that has one, on one line."""
        for tag in tags:
            for lines in self.values.get(tag, ()):
                if value := " ".join(lines).strip():
                    return value
        return ""

    def all(self, *tags: str) -> list[str]:
        return [" ".join(lines).strip() for tag in tags for lines in self.values.get(tag, ())]

    def lines(self, *tags: str) -> list[str]:
        """For the tags whose every line is a value."""
        return [line for tag in tags for lines in self.values.get(tag, ()) for line in lines if line]


def records(text: str, tagged_line: re.Pattern[str], opening: str, closing: str = "") -> Iterator[Record]:
    """A record runs from an `opening` tag to the `closing` one, else to the next opening."""
    record, value = None, []
    for number, line in enumerate(LINE_END.split(text), 1):
        found = tagged_line.match(
            line.lstrip("\ufeff")
        )  # Files that were joined keep their byte-order marks.
        if not found:
            value.append(line.strip())
            continue
        tag, value = found[1], [found.string[found.end() :].strip()]
        if tag == closing or (tag == opening and record and opening in record.values):
            if record:
                yield record
            record = None
        if tag != closing:
            record = record or Record(number)
            record.values.setdefault(tag, []).append(value)
    if record:
        yield record
