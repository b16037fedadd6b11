"""Fills grids in the usual style, in which any word of the list will do."""

from collections.abc import Iterator

from fastpuzzle.cipher.codeword.setting._filler import Filler, WordBank
from fastpuzzle.cipher.codeword.setting.lattice import Rng, make_pattern, slots_of
from fastpuzzle.cipher.codeword.solving.keys import KeyFinder
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.words.lexicon import Lexicon

NO_LETTER = 255
SMALLEST_WITH_EVERY_LETTER = 11
_PATTERNS_TO_TRY = 4_000
_STEPS_FOR_A_WORD = 12


class WordSource:
    """The words that fill a grid, and those that judge its key and its grade.

    With `solving`, a large grid has every letter. A grid with an `unprintable` word is dropped.
    """

    most_fills = 300
    theme: tuple[str, ...] = ()

    def __init__(
        self,
        filling: Lexicon,
        solving: Lexicon | None = None,
        unprintable: frozenset[str] = frozenset(),
    ) -> None:
        finder = KeyFinder(filling)
        self._needs_every_letter = solving is not None
        self.solving = self.grading = finder if solving is None else KeyFinder(solving)
        self.letters = finder.letters
        self.unprintable = unprintable
        self._bank = WordBank(finder.words, len(self.letters))

    def fills(self, size: int, rng: Rng, watch: Watch) -> Iterator[list[str]]:
        """Filled grids, with # for black."""
        lengths = plentiful_lengths(self._bank)
        every_letter = self._needs_every_letter and size >= SMALLEST_WITH_EVERY_LETTER
        for _ in range(_PATTERNS_TO_TRY):
            watch.check()
            pattern = make_pattern(size, lengths, rng)
            if pattern is None:
                continue
            slots = slots_of(pattern)
            filler = Filler(self._bank, slots, int(rng() * 2**53))
            codes = filler.fill(every_letter, _STEPS_FOR_A_WORD * len(slots), watch)
            if codes is not None:
                yield rows_of(codes, self.letters, size)


def plentiful_lengths(bank: WordBank) -> set[int]:
    """The word lengths to use. One with very few words would only make dead ends."""
    plenty = max(bank.counts) / 100
    return {length for length, count in enumerate(bank.counts) if length > 2 and count > plenty}


def rows_of(codes: bytes, letters: str, size: int) -> list[str]:
    text = "".join("#" if code == NO_LETTER else letters[code] for code in codes[: size * size])
    return [text[at : at + size] for at in range(0, size * size, size)]
