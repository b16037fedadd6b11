"""Collects the counts that stand beside a file's words."""

import re
from collections.abc import Sequence

from fastpuzzle.errors import InputError, quoted, warn
from fastpuzzle.words.files.columns import Record, find_heading

_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})++(?:\.[0-9]+)?")  # "1,234,567"
_DOTTED = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")  # German for thousands
_SPACED_THOUSANDS = re.compile(r"(?<=[0-9])[ \xa0\u202f'](?=[0-9]{3})")  # the gap of "1 234"


class EntryCounts:
    """A file's entries and their counts. `column` has the counts: a heading, or a number from 1."""

    def __init__(self, column: str | int) -> None:
        self.column = column
        self.entries: list[str] = []
        self.counts: list[float] = []
        self._commas: dict[bool, str] = {}  # an example of each use, by whether it parts thousands
        self._points: dict[str, str] = {}  # an example of "45.000", "950" and any other form

    def locate(self, records: Sequence[Record]) -> tuple[int, int | None]:
        """The column's position, and that of the record with its heading."""
        if isinstance(self.column, int):
            if all(len(record) < self.column for record in records):
                raise InputError(f"there is no column {self.column} for the frequencies.")
            return self.column - 1, None
        return find_heading(records, self.column)

    def add(self, entry: str, cell: str) -> None:
        text = _SPACED_THOUSANDS.sub("", cell.removesuffix("%"))
        if _DOTTED.fullmatch(text):
            form = "dotted"
        elif text.isdigit():
            form = "whole"
        else:
            form = "other"
        self._points.setdefault(form, cell)
        if "," in text:
            parts_thousands = bool(_THOUSANDS.fullmatch(text))
            text = text.replace(",", "" if parts_thousands else ".")
            self._commas[parts_thousands] = cell
            if len(self._commas) > 1:
                raise InputError(
                    f"the counts {' and '.join(map(quoted, self._commas.values()))} may use the "
                    "comma in different ways. Write decimals with a point."
                )
        try:
            count = float(text)
        except ValueError:
            count = -1
        if not 0 <= count < 1e300:
            raise InputError(
                f"the count of {quoted(entry)} must be a finite number of 0 or more, "
                f"not {quoted(cell)}."
            )
        self.entries.append(entry)
        self.counts.append(count)

    def warn_of_points(self, source: str) -> None:
        if self._points.keys() == {"dotted", "whole"}:
            warn(
                f"{source}: took {quoted(self._points['dotted'])} for a decimal. "
                "If the point parts thousands, remove it."
            )
