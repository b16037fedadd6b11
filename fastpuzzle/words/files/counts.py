"""Collects the counts that stand beside a file's words."""

import re

from fastpuzzle.errors import InputError, quoted

_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})++(?:\.[0-9]+)?")  # "1,234,567"
_DOTTED = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")  # "45.123", which in German is thousands
_SPACED_THOUSANDS = re.compile(r"(?<=[0-9])[ \xa0\u202f'](?=[0-9]{3})")  # the gap of "1 234"


class EntryCounts:
    """A file's entries and their counts. `column` has the counts: a heading, or a number from 1."""

    def __init__(self, column: str | int) -> None:
        self.column = column
        self.entries: list[str] = []
        self.counts: list[float] = []
        self._commas: dict[bool, str] = {}  # an example of each use, by whether it parts thousands
        self._points: dict[str, str] = {}  # an example of "45.123", of "7.5" and of "950"

    def add(self, entry: str, cell: str) -> None:
        text = _SPACED_THOUSANDS.sub("", cell.removesuffix("%"))
        if "." not in text:
            self._points.setdefault("without", cell)
        else:
            self._points.setdefault("doubtful" if _DOTTED.fullmatch(text) else "decimal", cell)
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

    def check_points(self, source: str) -> None:
        """Refuse "45.123" beside "950", unless another count shows that points are decimal."""
        if self._points.keys() == {"doubtful", "without"}:
            raise InputError(
                f"{source}: the point in the count {quoted(self._points['doubtful'])} may part "
                "thousands or decimals. Remove such points, or give a decimal a fourth digit."
            )
