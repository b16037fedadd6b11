"""Solves a codeword as a person would, always by the easiest deduction that there is."""

from collections.abc import Iterator
from functools import reduce
from itertools import chain, islice
from operator import and_
from typing import NamedTuple

from fastpuzzle.cipher.codeword.engine.encoded import EncodedPuzzle
from fastpuzzle.cipher.codeword.engine.explanation import GRADES, Explanation, Step
from fastpuzzle.cipher.codeword.engine.keys import KeyFinder, count_unknown
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.text.letters import upper

EASY, MEDIUM, HARD = range(3)
_MOST_OPEN_IF_EASY = 4  # different numbers of a word that are not yet known
_WORDS_TO_NAME = 4
_KEYS_TO_COMPARE = 100
MOST_WORDS_IN_MIND = 30


class _Word(NamedTuple):
    """A word that still has open numbers, and what fits it."""

    position: int
    numbers: tuple[int, ...]
    open_numbers: list[int]
    fitting: int
    """How many listed words fit."""
    examples: list[int]
    """The ids of the first few of them."""
    letters: dict[int, int]
    """For each open number, a bit for each letter that some fitting word gives it."""


class _Deduction(NamedTuple):
    level: int
    numbers: list[int]
    position: int | None
    reason: str


class Explainer:
    def __init__(
        self, finder: KeyFinder, puzzle: EncodedPuzzle, max_unknown: int, watch: Watch
    ) -> None:
        self._finder = finder
        self._puzzle = puzzle
        self._watch = watch
        solution = finder.solve(puzzle, max_unknown, watch)
        self._key = solution.letters
        self._answers = solution.spell(puzzle.words)
        self._unknown = count_unknown(puzzle, solution.unknown)
        self._known = finder.hints_of(puzzle)
        self._search = finder.new_search(puzzle, {}, watch)
        self._numbers = puzzle.numbering.numbers()
        first_positions: dict[tuple[int, ...], int] = {}
        for position, numbers in enumerate(puzzle.words):
            first_positions.setdefault(numbers, position)
        # Each distinct listed word: its index in the search, its position, and its numbers.
        self._listed = []
        for index, (numbers, position) in enumerate(first_positions.items()):
            if position not in solution.unknown:
                self._listed.append((index, position, numbers))

    def explain(self) -> Explanation:
        steps = []
        hardest = EASY
        while self._key.keys() - self._known.keys():
            self._watch.check()
            level, numbers, position, reason = self._easiest()
            letters = {number: self._key[number] for number in sorted(numbers)}
            steps.append(Step(tuple(letters.items()), position, reason))
            self._known |= letters
            hardest = max(hardest, level)
        return Explanation(tuple(steps), GRADES[hardest])

    def _easiest(self) -> _Deduction:
        words = []
        for word in self._open_words():
            if deduction := self._from_one_word(word):
                return deduction
            words.append(word)
        if not words:
            (number,) = self._key.keys() - self._known.keys()
            reason = f"Only {self._capitals(self._key[number])} is left for {number}."
            return _Deduction(EASY, [number], None, reason)
        if deduction := self._from_several_words(words):
            return deduction
        return self._by_trial(words)

    def _open_words(self) -> Iterator[_Word]:
        """The unfinished words: those with the fewest open numbers first, then the longest."""
        values = self._finder.values(self._puzzle, self._known)
        words = []
        for index, position, numbers in self._listed:
            open_numbers = [n for n in dict.fromkeys(numbers) if n not in self._known]
            if open_numbers:
                order = len(open_numbers), -len(numbers)
                words.append((order, index, position, numbers, open_numbers))
        for _, index, position, numbers, open_numbers in sorted(words):
            fitting, examples, by_symbol = self._search.survey(index, values, _WORDS_TO_NAME)
            letters = {self._numbers[symbol]: bits for symbol, bits in by_symbol.items()}
            yield _Word(position, numbers, open_numbers, fitting, examples, letters)

    def _from_one_word(self, word: _Word) -> _Deduction | None:
        level = EASY if len(word.open_numbers) <= _MOST_OPEN_IF_EASY else MEDIUM
        if word.fitting == 1:
            reason = f"Only {self._answer(word)} fits {self._shown(word)}."
            return _Deduction(level, word.open_numbers, word.position, reason)
        agreed = [n for n in word.open_numbers if word.letters[n].bit_count() == 1]
        if not agreed or word.fitting > MOST_WORDS_IN_MIND:
            return None
        if word.fitting > _WORDS_TO_NAME:
            level = MEDIUM
            which = f"The {word.fitting} words that fit {self._shown(word)} all"
        else:
            examples = list(map(self._capitals, self._familiar_first(word.examples)))
            which = f"Only {_joined_with_and(examples)} fit {self._shown(word)}, and they"
        return _Deduction(level, agreed, word.position, f"{which} have {self._pairs(agreed)}.")

    def _from_several_words(self, words: list[_Word]) -> _Deduction | None:
        open_numbers = chain.from_iterable(word.open_numbers for word in words)
        for number in dict.fromkeys(open_numbers):
            containing = [word for word in words if number in word.open_numbers]
            containing.sort(key=lambda word: word.letters[number].bit_count())
            for some in containing[:1], containing[:2], containing[:3]:
                common_letters = reduce(and_, (word.letters[number] for word in some))
                if common_letters.bit_count() == 1:
                    letter = self._capitals(self._key[number])
                    shown = list(map(self._shown, some))
                    reason = (
                        f"Only {letter} for {number} leaves a word for {_joined_with_and(shown)}."
                    )
                    return _Deduction(MEDIUM, [number], some[0].position, reason)
        return None

    def _by_trial(self, words: list[_Word]) -> _Deduction:
        word = min(words, key=lambda word: word.fitting)
        keys = self._finder.keys(self._puzzle, self._unknown, self._watch, dict(self._known))
        has_rival = any(
            key.spell((word.numbers,))[0] != self._answers[word.position]
            for key in islice(keys, _KEYS_TO_COMPARE)
        )
        reason = f"Of the {word.fitting:,} words that fit {self._shown(word)}, "
        if has_rival:
            reason += f"take {self._answer(word)}, though another leads to a key too."
        else:
            reason += f"trying each shows that {self._answer(word)} lets the others be finished."
        return _Deduction(HARD, word.open_numbers, word.position, reason)

    def _familiar_first(self, ids: list[int]) -> list[str]:
        words = list(map(self._finder.spelt, ids))
        lexicon = self._finder.lexicon
        shares = lexicon.frequencies
        if shares is None:
            return words
        return sorted(words, key=lambda word: -shares[lexicon.index(word)])

    def _capitals(self, text: str) -> str:
        return upper(text, self._finder.turkic)

    def _answer(self, word: _Word) -> str:
        return self._capitals(self._answers[word.position])

    def _shown(self, word: _Word) -> str:
        """Such as "Q 21 I Z Z 5 D"."""
        return " ".join(self._capitals(self._known.get(n, str(n))) for n in word.numbers)

    def _pairs(self, numbers: list[int]) -> str:
        return _joined_with_and([f"{self._capitals(self._key[n])} for {n}" for n in numbers])


def _joined_with_and(things: list[str]) -> str:
    *others, last = things
    return f"{', '.join(others)} and {last}" if others else last
