"""Python's own settings, tuned so that the window opens quickly, stays responsive and stays small."""

import builtins
import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_M_ARENA_MAX = -8  # from glibc's malloc.h


def import_qt() -> None:
    """Load Qt without the hook that PySide6 puts on every later import.

    The hook serves only `from __feature__`. It reads each module's source and keeps it in memory, which
    nearly doubles the time that NumPy and SciPy take to load.
    """
    plain_import = builtins.__import__
    from PySide6 import QtWidgets  # noqa: F401

    builtins.__import__ = plain_import


@contextmanager
def loading() -> Iterator[None]:
    """What is made in this block lasts as long as the program, so the garbage collector need never see it."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()


def share_heap() -> None:
    """Let a thread reuse the memory that another has freed. By default, glibc keeps a heap for each."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)


def keep_responsive() -> None:
    """Keep a busy worker thread from starving the UI thread of the interpreter."""
    # One repaint takes the interpreter lock hundreds of times, and by default waits 5 ms for it each time.
    sys.setswitchinterval(0.0001)
    # A garbage collection stops every thread, and for long unless it keeps to new objects. Make others rare.
    gc.set_threshold(20_000, 5_000)
