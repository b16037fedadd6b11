"""Whether a move is legal, whatever its words."""

from collections import Counter

from fastpuzzle.boards.model._move import PASS, PLACEMENT, PackedMove
from fastpuzzle.boards.model._rules import EMPTY
from fastpuzzle.boards.model.cell_notation import CellNotation
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.move_text import move_name, pack_move
from fastpuzzle.boards.model.rules import Rules, square_name
from fastpuzzle.errors import IllegalMove, counted, quoted


def is_pass(move: Move | str) -> bool:
    if isinstance(move, Move):
        return move._packed.kind == PASS
    return isinstance(move, str) and move.strip().lower() in ("-", "pass")


def legal_move(
    move: Move | str, rules: Rules, cells: bytes, rack: bytes | None, in_bag: int
) -> PackedMove:
    """The placement or the exchange, or else an IllegalMove that says what to change."""
    packed = pack_move(move, rules, cells, rack)
    if packed.kind == PLACEMENT:
        _check_place(packed, move, rules, cells)
    elif in_bag < rules.rack_size:
        raise IllegalMove(
            f"An exchange needs {rules.rack_size} tiles in the bag, and it has {in_bag}.", "bag"
        )
    if rack is not None:
        _check_rack(packed, rack, rules._notation)
    return packed


def _check_place(packed: PackedMove, move: Move | str, rules: Rules, cells: bytes) -> None:
    name = move_name(move)
    if packed.tile_count > rules.rack_size:
        tiles = counted(packed.tile_count, "tile")
        raise IllegalMove(f"{name} lays {tiles}, but a rack holds {rules.rack_size}.", "rack")
    if cells.count(EMPTY) == len(cells):
        if rules.start not in [square_name(row, column) for row, column, _ in packed.laid()]:
            raise IllegalMove(f"{name} is the first move, so it must cover {rules.start}.", "place")
        if packed.tile_count == 1:
            raise IllegalMove(f"{name} makes no word, as a word has two tiles or more.", "place")
    elif len(packed.cells) == packed.tile_count and not packed.cross_words(rules._coded, cells):
        raise IllegalMove(
            f"{name} is not joined to the board. It must touch a tile that is there.", "place"
        )


def _check_rack(move: PackedMove, rack: bytes, notation: CellNotation) -> None:
    held = Counter(rack)
    taken = Counter(move.kinds(notation.blank))
    lacking = sorted((taken - held).elements())
    if not lacking:
        return
    message = (
        f"The rack {quoted(notation.rack_text(rack))} lacks {quoted(notation.rack_text(lacking))}."
    )
    if move.kind != PLACEMENT:
        raise IllegalMove(message, "rack")
    if notation.blank in lacking:
        message += " A small letter among capitals, or beside a dot, is a blank."
        raise IllegalMove(message, "rack")
    if held[notation.blank] > taken[notation.blank]:
        message += " Write a blank in lower case."
    if long_tiles := [kind for kind in lacking if len(notation.tiles[kind]) > 1]:
        message += f" A rack has that tile as {notation.rack_text(long_tiles[:1])}."
    raise IllegalMove(message, "rack")
