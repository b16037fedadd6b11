"""Help for a solver who is stuck: the words that fit, checks of guesses, and doubts about hints."""

from collections.abc import Iterable, Mapping
from itertools import count, islice
from typing import Any

from fastpuzzle.cipher.codeword.engine.encoded import EncodedPuzzle, checked_hints
from fastpuzzle.cipher.codeword.engine.keys import KeyFinder, count_unknown, no_key
from fastpuzzle.cipher.hints import hint_letter, hint_pairs, hints_for_list
from fastpuzzle.errors import InputError, SearchTimeout
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_WORD_LENGTH
from fastpuzzle.runtime._watch import Watch

_SECONDS_TO_DOUBT = 3.0


def fitting_words(
    finder: KeyFinder, word: Iterable[int | str], given: Mapping[int, str] | None
) -> list[str]:
    if isinstance(word, str | bytes):
        raise TypeError('word must be a list of numbers and letters, such as ["s", 20, 4]')
    squares = list(islice(word, MAX_WORD_LENGTH + 1))
    hints = hints_for_list(checked_hints(given), finder.turkic)
    numbers = [square for square in squares if not isinstance(square, str)]
    unused = (number for number in count(1) if number not in numbers and number not in hints)
    number_of = {letter: number for number, letter in hints.items()}
    coded = []
    for square in squares:
        if not isinstance(square, str):
            coded.append(square)
            continue
        # A known letter becomes a hinted number.
        letter = _as_letter(finder, square)
        if letter not in number_of:
            number_of[letter] = next(unused)
        hints[number_of[letter]] = letter
        coded.append(number_of[letter])
    puzzle = EncodedPuzzle([coded], hints)
    search = finder.new_search(puzzle, {}, Watch())
    _, ids, _ = search.survey(0, finder.values(puzzle, hints), len(finder.packed))
    return list(map(finder.spelt, ids))


def _as_letter(finder: KeyFinder, value: object) -> str:
    return hints_for_list({0: hint_letter(value)}, finder.turkic)[0]


def check_guesses(
    finder: KeyFinder,
    puzzle: EncodedPuzzle,
    guesses: Mapping[Any, Any],
    max_unknown: int,
    watch: Watch,
) -> dict[int, bool | None]:
    letters = {
        options.whole_number("A guess's number", number): _as_letter(finder, letter)
        for number, letter in hint_pairs(options.mapping("guesses", guesses))
    }
    absent = list(letters.keys() - puzzle.numbers)
    if absent:
        raise InputError(f"The puzzle has no number {absent[0]}.")
    keys = list(islice(finder.keys(puzzle, max_unknown, watch), 2))
    if not keys:
        raise no_key(max_unknown)
    first, *others = keys
    hints = finder.hints_of(puzzle)
    unknown = count_unknown(puzzle, first.unknown)

    def is_possible(number: int, letter: str) -> bool:
        if first.letters.get(number) == letter:
            return True
        is_settled = number in hints or (not others and number in first.letters)
        if is_settled or letter in hints.values():
            return False
        return finder.first_key(puzzle, hints | {number: letter}, unknown, watch) is not None

    def verdict(number: int, guess: str) -> bool | None:
        if not is_possible(number, guess):
            return False
        rivals = (letter for letter in finder.letters if letter != guess)
        if any(is_possible(number, letter) for letter in rivals):
            return None
        return True

    return {number: verdict(number, guess) for number, guess in letters.items()}


def doubtful_hints(finder: KeyFinder, puzzle: EncodedPuzzle, most_unknown: int) -> dict[int, int]:
    """The hints that may be wrong, each with the number of unknown words if it is dropped.

    They are those whose removal leaves the fewest unknown words, and at most `most_unknown`.

    Without a hint a search may take far longer, so this gives up after a few seconds.
    """
    if most_unknown < 0:
        return {}
    hints = finder.hints_of(puzzle)
    doubtful = {}
    for number in hints:
        rest = {other: letter for other, letter in hints.items() if other != number}
        watch = Watch(_SECONDS_TO_DOUBT / len(hints))
        try:
            found = finder.find(puzzle, most_unknown, watch, rest)
        except SearchTimeout:
            continue
        if found is not None:
            doubtful[number] = count_unknown(puzzle, found.unknown)
    fewest = min(doubtful.values(), default=0)
    return {number: unknown for number, unknown in doubtful.items() if unknown == fewest}
