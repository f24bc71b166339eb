import os

import pytest

from sidecite.engine.errors import InputError
from sidecite.engine.files import decode, read_bytes, replacing, write_bytes


@pytest.mark.parametrize("text", ["T2  - α\n", "Lu\u0308scher 茶芭登辆", "% Encoding: Cp1252\nMüller"])
def test_valid_utf_8_is_read_as_utf_8(text):
    assert decode(text.encode(), "file") == (text, "utf_8")


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "large").write_bytes(bytes(2**20 + 1))
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_bytes(tmp_path / "large", 2**20)


def test_a_failed_write_leaves_only_the_old_file(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    with pytest.raises(TypeError), replacing(path) as file:
        file.writelines([b"half", None])
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


@pytest.mark.skipif(os.name == "nt", reason="there are no named pipes in folders")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_bytes(pipe, b"text")
        assert (reader.read(), pipe.is_fifo()) == (b"text", True)
