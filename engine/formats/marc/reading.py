"""MARC 21 records as works."""

from collections.abc import Iterator
from io import BufferedReader

from msgspec.structs import replace

from sidecite.engine.errors import InputError
from sidecite.engine.formats.entries import make_work
from sidecite.engine.formats.fields import distinct, work_id
from sidecite.engine.formats.marc import binary, xml
from sidecite.engine.formats.marc.headings import clean, main_term, read_heading, without_punctuation
from sidecite.engine.formats.marc.record import Field, Record, Span
from sidecite.engine.progress import Progress
from sidecite.engine.records import Concept, Work


def spans(file: BufferedReader, name: str) -> Iterator[Span]:
    """A binary or XML file in spans that add up to its bytes."""
    is_xml = file.peek(1).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
    return xml.spans(file, name) if is_xml else binary.spans(file, name)


def read(file: BufferedReader, name: str, progress: Progress) -> Iterator[Work | Concept]:
    """Each record, then the headings with a URI that it is the first to use."""
    seen: set[str] = set()
    problems: list[str] = []  # held back until a record shows that the file as a whole is usable
    usable = False
    for number, span in enumerate((span for span in spans(file, name) if span.record or span.problem), 1):
        if span.record:
            usable = True
            yield to_work(span.record)
            yield from _new_concepts(span.record, seen)
        else:
            problems.append(f"{name}, record {number} {span.problem}.")
        while usable and problems:
            progress.warn(problems.pop(0))
    if problems:
        raise InputError(problems[0])


def _new_concepts(record: Record, seen: set[str]) -> Iterator[Concept]:
    for field in record.fields:
        heading = read_heading(field)
        if heading and heading.subject not in seen and heading.subject != (term := main_term(field)):
            seen.add(heading.subject)
            yield Concept(heading.subject, {"": term})


def to_work(record: Record) -> Work:
    def text(tag: str, codes: str) -> str:
        return without_punctuation(clean(record.first(tag, set(codes))))

    names = (" ".join(field.values({"a"})) for field in record.tagged("100", "110", "700"))
    work = make_work(
        title=text("245", "abnp"),
        abstract=clean(
            " ".join(value for field in record.tagged("520") for value in field.values({"a", "b"}))
        ),
        authors=distinct(without_punctuation(clean(name)) for name in names),
        date=f"{record.first('008', {''})[7:11]} {text('264', 'c')} {text('260', 'c')}",
        venue=text("773", "t"),
        publisher=text("264", "b") or text("260", "b"),
        doi=" ".join(value for field in record.tagged("024") for value in field.values({"a"})),
        url=record.first("856", {"u"}),
    )
    automatic = {
        link for field in record.tagged("883") if field.indicators[:1] == "0" for link in links(field)
    }
    headings = [(found.subject, field) for field in record.fields if (found := read_heading(field))]
    checked = {subject for subject, field in headings if automatic.isdisjoint(links(field))}
    subjects = distinct(subject for subject, _ in headings)
    machine = tuple(subject for subject in subjects if subject not in checked)
    return replace(work, id=work_id(work), subjects=subjects, machine_subjects=machine)


def links(field: Field) -> set[str]:
    """The link numbers in a field's $8: "3" for "3.1\\p"."""
    return {value.partition("\\")[0].partition(".")[0].strip().lstrip("0") for value in field.values({"8"})}
