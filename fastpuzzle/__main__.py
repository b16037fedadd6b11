"""The `fastpuzzle` command, also run as `python -m fastpuzzle`."""

import sys

from fastpuzzle.cli import main

__all__ = ["main"]

if __name__ == "__main__":
    sys.exit(main())
