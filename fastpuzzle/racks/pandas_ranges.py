"""Makes a column of a pandas index such as 10, 11, 12, so that its rows can be repeated.

Arrow keeps such a range only in a table's metadata, and leaves it there when rows are filtered,
sorted or partitioned. So only the frame itself can say which row has which label.
"""

import itertools
import json
import sys
from typing import Any, NamedTuple

import numpy as np

from fastpuzzle.runtime.arrow import arrow_numbers


class RangeColumn(NamedTuple):
    """A range in a pandas index, and the name of the column that it becomes."""

    name: str
    labels: range

    def cells(self, first: int, stop: int) -> Any:
        """The labels of these rows, as an Arrow array."""
        positions = np.arange(first, stop, dtype=np.int64)
        return arrow_numbers(self.labels.start + self.labels.step * positions)


def ranges_as_columns(table: Any, schema: Any, taken: list[str]) -> tuple[list[RangeColumn], Any]:
    """A pandas frame's ranges, under names that are not `taken`, and metadata that says so.

    Any other table gives none, and loses them from its metadata.
    """
    described = schema.pandas_metadata
    if not described:
        return [], schema.metadata
    ranges: list[RangeColumn] = []
    index_columns = []
    for level in described.get("index_columns", []):
        if isinstance(level, str):
            index_columns.append(level)
        elif _is_pandas_frame(table):
            labels = range(level["start"], level["stop"], level["step"])
            # JSON has turned a tuple into a list, which cannot name an index.
            name = str(tuple(level["name"])) if isinstance(level["name"], list) else level["name"]
            column = _free_name(name, taken + index_columns)
            ranges.append(RangeColumn(column, labels))
            index_columns.append(column)
            types = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
            described["columns"].append({"name": name, "field_name": column, **types})
    described["index_columns"] = index_columns
    return ranges, schema.metadata | {b"pandas": json.dumps(described).encode()}


def _is_pandas_frame(table: object) -> bool:
    return "pandas" in sys.modules and isinstance(table, sys.modules["pandas"].DataFrame)


def _free_name(index_name: object, taken: list[str]) -> str:
    """The name for an index's column, as pyarrow would choose it."""
    if index_name is not None and str(index_name) not in taken:
        return str(index_name)
    names = (f"__index_level_{level}__" for level in itertools.count())
    return next(name for name in names if name not in taken)
