"""Checks a caller's rows, and turns them into symbols and a square array of their codes."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.blocks.solving import Codes
from fastpuzzle.errors import InputError, NoSolutionError, counted, quoted
from fastpuzzle.runtime._limits import MAX_SIDE
from fastpuzzle.text.letters import normalize, upper
from fastpuzzle.text.table_reader import split_grid_row
from fastpuzzle.text.values import without_decimals

Symbol: TypeAlias = str | int
Rows: TypeAlias = Iterable[str] | Iterable[Iterable[Symbol]] | NDArray[Any]
Grid: TypeAlias = tuple[tuple[Symbol, ...], ...]
RowName: TypeAlias = Callable[[int], str]
"""How a message refers to the row at a position."""

_MAX_SPELLINGS = 10 * MAX_SIDE  # "a", "A" and " A" may all be one symbol
_NUMBER = re.compile(r"-?\d{1,20}")  # -12
# "C" or "12", but no piece of a border such as "--"
_SYMBOL = re.compile(r'(?![-+=_─-╿]+$)[^\s|│┃║,;"]{1,20}')


class CodedGrid(NamedTuple):
    """`codes` has the position in `symbols` of each cell. `block` is a block's side."""

    symbols: tuple[Symbol, ...]
    codes: Codes
    block: int
    asked: int | None = None
    """How many blocks the puzzle asks to be turned, if that is known."""

    def spelt(self, codes: Codes) -> Grid:
        return tuple(tuple(map(self.symbols.__getitem__, row.tolist())) for row in codes)

    def no_solution(self, rotated: int | None) -> NoSolutionError:
        """The error to raise, with a cause that a person can check if there is one."""
        side = len(self.codes)
        others = [size for size in range(2, side) if side % size == 0 and size != self.block]
        advice = " For blocks of another size, pass block= (--block)." if others else ""
        cause = _flaw_in(self)
        if cause:
            for size in others:
                if not _flaw_in(self._replace(block=size)):
                    return NoSolutionError(
                        f"There is no solution with blocks of {self.block}x{self.block}, but the "
                        f"grid suits blocks of {size}x{size}. Pass block={size} (--block {size})."
                    )
            return NoSolutionError(f"There is no solution: {cause} Look for a typo there.{advice}")
        if rotated is None:
            return NoSolutionError(
                f"No turns put each symbol once in every row and column.{advice}"
            )
        return NoSolutionError("No solution turns exactly that many blocks.")


def row_number(position: int) -> str:
    return f"row {position + 1}"


def split_cells(line: str) -> list[str]:
    """A row's cells: what stands between spaces, commas or semicolons, or else each character."""
    cells = list(filter(None, split_grid_row(unicodedata.normalize("NFC", line))))[: MAX_SIDE + 2]
    if len(cells) == 1:
        return list(cells[0][: MAX_SIDE + 1])
    return cells


def encode(rows: Rows, place: RowName = row_number) -> tuple[tuple[Symbol, ...], Codes]:
    """The symbols in order, and the grid of their positions in that order."""
    if isinstance(rows, str | bytes):
        raise TypeError(
            "rows must be many rows, not one text. To read text, use BlockPuzzle.parse."
        )
    if isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind in "iu":
        _check_shape([rows.shape[1]] * min(len(rows), MAX_SIDE + 1), place)
        symbols, codes = _encode_numbers(np.asarray(rows))
    else:
        symbols, codes = _encode_cells(rows, place)
    if len(symbols) != len(codes):
        raise _wrong_symbols(symbols, codes, place)
    return tuple(symbols), np.ascontiguousarray(codes, np.uint16)


def _check_shape(widths: list[int], place: RowName) -> None:
    if max(len(widths), *widths, 0) > MAX_SIDE:
        raise InputError(f"The grid is past the limit of {MAX_SIDE:,} cells on a side.")
    if not any(widths):
        raise InputError("The grid has no cells.")
    if len(set(widths)) > 1:
        usual = len(widths) if len(widths) in widths else max(set(widths), key=widths.count)
        odd = next(position for position, width in enumerate(widths) if width != usual)
        raise InputError(
            f"{place(odd)} has {counted(widths[odd], 'cell')}, but others have {usual}."
        )
    if widths[0] != len(widths):
        raise InputError(
            f"The grid must be square, but from {place(0)} to {place(len(widths) - 1)} it has "
            f"{counted(len(widths), 'row')} of {counted(widths[0], 'cell')}."
        )


