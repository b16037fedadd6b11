"""Turns the move that a caller gives, as text or as a Move, into a packed move on one board."""

import re
from collections import Counter
from typing import NamedTuple

from fastpuzzle.boards.model._move import PLACEMENT, PLAYED_THROUGH, PackedMove
from fastpuzzle.boards.model._rules import AS_BLANK, EMPTY
from fastpuzzle.boards.model.cell_notation import CellNotation
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.rules import Rules, off_board, parse_square, square_name
from fastpuzzle.errors import IllegalMove, InputError, counted, quoted

MAX_MOVE_TEXT = 400
_WORD = re.compile(r"(?:[^()]|\([^()]++\))++")  # with any parentheses in pairs


class _GivenWord(NamedTuple):
    """A word and its place, before they are compared with a board.

    A cell has PLAYED_THROUGH if its tile is said to be on the board, and a dot is None.
    """

    row: int
    column: int
    across: bool
    cells: list[int | None]


def pack_move(
    move: Move | str, rules: Rules, board: bytes, rack: bytes | None = None, literal: bool = False
) -> PackedMove:
    """The move as it lies on that board, whatever its words.

    Unless `literal`, a word typed with no capital, dot or ? has only the blanks that `rack` needs.
    """
    if not isinstance(move, Move | str):
        raise TypeError(f"move must be a Move or a str, not {type(move).__name__}")
    try:
        if isinstance(move, Move):
            return _carried_over(move, rules, board)
        text = move.strip()
        if text.startswith("-"):
            return _exchange(rules._notation.read_rack(text[1:].strip()), rules)
        return _read_placement(text, rules, board, rack, literal)
    except IllegalMove:
        raise
    except InputError as error:
        raise IllegalMove(str(error), "text") from None


def move_name(move: Move | str) -> str:
    """How a message names it."""
    return quoted(str(move).strip())


def with_dots(move: PackedMove, notation: CellNotation) -> str:
    """A move as GCG has it, with a dot for each tile that was on the board."""
    if move.kind != PLACEMENT:
        return notation.writer.text(move)
    cells = [EMPTY if cell & PLAYED_THROUGH else cell for cell in move.cells]
    return f"{notation.writer.square(move)} {''.join(notation.written(cells))}"


def _exchange(kinds: bytes, rules: Rules) -> PackedMove:
    if not 0 < len(kinds) <= rules.rack_size:
        message = f"An exchange names 1 to {rules.rack_size} tiles, as -QV does."
        if not kinds:
            raise IllegalMove(f"{message} A lone - is a pass, which only a game takes.", "text")
        raise IllegalMove(message, "rack")
    return PackedMove.exchange(kinds, rules._notation.blank)


def _carried_over(move: Move, rules: Rules, board: bytes) -> PackedMove:
    """A Move may have been made for another board, and even with another tile set."""
    packed = move._packed
    notation = move._context.notation
    if packed.kind != PLACEMENT:
        return _exchange(rules._notation.read_rack(move.tiles), rules)
    # A single tile's main word depends on the tiles around it.
    is_settled = packed.tile_count > 1 or (packed.across and len(packed.cells) > 1)
    if notation is rules._notation and is_settled and packed.fits(rules._coded, board):
        return packed
    cells: list[int | None] = []
    for cell in packed.cells:
        [tile] = notation.written([cell % PLAYED_THROUGH])
        cells += [ours + (cell & PLAYED_THROUGH) for ours in rules._notation.read(tile)]
    _read_start(square_name(packed.row, packed.column, packed.across), rules)
    word = _GivenWord(packed.row, packed.column, packed.across, cells)
    return _placement(_new_tiles(word, move, rules, board), word.across, rules, board)


def _read_placement(
    text: str, rules: Rules, board: bytes, rack: bytes | None, literal: bool
) -> PackedMove:
    fields = text.split() if len(text) <= MAX_MOVE_TEXT else []
    if len(fields) != 2 or not _WORD.fullmatch(fields[1]):
        raise InputError(
            f"{quoted(text)} is no move. Write its first square and its word: "
            "8D WINDY runs across, and D8 WINDY down."
        )
    start, letters = fields
    row, column = _read_start(start, rules)
    shows_blanks = literal or letters != letters.lower() or "." in letters or "?" in letters
    cells = _read_cells(letters, rules._notation, shows_blanks)
    word = _GivenWord(row, column, start[0].isdigit(), cells)
    tiles = _new_tiles(word, text, rules, board)
    if rack is not None and not shows_blanks:
        _add_blanks(tiles, word.across, rules, board, rack)
    return _placement(tiles, word.across, rules, board)


