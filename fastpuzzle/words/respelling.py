"""A word list in other spellings. The frequencies of words that become one are added."""

from collections.abc import Callable

from fastpuzzle.text.letters import without_accents
from fastpuzzle.words.lexicon import Lexicon, with_counts


def respelt(lexicon: Lexicon, respell: Callable[[str], str]) -> Lexicon:
    words = respell(lexicon._packed.text.decode()).split()
    new = Lexicon(words)
    shares = lexicon.frequencies
    if shares is None:
        return new
    return with_counts(new, words, shares.tolist())


def unaccented(lexicon: Lexicon) -> Lexicon:
    if lexicon._packed.text.isascii():
        return lexicon
    return respelt(lexicon, without_accents)
