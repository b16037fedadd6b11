"""Solves a codeword as a person would, always by the easiest deduction that there is."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice
from operator import and_
from typing import NamedTuple

from fastpuzzle.cipher.codeword.core.encoded import EncodedPuzzle
from fastpuzzle.cipher.codeword.solving.explanation import GRADES, Explanation, Step
from fastpuzzle.cipher.codeword.solving.keys import KeyFinder, count_unknown
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.text.letters import upper

EASY, MEDIUM, HARD = range(3)
_MOST_OPEN_IF_EASY = 4  # different numbers of a word that are not yet known
_WORDS_TO_NAME = 4
_KEYS_TO_COMPARE = 100
_MOST_WORDS_IN_MIND = 30


class _Word(NamedTuple):
    """A word that still has open numbers, and what fits it."""

    position: int
    numbers: tuple[int, ...]
    open_numbers: list[int]
    fitting: int
    examples: list[int]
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
        self._finder, self._puzzle, self._watch = finder, puzzle, watch
        solution = finder.solve(puzzle, max_unknown, watch)
        self._key, self._answers = solution.letters, solution.spell(puzzle.words)
        self._unknown = count_unknown(puzzle, solution.unknown)
        self._known = finder.hints_of(puzzle)
        self._search = finder.new_search(puzzle, {}, watch)
        self._numbers = puzzle.numbering.numbers()
        firsts: dict[tuple[int, ...], int] = {}
        for position, numbers in enumerate(puzzle.words):
            firsts.setdefault(numbers, position)
        self._listed = [
            (at, position, numbers)
            for at, (numbers, position) in enumerate(firsts.items())
            if position not in solution.unknown
        ]

    def explain(self) -> Explanation:
        steps, hardest = [], EASY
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
        return self._from_several_words(words) or self._by_trial(words)

    def _open_words(self) -> Iterator[_Word]:
        """Those with the fewest open numbers first, and among them those with the most squares."""
        values = self._finder.values(self._puzzle, self._known)
        words = [
            (open_numbers, at, position, numbers)
            for at, position, numbers in self._listed
            if (open_numbers := [n for n in dict.fromkeys(numbers) if n not in self._known])
        ]
        words.sort(key=lambda word: (len(word[0]), -len(word[3])))
        for open_numbers, at, position, numbers in words:
            fitting, examples, by_symbol = self._search.survey(at, values, _WORDS_TO_NAME)
            letters = {self._numbers[symbol]: bits for symbol, bits in by_symbol.items()}
            yield _Word(position, numbers, open_numbers, fitting, examples, letters)

    def _from_one_word(self, word: _Word) -> _Deduction | None:
        level = EASY if len(word.open_numbers) <= _MOST_OPEN_IF_EASY else MEDIUM
        if word.fitting == 1:
            reason = f"Only {self._answer(word)} fits {self._shown(word)}."
            return _Deduction(level, word.open_numbers, word.position, reason)
        agreed = [n for n in word.open_numbers if word.letters[n].bit_count() == 1]
        if not agreed or word.fitting > _MOST_WORDS_IN_MIND:
            return None
        examples = list(map(self._capitals, self._familiar_first(word.examples)))
        which = f"Only {_listed(examples)} fit {self._shown(word)}, and they"
        if word.fitting > _WORDS_TO_NAME:
            which, level = f"The {word.fitting} words that fit {self._shown(word)} all", MEDIUM
        return _Deduction(level, agreed, word.position, f"{which} have {self._pairs(agreed)}.")

    def _from_several_words(self, words: list[_Word]) -> _Deduction | None:
        for number in dict.fromkeys(n for word in words for n in word.open_numbers):
            holders = [word for word in words if number in word.open_numbers]
            holders.sort(key=lambda word: word.letters[number].bit_count())
            for some in holders[:1], holders[:2], holders[:3]:
                if reduce(and_, (word.letters[number] for word in some)).bit_count() == 1:
                    letter, shown = self._capitals(self._key[number]), list(map(self._shown, some))
                    reason = f"Only {letter} for {number} leaves a word for {_listed(shown)}."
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
        words, lexicon = list(map(self._finder.spelt, ids)), self._finder.lexicon
        if (shares := lexicon.frequencies) is None:
            return words
        return sorted(words, key=lambda word: -shares[lexicon.index(word)])

    def _capitals(self, text: str) -> str:
        return upper(text, self._finder.turkic)

    def _answer(self, word: _Word) -> str:
        return self._capitals(self._answers[word.position])

    def _shown(self, word: _Word) -> str:
        """Such as "Q 21 I Z Z 5 D"."""
        return " ".join(self._capitals(self._known.get(n) or str(n)) for n in word.numbers)

    def _pairs(self, numbers: list[int]) -> str:
        return _listed([f"{self._capitals(self._key[n])} for {n}" for n in numbers])


def _listed(things: list[str]) -> str:
    *others, last = things
    return f"{', '.join(others)} and {last}" if others else last
