import json
import zipfile

import pytest

from sidecite.engine.collection import export_collection, import_collection, list_collections, open_collection
from sidecite.engine.errors import SideciteError
from sidecite.engine.recommender import Recommender
from sidecite.engine.records import Query, Task


@pytest.fixture
def exported(small_collection, tmp_path):
    export_collection("small", tmp_path / "small.sidecite")
    return tmp_path / "small.sidecite"


def members(path):
    with zipfile.ZipFile(path) as bundle:
        return {name: bundle.read(name) for name in bundle.namelist()}


def test_an_import_answers_as_the_original_does(small_collection, exported):
    assert not [name for name in members(exported) if name.startswith("index")]
    assert import_collection(exported, "copy").quality == small_collection.summary.quality
    for task in Task:
        original, copy = (
            Recommender(open_collection(name))
            .suggest(task, Query(title="Dust and sand in a dune"))
            .suggestions
            for name in ("small", "copy")
        )
        assert original
        assert copy == original


def test_an_import_replaces_nothing(exported):
    with pytest.raises(SideciteError, match="already a collection called 'small'"):
        import_collection(exported)


def newer(files):
    return {"summary.json": json.dumps(json.loads(files["summary.json"]) | {"format": 99})}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda files: {"../outside": b""}, "no part of a collection"),
        (lambda files: {"index/whoosh/_MAIN_1.toc": b""}, "no part of a collection"),
        (lambda files: {"works.jsonl": bytes(2**28)}, "limit"),
        (lambda files: {"works.jsonl": files["works.jsonl"][:-9]}, "damaged"),
        (lambda files: {"works.jsonl": b"".join(files["works.jsonl"].splitlines(True)[:-1])}, "incomplete"),
        (lambda files: {"weights/works/aae": files["weights/works/aae"][:500]}, "fit its records"),
        (lambda files: {"weights/concepts/aae": files["weights/works/aae"]}, "fit its records"),
        (newer, "newer Sidecite"),
    ],
)
def test_a_wrong_file_is_refused_and_leaves_nothing(exported, home, change, message):
    files = members(exported)
    with zipfile.ZipFile(exported, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as bundle:
        for name, content in (files | change(files)).items():
            bundle.writestr(name, content)
    with pytest.raises(SideciteError, match=message):
        import_collection(exported, "copy")
    assert [summary.name for summary in list_collections()] == ["small"]
    assert not (home / "collections" / "copy").exists()


def test_a_flipped_byte_is_noticed(exported):
    content = bytearray(exported.read_bytes())
    content[len(content) // 2] ^= 0xFF
    exported.write_bytes(content)
    with pytest.raises(SideciteError, match="damaged"):
        import_collection(exported, "copy")
