"""The `fastpuzzle` command, also run as `python -m fastpuzzle`."""

import gc
import sys
from collections.abc import Sequence

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command as the whole of a process.

    Its imports make many objects and no garbage. Searching those for cycles, as they are made and
    again at exit, would be much of a small job's time.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from fastpuzzle import cli

    status = cli.main(arguments)
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(main())
