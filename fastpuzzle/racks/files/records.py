"""What the readers give and the writers take: some records of a table, and their answers."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from fastpuzzle.errors import InputError, quoted, warn
from fastpuzzle.tiles.notation import USUAL_BLANKS

INPUT_ENCODING_FLAG = "--input-encoding"
MAX_RECORD = 1 << 27
_FULL_RACK = 7
ABSENT = object()
"""The cell of a JSON object that lacks the key."""


class RackRecords(NamedTuple):
    """A bounded part of the input. Even an empty file gives one, for the sake of its names."""

    names: Sequence[str]
    columns: Sequence[Any]
    """Each a list of strings, a list of JSON values, or an Arrow array."""
    rack_column: int
    place: Callable[[int], str]
    """How a message refers to the rack at a position among these records."""
    schema: Any = None
    """The Arrow schema, if the columns are Arrow arrays."""
    json_types: Sequence[set[type]] | None = None
    """The types of each column's values, if they are from JSON."""
    size: int = 0
    """About how many bytes of the input these records are, if that is known."""
    lines: list[str] | None = None
    """Records of CSV without quotes. Their other columns are empty until `with_all_columns`."""
    delimiter: str = ","

    @property
    def racks(self) -> Any:
        return self.columns[self.rack_column]

    def part(self, at: slice) -> "RackRecords":
        lines = None if self.lines is None else self.lines[at]
        return self._replace(columns=[column[at] for column in self.columns], lines=lines)

    def with_all_columns(self) -> "RackRecords":
        if not self.lines:
            return self
        cells = self.delimiter.join(self.lines).split(self.delimiter)
        width = len(self.columns)
        columns = [cells[position::width] for position in range(width)]
        return self._replace(columns=columns, lines=None)


def find_column(names: Sequence[str], wanted: str | None) -> int | None:
    """The column with just that name, or else with that name in another case."""
    if wanted in names:
        return names.index(wanted)
    forms = {wanted.strip().lower()} if wanted else {"rack", "racks"}
    for position, name in enumerate(names):
        if name.strip().lower() in forms:
            return position
    return None


def no_column(source: str, wanted: str | None, seen: str) -> InputError:
    return InputError(
        f"{source} has no column {quoted(wanted or 'rack')}: {seen}. Name the racks' column with "
        "--column, or give its number if there is no header. Start any title with #. For a rack "
        "on each line, pass --input-format text."
    )


class Trimmer:
    """Takes the spaces around a file's racks away, unless they stand for blanks, or may.

    `blank_chars` is None if the user has named none.
    """

    def __init__(self, blank_chars: str | None) -> None:
        self.blank_chars = USUAL_BLANKS if blank_chars is None else blank_chars
        # Spaces may be blanks for as long as every rack is as wide as a full one.
        self._may_have_blank_spaces = blank_chars is None

    def trimmed(self, racks: list[str], place: Callable[[int], str]) -> list[str]:
        if any(map(str.isspace, self.blank_chars)):
            return racks
        stripped = list(map(str.strip, racks))
        self.note_widths(racks)
        if self._may_have_blank_spaces and stripped != racks:
            position = next(at for at, rack in enumerate(racks) if rack != stripped[at])
            raise InputError(
                f"{place(position)}: each rack is {_FULL_RACK} wide, so the space in "
                f"{quoted(racks[position])} may be a blank. If it is, pass --blank-chars ' '. "
                "If it is padding, pass --blank-chars '?'."
            )
        return stripped

    def take_spaces_for_padding(self) -> None:
        self._may_have_blank_spaces = False

    def note_widths(self, racks: list[str]) -> None:
        """Call this in place of `trimmed` for racks that are known to have no spaces."""
        if self._may_have_blank_spaces:
            self._may_have_blank_spaces = set(map(len, racks)) <= {0, _FULL_RACK}


def carried_names(records: RackRecords, answers: Sequence[str]) -> list[str]:
    """What to call the input's columns beside the answers. A name that is taken gets a prefix."""
    names = []
    renamed = []
    taken = {"rack", *answers}
    for position, given in enumerate(records.names):
        name = "rack" if position == records.rack_column else given
        if position != records.rack_column and name in taken:
            name = f"input_{given}"
            while name in taken:
                name += f"_{position + 1}"
            renamed.append((given, name))
        names.append(name)
        taken.add(name)
    if renamed:
        given, name = map(quoted, renamed[0])
        others = f" In all, {len(renamed):,} are renamed." if len(renamed) > 1 else ""
        warn(f"The input's column {given} is renamed, as {name}.{others}")
    return names
