"""Judges a move that a person gives, and says what to change if it is illegal."""

from fastpuzzle.boards.model._codes import EMPTY
from fastpuzzle.boards.model._move import PLACEMENT, PackedMove
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.move_text import check_rack, move_name, pack_move
from fastpuzzle.boards.model.rules import Rules, square_name
from fastpuzzle.boards.moves._context import FinderContext
from fastpuzzle.boards.moves.finder import MoveFinder
from fastpuzzle.errors import InputError, counted, quoted, warn


def checked_move(finder: MoveFinder, cells: bytes, move: Move | str, rack: bytes | None) -> Move:
    rules = finder.rules
    packed = pack_move(move, rules, cells, rack)
    if packed.kind == PLACEMENT:
        _check_place(packed, move, rules, cells)
    else:
        _check_bag(rules, rules._coded.in_bag(cells))
    if rack is not None:
        check_rack(packed, rack, rules._notation)
    _check_words(finder, packed, move, cells)
    if rack is None and isinstance(move, str) and packed.kind == PLACEMENT:
        blank = rules._notation.blank
        if packed.kinds(blank).count(blank) > rules.tile_set.blanks:
            warn(
                f"{move_name(move)} lays more blanks than the game has. "
                "Write other tiles in capitals."
            )
    return Move(packed, packed.score(rules._coded, cells), FinderContext(finder, cells, rack))


def unknown_words(finder: MoveFinder, move: PackedMove, cells: bytes) -> tuple[str, ...]:
    """The words that a move makes on that board, and that the list lacks."""
    if move.kind != PLACEMENT:
        return ()
    words = [move.word, *move.cross_words(finder.rules._coded, cells)]
    unknown = [codes for codes in words if finder.words.table().id_of(codes) < 0]
    return tuple(map(finder.rules._notation.word_of, unknown))


def _check_words(finder: MoveFinder, packed: PackedMove, move: Move | str, cells: bytes) -> None:
    unknown = unknown_words(finder, packed, cells)
    if not unknown:
        return
    named = ", ".join(map(quoted, dict.fromkeys(unknown)))
    message = f"{move_name(move)} makes {named}, which the word list lacks"
    if unknown[0] in finder.lexicon:
        message += " in those tiles. Write a tile of several letters in one case, as [CH] or [ch]"
    raise InputError(f"{message}.")


def _check_bag(rules: Rules, in_bag: int) -> None:
    if in_bag < rules.rack_size:
        raise InputError(
            f"An exchange needs {rules.rack_size} tiles in the bag, and it has {in_bag}."
        )


def _check_place(packed: PackedMove, move: Move | str, rules: Rules, cells: bytes) -> None:
    if packed.tile_count > rules.rack_size:
        raise InputError(
            f"{move_name(move)} lays {counted(packed.tile_count, 'tile')}, "
            f"but a rack holds {rules.rack_size}."
        )
    if cells.count(EMPTY) == len(cells):
        if rules.start not in [square_name(row, column) for row, column, _ in packed.laid()]:
            raise InputError(
                f"{move_name(move)} is the first move, so it must cover {rules.start}."
            )
        if packed.tile_count == 1:
            raise InputError(f"{move_name(move)} makes no word, as a word has two tiles or more.")
    elif len(packed.cells) == packed.tile_count and not packed.cross_words(rules._coded, cells):
        raise InputError(
            f"{move_name(move)} is not joined to the board. It must touch a tile that is there."
        )
