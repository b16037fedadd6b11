"""Reads racks from files, a bounded number of rows at a time. An empty file gives empty rows."""

import io
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, count, islice
from typing import Any, NamedTuple

from fastpuzzle.errors import InputError, at_line, counted, quoted, warn
from fastpuzzle.runtime.extras import require
from fastpuzzle.text import decoding

_CSV_CHARACTERS_AT_ONCE = 1 << 20
_CSV_TITLE_LINES = 30
_PARQUET_ROWS_AT_ONCE = 1 << 17
_PARQUET_BYTES_AT_ONCE = 1 << 24


class RackRows(NamedTuple):
    names: Sequence[str]
    columns: Sequence[Any]
    """Each a list of strings or an Arrow array."""
    rack_column: int
    place: Callable[[int], str]
    """How a message refers to the rack at a position among these rows."""

    @property
    def racks(self) -> Any:
        return self.columns[self.rack_column]

    def part(self, at: slice) -> "RackRows":
        return self._replace(columns=[column[at] for column in self.columns])


def from_arguments(racks: list[str]) -> Iterator[RackRows]:
    yield RackRows(["rack"], [racks], 0, lambda position: f"argument {position + 1}")


def from_text(path: str, encoding: str | None, blank_chars: str) -> Iterator[RackRows]:
    """A rack on each line. Empty lines and comments are skipped."""
    source = decoding.name_of(path)
    for first, text in chain(decoding.read_passages(path, encoding, "--input-encoding"), [(0, "")]):
        lines = _trimmed(text.split("\n"), blank_chars)
        if "#" in text and "#" not in blank_chars:
            lines = ["" if line.startswith("#") else line for line in lines]

        def place(position: int, first: int = first, lines: list[str] = lines) -> str:
            return at_line(source, list(compress(count(first), lines))[position])

        yield RackRows(["rack"], [list(filter(None, lines))], 0, place)


def _trimmed(racks: Sequence[str], blank_chars: str) -> list[str]:
    return list(racks if any(map(str.isspace, blank_chars)) else map(str.strip, racks))


def _find_column(names: Sequence[str], wanted: str | None) -> int | None:
    """The column with just that name, or else with that name in another case."""
    if wanted in names:
        return names.index(wanted)
    forms = {wanted.strip().lower()} if wanted else {"rack", "racks"}
    return next((i for i, name in enumerate(names) if name.strip().lower() in forms), None)


def _no_column(source: str, wanted: str | None, seen: str) -> InputError:
    return InputError(
        f"{source} has no column {quoted(wanted or 'rack')}: {seen}. Name the racks' column with "
        "--column. For a rack on each line, with no header, pass --input-format text."
    )


def from_csv(
    path: str, encoding: str | None, blank_chars: str, wanted: str | None
) -> Iterator[RackRows]:
    import csv

    source = decoding.name_of(path)
    passages = decoding.read_passages(path, encoding, "--input-encoding")
    lines = chain.from_iterable(io.StringIO(text) for _, text in passages)
    skipped, delimiter, names, rack_column = _read_header(lines, source, wanted)
    reader = csv.reader(
        lines, delimiter=delimiter, skipinitialspace=" " not in blank_chars, strict=True
    )
    width, more = len(names), True
    while more:
        # One flat list, because a list kept for each row would keep the garbage collector busy.
        cells: list[str] = []
        numbers, size, more = [], 0, False
        try:
            for row in reader:
                content = "".join(row)
                if not content.strip() and not (content and " " in blank_chars):
                    continue
                if len(row) != width:
                    if content.startswith("#"):
                        continue
                    if "".join(row[width:]).strip():
                        raise csv.Error(
                            f"{counted(len(row), 'cell')} under {counted(width, 'heading')}"
                        )
                    row = (row + [""] * width)[:width]
                cells += row
                numbers.append(skipped + reader.line_num)
                size += len(content) + 8 * width
                if more := size > _CSV_CHARACTERS_AT_ONCE:
                    break
        except csv.Error as error:
            place = at_line(source, skipped + reader.line_num)
            raise InputError(f"{place}: {error}. Check the quotes and the delimiters.") from None
        columns = [cells[position::width] for position in range(width)]
        columns[rack_column] = _trimmed(columns[rack_column], blank_chars)

        def place_of(position: int, numbers: list[int] = numbers) -> str:
            return at_line(source, numbers[position])

        yield RackRows(names, columns, rack_column, place_of)


def _read_header(
    lines: Iterator[str], source: str, wanted: str | None
) -> tuple[int, str, list[str], int]:
    """The header's line number, delimiter and names, and the racks' column. Titles are skipped."""
    import csv

    titles: list[str] = []
    for number, line in enumerate(islice(lines, _CSV_TITLE_LINES), 1):
        for delimiter in sorted(",;\t|", key=line.count, reverse=True):
            cells = next(
                csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), []
            )
            names = [cell.strip() for cell in cells]
            rack_column = _find_column(names, wanted)
            # A spreadsheet pads a title with empty cells.
            is_title = names[:1] == ["Racks"] and len(names) > 1 and not any(names[1:])
            if rack_column is not None and not is_title:
                if titles:
                    warn(
                        f"{source}: skipped {quoted(titles[0])} above the header in line {number}."
                    )
                while not names[-1]:
                    names.pop()
                return number, delimiter, names, rack_column
        if line.strip(",;| \t\n") and not line.startswith(("sep=", "#")):
            titles.append(line.strip())
    raise _no_column(
        source, wanted, f"it starts with {quoted(titles[0])}" if titles else "it is empty"
    )


def from_parquet(path: str, wanted: str | None, carry: bool) -> Iterator[RackRows]:
    """Unless the other columns are to be carried, they are not read."""
    pa, parquet = require("pyarrow", "arrow"), require("pyarrow.parquet", "arrow")
    source = decoding.name_of(path)
    if path == "-":
        raise InputError("Parquet cannot be read from standard input. Name its file.")
    with open(path, "rb") as stream:  # Arrow would take some names for addresses.
        try:
            file = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            yield from _parquet_rows(file, source, wanted, carry)
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{source} is not a whole Parquet file: {error}") from None


def _parquet_rows(file: Any, source: str, wanted: str | None, carry: bool) -> Iterator[RackRows]:
    from fastpuzzle.racks.arrow import string_column

    schema = file.schema_arrow
    at = 0 if len(schema) == 1 and not wanted else _find_column(schema.names, wanted)
    if at is None:
        raise _no_column(source, wanted, f"it has {quoted(', '.join(schema.names))}")
    empty = [column.combine_chunks() for column in schema.empty_table().columns]
    try:
        string_column(empty[at])
    except TypeError as error:
        raise InputError(f"{source}, column {quoted(schema.names[at])}: {error}.") from None
    if not file.metadata.num_rows:
        yield RackRows(schema.names, empty, at, str)
        return
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    row_bytes = max(group.total_byte_size // max(group.num_rows, 1) for group in groups)
    step = min(_PARQUET_ROWS_AT_ONCE, _PARQUET_BYTES_AT_ONCE // (row_bytes + 8 * len(schema)) + 1)
    first = 1
    for batch in file.iter_batches(
        step, columns=None if carry else [schema.names[at]], use_threads=False
    ):

        def place(position: int, first: int = first) -> str:
            return f"{source}, row {first + position}"

        yield RackRows(batch.schema.names, batch.columns, at if carry else 0, place)
        first += batch.num_rows
