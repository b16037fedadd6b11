"""CryptogramSolver: reads a text in which each sign stands for a letter."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Self

from fastpuzzle.cipher.cryptogram.analysis import Analysis, ReadingRequest, analyse
from fastpuzzle.cipher.cryptogram.decryption import Decryption
from fastpuzzle.cipher.cryptogram.engine.forms import Symbols
from fastpuzzle.cipher.cryptogram.engine.model import Model, english_model, model_from
from fastpuzzle.cipher.hints import hint_pairs
from fastpuzzle.errors import counted, placed, warn
from fastpuzzle.runtime import options, threads
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.stored import Stored
from fastpuzzle.words.lexicon import Lexicon, lexicon_or_english

OUT_OF_TIME = "The time ran out, so this is only the best reading so far."
_ENGLISH = Lazy(english_model)


class CryptogramSolver(Stored):
    """Reads texts in which each sign stands for a letter, with or without spaces.

    Args:
        lexicon: The words, which count by their frequencies if it has any. By default, readings are
            ranked by the bundled English model, which loads on first use.
        ignore_accents: Take é for e and ß for ss, in the words and in the text.

    >>> CryptogramSolver().solve("Ju't b mpoh xbz up uif upq pg uijt npvoubjo.").text
    "It's a long way to the top of this mountain."
    """

    __slots__ = ("__weakref__", "_ignore_accents", "_lexicon", "_model")
    _stored_as = "CryptogramSolver", 2

    def __init__(self, lexicon: Lexicon | None = None, *, ignore_accents: bool = False) -> None:
        self._ignore_accents = options.flag("ignore_accents", ignore_accents)
        self._lexicon: Lexicon | None = None
        self._model = _ENGLISH
        if lexicon is not None:
            self._lexicon = lexicon_or_english(lexicon)
            self._model = Lazy(partial(model_from, lexicon, self._ignore_accents))

    def _inputs(self) -> tuple[Any, ...]:
        return self._lexicon, self._ignore_accents

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        return cls(inputs[0], ignore_accents=any(inputs[1:]))  # Format 1 has only the lexicon.

    def solve(
        self,
        text: str,
        *,
        hints: Mapping[Any, str] | None = None,
        crib: str | None = None,
        spaces: bool | None = None,
        symbols: Symbols | None = None,
        timeout: float | None = None,
    ) -> Decryption:
        """Find the likeliest reading.

        Args:
            text: The cryptogram. A line such as "Clue: X=T" is a hint.
            hints: The plain letters of some signs, such as {"X": "e"} or {"UIF": "the"}.
            crib: A word or a phrase that occurs somewhere.
            spaces: False if the text's gaps mean nothing; the words are then found. By default
                that is assumed for six or more equal groups, or a run of over 30 signs.
            symbols: What the signs are: "letters" in either case, "cased" letters, "all" but white
                space, or "numbers". By default it is told from the text.
            timeout: After this many seconds the best so far comes back, with a warning.

        Returns:
            A Decryption.

        Raises:
            InputError: A text has no signs or is past a limit, or a hint or the crib cannot hold.
        """
        return self.rank(
            text, top=1, hints=hints, crib=crib, spaces=spaces, symbols=symbols, timeout=timeout
        )[0]

    def rank(
        self,
        text: str,
        *,
        top: int = 5,
        hints: Mapping[Any, str] | None = None,
        crib: str | None = None,
        spaces: bool | None = None,
        symbols: Symbols | None = None,
        timeout: float | None = None,
    ) -> list[Decryption]:
        """Find the few likeliest readings.

        Args:
            text: The cryptogram. A line such as "Clue: X=T" is a hint.
            top: The most readings to give.
            hints: The plain letters of some signs, such as {"X": "e"} or {"UIF": "the"}.
            crib: A word or a phrase that occurs somewhere.
            spaces: False if the text's gaps mean nothing; the words are then found. By default
                that is assumed for six or more equal groups, or a run of over 30 signs.
            symbols: What the signs are: "letters" in either case, "cased" letters, "all" but white
                space, or "numbers". By default it is told from the text.
            timeout: After this many seconds the best so far comes back, with a warning.

        Returns:
            A list of different Decryptions, the likeliest first.

        Raises:
            InputError: A text has no signs or is past a limit, or a hint or the crib cannot hold.
        """
        watch = options.watch_for(timeout)
        request = ReadingRequest(
            top, list(hint_pairs(hints)), crib, spaces, symbols, self._ignore_accents
        ).checked()
        analysis = analyse(self._model(), options.instance("text", text, str), request, watch)
        if analysis.timed_out:
            warn(OUT_OF_TIME)
        return analysis.readings

    def solve_many(
        self,
        texts: Iterable[str],
        *,
        spaces: bool | None = None,
        symbols: Symbols | None = None,
        timeout: float | None = None,
        workers: int = 1,
    ) -> list[Decryption]:
        """Find the likeliest reading of each of many texts, which have keys of their own.

        Args:
            texts: An iterable of cryptograms.
            spaces: False if the text's gaps mean nothing; the words are then found. By default
                that is assumed for six or more equal groups, or a run of over 30 signs.
            symbols: What the signs are: "letters" in either case, "cased" letters, "all" but white
                space, or "numbers". By default it is told from the text.
            timeout: After this many seconds the best so far comes back, with a warning.
            workers: How many threads to use; -1 means all cores.

        Returns:
            A list with a Decryption for each text.

        Raises:
            InputError: A text has no signs or is past a limit, or a hint or the crib cannot hold.
        """
        watch = options.watch_for(timeout)
        request = ReadingRequest(1, [], None, spaces, symbols, self._ignore_accents).checked()
        if isinstance(texts, str):
            raise TypeError("texts must be many texts, not one str. For one, call solve.")
        batch = [options.instance("each text", text, str) for text in texts]

        def read(at: int) -> Analysis:
            with placed(f"texts[{at}]"):
                return analyse(self._model(), batch[at], request, watch.for_this_thread())

        found = threads.run_all(read, range(len(batch)), threads.thread_count(workers))
        if late := sum(analysis.timed_out for analysis in found):
            warn(f"The time ran out, so {counted(late, 'text')} got only the best reading so far.")
        return [analysis.readings[0] for analysis in found]

    def __repr__(self) -> str:
        if self._lexicon is None:
            return "<CryptogramSolver of the English model>"
        return f"<CryptogramSolver of {counted(len(self._lexicon), 'word')}>"


def model_of(solver: CryptogramSolver) -> Model:
    return solver._model()
