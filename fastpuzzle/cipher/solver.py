"""CodewordSolver, and the solutions that it finds."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from fastpuzzle import options, svg, threads
from fastpuzzle._core import CodedWords
from fastpuzzle._watch import Watch, timed
from fastpuzzle.cipher._codeword import KeySearch
from fastpuzzle.cipher._patterns import FOREIGN_CODE, OPEN_CODE, PatternIndex
from fastpuzzle.cipher.codeword import Codeword
from fastpuzzle.errors import NoSolutionError, counted
from fastpuzzle.letters import MAX_LETTERS, as_written, letter_table, letters_of
from fastpuzzle.lexicon import Lexicon, lexicon_or_english
from fastpuzzle.stored import Stored, Value

_ALL = 2**63 - 1


class CodewordSolution(Value, svg.Drawn):
    """A key, and the puzzle's words under it."""

    __slots__ = ("_key", "_puzzle", "_unknown")

    def __init__(
        self, puzzle: Codeword, key: tuple[tuple[int, str], ...], unknown: tuple[int, ...]
    ) -> None:
        self._puzzle, self._key, self._unknown = puzzle, key, unknown

    def _inputs(self) -> tuple[Any, ...]:
        return self._puzzle, self._key, self._unknown

    @property
    def key(self) -> dict[int, str]:
        """The letter of each number that is settled."""
        return dict(self._key)

    @property
    def words(self) -> tuple[str, ...]:
        """The words in puzzle order, with ? for a number that is not settled."""
        key = self.key
        return tuple(as_written("".join([key.get(n, "?") for n in w])) for w in self._puzzle._words)

    @property
    def unknown(self) -> tuple[int, ...]:
        """The positions in `words` of those that the word list lacks."""
        return self._unknown

    def _draw(self) -> str:
        from fastpuzzle.cipher.drawing import draw

        return draw(self._puzzle, self.key, self._unknown)

    def __repr__(self) -> str:
        words = self.words
        shown = " ".join(words[:6]) + (" ..." if len(words) > 6 else "")
        total = counted(len(words), "word")
        return f"<CodewordSolution: {shown} ({total}, {len(self._unknown)} unknown)>"


class CodewordSolver(Stored):
    """Finds one-to-one keys under which a puzzle's words are in the lexicon.

    Up to `max_unknown` different words may be missing from it. Only the keys with the fewest
    missing are solutions.
    """

    __slots__ = ("__weakref__", "_codes", "_index", "_letters", "_lexicon")

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self._lexicon = lexicon_or_english(lexicon)
        self._letters = letters_of(self._lexicon._packed.characters())
        self._codes = {letter: code for code, letter in enumerate(self._letters)}
        words = CodedWords(self._lexicon._packed.text, letter_table(self._codes))
        self._index = PatternIndex(words, len(self._letters))

    def _inputs(self) -> tuple[Any, ...]:
        return (self._lexicon,)

    def solve(
        self, puzzle: Codeword, *, max_unknown: int = 0, timeout: float | None = None
    ) -> CodewordSolution:
        """The first solution. Raises NoSolutionError if there is none."""
        solution = next(self.solutions(puzzle, max_unknown=max_unknown, timeout=timeout), None)
        if solution is None:
            raise no_key(max_unknown)
        return solution

    def solutions(
        self, puzzle: Codeword, *, max_unknown: int = 0, timeout: float | None = None
    ) -> Iterator[CodewordSolution]:
        """Every solution, each found when it is asked for."""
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
        """How many solutions there are, up to `limit`. `limit=2` tests uniqueness."""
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
        """The first solution of each puzzle, or None for one that is proved to have none."""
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
        values = bytearray([OPEN_CODE]) * MAX_LETTERS
        for number, letter in puzzle._hints.items():
            values[puzzle._numbering.add(number)] = self._codes.get(letter, FOREIGN_CODE)
        words = tuple(dict.fromkeys(puzzle._encoded))
        search = KeySearch(self._index, words, bytes(values), watch)
        for allowance in range(min(max_unknown, len(words)) + 1):
            search.start(allowance)
            if search.advance(1, watch):
                return search
        return None

    def _solution(self, puzzle: Codeword, values: bytes, unknown: set[bytes]) -> CodewordSolution:
        numbers = puzzle._numbering.numbers()
        settled = zip(numbers, values, strict=False)
        key = {n: self._letters[code] for n, code in settled if code < FOREIGN_CODE} | puzzle._hints
        if len(key) == len(numbers) - 1:
            spare = set(self._letters).difference(key.values())
            if len(spare) == 1:
                key[min(set(numbers).difference(key))] = spare.pop()
        positions = tuple(i for i, word in enumerate(puzzle._encoded) if word in unknown)
        return CodewordSolution(puzzle, tuple(sorted(key.items())), positions)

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
