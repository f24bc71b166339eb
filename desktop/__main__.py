"""`python -m sidecite.desktop` is the same as `sidecite`. The frozen application starts here too."""

import multiprocessing
import sys

from sidecite.desktop.cli.main import main

if __name__ == "__main__":
    multiprocessing.freeze_support()
    sys.exit(main())
