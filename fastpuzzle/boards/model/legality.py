"""Whether a move is legal, whatever its words."""

from collections import Counter

from fastpuzzle.boards.model._move import PASS, PLACEMENT, PackedMove
from fastpuzzle.boards.model._rules import EMPTY
from fastpuzzle.boards.model.cell_notation import CellNotation
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.move_text import move_name, pack_move
from fastpuzzle.boards.model.rules import Rules, square_name
from fastpuzzle.errors import IllegalMove, counted, quoted


def is_pass(move: Move | str | None) -> bool:
    if isinstance(move, Move):
        return move._packed.kind == PASS
    return move is None or (isinstance(move, str) and move.strip().lower() in ("-", "pass"))


def legal_move(
    move: Move | str, rules: Rules, cells: bytes, rack: bytes | None, in_bag: int
) -> PackedMove:
    """The placement or the exchange, or else an IllegalMove that says what to change."""
    packed = pack_move(move, rules, cells, rack)
    if packed.kind == PLACEMENT:
        _check_size(packed, move, rules)
        check_place(packed, move, rules, cells)
        if len(packed.cells) == 1:
            raise IllegalMove(
                f"{move_name(move)} makes no word, as a word has two tiles or more.", "place"
            )
    elif in_bag < (needed := max(rules.exchange_minimum, packed.tile_count)):
        raise IllegalMove(
            f"That exchange needs {counted(needed, 'tile')} in the bag, and it has {in_bag}.", "bag"
        )
    if rack is None:
        check_blanks(packed, move, rules, cells)
    elif packed.leave(rack, rules._notation.blank) is None:
        raise _lacking(packed, rack, rules._notation)
    return packed


def check_place(packed: PackedMove, move: Move | str, rules: Rules, cells: bytes) -> None:
    """A placement must be joined to the board's tiles, or else cover the start."""
    if len(packed.cells) > packed.tile_count or packed.cross_words(rules._coded, cells):
        return
    name = move_name(move)
    if cells.count(EMPTY) < len(cells):
        raise IllegalMove(
            f"{name} is not joined to the board. It must touch a tile that is there.", "place"
        )
    if rules.start not in [square_name(row, column) for row, column, _ in packed.laid()]:
        raise IllegalMove(f"{name} is the first move, so it must cover {rules.start}.", "place")


def check_blanks(packed: PackedMove, move: Move | str, rules: Rules, cells: bytes) -> None:
    """Small letters may have been typed as plain tiles. A Move's blanks came from a rack."""
    blank = rules._notation.blank
    laid = packed.kinds(blank).count(blank) if isinstance(move, str) else 0
    if not laid:
        return
    on_board = sum(rules._notation.kind(cell) == blank for cell in cells if cell != EMPTY)
    if laid + on_board > rules.tile_set.blanks:
        raise IllegalMove(
            f"{move_name(move)} has more blanks than the game has left. A small letter among "
            "capitals is a blank, so write the other tiles in capitals.",
            "rack",
        )


def _check_size(packed: PackedMove, move: Move | str, rules: Rules) -> None:
    if packed.tile_count > rules.rack_size:
        tiles = counted(packed.tile_count, "tile")
        raise IllegalMove(
            f"{move_name(move)} lays {tiles}, but a rack holds {rules.rack_size}.", "rack"
        )


def _lacking(move: PackedMove, rack: bytes, notation: CellNotation) -> IllegalMove:
    held = Counter(rack)
    taken = Counter(move.kinds(notation.blank))
    lacking = sorted((taken - held).elements())
    message = (
        f"The rack {quoted(notation.rack_text(rack))} lacks {quoted(notation.rack_text(lacking))}."
    )
    if move.kind != PLACEMENT:
        return IllegalMove(message, "rack")
    if notation.blank in lacking:
        message += " A small letter among capitals, or beside a dot, is a blank."
        return IllegalMove(message, "rack")
    if held[notation.blank] > taken[notation.blank]:
        message += " Write a blank in lower case."
    if long_tiles := [kind for kind in lacking if len(notation.tiles[kind]) > 1]:
        message += f" A rack has that tile as {notation.rack_text(long_tiles[:1])}."
    return IllegalMove(message, "rack")
