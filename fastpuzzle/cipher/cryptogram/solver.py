"""CryptogramSolver: reads a text in which each letter stands for another."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from fastpuzzle.cipher.cryptogram._beam import Beam
from fastpuzzle.cipher.cryptogram._fill import fill_key
from fastpuzzle.cipher.cryptogram.ciphertext import Ciphertext, Plan
from fastpuzzle.cipher.cryptogram.model import Model, english_model, uniform_model
from fastpuzzle.cipher.hints import add_hint, hint_letter, hint_pairs, hints_for_list
from fastpuzzle.errors import SearchTimeout, counted, quoted, warn
from fastpuzzle.runtime import options
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.lazy import Lazy
from fastpuzzle.stored import Stored, Value
from fastpuzzle.text.letters import normalize, without_finals
from fastpuzzle.words.lexicon import Lexicon, lexicon_or_english

MAX_TOP = 1_000

# Scores are in nats. A beam has a width, and a margin by which a key may fall behind the leader.
NARROW = 1_000, 35.0
WIDE = 6_000, 70.0
# The price of a word that the model lacks, besides that of its spelling.
UNLISTED = -10.0
# A best reading that scores worse than this calls for the wide beam.
DOUBTFUL_SCORE_PER_LETTER = -2.6
# About the most that one neighbour adds to a word's score.
PAIR_HEADROOM = 2.0
KEYS_TO_FILL = 30

_ENGLISH = Lazy(english_model)


class Decryption(Value):
    """One reading of a cryptogram."""

    __slots__ = ("_key", "_score", "_text")
    _stored_as = "Decryption", 1

    def __init__(self, text: str, key: tuple[tuple[str, str], ...], score: float) -> None:
        self._text, self._key, self._score = text, key, score

    def _inputs(self) -> tuple[Any, ...]:
        return self._text, self._key, self._score

    @property
    def text(self) -> str:
        """The plain text, with the cryptogram's case and punctuation."""
        return self._text

    @property
    def key(self) -> dict[str, str]:
        """The plain letter of each cipher letter."""
        return dict(self._key)

    @property
    def score(self) -> float:
        """Higher is likelier. It only ranks readings of one text."""
        return self._score

    def __repr__(self) -> str:
        return f"<Decryption {quoted(self._text)}, score {self._score:.1f}>"


class CryptogramSolver(Stored):
    """Reads texts in which each letter stands for another.

    Args:
        lexicon: Words to take as equally likely. By default, readings are ranked by the bundled
            English model, which loads on first use.

    >>> CryptogramSolver().solve("Ju't b mpoh xbz up uif upq pg uijt npvoubjo.").text
    "It's a long way to the top of this mountain."
    """

    __slots__ = ("__weakref__", "_lexicon", "_model")
    _stored_as = "CryptogramSolver", 1

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self._lexicon = None if lexicon is None else lexicon_or_english(lexicon)
        self._model = _ENGLISH if lexicon is None else Lazy(partial(uniform_model, lexicon))

    def _inputs(self) -> tuple[Any, ...]:
        return (self._lexicon,)

    def solve(
        self, text: str, *, hints: Mapping[str, str] | None = None, timeout: float | None = None
    ) -> Decryption:
        """Find the likeliest reading.

        Args:
            text: The cryptogram.
            hints: The plain letters of some cipher letters, such as {"X": "e"}.
            timeout: After so many seconds the best so far comes back, with a warning.

        Returns:
            A Decryption.

        Raises:
            InputError: The text has no letters or is past a limit, or the hints disagree.
        """
        return self.rank(text, top=1, hints=hints, timeout=timeout)[0]

    def rank(
        self,
        text: str,
        *,
        top: int = 5,
        hints: Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> list[Decryption]:
        """Find the few likeliest readings.

        Args:
            text: The cryptogram.
            top: The most readings to give.
            hints: The plain letters of some cipher letters, such as {"X": "e"}.
            timeout: After so many seconds the best so far comes back, with a warning.

        Returns:
            A list of different Decryptions, the likeliest first.

        Raises:
            InputError: The text has no letters or is past a limit, or the hints disagree.
        """
        watch = options.watch_for(timeout)
        top = options.whole_number("top", top, 1, MAX_TOP)
        given: dict[str, str] = {}
        model = self._model()
        for symbol, letter in hint_pairs(hints):
            add_hint(given, without_finals(normalize(hint_letter(symbol), model.turkic)), letter)
        given = hints_for_list(given, model.turkic)
        cipher = Ciphertext(options.instance("text", text, str), given, model)
        search = _Search(model, cipher.plan(), cipher.start, watch)
        search.widen(*NARROW, top)
        if not search.timed_out and search.is_doubtful():
            search.widen(*WIDE, top)
        if search.timed_out:
            warn("The time ran out, so this is only the best reading so far.")
        keys = ((cipher.key(values), score) for values, score in search.ranked()[:top])
        return [Decryption(cipher.decrypt(key), tuple(key.items()), score) for key, score in keys]

    def __repr__(self) -> str:
        basis = (
            "the English model" if self._lexicon is None else counted(len(self._lexicon), "word")
        )
        return f"<CryptogramSolver of {basis}>"


class _Search:
    """The keys that beams have found for one text, with their scores."""

    def __init__(self, model: Model, plan: Plan, start: bytes, watch: Watch) -> None:
        self._model, self._plan, self._start, self._watch = model, plan, start, watch
        self._scores: dict[bytes, float] = {}
        self._has_unlisted: dict[bytes, bool] = {}
        self.timed_out = False

    def widen(self, width: int, margin: float, top: int) -> None:
        model, plan = self._model, self._plan.steps
        beam = Beam(
            model.index, model.scores, plan, self._start, width, UNLISTED, margin, PAIR_HEADROOM
        )
        try:
            beam.run(width, self._watch)
        except SearchTimeout:
            self.timed_out = True
            beam.run(1, Watch())
        for base, bonus, part, unlisted in beam.best(KEYS_TO_FILL + 3 * top, self._plan.triples):
            key, spelling = fill_key(model.scores, part, [plan[step][0] for step in unlisted])
            score = base + bonus + spelling
            if score > self._scores.get(key, -1e30):
                self._scores[key], self._has_unlisted[key] = score, bool(unlisted)
            try:
                self._watch.check()
            except SearchTimeout:
                self.timed_out = True
                break

    def ranked(self) -> list[tuple[bytes, float]]:
        return sorted(self._scores.items(), key=lambda item: -item[1])

    def is_doubtful(self) -> bool:
        """Whether the best reading has an unlisted word, or too many rare ones."""
        letters = sum(len(word) for word, _, _ in self._plan.steps)
        key, score = self.ranked()[0]
        return self._has_unlisted[key] or score < DOUBTFUL_SCORE_PER_LETTER * letters
