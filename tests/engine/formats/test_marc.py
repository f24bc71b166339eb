import unicodedata
from io import BufferedReader, BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecite.engine.errors import InputError
from sidecite.engine.formats import marc, read_records
from sidecite.engine.formats.marc import marc8
from sidecite.engine.library import read_library
from sidecite.engine.records import Concept
from tests.support.catalogue import as_binary, as_xml, field, record, write

texts = st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1, max_size=20)
fields = st.builds(lambda tag, a, x: field(str(tag), " 0", a=a, x=x), st.integers(300, 999), texts, texts)
records = st.builds(lambda title, more: record(title, *more), texts, st.lists(fields, max_size=4))
both = pytest.mark.parametrize("serialise", [as_binary, as_xml])


def spans(data):
    return list(marc.spans(BufferedReader(BytesIO(data)), "batch"))


def titles(data):
    return [
        marc.to_work(span.record).title if span.record else span.problem
        for span in spans(data)
        if any(span[1:])
    ]


@both
def test_a_record_as_a_work(tmp_path, serialise):
    book = record(
        "Über Gletscher :",
        field("100", "1 ", a="Aalto, Aino,"),
        field("264", " 1", b="Verlag,", c="[2011]"),
        field("520", "  ", a="Ice moves."),
        field("650", " 7", _8="1\\p", a="Gletscher", _0="(DE-588)4021300-6", _2="gnd"),
        field("650", " 0", a="Glaciers", z="Alps."),
        field("883", "0 ", _8="1\\p", a="a program"),
    )
    book["245"].add_subfield("b", "eine Einführung /")
    path = write(tmp_path / "batch", serialise(book))
    work, concept = read_records(path)
    gnd = "https://d-nb.info/gnd/4021300-6"
    assert (work.title, work.abstract) == ("Über Gletscher : eine Einführung", "Ice moves.")
    assert (work.authors, work.year, work.publisher) == (("Aalto, Aino",), 2011, "Verlag")
    assert (work.subjects, work.machine_subjects) == ((gnd, "Glaciers"), (gnd,))
    assert concept == Concept(gnd, {"": "Gletscher"})
    assert read_library(path).entries[0].work.subjects == ("Gletscher", "Glaciers")


@both
@given(batch=st.lists(records, min_size=1, max_size=3))
def test_fields_read_as_written_and_rebuild_to_the_same_bytes(serialise, batch):
    found = [span for span in spans(serialise(*batch)) if span.record]
    for written, span in zip(batch, found, strict=True):
        assert [one.subfields for one in span.record.fields[1:]] == [
            tuple(one.subfields) for one in written.fields[1:]
        ]
        assert span.record.with_fields(span.record.fields) == span.raw


@both
@given(start=st.integers(12, 700), length=st.integers(0, 40), junk=st.binary(max_size=8))
def test_no_damage_loses_a_byte(serialise, start, length, junk):
    data = serialise(record("One"), record("Twö", field("650", " 0", a="Ice")), record("Three"))
    data = data[:start] + junk + data[start + length :]
    found = spans(data)
    assert b"".join(span.raw for span in found) == data
    assert all(span.record.with_fields(span.record.fields) == span.raw for span in found if span.record)


@both
def test_a_record_that_is_cut_short_costs_only_itself(serialise):
    data = serialise(record("One"), record("Two"), record("Three"))
    cut = data.index(b"Two")
    following = data.index(b"<record", cut) if serialise is as_xml else data.index(b"\x1d", cut) + 1
    first, second, third = titles(data[:cut] + data[following:])
    assert (first, third) == ("One", "Three")
    assert second.startswith("is damaged")


@given(texts)
def test_marc8_holds_any_text(text):
    assert marc8.decode(marc8.encode(text)) == unicodedata.normalize("NFC", text)


@pytest.mark.parametrize("flag", [b" ", b"a"])
@pytest.mark.parametrize("title", [b"Caf\xe2e", "Café".encode()])
def test_the_bytes_decide_the_encoding_whatever_the_leader_says(flag, title):
    data = as_binary(record("12345")).replace(b"12345", title)
    assert titles(data[:9] + flag + data[10:]) == ["Café"]


def test_xml_inside_a_wrapper_with_an_undeclared_prefix_and_a_bare_ampersand():
    inner = as_xml(record("Ice and snow")).replace(b" and ", b" & ")
    assert titles(b"<zs:records><zs:record><zs:data>" + inner + b"</zs:data></zs:record></zs:records>") == [
        "Ice & snow"
    ]


def test_an_entity_bomb_is_not_expanded(tmp_path):
    bomb = '<!ENTITY e0 "ice">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    data = f"<!DOCTYPE collection [{bomb}]>".encode() + as_xml(record("BOMB")).replace(b"BOMB", b"&e12;")
    with pytest.raises(InputError, match="undefined entity"):
        list(read_records(write(tmp_path / "batch", data)))


def test_unimarc_is_refused_by_name(tmp_path):
    other = record("", field("200", "1 ", a="Titolo"))
    other.remove_fields("245")
    with pytest.raises(InputError, match="record 1 is UNIMARC"):
        list(read_records(write(tmp_path / "batch", as_binary(other))))
