"""BlockPuzzle and BlockSolution."""

import string
from collections.abc import Iterator
from functools import partial
from typing import Any, Self, TypeAlias

import numpy as np

from fastpuzzle import options, svg, textfile
from fastpuzzle._watch import timed
from fastpuzzle.blocks import drawing, generator, solving
from fastpuzzle.blocks._latin import MAX_LATIN_SIDE
from fastpuzzle.blocks.grid import Place, Rows, Symbol, encode, row_number, simple_cause
from fastpuzzle.blocks.text import MAX_TEXT, boxed, find_grid
from fastpuzzle.errors import InputError, NoSolutionError, counted
from fastpuzzle.stored import Value

Grid: TypeAlias = tuple[tuple[Symbol, ...], ...]


class BlockPuzzle(Value, svg.Drawn):
    """An n by n grid of n symbols, cut into square blocks that can be turned.

    A solution has each symbol once in every row and column. Solutions are distinct finished grids.
    `rotated=k` asks for those that turn exactly k blocks.
    """

    __slots__ = ("_block", "_codes", "_symbols")

    def __init__(self, rows: Rows, *, block: int = 2) -> None:
        self._set(rows, block, row_number)

    def _set(self, rows: Rows, block: int, place: Place) -> None:
        self._symbols, self._codes = encode(rows, place)
        self._block = _fitting_block(block, len(self._codes))

    @classmethod
    def parse(cls, text: str, *, block: int | None = None) -> Self:
        """Read a boxed drawing or plain rows. The block size comes from the drawing, else is 2."""
        return cls._from_text(textfile.clean(text, MAX_TEXT), "", block)

    @classmethod
    def from_file(cls, path: textfile.FilePath, *, block: int | None = None) -> Self:
        """Read a file in a form that `parse` takes."""
        return cls._from_text(textfile.read_text(path, MAX_TEXT), textfile.name_of(path), block)

    @classmethod
    def _from_text(cls, text: str, source: str, block: int | None) -> Self:
        puzzle = cls.__new__(cls)
        with textfile.placed(source):
            lines, drawn = find_grid(text)
            size = drawn or min(2, len(lines)) if block is None else block
            puzzle._set([line.cells for line in lines], size, lambda i: f"line {lines[i].number}")
        return puzzle

    @classmethod
    def generate(
        cls,
        size: int = 10,
        *,
        block: int = 2,
        rotated: int | None = None,
        seed: int | None = None,
        timeout: float | None = None,
    ) -> Self:
        """A puzzle whose one best solution turns `rotated` blocks, by default 64% of them."""
        watch = options.watch_for(timeout)
        size = options.whole_number("size", size, 1, MAX_LATIN_SIDE)
        block = _fitting_block(block, size)
        seed = None if seed is None else options.whole_number("seed", seed)
        codes = generator.generate(size, block, _checked(rotated), seed, watch)
        symbols = list(string.ascii_uppercase) if size <= 26 else range(1, size + 1)
        return cls(np.array(symbols)[codes], block=block)

    def _inputs(self) -> tuple[Any, ...]:
        return self._symbols, self._codes.astype("<u2").tobytes(), self._block

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        symbols, codes, block = inputs
        puzzle = cls(np.frombuffer(codes, "<u2").reshape(len(symbols), -1), block=block)
        puzzle._symbols = symbols
        return puzzle

    @property
    def grid(self) -> Grid:
        """The rows of symbols: letters in upper case, and ints if all are numbers."""
        return self._spelt(self._codes)

    def solve(self, *, rotated: int | None = None, timeout: float | None = None) -> "BlockSolution":
        """The solution that turns the fewest blocks, or `rotated`. Ties go to smaller turns."""
        watch, rotated = options.watch_for(timeout), _checked(rotated)
        watch.check()
        if rotated is None:
            turns = solving.fewest(self._codes, self._block, watch)
        else:
            turns = solving.first_with(self._codes, self._block, rotated, watch)
        if turns is None:
            raise self._no_solution(rotated)
        return BlockSolution(self, turns.tobytes())

    def solutions(
        self, *, rotated: int | None = None, timeout: float | None = None
    ) -> Iterator["BlockSolution"]:
        """Every solution, each found when it is asked for, in no promised order."""
        search = partial(solving.every, self._codes, self._block, _checked(rotated))
        found = timed(search, options.seconds(timeout))
        return (BlockSolution(self, turns.tobytes()) for turns in found)

    def count(
        self, *, rotated: int | None = None, limit: int | None = None, timeout: float | None = None
    ) -> int:
        """The exact number of solutions, up to `limit`."""
        watch = options.watch_for(timeout)
        limit = None if limit is None else options.whole_number("limit", limit)
        found = solving.count(self._codes, self._block, _checked(rotated), limit, watch)
        return found if limit is None else min(found, limit)

    def _no_solution(self, rotated: int | None) -> NoSolutionError:
        if cause := simple_cause(self._symbols, self._codes, self._block):
            return NoSolutionError(f"There is no solution: {cause} Look for a typo there.")
        if rotated is None:
            return NoSolutionError("No turns put each symbol once in every row and column.")
        return NoSolutionError("No solution turns exactly that many blocks.")

    def _spelt(self, codes: solving.Codes) -> Grid:
        return tuple(tuple(map(self._symbols.__getitem__, row.tolist())) for row in codes)

    def _draw(self) -> str:
        svg.check_size(self._codes.size)
        return drawing.draw(self.grid, self._block)

    def __str__(self) -> str:
        return boxed(self.grid, self._block)

    def __repr__(self) -> str:
        side, block = len(self._codes), self._block
        return f"<BlockPuzzle: {side}x{side}, in blocks of {block}x{block}>"


class BlockSolution(Value, svg.Drawn):
    """The turns that solve a puzzle, and the finished grid."""

    __slots__ = ("_puzzle", "_turns")

    def __init__(self, puzzle: BlockPuzzle, turns: bytes) -> None:
        self._puzzle, self._turns = puzzle, turns

    def _inputs(self) -> tuple[Any, ...]:
        return self._puzzle, self._turns

    @property
    def turns(self) -> solving.Turns:
        """The clockwise quarter turns, 0 to 3, of each block."""
        across = len(self._puzzle._codes) // self._puzzle._block
        return np.frombuffer(self._turns, np.int8).reshape(across, across)

    @property
    def rotated(self) -> int:
        """How many blocks are turned."""
        return len(self._turns) - self._turns.count(0)

    @property
    def grid(self) -> Grid:
        """The finished rows of symbols."""
        return self._puzzle._spelt(solving.turned(self._puzzle._codes, self.turns))

    def _draw(self) -> str:
        svg.check_size(self._puzzle._codes.size)
        return drawing.draw(self.grid, self._puzzle._block, self.turns)

    def __str__(self) -> str:
        return boxed(self.grid, self._puzzle._block)

    def __repr__(self) -> str:
        return f"<BlockSolution: {self.rotated:,} of {counted(len(self._turns), 'block')} turned>"


def _fitting_block(block: int, side: int) -> int:
    size = options.whole_number("block", block, 1, options.MAX_SIDE)
    if side % size:
        raise InputError(
            f"Blocks of {size}x{size} do not divide a side of {side}. "
            "Give their size with block= (--block)."
        )
    return size


def _checked(rotated: int | None) -> int | None:
    """Any number past the most blocks that a grid can have is as good as another."""
    if rotated is None:
        return None
    return min(options.whole_number("rotated", rotated), options.MAX_SIDE**2 + 1)