def _encode_numbers(numbers: NDArray[Any]) -> tuple[list[Symbol], NDArray[Any]]:
    if numbers.min() < 0 or numbers.max() > 0xFFFF:
        values, codes = np.unique(numbers, return_inverse=True)
        return values.tolist(), codes.reshape(numbers.shape)
    numbers = numbers.astype(np.intp, copy=False)
    present = np.bincount(numbers.ravel()) > 0
    code_of_number = (present.cumsum() - 1).astype(np.uint16)
    return list(np.flatnonzero(present).tolist()), code_of_number.take(numbers)


def _encode_cells(rows: Iterable[Any], place: RowName) -> tuple[list[Symbol], NDArray[Any]]:
    seen: dict[Any, int] = {}
    coded = []
    for row in islice(rows, MAX_SIDE + 1):
        cells = split_cells(row) if isinstance(row, str) else islice(row, MAX_SIDE + 1)
        coded.append(np.array([seen.setdefault(cell, len(seen)) for cell in cells], np.int32))
        if len(seen) > _MAX_SPELLINGS:
            raise InputError(f"The grid is past the limit of {MAX_SIDE:,} different symbols.")
    _check_shape(list(map(len, coded)), place)
    codes = np.array(coded)
    names = [cell.strip() if isinstance(cell, str) else str(operator.index(cell)) for cell in seen]
    names = list(map(without_decimals, names))
    for code, name in enumerate(names):
        if not _SYMBOL.fullmatch(name) or not name.isprintable():
            raise InputError(f"{_where(codes == code, place)}: {quoted(name)} cannot be a symbol.")
    written: list[Any] = [upper(normalize(name)) for name in names]
    if all(map(_NUMBER.fullmatch, names)):
        written = list(map(int, names))
    elif len(set(written)) < len(codes) == len(set(names)):
        # A large grid may use both a and A.
        written = names
    symbols = sorted(set(written))
    position = {symbol: code for code, symbol in enumerate(symbols)}
    return symbols, np.array([position[symbol] for symbol in written], np.int32)[codes]


def _where(marked: NDArray[np.bool_], place: RowName) -> str:
    row, column = divmod(int(marked.argmax()), len(marked))
    return f"{place(row)}, cell {column + 1}"


def _wrong_symbols(symbols: list[Symbol], codes: NDArray[Any], place: RowName) -> InputError:
    side = len(codes)
    counts = np.bincount(codes.ravel())
    if len(symbols) > side:
        adjective = "rarest"
        odd = int(counts.argmin())
    else:
        adjective = "commonest"
        odd = int(counts.argmax())
    return InputError(
        f"A grid of side {side} needs {counted(side, 'different symbol')}, but this has "
        f"{len(symbols):,}. The {adjective} is {symbols[odd]!r}, "
        f"first at {_where(codes == odd, place)}."
    )


def _flaw_in(grid: CodedGrid) -> str | None:
    return _unbalanced_band(grid) or _repeat_in_a_block(grid)


def _unbalanced_band(grid: CodedGrid) -> str | None:
    """Describe the first band of rows, and of columns, that has some symbol too often."""
    symbols, codes, block, _ = grid
    causes = []
    for noun, lines in [("row", codes), ("column", codes.T)]:
        for first in range(0, len(codes), block):
            counts = np.bincount(lines[first : first + block].ravel(), minlength=len(codes))
            if counts.max() > block:
                if block > 1:
                    span = f"{noun}s {first + 1} to {first + block}"
                else:
                    span = f"{noun} {first + 1}"
                causes.append(
                    f"{symbols[counts.argmax()]!r} stands {counts.max()} times in {span}, and "
                    f"{symbols[counts.argmin()]!r} {counted(counts.min(), 'time')}"
                )
                break
    if not causes:
        return None
    return f"{'; '.join(causes)}. Each symbol must stand there {counted(block, 'time')}."


def _repeat_in_a_block(grid: CodedGrid) -> str | None:
    """Describe the first block that has a symbol twice in one of its rows or columns."""
    symbols, codes, block, _ = grid
    across = len(codes) // block
    for is_rows, lines in [(True, codes), (False, codes.T)]:
        pieces = np.sort(lines.reshape(len(codes), across, block), axis=2)
        repeats = np.argwhere(pieces[..., 1:] == pieces[..., :-1])
        if len(repeats):
            line, band, at = repeats[0].tolist()
            row, column = (line // block, band) if is_rows else (band, line // block)
            return (
                f"block {row * across + column + 1} has "
                f"{symbols[pieces[line, band, at]]!r} twice in one line, however it is turned."
            )
    return None
