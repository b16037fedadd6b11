"""A word list in other spellings. The frequencies of words that become one are added."""

from collections.abc import Callable

from fastpuzzle.text.letters import without_accents
from fastpuzzle.words.lexicon import Lexicon, with_counts


def respelt(lexicon: Lexicon, respell: Callable[[str], str]) -> Lexicon:
    words = respell(lexicon._packed.text.decode()).split()
    new, shares = Lexicon(words), lexicon.frequencies
    return new if shares is None else with_counts(new, words, shares.tolist())


def unaccented(lexicon: Lexicon) -> Lexicon:
    return lexicon if lexicon._packed.text.isascii() else respelt(lexicon, without_accents)
