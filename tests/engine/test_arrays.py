import numpy as np
import pytest

from sidecite.engine.arrays import load_arrays, pack_strings, save_arrays, unpack_strings

ARRAYS = {
    "transposed": np.arange(6.0).reshape(2, 3).T,
    "scalar": np.array(7),
    "flags": np.array([True, False]),
    "words": pack_strings(["größe", "", "a b"]),
    "empty": np.zeros((0, 4), np.float16),
}


def test_arrays_come_back_as_they_were(tmp_path):
    save_arrays(tmp_path / "file", ARRAYS)
    loaded = load_arrays(tmp_path / "file")
    for name, array in ARRAYS.items():
        np.testing.assert_array_equal(loaded[name], array, strict=True)
    assert unpack_strings(loaded["words"]) == ["größe", "", "a b"]


@pytest.mark.parametrize("length", [0, 5, 60, 300])
def test_a_cut_file_is_refused(tmp_path, length):
    save_arrays(tmp_path / "file", ARRAYS)
    (tmp_path / "file").write_bytes((tmp_path / "file").read_bytes()[:length])
    with pytest.raises(ValueError, match="damaged"):
        load_arrays(tmp_path / "file")
