"""BlockPuzzle and BlockSolution."""

import math
import string
from collections.abc import Iterator
from functools import partial
from typing import Any, Self

import numpy as np

from fastpuzzle.blocks import drawing, generator, solving
from fastpuzzle.blocks._latin import MAX_LATIN_SIDE
from fastpuzzle.blocks.grid import (
    CodedGrid,
    Grid,
    RowName,
    Rows,
    encode,
    row_number,
)
from fastpuzzle.blocks.text import MAX_TEXT, boxed, find_grid, find_json, find_question, question
from fastpuzzle.errors import InputError, NoSolutionError, counted, placed
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_SIDE
from fastpuzzle.runtime._watch import timed
from fastpuzzle.stored import Value
from fastpuzzle.text import decoding, svg


class BlockPuzzle(Value, svg.Titled):
    """An n by n grid of n symbols, cut into square blocks that can be turned.

    A solution has each symbol once in every row and column. Solutions are distinct finished grids.

    Args:
        rows: Strings, lists of symbols, or an integer array.
        block: The side of a block.

    Raises:
        InputError: The grid is not square, has a wrong number of symbols, or is past a limit.

    >>> BlockPuzzle(["CDBC", "BAAD", "BCDA", "ADCB"]).solve().turns.tolist()
    [[3, 0], [0, 0]]
    """

    __slots__ = ("_coded",)
    _stored_as = "BlockPuzzle", 2

    def __init__(self, rows: Rows, *, block: int = 2) -> None:
        self._coded = _coded(rows, block, row_number)

    @classmethod
    def parse(cls, text: str, *, block: int | None = None) -> Self:
        """Read a puzzle from text.

        Args:
            text: A boxed drawing or plain rows, with any title or question around it; or JSON.
            block: The side of a block; by default as drawn, or else 2.

        Returns:
            The BlockPuzzle.

        Raises:
            InputError: The text holds no proper grid. The message names the line.
        """
        return cls._from_text(decoding.clean(text, MAX_TEXT), "", block)

    @classmethod
    def from_file(cls, path: decoding.FilePath, *, block: int | None = None) -> Self:
        """Read a puzzle from a file.

        Args:
            path: A file in a form that `parse` takes, or "-" for standard input.
            block: The side of a block; by default as drawn, or else 2.

        Returns:
            The BlockPuzzle.

        Raises:
            InputError: The text holds no proper grid. The message names the line.
            OSError: The file cannot be opened.
        """
        return cls._from_text(decoding.read_text(path, MAX_TEXT), decoding.name_of(path), block)

    @classmethod
    def _from_text(cls, text: str, source: str, block: int | None) -> Self:
        with placed(source):
            saved = find_json(text)
            if saved:
                if block is None:
                    block = saved.get("block", 2)
                return cls._of(_from_json(saved["grid"], block, saved.get("rotated")))
            lines, drawn = find_grid(text)
            if block is None:
                block = drawn or min(2, len(lines))
            rows = [line.cells for line in lines]
            coded = _coded(rows, block, lambda i: f"line {lines[i].number}")
            return cls._of(coded._replace(asked=find_question(text)))

    @classmethod
    def _of(cls, coded: CodedGrid) -> Self:
        puzzle = object.__new__(cls)
        puzzle._coded = coded
        return puzzle

    @classmethod
    def generate(
        cls,
        size: int | None = None,
        *,
        block: int = 2,
        rotated: int | None = None,
        seed: int | None = None,
        timeout: float | None = None,
    ) -> Self:
        """Make a puzzle that has just one solution with the fewest turned blocks.

        Args:
            size: The side of the grid, up to 64. By default it is 10, or else about that and a
                multiple of `block`.
            block: The side of a block.
            rotated: How many blocks that solution turns; by default 64% of them.
            seed: The same seed gives the same puzzle, on every platform.
            timeout: The most seconds to search.

        Returns:
            The BlockPuzzle.

        Raises:
            InputError: No such puzzle was found.
            SearchTimeout: The time ran out.

        >>> BlockPuzzle.generate(6, rotated=3, seed=1).solve().rotated
        3
        """
        watch = options.watch_for(timeout)
        if size is None:
            block = options.whole_number("block", block, 1)
            size = 10 if 10 % block == 0 else block * max(round(10 / block), 2)
        size = options.whole_number("size", size, 1, MAX_LATIN_SIDE)
        block = _fitting_block(block, size)
        codes, asked = generator.generate(size, block, _checked(rotated), seed, watch)
        symbols = list(string.ascii_uppercase) if size <= 26 else range(1, size + 1)
        coded = _coded(np.array(symbols)[codes], block, row_number)
        return cls._of(coded._replace(asked=asked))

    def _inputs(self) -> tuple[Any, ...]:
        return *self._identity(), self._coded.asked

    def _identity(self) -> tuple[Any, ...]:
        return self._coded.symbols, self._coded.codes.astype("<u2").tobytes(), self._coded.block

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        symbols, codes, block, *question = inputs
        asked = question[0] if question else None  # Format 1 has none.
        rows = np.frombuffer(codes, "<u2").reshape(len(symbols), -1)
        coded = _coded(rows, block, row_number)
        return cls._of(coded._replace(symbols=symbols, asked=asked))

    @property
    def grid(self) -> Grid:
        """The rows of symbols: letters in upper case, and ints if all are numbers."""
        return self._coded.spelt(self._coded.codes)

    def solve(self, *, rotated: int | None = None, timeout: float | None = None) -> "BlockSolution":
        """Find the solution that turns the fewest blocks. Ties go to smaller turns.

        Args:
            rotated: Only solutions that turn exactly this many blocks.
            timeout: The most seconds to search.

        Returns:
            A BlockSolution.

        Raises:
            NoSolutionError: There is none. The message names a simple cause, if there is one.
            SearchTimeout: The time ran out.
        """
        watch = options.watch_for(timeout)
        rotated = _checked(rotated)
        watch.check()
        if rotated is None:
            turns = solving.fewest(self._coded.codes, self._coded.block, watch)
        else:
            turns = solving.first_with(self._coded.codes, self._coded.block, rotated, watch)
        if turns is None:
            raise self._coded.no_solution(rotated)
        return BlockSolution(self, turns.tobytes())

    def solutions(
        self, *, rotated: int | None = None, timeout: float | None = None
    ) -> Iterator["BlockSolution"]:
        """Find every solution, each when it is asked for.

        Args:
            rotated: Only solutions that turn exactly this many blocks.
            timeout: The most seconds to search, not counting the time between solutions.

        Returns:
            An iterator of BlockSolutions, in no promised order.

        Raises:
            SearchTimeout: The time ran out.
        """
        search = partial(solving.every, self._coded.codes, self._coded.block, _checked(rotated))
        found = timed(search, options.seconds(timeout))
        return (BlockSolution(self, turns.tobytes()) for turns in found)

    def count(
        self, *, rotated: int | None = None, limit: int | None = None, timeout: float | None = None
    ) -> int:
        """Count the solutions exactly.

        Args:
            rotated: Only solutions that turn exactly this many blocks.
            limit: Stop at this number.
            timeout: The most seconds to search.

        Returns:
            The number of solutions, up to `limit`.

        Raises:
            SearchTimeout: The time ran out.
        """
        watch = options.watch_for(timeout)
        if limit is not None:
            limit = options.whole_number("limit", limit)
        found = solving.count(self._coded.codes, self._coded.block, _checked(rotated), limit, watch)
        return found if limit is None else min(found, limit)

    def _draw(self) -> svg.Picture:
        svg.check_size(self._coded.codes.size)
        return drawing.draw(self.grid, self._coded.block, question=question(self._coded.asked))

    def __str__(self) -> str:
        return boxed(self.grid, self._coded.block)

    def __repr__(self) -> str:
        side = len(self._coded.codes)
        block = self._coded.block
        return f"<BlockPuzzle: {side}x{side}, in blocks of {block}x{block}>"


