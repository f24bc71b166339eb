from itertools import compress

import pytest
from msgspec.structs import replace

from sidecite.engine.collection import open_collection
from sidecite.engine.matching import Matcher
from sidecite.engine.records import Work
from sidecite.engine.writing.lookup import WORTH_STORING, Lookup
from tests.support.papers import WORKS

LIBRARY = [replace(WORKS["w15"], id=f"key{number}") for number in range(WORTH_STORING)]


def test_a_large_library_is_matched_once_across_restarts(untidy, monkeypatch):
    first = Lookup(untidy).find(LIBRARY)
    monkeypatch.delattr(Matcher, "find")
    assert Lookup(open_collection("untidy")).find(LIBRARY) == first
    assert {listing.id for listing in first} == {"w15"}


def test_stored_matches_never_outlive_what_they_were_made_from(untidy, home):
    Lookup(untidy).find(LIBRARY)
    assert Lookup(open_collection("kitchen")).find(LIBRARY)[0].id == ""
    assert Lookup(untidy).find([WORKS["w20"], *LIBRARY[1:]])[0].id == "w20"
    for copy in (home / "cache" / "matches").iterdir():
        copy.write_bytes(b"damaged")
    assert Lookup(untidy).find(LIBRARY)[0].id == "w15"


@pytest.mark.parametrize("wanted", ["w0", "preprint", "copy", "w20"])
def test_narrowing_a_large_library_keeps_every_work_that_has_the_id(untidy, wanted):
    works = [*WORKS.values(), Work("bare", doi=WORKS["w0"].doi), *LIBRARY]
    kept = set(compress(works, Lookup(untidy).could_be(works, [wanted])))
    listings = zip(works, Lookup(untidy).find(works), strict=True)
    owners = {work for work, listing in listings if wanted in listing.ids}
    assert set() < owners <= kept
    assert kept.isdisjoint(LIBRARY)


def test_the_retracted_works_of_a_large_library_are_found(untidy):
    assert Lookup(untidy).retracted([*WORKS.values(), *LIBRARY]) == {WORKS["w5"]}
