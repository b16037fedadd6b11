"""Makes a column of a pandas index such as 10, 11, 12, so that its rows can be repeated.

Arrow keeps such a range only in a table's metadata, and leaves it there when rows are filtered.
"""

import itertools
import json
from collections.abc import Sized
from typing import Any, NamedTuple

import numpy as np

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.runtime.arrow import arrow_numbers


class RangeColumn(NamedTuple):
    """A range in a pandas index, and the name of the column that it becomes."""

    name: str
    labels: range

    def cells(self, first: int, stop: int) -> Any:
        """The labels of these rows, as an Arrow array."""
        if stop > len(self.labels):
            raise self.misfit()
        positions = np.arange(first, stop, dtype=np.int64)
        return arrow_numbers(self.labels.start + self.labels.step * positions)

    def misfit(self) -> InputError:
        """The error for a reader whose rows are not those that the range was made for."""
        return InputError(
            f"The pandas index {quoted(self.name)} is for {len(self.labels):,} rows, and the "
            "reader has another number, so its labels would be wrong. Save the frame with "
            "index=True, which stores a label in each row."
        )


def ranges_as_columns(table: Any, schema: Any, taken: list[str]) -> tuple[list[RangeColumn], Any]:
    """The table's ranges, under names that are not `taken`, and metadata that says so."""
    described = schema.pandas_metadata
    if not described:
        return [], schema.metadata
    ranges: list[RangeColumn] = []
    index_columns = []
    for level in described.get("index_columns", []):
        if isinstance(level, str):
            index_columns.append(level)
            continue
        labels = range(level["start"], level["stop"], level["step"])
        # JSON has turned a tuple into a list, which cannot name an index.
        name = str(tuple(level["name"])) if isinstance(level["name"], list) else level["name"]
        # A reader's length shows only at its end. Mere row numbers are not worth an error there.
        is_kept = len(labels) == len(table) if isinstance(table, Sized) else name is not None
        if is_kept:
            column = _free_name(name, taken + index_columns)
            ranges.append(RangeColumn(column, labels))
            index_columns.append(column)
            types = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
            described["columns"].append({"name": name, "field_name": column, **types})
    described["index_columns"] = index_columns
    return ranges, schema.metadata | {b"pandas": json.dumps(described).encode()}


def _free_name(index_name: object, taken: list[str]) -> str:
    """The name for an index's column, as pyarrow would choose it."""
    if index_name is not None and str(index_name) not in taken:
        return str(index_name)
    names = (f"__index_level_{level}__" for level in itertools.count())
    return next(name for name in names if name not in taken)
