from contextlib import closing

import pytest

from sidecite.engine.database import open_database
from sidecite.engine.errors import NewerFormatError, StorageError

FIRST = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')"
SECOND = "ALTER TABLE notes ADD COLUMN stars DEFAULT 3"


def test_a_migration_keeps_what_was_stored(tmp_path):
    open_database(tmp_path / "db", [FIRST]).close()
    with closing(open_database(tmp_path / "db", [FIRST, SECOND])) as database:
        assert database.execute("SELECT * FROM notes").fetchall() == [("kept", 3)]


def test_a_failed_migration_changes_nothing(tmp_path):
    with pytest.raises(StorageError):
        open_database(tmp_path / "db", [FIRST, "DELETE FROM notes; DROP TABLE missing"])
    with closing(open_database(tmp_path / "db", [FIRST])) as database:
        assert database.execute("SELECT * FROM notes").fetchall() == [("kept",)]


def test_a_newer_store_is_refused_untouched(tmp_path):
    open_database(tmp_path / "db", [FIRST, SECOND]).close()
    before = (tmp_path / "db").read_bytes()
    with pytest.raises(NewerFormatError):
        open_database(tmp_path / "db", [FIRST])
    assert (tmp_path / "db").read_bytes() == before
