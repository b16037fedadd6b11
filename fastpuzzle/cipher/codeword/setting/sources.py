"""Makes a Setter from the bundled words, from a part of them, or from a user's own list."""

from collections.abc import Iterable
from dataclasses import replace

from fastpuzzle.cipher.codeword.engine.keys import KeyFinder
from fastpuzzle.cipher.codeword.setting.filling_words import all_words, familiar_words
from fastpuzzle.cipher.codeword.setting.setter import Setter
from fastpuzzle.cipher.codeword.setting.styles import NEWSPAPER, USUAL, Style
from fastpuzzle.cipher.codeword.setting.themes import given_words, theme_of
from fastpuzzle.runtime import options
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.words.bundled import offensive_words, sensitive_words, unprintable_words
from fastpuzzle.words.lexicon import Lexicon, lexicon_or_english
from fastpuzzle.words.respelling import unaccented

english_finder = Lazy(lambda: KeyFinder(Lexicon.english()))
# Any change to these words would change what every seed gives.
_DEFAULTS = {
    USUAL: Lazy(lambda: _bundled(USUAL, Lexicon.english(USUAL.vocabulary, offensive=False))),
    NEWSPAPER: Lazy(lambda: _bundled(NEWSPAPER, Lexicon.english(NEWSPAPER.vocabulary))),
}


def style_named(name: str | None, has_theme: bool) -> Style:
    if name is not None:
        options.one_of("style", name, ["newspaper"])
    return NEWSPAPER if name is not None or has_theme else USUAL


def setter_for(
    lexicon: Lexicon | None,
    style_name: str | None,
    include: Iterable[str],
    ignore_accents: bool,
    is_bundled: bool = False,
) -> Setter:
    """`is_bundled` says that the lexicon is a part of the bundled English list."""
    given = given_words(include)
    style = style_named(style_name, bool(given))
    options.flag("ignore_accents", ignore_accents)
    if lexicon is None:
        setter = _DEFAULTS[style]()
    elif is_bundled:
        if style.is_familiar:
            lexicon = lexicon - unprintable_words() - offensive_words()
        setter = _bundled(style, lexicon)
    else:
        lexicon = lexicon_or_english(lexicon)
        finder = KeyFinder(unaccented(lexicon) if ignore_accents else lexicon)
        struck = frozenset([*offensive_words(), *unprintable_words()])
        setter = _setter(style, finder, finder, is_bundled=False, struck=struck)
    if not given:
        return setter
    theme = theme_of(given, setter.words.letters, setter.solving.turkic, ignore_accents)
    return replace(
        setter,
        solving=KeyFinder(setter.solving.lexicon | theme.words),
        grading=KeyFinder(setter.grading.lexicon | theme.words),
        theme=theme,
    )


def _bundled(style: Style, filling: Lexicon) -> Setter:
    """A solver may know any word, so the full list judges the key."""
    struck = frozenset([*offensive_words(), *unprintable_words(), *sensitive_words()])
    return _setter(style, KeyFinder(filling), english_finder(), is_bundled=True, struck=struck)


def _setter(
    style: Style, filling: KeyFinder, solving: KeyFinder, is_bundled: bool, struck: frozenset[str]
) -> Setter:
    if style.is_familiar:
        words = familiar_words(filling, solving.lexicon)
        return Setter(style, words, solving, filling, is_bundled, struck)
    return Setter(style, all_words(filling), solving, solving, is_bundled, struck)
