import subprocess
import sys

import pytest

from sidecite.desktop.shell.display import explain_missing_library
from tests.support.window import write_paper

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def test_version(sidecite):
    assert sidecite("--version").out.startswith("sidecite 0.")


def test_a_mistyped_command_or_file_gets_one_sentence(sidecite):
    result = sidecite("sugest")
    assert result.status == 1
    assert result.err == "sidecite: There is no file called sugest; `sidecite --help` lists the commands.\n"


@linux_only
@pytest.mark.parametrize(
    ("display", "reason"), [("", "there is no display"), ("nonsense", "does not answer")]
)
def test_without_a_display_the_suggestions_are_printed(
    sidecite, small_collection, tmp_path, monkeypatch, display, reason
):
    for name, value in {"QT_QPA_PLATFORM": "", "WAYLAND_DISPLAY": "", "DISPLAY": display}.items():
        monkeypatch.setenv(name, value)
    bibliography, manuscript = write_paper(tmp_path)
    result = sidecite(bibliography, "--manuscript", manuscript)
    assert result.status == 0
    assert reason in result.err
    assert "J GLACIERS" in result.out
    assert "Moraine" in result.out.partition("Subjects")[2]


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libxcb-cursor.so.0", "libxcb-cursor0"),
        ("libEGL.so.1", "libegl1"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ("libdbus-1.so.3", "libdbus-1-3"),
        ("libglib-2.0.so.0", "libglib2.0-0"),
    ],
)
def test_a_missing_system_library_is_named_with_its_package(library, package):
    message = explain_missing_library(f"{library}: cannot open shared object file: No such file or directory")
    assert message.endswith(f"apt install {package}")


def test_the_window_paints_before_anything_heavy_is_imported():
    script = """
import sys
from sidecite.desktop.cli import main, window

def begin(window):
    print(sorted({"numpy", "scipy", "whoosh", "torch", "sklearn", "gensim"} & set(sys.modules)))
    window.close()

window.run_window(begin)
"""
    assert _printed_by(script) == "[]\n"


def test_the_window_leaves_imports_and_garbage_collection_working_as_usual():
    script = """
import builtins, gc
from sidecite.desktop.shell import run_window

plain_import = builtins.__import__

def begin(window):
    print(builtins.__import__ is plain_import, gc.isenabled())
    window.close()

run_window(begin)
"""
    assert _printed_by(script) == "True True\n"


def _printed_by(script):
    command = [sys.executable, "-c", script]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
