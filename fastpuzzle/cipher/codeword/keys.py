"""A word list made ready for codewords, and the search for one puzzle's keys in it."""

from collections.abc import Iterator, Mapping

from fastpuzzle.cipher._patterns import FOREIGN_CODE, OPEN_CODE, PatternIndex
from fastpuzzle.cipher.codeword._search import KeySearch
from fastpuzzle.cipher.codeword.puzzle import Codeword, encoding_of, hints_of
from fastpuzzle.cipher.codeword.solution import CodewordSolution
from fastpuzzle.errors import NoSolutionError, counted
from fastpuzzle.runtime._limits import MAX_LETTERS
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.words._coded import CodedWords
from fastpuzzle.words.coding import choose_letters, letter_table, plainly_spelt
from fastpuzzle.words.lexicon import Lexicon, as_listed, is_turkic, packed_words


class KeyFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.turkic = lexicon, is_turkic(lexicon)
        self.packed = plainly_spelt(packed_words(lexicon))
        self.letters = choose_letters(self.packed, {})
        self.codes = {letter: code for code, letter in enumerate(self.letters)}
        self.words = CodedWords(self.packed.text, letter_table(self.codes))
        self._index = PatternIndex(self.words, len(self.letters))

    def values(self, puzzle: Codeword, letters: Mapping[int, str]) -> bytes:
        """The letters of some of a puzzle's numbers, as a kernel's key."""
        numbering, _ = encoding_of(puzzle)
        values = bytearray([OPEN_CODE]) * MAX_LETTERS
        for number, letter in letters.items():
            values[numbering.add(number)] = self.codes.get(letter, FOREIGN_CODE)
        return bytes(values)

    def new_search(self, puzzle: Codeword, hints: Mapping[int, str], watch: Watch) -> KeySearch:
        """Its words are the puzzle's different ones, in order."""
        words = tuple(dict.fromkeys(encoding_of(puzzle)[1]))
        return KeySearch(self._index, words, self.values(puzzle, hints), watch)

    def first_key(
        self, puzzle: Codeword, hints: Mapping[int, str], max_unknown: int, watch: Watch
    ) -> KeySearch | None:
        """A search that stands at the first of the keys with the fewest unknown words, if any."""
        search = self.new_search(puzzle, hints, watch)
        for allowance in range(min(max_unknown, len(encoding_of(puzzle)[1])) + 1):
            search.start(allowance)
            if search.advance(1, watch):
                return search
        return None

    def solutions(
        self, puzzle: Codeword, max_unknown: int, watch: Watch, hints: dict[int, str] | None = None
    ) -> Iterator[CodewordSolution]:
        """Any `hints` take the place of the puzzle's own."""
        watch.check()
        hints = hints_of(puzzle, self.turkic) if hints is None else hints
        search = self.first_key(puzzle, hints, max_unknown, watch)
        while search:
            yield self._solution(puzzle, hints, *search.current())
            if not search.advance(1, watch):
                break

    def solve(self, puzzle: Codeword, max_unknown: int, watch: Watch) -> CodewordSolution:
        solution = next(self.solutions(puzzle, max_unknown, watch), None)
        if solution is None:
            raise no_key(max_unknown)
        return solution

    def spelt(self, word_id: int) -> str:
        return as_listed(self.lexicon, self.packed.word(word_id))

    def _solution(
        self, puzzle: Codeword, hints: dict[int, str], values: bytes, unknown: set[bytes]
    ) -> CodewordSolution:
        numbering, encoded = encoding_of(puzzle)
        numbers = numbering.numbers()
        settled = zip(numbers, values, strict=False)
        key = {n: self.letters[code] for n, code in settled if code < FOREIGN_CODE} | hints
        if len(key) == len(numbers) - 1:
            spare = set(self.letters).difference(key.values())
            if len(spare) == 1:
                key[min(set(numbers).difference(key))] = spare.pop()
        positions = tuple(i for i, word in enumerate(encoded) if word in unknown)
        respelt = {}
        for word in puzzle.words if self.packed is not packed_words(self.lexicon) else ():
            plain = "".join(key.get(number, "?") for number in word)
            respelt[plain] = as_listed(self.lexicon, plain)
        pairs = tuple(sorted(key.items()))
        return CodewordSolution(puzzle, pairs, positions, self.turkic, tuple(respelt.items()))


def count_unknown(puzzle: Codeword, solution: CodewordSolution) -> int:
    """The different words that the list lacks."""
    words = puzzle.words
    return len({words[position] for position in solution.unknown})


def no_key(max_unknown: int) -> NoSolutionError:
    problem = "No key makes every word a listed word."
    if max_unknown:
        problem = f"Every key leaves more than {counted(max_unknown, 'word')} that the list lacks."
    return NoSolutionError(
        f"{problem} Check the numbers and the hints, "
        "or allow more unlisted words with max_unknown= (--max-unknown)."
    )
