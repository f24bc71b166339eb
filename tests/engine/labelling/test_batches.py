"""Every format is written back with only its labels changed."""

import shutil
import subprocess

import pymarc
import pytest

from sidecite.engine.errors import InputError
from sidecite.engine.formats.marc import RecordError
from sidecite.engine.labelling import Added, LabellingSettings, Scheme
from sidecite.engine.labelling.batches import Change, Purpose, read_pieces
from sidecite.engine.labelling.items import with_items
from sidecite.engine.progress import SILENT
from tests.support.catalogue import as_binary, as_xml, field, record, write

MESH = "http://id.nlm.nih.gov/mesh/D000001"
NEW = Added(MESH, "Ice, Süß & <dry>", "2026-03-04", 0.8)
PUBMED = """<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article><ArticleTitle>{}</ArticleTitle></Article>
{}</MedlineCitation></PubmedArticle>"""
HEADING = '\n  <MeshHeading><DescriptorName UI="D{0}">{0}</DescriptorName></MeshHeading>'
# Each has a record "One" with the labels "old" and "kept", then a record "Two" with none.
BATCHES = {
    "csv": 'My list\r\n\r\nNo;Title;Keywords;Note\r\n1;"One";"old; kept";"a\nb"\r\n2;Two\r\n',
    "tsv": 'title\tnote\tsubjects\nOne\t"5 inch\told; kept\nTwo\t\t\n',
    "bibtex": "% mine\n@book{a,\n  title = {One},\n  keywords = {old, kept}\n}\n@book{a, title={Two}}\n",
    "ris": "TY  - BOOK\r\nTI  - One\r\nKW  - old\r\nkept\r\nER  - \r\n\r\nTY  - BOOK\r\nTI  - Two\r\nER  -",
    "pasted ris": "TY  - BOOK\nTI  - One\nKW  – old\nKW\xa0\xa0- kept\nER  -\nTY  - BOOK\nTI  - Two\nER  -",
    "medline": "PMID- 1\nTI  - One\nMH  - *old/therapy\nOT  - kept\n\nPMID- 2\nTI  - Two",
    "wos": "FN Export\nVR 1.0\nPT J\nTI One\nDE old;\n   kept\nER\n\nPT J\nTI Two\nER\n\nEF",
    "csl": '{"items": [{"title": "One", "keyword": "old, kept", "n": 1.50},{"title": "Two"}]}',
    "works": '{"id": "1", "title": "One", "subjects": ["old", "kept"], "x": 1}\n{"id":"2","title":"Two"}\n',
    "annif json": '{"text": "One", "subjects": [{"label": "old"}, {"label": "kept"}]}\n{"text": "Two"}\n',
    "annif tsv": "One\t<x:old> <x:kept>\nTwo\n",
    "annif csv": "text,subject_uris\nOne,<x:old> <x:kept>\nTwo,\n",
    "endnote": "<xml><records><record><titles><title>One</title></titles><keywords>"
    "<keyword><style>old</style></keyword><keyword>kept</keyword></keywords></record>"
    "<record><title>Two</title></record></records></xml>",
    "pubmed": "<PubmedArticleSet>"
    + PUBMED.format(
        1, "One", f"<MeshHeadingList>{HEADING.format('old')}{HEADING.format('kept')}</MeshHeadingList>"
    )
    + PUBMED.format(2, "Two", "")
    + "</PubmedArticleSet>",
    "marc": as_binary(
        record("One", field("650", " 4", a="old"), field("650", " 4", a="kept")), record("Two")
    ),
    "marcxml": as_xml(
        record("One", field("650", " 4", a="old"), field("650", " 4", a="kept")), record("Two")
    ),
}


def records(path):
    return [piece.record for piece in read_pieces(path, SILENT) if piece.record]


def relabel(path, added=(NEW,), removed=lambda heading: False, *, automatic=False, language="en", **settings):
    """The file's bytes, with the same change made to every record."""
    out = b""
    for raw, found, _ in read_pieces(path, SILENT, Purpose.UNATTENDED if automatic else Purpose.EXPORT):
        if found:
            gone = tuple(filter(removed, found.headings))
            raw = found.edit(Change(added, gone, LabellingSettings(**settings), language, automatic))
        out += raw
    return out


