"""CodewordSolver: finds the keys of a codeword."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from typing import Any

from fastpuzzle.cipher.codeword.engine.advice import check_guesses, doubtful_hints, fitting_words
from fastpuzzle.cipher.codeword.engine.encoded import EncodedPuzzle, Key
from fastpuzzle.cipher.codeword.engine.explaining import Explainer
from fastpuzzle.cipher.codeword.engine.explanation import Explanation
from fastpuzzle.cipher.codeword.engine.keys import KeyFinder
from fastpuzzle.cipher.codeword.puzzle import Codeword
from fastpuzzle.cipher.codeword.solution import CodewordSolution
from fastpuzzle.errors import counted
from fastpuzzle.runtime import options, threads
from fastpuzzle.runtime._watch import timed
from fastpuzzle.stored import Stored
from fastpuzzle.words.lexicon import Lexicon, lexicon_or_english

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

    __slots__ = ("__weakref__", "_finder")
    _stored_as = "CodewordSolver", 1

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self._finder = KeyFinder(lexicon_or_english(lexicon))

    def _inputs(self) -> tuple[Any, ...]:
        return (self._finder.lexicon,)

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
        encoded = _checked(puzzle, max_unknown)
        key = self._finder.solve(encoded, max_unknown, options.watch_for(timeout))
        return self._solution(puzzle, key)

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
        keys = partial(self._finder.keys, _checked(puzzle, max_unknown), max_unknown)
        return (self._solution(puzzle, key) for key in timed(keys, options.seconds(timeout)))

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
            limit: Stop at this number; 2 tests whether the key is unique.
            max_unknown: How many different words the list may lack. Only the keys that leave the
                fewest such words are solutions.
            timeout: The most seconds to search.

        Returns:
            The number of solutions, up to `limit`.

        Raises:
            SearchTimeout: The time ran out.
        """
        watch = options.watch_for(timeout)
        encoded = _checked(puzzle, max_unknown)
        most = _ALL
        if limit is not None:
            most = min(options.whole_number("limit", limit), _ALL)
        hints = self._finder.hints_of(encoded)
        if most == 0:
            return 0
        search = self._finder.first_key(encoded, hints, max_unknown, watch)
        if search is None:
            return 0
        return 1 + search.advance(most - 1, watch)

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
        thread_count = threads.thread_count(workers)
        shard_size = len(batch) // (32 * thread_count) + 1

        def solve_shard(start: int) -> list[CodewordSolution | None]:
            own_watch = watch.for_this_thread()
            solutions: list[CodewordSolution | None] = []
            for puzzle in batch[start : start + shard_size]:
                key = self._finder.find(puzzle._encoded, max_unknown, own_watch)
                solutions.append(None if key is None else self._solution(puzzle, key))
            return solutions

        shards = threads.run_all(solve_shard, range(0, len(batch), shard_size), thread_count)
        return list(chain.from_iterable(shards))

    def fits(
        self, word: Iterable[int | str], *, hints: Mapping[int, str] | None = None
    ) -> list[str]:
        """List the words that fit one word of a puzzle.

        Different numbers are different letters, and none is a letter that is given or hinted.

        Args:
            word: Its numbers and known letters.
            hints: The letters of other numbers of the puzzle, or of these.

        Returns:
            The words, in lexicon order.

        Raises:
            InputError: The word is empty or too long, or the hints disagree.

        >>> CodewordSolver(Lexicon(["saber", "sever", "sneer"])).fits(["s", 20, 4, "e", "r"])
        ['saber']
        """
        return fitting_words(self._finder, word, hints)

    def check(
        self,
        puzzle: Codeword,
        guesses: Mapping[int, str],
        *,
        max_unknown: int = 0,
        timeout: float | None = None,
    ) -> dict[int, bool | None]:
        """Check some guesses, each on its own, without giving other letters away.

        Args:
            puzzle: A Codeword.
            guesses: The letters of some numbers.
            max_unknown: How many different words the list may lack.
            timeout: The most seconds to search.

        Returns:
            For each guess, True if every key agrees, False if none does, or else None.

        Raises:
            InputError: The puzzle has no such number.
            NoSolutionError: It has no key.
            SearchTimeout: The time ran out.
        """
        encoded = _checked(puzzle, max_unknown)
        return check_guesses(
            self._finder, encoded, guesses, max_unknown, options.watch_for(timeout)
        )

    def explain(
        self, puzzle: Codeword, *, max_unknown: int = 0, timeout: float | None = None
    ) -> Explanation:
        """Solve a puzzle as a person would, the easiest step first.

        Args:
            puzzle: A Codeword.
            max_unknown: How many different words the list may lack.
            timeout: The most seconds to search.

        Returns:
            An Explanation, with the steps to the key of `solve`, and a grade.

        Raises:
            NoSolutionError: There is no key.
            SearchTimeout: The time ran out.

        >>> CodewordSolver().explain(Codeword([[1, 2, 2, 3, 3, 4, 4, 5, 4, 6]])).steps[0].reason
        'Only BOOKKEEPER fits 1 2 2 3 3 4 4 5 4 6.'
        """
        encoded = _checked(puzzle, max_unknown)
        return Explainer(self._finder, encoded, max_unknown, options.watch_for(timeout)).explain()

    def _solution(self, puzzle: Codeword, key: Key) -> CodewordSolution:
        letters = tuple(sorted(key.letters.items()))
        respelt = tuple(key.respelt.items())
        return CodewordSolution(puzzle, letters, key.unknown, self._finder.turkic, respelt)

    def __repr__(self) -> str:
        return f"<CodewordSolver of {counted(len(self._finder.lexicon), 'word')}>"


def hints_in_doubt(solver: CodewordSolver, puzzle: Codeword, most_unknown: int) -> dict[int, int]:
    return doubtful_hints(solver._finder, puzzle._encoded, most_unknown)


def is_turkic(solver: CodewordSolver) -> bool:
    """Whether İ is the capital of i in the solver's words."""
    return solver._finder.turkic


def _checked(puzzle: Codeword, max_unknown: int) -> EncodedPuzzle:
    options.whole_number("max_unknown", max_unknown)
    return options.instance("puzzle", puzzle, Codeword)._encoded
