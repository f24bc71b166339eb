"""Start the real program, and after its first paint take a tour of it: TOUR ARGUMENT...

Nothing of the tour is imported before that paint.
"""

import sys
import time

from sidecite.desktop import shell
from sidecite.desktop.cli.main import main

tour, *words = sys.argv[1:]
run_window = shell.run_window


def run_with_guide(begin):
    def begin_tour(window):
        painted = time.monotonic()
        from benchmarks.probes.tours import Guide

        Guide(window, tour, painted)
        begin(window)

    run_window(begin_tour)


shell.run_window = run_with_guide
sys.exit(main(words))