@pytest.mark.parametrize("kind", BATCHES)
def test_the_pieces_add_up_to_the_file(tmp_path, kind):
    path = write(tmp_path / "batch", BATCHES[kind])
    assert b"".join(piece.raw for piece in read_pieces(path, SILENT, Purpose.EXPORT)) == path.read_bytes()


@pytest.mark.parametrize("automatic", [False, True])
@pytest.mark.parametrize("kind", BATCHES)
def test_labels_are_added_and_removed(tmp_path, kind, automatic):
    path = write(tmp_path / "batch", BATCHES[kind])
    out = relabel(path, removed=lambda heading: heading.text.endswith("old"), automatic=automatic)
    one, two = (found.work for found in records(write(tmp_path / "out", out)))
    kept = records(path)[0].work.subjects[1]
    assert (one.title, two.title) == ("One", "Two")
    assert two.subjects in ((MESH,), (NEW.label,))
    assert set(one.subjects) == {kept, *two.subjects}
    marked = two.machine_subjects or any(
        mark in out for mark in (b"Machine-generated", b"Automated", b"machine_")
    )
    assert bool(marked) == (automatic and kind != "annif tsv")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            'Title,Note\r\n"One" ,"x"\r\nTwo\r\n',
            'Title,Note,subjects\r\n"One" ,"x",\'=Ice\r\nTwo,,\'=Ice\r\n',
        ),
        ("Title;Tags;Note\nOne;a;007", 'Title;Tags;Note\nOne;"a; =Ice";007'),
        (
            '[\n {\n  "title": "One",\n  "n": 1.50\n }\n]',
            '[\n {\n  "title": "One",\n  "n": 1.50,\n  "keyword": "=Ice"\n }\n]',
        ),
        (
            "TY  - BOOK\r\nKW  - a\r\nTI  - Öne\r\nER  - \r\n",
            "TY  - BOOK\r\nKW  - a\r\nKW  - =Ice\r\nTI  - Öne\r\nER  - \r\n",
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_everything_else_keeps_its_bytes(tmp_path, before, after, encoding):
    path = write(tmp_path / "batch", before.encode(encoding))
    assert relabel(path, (Added("ice", "=Ice", "2026-03-04"),)) == after.encode(encoding)


def test_a_label_that_the_encoding_lacks_is_reported(tmp_path):
    path = write(tmp_path / "batch", "Title,Year\nLe café à Paris,1990\n".encode("cp1252"))
    with pytest.raises(RecordError, match="encoding lacks"):
        relabel(path, (Added("x", "Łódź", "2026-03-04"),))


def marc_lines(tmp_path, fields, *change, **options):
    out = relabel(write(tmp_path / "batch", as_binary(record("One", *fields))), *change, **options)
    return [str(one).replace("\\p", "p") for one in next(pymarc.MARCReader(out)).fields[2:]]


@pytest.mark.parametrize(
    ("uri", "heading"),
    [
        (MESH, "=650  \\2$81p$aA--B$0{}"),
        ("http://zbw.eu/stw/descriptor/10043-4", "=650  \\7$81p$aA--B$0{}$2stw"),
        ("https://d-nb.info/gnd/4021300-6", "=650  \\7$81p$aA--B$0{}$2gnd"),
        ("http://www.yso.fi/onto/yso/p10", "=650  \\7$81p$aA--B$0{}$2yso/fin"),
        ("http://id.loc.gov/authorities/subjects/sh85055089", "=650  \\0$81p$aA$xB$0{}"),
        ("http://example.org/1", "=650  \\4$81p$aA--B$0{}"),
        ("a keyword", "=650  \\4$81p$aA--B"),
    ],
)
def test_each_vocabulary_has_its_own_heading(tmp_path, uri, heading):
    lines = marc_lines(tmp_path, [], (Added(uri, "A--B", "2026-03-04", 0.8),), language="fi")
    assert lines == [heading.format(uri), "=883  1\\$81p$aSidecite$c0.800$d20260304"]


def test_settings_and_provenance_shape_the_fields_and_links_are_new(tmp_path):
    present = [field("650", " 0", a="Ice"), field("700", "1 ", a="Endo"), field("883", "1 ", _8="1\\p")]
    added = (Added("http://x/1", "Alps", "2026-03-04"), Added("http://x/2", "Snow", "2026-03-04", 0.5))
    settings = {"schemes": {"http://x/": Scheme("650", "7", "local")}, "tags": {"http://x/1": "651"}}
    assert marc_lines(tmp_path, present, added, automatic=True, agency="XX-1", **settings) == [
        "=650  \\0$aIce",
        "=650  \\7$83p$aSnow$0http://x/2$2local",
        "=651  \\7$82p$aAlps$0http://x/1$2local",
        "=700  1\\$aEndo",
        "=883  1\\$81p",
        "=883  2\\$82p$aSidecite$d20260304$qXX-1",
        "=883  0\\$83p$aSidecite$c0.500$d20260304$qXX-1",
    ]


def test_a_removed_heading_takes_only_its_own_provenance_along(tmp_path):
    present = [field("650", " 0", _8="2\\p", a="Ice"), *(field("883", "0 ", _8=f"{n}\\p") for n in (1, 2))]
    assert marc_lines(tmp_path, present, (), bool) == ["=883  0\\$81p"]


def test_a_marc8_record_gets_its_heading_in_marc8(tmp_path):
    data = as_binary(record("One"))
    out = relabel(
        write(tmp_path / "batch", data[:9] + b" " + data[10:]), (Added("x", "Öl 冰", "2026-03-04"),)
    )
    assert b"\xe8Ol &#x51B0;" in out
    assert out[9:10] == b" "


def check_round_trip(path, tmp_path):
    assert b"".join(piece.raw for piece in read_pieces(path, SILENT)) == path.read_bytes()
    out = write(tmp_path / "out", relabel(path, (Added(MESH, "Süß", "2026-03-04", 0.8),)))
    for old, new in zip(records(path), records(out), strict=True):
        assert new.work.title == old.work.title
        assert set(new.work.subjects) - set(old.work.subjects) in ({MESH}, {"Süß"}), (
            path.name,
            old.work.title,
        )
        assert set(new.work.subjects) > set(old.work.subjects), (path.name, old.work.title)
    return out


@pytest.mark.parametrize("folder", ["mrc", "marcxml"])
def test_real_marc_files_round_trip(shared, tmp_path, folder):
    for path in (shared / "samples" / folder).iterdir():
        if path.name == "unimarc.mrc":
            with pytest.raises(InputError, match="UNIMARC"):
                list(with_items(read_pieces(path, SILENT), path, []))
            continue
        out = check_round_trip(path, tmp_path)
        assert relabel(out, (), lambda heading: heading.subject == MESH) == path.read_bytes()


@pytest.mark.parametrize("folder", ["bib", "csljson", "csv", "endnote_xml", "nbib", "ris", "wos"])
def test_real_bibliographies_round_trip(shared, tmp_path, folder):
    paths = [path for path in (shared / "samples" / folder).iterdir() if path.stat().st_size < 60_000]
    assert paths
    for path in paths:
        check_round_trip(path, tmp_path)


@pytest.mark.skipif(not shutil.which("yaz-marcdump"), reason="yaz-marcdump is not installed")
@pytest.mark.parametrize(("kind", "options"), [("marc", []), ("marcxml", ["-i", "marcxml"])])
def test_a_second_reader_agrees(tmp_path, kind, options):
    out = write(tmp_path / "out", relabel(write(tmp_path / "batch", BATCHES[kind])))
    dump = subprocess.run(["yaz-marcdump", *options, out], capture_output=True, encoding="utf-8", check=True)
    assert dump.stdout.count(f"650  2 $8 1\\p $a {NEW.label} $0 {MESH}\n883 1  $8 1\\p $a Sidecite") == 2
    assert not dump.stderr
    assert "\n(" not in dump.stdout  # how it reports a fault in a record


def test_a_column_without_a_name_takes_no_labels(tmp_path):
    path = write(tmp_path / "batch", "text,subject_uris,\nOne,,0\n")
    assert relabel(path).decode() == f"text,subject_uris,\nOne,<{MESH}>,0\n"


@pytest.mark.parametrize("kind", ["annif tsv", "annif csv"])
def test_a_keyword_that_a_corpus_cannot_hold_is_reported(tmp_path, kind):
    with pytest.raises(RecordError, match="only URIs"):
        relabel(write(tmp_path / "batch", BATCHES[kind]), (Added("ice", "Ice", "2026-03-04"),))