class BlockSolution(Value, svg.Titled):
    """The turns that solve a puzzle, and the finished grid."""

    __slots__ = ("_puzzle", "_turns")
    _stored_as = "BlockSolution", 1

    def __init__(self, puzzle: BlockPuzzle, turns: bytes) -> None:
        self._puzzle = puzzle
        self._turns = turns

    def _inputs(self) -> tuple[Any, ...]:
        return self._puzzle, self._turns

    @property
    def turns(self) -> solving.Turns:
        """The clockwise quarter turns, 0 to 3, of each block."""
        across = math.isqrt(len(self._turns))
        return np.frombuffer(self._turns, np.int8).reshape(across, across)

    @property
    def rotated(self) -> int:
        """How many blocks are turned."""
        return len(self._turns) - self._turns.count(0)

    @property
    def grid(self) -> Grid:
        """The finished rows of symbols."""
        coded = self._puzzle._coded
        return coded.spelt(solving.turned(coded.codes, self.turns))

    def to_dict(self) -> dict[str, Any]:
        """Give the turns and the grid as plain values, as the command prints them in JSON.

        Returns:
            A new dict.
        """
        grid = [row if isinstance(row, str) else list(row) for row in self.grid]
        return {"turns": self.turns.tolist(), "grid": grid, "rotated": self.rotated}

    def _draw(self) -> svg.Picture:
        svg.check_size(self._puzzle._coded.codes.size)
        return drawing.draw(self.grid, self._puzzle._coded.block, self.turns)

    def __str__(self) -> str:
        return boxed(self.grid, self._puzzle._coded.block)

    def __repr__(self) -> str:
        return f"<BlockSolution: {self.rotated:,} of {counted(len(self._turns), 'block')} turned>"


def _coded(rows: Rows, block: int, place: RowName) -> CodedGrid:
    symbols, codes = encode(rows, place)
    return CodedGrid(symbols, codes, _fitting_block(block, len(codes)))


def turns_asked_for(puzzle: BlockPuzzle) -> int | None:
    """How many blocks the puzzle's own text asks to turn, if it says."""
    return puzzle._coded.asked


def no_solution(puzzle: BlockPuzzle, rotated: int | None) -> NoSolutionError:
    return puzzle._coded.no_solution(rotated)


def with_question(puzzle: BlockPuzzle) -> str:
    return f"{puzzle}\n# {question(puzzle._coded.asked)}"


def _from_json(rows: Any, block: Any, asked: Any) -> CodedGrid:
    try:
        return _coded(rows, block, row_number)._replace(asked=_checked(asked))
    except TypeError as error:
        raise InputError(f"the JSON is not that of a block puzzle: {error}.") from None


def _fitting_block(block: int, side: int) -> int:
    size = options.whole_number("block", block, 1, MAX_SIDE)
    if side % size:
        raise InputError(
            f"Blocks of {size}x{size} do not divide a side of {side}. "
            "Give their size with block= (--block)."
        )
    return size


def _checked(rotated: int | None) -> int | None:
    """Check `rotated`, and cap it just past the most blocks that a grid can have."""
    if rotated is None:
        return None
    return min(options.whole_number("rotated", rotated), MAX_SIDE**2 + 1)
