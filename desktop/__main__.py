"""`python -m sidecite.desktop` is the same as `sidecite`."""

import sys

from sidecite.desktop.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
