"""A word list made ready for codewords, and the search for one puzzle's keys in it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial

from fastpuzzle.cipher._patterns import FOREIGN_CODE, OPEN_CODE, PatternIndex
from fastpuzzle.cipher.codeword.engine._search import KeySearch
from fastpuzzle.cipher.codeword.engine.encoded import EncodedPuzzle, Key
from fastpuzzle.cipher.hints import hints_for_list
from fastpuzzle.errors import NoSolutionError, counted
from fastpuzzle.runtime._limits import MAX_LETTERS
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.words._coded import CodedWords
from fastpuzzle.words.coding import choose_letters, letter_table, plainly_spelt
from fastpuzzle.words.lexicon import Lexicon, as_listed


class KeyFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.turkic = lexicon._turkic
        self.packed = plainly_spelt(lexicon._packed)
        self.letters = choose_letters(self.packed, {})
        self.codes = {letter: code for code, letter in enumerate(self.letters)}
        self.words = CodedWords(self.packed.text, letter_table(self.codes))
        self._index = PatternIndex(self.words, len(self.letters))
        self._pattern_counts = Lazy(partial(_count_patterns, self.packed.text))

    def look_alikes(self, word: str) -> int:
        """How many listed words repeat their letters in the same places as this one."""
        return self._pattern_counts()[_letter_pattern(word)]

    def values(self, puzzle: EncodedPuzzle, letters: Mapping[int, str]) -> bytes:
        """The letters of some of a puzzle's numbers, as a kernel's key."""
        values = bytearray([OPEN_CODE]) * MAX_LETTERS
        for number, letter in letters.items():
            values[puzzle.numbering.add(number)] = self.codes.get(letter, FOREIGN_CODE)
        return bytes(values)

    def new_search(
        self, puzzle: EncodedPuzzle, hints: Mapping[int, str], watch: Watch
    ) -> KeySearch:
        """A search over the puzzle's distinct words, in their order."""
        words = tuple(dict.fromkeys(puzzle.symbols))
        return KeySearch(self._index, words, self.values(puzzle, hints), watch)

    def first_key(
        self, puzzle: EncodedPuzzle, hints: Mapping[int, str], max_unknown: int, watch: Watch
    ) -> KeySearch | None:
        """A search that stands at the first of the keys with the fewest unknown words, if any."""
        search = self.new_search(puzzle, hints, watch)
        for allowance in range(min(max_unknown, len(puzzle.symbols)) + 1):
            search.start(allowance)
            if search.advance(1, watch):
                return search
        return None

    def keys(
        self,
        puzzle: EncodedPuzzle,
        max_unknown: int,
        watch: Watch,
        hints: dict[int, str] | None = None,
    ) -> Iterator[Key]:
        """Any `hints` take the place of the puzzle's own."""
        watch.check()
        if hints is None:
            hints = self.hints_of(puzzle)
        search = self.first_key(puzzle, hints, max_unknown, watch)
        if search is None:
            return
        while True:
            yield self._key(puzzle, hints, *search.current())
            if not search.advance(1, watch):
                break

    def find(
        self,
        puzzle: EncodedPuzzle,
        max_unknown: int,
        watch: Watch,
        hints: dict[int, str] | None = None,
    ) -> Key | None:
        """The first of `keys`, or None if there is no key."""
        return next(self.keys(puzzle, max_unknown, watch, hints), None)

    def solve(self, puzzle: EncodedPuzzle, max_unknown: int, watch: Watch) -> Key:
        key = self.find(puzzle, max_unknown, watch)
        if key is None:
            raise no_key(max_unknown)
        return key

    def hints_of(self, puzzle: EncodedPuzzle) -> dict[int, str]:
        return hints_for_list(puzzle.hints, self.turkic)

    def spelt(self, word_id: int) -> str:
        return as_listed(self.lexicon, self.packed.word(word_id))

    def _key(
        self, puzzle: EncodedPuzzle, hints: dict[int, str], values: bytes, unknown: set[bytes]
    ) -> Key:
        numbers = puzzle.numbering.numbers()
        settled = zip(numbers, values, strict=False)
        key = {n: self.letters[code] for n, code in settled if code < FOREIGN_CODE} | hints
        # The last number gets the last letter, even if no listed word settles it.
        if len(key) == len(numbers) - 1:
            spare = set(self.letters).difference(key.values())
            if len(spare) == 1:
                key[min(set(numbers).difference(key))] = spare.pop()
        positions = tuple(i for i, word in enumerate(puzzle.symbols) if word in unknown)
        respelt = {}
        has_final_forms = self.packed is not self.lexicon._packed
        if has_final_forms:
            for word in puzzle.words:
                plain = "".join(key.get(number, "?") for number in word)
                respelt[plain] = as_listed(self.lexicon, plain)
        return Key(key, positions, respelt)


def _letter_pattern(word: str) -> tuple[int, ...]:
    return tuple(map(word.index, word))


def _count_patterns(lines: bytes) -> Counter[tuple[int, ...]]:
    return Counter(map(_letter_pattern, lines.decode().split()))


def count_unknown(puzzle: EncodedPuzzle, positions: tuple[int, ...]) -> int:
    """How many different words stand at those positions."""
    return len({puzzle.symbols[position] for position in positions})


def no_key(max_unknown: int) -> NoSolutionError:
    problem = "No key makes every word a listed word."
    if max_unknown:
        problem = f"Every key leaves more than {counted(max_unknown, 'word')} that the list lacks."
    return NoSolutionError(
        f"{problem} Check the numbers and the hints, "
        "or allow more unlisted words with max_unknown= (--max-unknown)."
    )
