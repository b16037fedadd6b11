"""CodewordSolver: finds the keys of a codeword."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from fastpuzzle.cipher._patterns import FOREIGN_CODE, OPEN_CODE, PatternIndex
from fastpuzzle.cipher.codeword._search import KeySearch
from fastpuzzle.cipher.codeword.puzzle import Codeword, encoding_of, hints_of
from fastpuzzle.cipher.codeword.solution import CodewordSolution
from fastpuzzle.errors import NoSolutionError, counted
from fastpuzzle.runtime import options, threads
from fastpuzzle.runtime._limits import MAX_LETTERS
from fastpuzzle.runtime._watch import Watch, timed
from fastpuzzle.stored import Stored
from fastpuzzle.words._coded import CodedWords
from fastpuzzle.words.coding import choose_letters, letter_table, plainly_spelt
from fastpuzzle.words.lexicon import Lexicon, as_listed, is_turkic, lexicon_or_english, packed_words

_ALL = 2**63 - 1


class CodewordSolver(Stored):
    """Finds one-to-one keys under which a puzzle's words are listed words.

    Args:
        lexicon: The words; by default the bundled English list.

    Raises:
        InputError: The lexicon has too many different letters.

    >>> CodewordSolver().solve(Codeword([[1, 2, 2, 3, 3, 4, 4, 5, 4, 6]])).words
    ('bookkeeper',)
    """

    __slots__ = ("__weakref__", "_codes", "_has_finals", "_index", "_letters", "_lexicon")
    _stored_as = "CodewordSolver", 1

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self._lexicon = lexicon_or_english(lexicon)
        packed = plainly_spelt(packed_words(self._lexicon))
        self._has_finals = packed is not packed_words(self._lexicon)
        self._letters = choose_letters(packed, {})
        self._codes = {letter: code for code, letter in enumerate(self._letters)}
        words = CodedWords(packed.text, letter_table(self._codes))
        self._index = PatternIndex(words, len(self._letters))

    def _inputs(self) -> tuple[Any, ...]:
        return (self._lexicon,)

    def solve(
        self, puzzle: Codeword, *, max_unknown: int = 0, timeout: float | None = None
    ) -> CodewordSolution:
        """Find one solution.

        Args:
            puzzle: A Codeword.
            max_unknown: How many different words the list may lack. Only the keys that leave the
                fewest such words are solutions.
            timeout: The most seconds to search.

        Returns:
            The first CodewordSolution.

        Raises:
            NoSolutionError: There is none.
            SearchTimeout: The time ran out.
        """
        solution = next(self.solutions(puzzle, max_unknown=max_unknown, timeout=timeout), None)
        if solution is None:
            raise no_key(max_unknown)
        return solution

    def solutions(
        self, puzzle: Codeword, *, max_unknown: int = 0, timeout: float | None = None
    ) -> Iterator[CodewordSolution]:
        """Find every solution, each when it is asked for.

        Args:
            puzzle: A Codeword.
            max_unknown: How many different words the list may lack. Only the keys that leave the
                fewest such words are solutions.
            timeout: The most seconds to search, not counting the time between solutions.

        Returns:
            An iterator of CodewordSolutions with distinct keys.

        Raises:
            SearchTimeout: The time ran out.
        """
        _check(puzzle, max_unknown)
        return timed(partial(self._solutions, puzzle, max_unknown), options.seconds(timeout))

    def count(
        self,
        puzzle: Codeword,
        *,
        limit: int | None = None,
        max_unknown: int = 0,
        timeout: float | None = None,
    ) -> int:
        """Count the solutions.

        Args:
            puzzle: A Codeword.
            limit: Stop at so many; 2 tests whether the key is unique.
            max_unknown: How many different words the list may lack. Only the keys that leave the
                fewest such words are solutions.
            timeout: The most seconds to search.

        Returns:
            The number of solutions, up to `limit`.

        Raises:
            SearchTimeout: The time ran out.
        """
        watch = options.watch_for(timeout)
        _check(puzzle, max_unknown)
        most = _ALL if limit is None else min(options.whole_number("limit", limit), _ALL)
        search = self._search_to_first_key(puzzle, max_unknown, watch) if most else None
        return 1 + search.advance(most - 1, watch) if search else 0

    def solve_many(
        self,
        puzzles: Iterable[Codeword],
        *,
        max_unknown: int = 0,
        timeout: float | None = None,
        workers: int = 1,
    ) -> list[CodewordSolution | None]:
        """Find one solution of each of many puzzles.

        Args:
            puzzles: An iterable of Codewords.
            max_unknown: How many different words the list may lack. Only the keys that leave the
                fewest such words are solutions.
            timeout: The most seconds for them all.
            workers: How many threads to use; -1 means all cores.

        Returns:
            A list of CodewordSolutions, with None for a puzzle that has none.

        Raises:
            SearchTimeout: The time ran out.
        """
        watch = options.watch_for(timeout)
        options.whole_number("max_unknown", max_unknown)
        if isinstance(puzzles, str):
            raise TypeError("puzzles must be many Codewords, not a str")
        batch = [options.instance("each puzzle", puzzle, Codeword) for puzzle in puzzles]
        count = threads.thread_count(workers)
        step = len(batch) // (32 * count) + 1

        def solve_some(start: int) -> list[CodewordSolution | None]:
            own_watch = watch.for_this_thread()
            return [
                next(self._solutions(puzzle, max_unknown, own_watch), None)
                for puzzle in batch[start : start + step]
            ]

        with threads.pool(min(count, len(batch))) as run:
            return [found for some in run(solve_some, range(0, len(batch), step)) for found in some]

    def _solutions(
        self, puzzle: Codeword, max_unknown: int, watch: Watch
    ) -> Iterator[CodewordSolution]:
        watch.check()
        search = self._search_to_first_key(puzzle, max_unknown, watch)
        while search:
            yield self._solution(puzzle, *search.current())
            if not search.advance(1, watch):
                break

    def _search_to_first_key(
        self, puzzle: Codeword, max_unknown: int, watch: Watch
    ) -> KeySearch | None:
        """A search that stands at the first of the keys with the fewest unknown words, if any."""
        numbering, encoded = encoding_of(puzzle)
        values = bytearray([OPEN_CODE]) * MAX_LETTERS
        for number, letter in hints_of(puzzle, is_turkic(self._lexicon)).items():
            values[numbering.add(number)] = self._codes.get(letter, FOREIGN_CODE)
        words = tuple(dict.fromkeys(encoded))
        search = KeySearch(self._index, words, bytes(values), watch)
        for allowance in range(min(max_unknown, len(words)) + 1):
            search.start(allowance)
            if search.advance(1, watch):
                return search
        return None

    def _solution(self, puzzle: Codeword, values: bytes, unknown: set[bytes]) -> CodewordSolution:
        numbering, encoded = encoding_of(puzzle)
        numbers = numbering.numbers()
        settled = zip(numbers, values, strict=False)
        key = {n: self._letters[code] for n, code in settled if code < FOREIGN_CODE}
        key |= hints_of(puzzle, is_turkic(self._lexicon))
        if len(key) == len(numbers) - 1:
            spare = set(self._letters).difference(key.values())
            if len(spare) == 1:
                key[min(set(numbers).difference(key))] = spare.pop()
        positions = tuple(i for i, word in enumerate(encoded) if word in unknown)
        respelt = {}
        for word in puzzle.words if self._has_finals else ():
            plain = "".join(key.get(number, "?") for number in word)
            respelt[plain] = as_listed(self._lexicon, plain)
        return CodewordSolution(
            puzzle,
            tuple(sorted(key.items())),
            positions,
            is_turkic(self._lexicon),
            tuple(respelt.items()),
        )

    def __repr__(self) -> str:
        return f"<CodewordSolver of {counted(len(self._lexicon), 'word')}>"


def _check(puzzle: Codeword, max_unknown: int) -> None:
    options.instance("puzzle", puzzle, Codeword)
    options.whole_number("max_unknown", max_unknown)


def no_key(max_unknown: int) -> NoSolutionError:
    but = f" but {max_unknown}" if max_unknown else ""
    return NoSolutionError(
        f"No key makes all the words{but} listed words. Check the numbers and the hints, "
        "or allow more unlisted words with max_unknown= (--max-unknown)."
    )
