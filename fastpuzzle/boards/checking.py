"""Judges a move that a person gives, and says what to change if it is illegal."""

from fastpuzzle.boards.finder import MoveFinder
from fastpuzzle.boards.laying import Laying, in_bag, read_exchange, read_move, without
from fastpuzzle.boards.move import Move, details_of_exchange, details_of_laying, known_move
from fastpuzzle.boards.rules import square_name
from fastpuzzle.boards.search._packed import EMPTY
from fastpuzzle.errors import InputError, counted, quoted, warn


def checked_move(
    finder: MoveFinder, cells: bytes, text: str, rack: bytes | None, literal: bool
) -> Move:
    rules = finder.rules
    if kinds := read_exchange(text, rules):
        if (left := in_bag(rules, cells)) < rules.rack_size:
            raise InputError(
                f"An exchange needs {rules.rack_size} tiles in the bag, and it has {left}."
            )
        leave = None if rack is None else without(rack, kinds, rules)
        equity = finder.equity(cells, 0, leave)
        return known_move(0, details_of_exchange(rules, kinds, leave, equity))
    laying = read_move(text, rules, cells, rack, literal)
    _check_place(laying, cells, quoted(text))
    leave = None if rack is None else without(rack, laying.kinds, rules)
    if unknown := unknown_words(finder, laying):
        named = ", ".join(map(quoted, dict.fromkeys(unknown)))
        advice = ""
        if unknown[0] in finder.lexicon:
            advice = " in those tiles. Write a tile of several letters in one case, as [CH] or [ch]"
        raise InputError(f"{quoted(text)} makes {named}, which the word list lacks{advice}.")
    if (
        rack is None
        and laying.kinds.count(rules._faces.blank) > rules.tile_set.blanks
        and not literal
    ):
        warn(f"{quoted(text)} lays more blanks than the game has. Write other tiles in capitals.")
    equity = finder.equity(cells, score := laying.score(), leave)
    return known_move(score, details_of_laying(laying, finder.word_for, leave, equity))


def unknown_words(finder: MoveFinder, laying: Laying) -> tuple[str, ...]:
    words = map(laying.codes, [laying.main, *laying.crossing])
    return tuple(finder.word_for(codes) for codes in words if finder.words.id_of(codes) < 0)


def _check_place(laying: Laying, before: bytes, name: str) -> None:
    rules, tiles = laying.rules, laying.tiles
    if len(tiles) > rules.rack_size:
        raise InputError(
            f"{name} lays {counted(len(tiles), 'tile')}, but a rack holds {rules.rack_size}."
        )
    if before.count(EMPTY) == len(before):
        if rules.start not in (square_name(*divmod(square, laying.width)) for square in tiles):
            raise InputError(f"{name} is the first move, so it must cover {rules.start}.")
        if len(tiles) == 1:
            raise InputError(f"{name} makes no word, as a word has two tiles or more.")
    elif len(laying.main) == len(tiles) and not laying.crossing:
        raise InputError(f"{name} is not joined to the board. It must touch a tile that is there.")
