"""Reasons to doubt a block of lines that has a board's size, as it may not be the board."""

from collections import Counter
from typing import NamedTuple

from fastpuzzle.boards.formats.squares import FILLERS
from fastpuzzle.boards.model._rules import EMPTY
from fastpuzzle.boards.model.cell_notation import CellNotation
from fastpuzzle.boards.model.rules import Rules
from fastpuzzle.errors import InputError, at_line, quoted


class Line(NamedTuple):
    number: int
    label: int | None
    """The row's number, as it is printed."""
    squares: list[str]
    beyond: list[str]
    """A table's cells to the right of the board."""


def carries_on(text: str, squares: list[str], notation: CellNotation) -> bool:
    """Whether a text that follows a row's squares is one more of them."""
    return text in FILLERS or notation.is_tile(text) or 2 * squares.count(text) > len(squares)


def misnumbered(block: list[Line], run: list[Line], source: str) -> list[InputError]:
    """`run` has the block and the lines around it that fit too. pandas numbers its rows from 0."""
    first = 0 if block[0].label == 0 else 1
    errors = []
    for row, line in enumerate(block, first):
        if line.label not in (None, row):
            place = at_line(source, line.number)
            errors.append(
                InputError(f"{place}: this is row {row}, but it is numbered {line.label}.")
            )
    if len(run) > len(block) and run[0].label in (0, 1):
        extra = run[len(block)]
        if extra.label == run[0].label + len(block):
            place = at_line(source, extra.number)
            errors.append(
                InputError(f"{place}: the rows go on, but the board has {len(block)} rows.")
            )
    return errors


def too_long(block: list[Line], notation: CellNotation, source: str) -> list[InputError]:
    """An error for each row of a table that runs past the board's right edge."""
    usual = min(len(line.beyond) for line in block)
    errors = []
    for line in block:
        filled = [cell for cell in line.beyond if cell]
        if filled:
            is_too_long = carries_on(filled[0], line.squares, notation)
        else:
            # One empty cell too many may lie before the tiles, and move them.
            is_too_long = len(line.beyond) > usual and "" in line.squares and any(line.squares)
        if is_too_long:
            errors.append(
                InputError(
                    f"{at_line(source, line.number)}: the row has "
                    f"{len(line.squares) + len(line.beyond)} squares, but the board's have "
                    f"{len(line.squares)}."
                )
            )
    return errors


def spare_lines(block: list[Line], run: list[Line]) -> str | None:
    """The word "columns" or "rows", if a table has an empty one before the block and after it."""
    if block[0].label or not any(any(line.squares) for line in block):
        return None  # Row numbers show the edge, unless they are the index of pandas, from 0.
    if all(not line.squares[0] and line.beyond[:1] == [""] for line in block):
        return "columns"
    if run[-1] is not block[-1] and not any(block[0].squares + run[-1].squares):
        return "rows"
    return None


def titles(block: list[Line], cells: bytes, rules: Rules, source: str) -> list[InputError]:
    """An error for a first or last row that is all letters, and is no word of a game."""
    width = rules._coded.width
    # One move can fill a row of a narrow board.
    if block[0].label is not None or width <= rules.rack_size or EMPTY not in cells:
        return []
    rows = [cells[start : start + width] for start in range(0, len(cells), width)]
    blanks = rules.tile_set.blanks
    capitals = sum(text.isupper() for line in block for text in line.squares)
    errors = []
    for edge, inner in (0, 1), (-1, -2):
        if EMPTY in rows[edge]:
            continue
        line = block[edge]
        is_apart = set(rows[inner]) == {EMPTY}
        is_prose = blanks < sum(map(str.islower, line.squares)) and blanks < capitals
        if is_apart or is_prose:
            errors.append(
                InputError(
                    f"{at_line(source, line.number)}: {quoted(''.join(line.squares))} may be a "
                    f"title, and then the board has only {len(block) - 1} rows. Add the missing "
                    "row, or number the rows."
                )
            )
    return errors


def check_fillers(texts: list[str], cells: bytes, rules: Rules, source: str) -> None:
    """Refuse a tile that fills most squares of one kind, more often than the set allows."""
    premiums = "".join(rules.premiums)
    tile_set = rules.tile_set
    for (premium, cell, text), count in Counter(zip(premiums, cells, texts, strict=True)).items():
        if cell == EMPTY or 2 * count <= premiums.count(premium):
            continue
        if count > max(tile_set.counts.values()) + tile_set.blanks:
            raise InputError(
                f"{source or 'The text'} has {quoted(text)} on {count} squares of one kind, as if "
                f"they were empty, but {quoted(text)} is a tile. Write each empty square as a dot."
            )