def _read_start(square: str, rules: Rules) -> tuple[int, int]:
    height, width = rules._coded.height, rules._coded.width
    row, column = parse_square(square)
    if not (0 <= row < height and column < width):
        raise IllegalMove(off_board(square, height, width), "place")
    return row, column


def _read_cells(letters: str, notation: CellNotation, small_is_blank: bool) -> list[int | None]:
    cells: list[int | None] = []
    for position, piece in enumerate(re.split("[()]", letters)):
        mark = PLAYED_THROUGH if position % 2 == 1 else 0
        for tile in notation.split_word(piece):
            if tile == ".":
                cells.append(None)
            else:
                cells += [cell + mark for cell in notation.read(tile, small_is_blank)]
    return cells


def _new_tiles(word: _GivenWord, move: Move | str, rules: Rules, board: bytes) -> dict[int, int]:
    """The cell that the word puts on each empty square."""
    height, width = rules._coded.height, rules._coded.width
    room = width - word.column if word.across else height - word.row
    if len(word.cells) > room:
        raise IllegalMove(
            f"{move_name(move)} runs {counted(len(word.cells) - room, 'square')} off the board. "
            f"Start it further {'left' if word.across else 'up'}.",
            "place",
        )
    tiles = {}
    step = 1 if word.across else width
    for at, cell in enumerate(word.cells):
        square = word.row * width + word.column + at * step
        if board[square] == EMPTY:
            if cell is None or cell & PLAYED_THROUGH:
                raise IllegalMove(
                    f"{move_name(move)} needs a tile on {square_name(*divmod(square, width))}, "
                    "which is empty. Dots and parentheses are only for tiles on the board.",
                    "place",
                )
            tiles[square] = cell
        elif cell is not None and cell % AS_BLANK != board[square] % AS_BLANK:
            old, new = rules._notation.written([board[square], cell % PLAYED_THROUGH])
            raise IllegalMove(
                f"{move_name(move)} puts {new} on {square_name(*divmod(square, width))}, "
                f"which has {old}. Check the square: 8D runs across, and D8 down.",
                "place",
            )
    if not tiles:
        raise IllegalMove(f"{move_name(move)} lays no tile, as the board has them all.", "place")
    return tiles


def _placement(tiles: dict[int, int], across: bool, rules: Rules, board: bytes) -> PackedMove:
    """Pack new tiles with the whole word that they make. One tile goes across if it can."""
    after = bytearray(board)
    for square, cell in tiles.items():
        after[square] = cell
    width = rules._coded.width
    run_across = _run_through(after, width, min(tiles), across=True)
    run_down = _run_through(after, width, min(tiles), across=False)
    if len(tiles) == 1:
        across = len(run_across) > 1 or len(run_down) == 1
    run = run_across if across else run_down
    cells = bytes(tiles.get(square, after[square] + PLAYED_THROUGH) for square in run)
    row, column = divmod(run.start, width)
    return PackedMove.placement(row, column, across, cells)


def _run_through(board: bytearray, width: int, square: int, across: bool) -> range:
    """The squares of the unbroken run of tiles through one square."""
    if across:
        row_start = square - square % width
        line = range(row_start, row_start + width)
    else:
        line = range(square % width, len(board), width)
    first = last = square
    while first - line.step in line and board[first - line.step] != EMPTY:
        first -= line.step
    while last + line.step in line and board[last + line.step] != EMPTY:
        last += line.step
    return range(first, last + 1, line.step)


def _add_blanks(
    tiles: dict[int, int], across: bool, rules: Rules, board: bytes, rack: bytes
) -> None:
    """Play the letters that the rack lacks as blanks, where that loses least."""

    def score_with_blank(square: int) -> int:
        move = _placement(tiles | {square: AS_BLANK}, across, rules, board)
        return move.score(rules._coded, board)

    lacking = Counter(tiles.values()) - Counter(rack)
    if not 0 < lacking.total() <= rack.count(rules._notation.blank):
        return
    for square in sorted(tiles, key=score_with_blank, reverse=True):
        if lacking[tiles[square]] > 0:
            lacking[tiles[square]] -= 1
            tiles[square] += AS_BLANK
