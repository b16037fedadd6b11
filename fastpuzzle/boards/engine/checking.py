"""Judges a move that a person gives, and says what to change if it is illegal."""

from fastpuzzle.boards.engine._results import FinderContext
from fastpuzzle.boards.engine.finder import MoveFinder
from fastpuzzle.boards.model._move import PLACEMENT, PackedMove
from fastpuzzle.boards.model.legality import legal_move
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.move_text import move_name
from fastpuzzle.errors import IllegalMove, quoted


def checked_move(finder: MoveFinder, cells: bytes, move: Move | str, rack: bytes | None) -> Move:
    rules = finder.rules
    packed = legal_move(move, rules, cells, rack, rules._coded.in_bag(cells))
    _check_words(finder, packed, move, cells)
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
    distinct = tuple(dict.fromkeys(unknown))
    named = ", ".join(map(quoted, distinct))
    message = f"{move_name(move)} makes {named}, which the word list lacks"
    if unknown[0] in finder.lexicon:
        message += " in those tiles. Write a tile of several letters in one case, as [CH] or [ch]"
    raise IllegalMove(f"{message}.", "words", distinct)
