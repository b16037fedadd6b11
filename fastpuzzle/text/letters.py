"""The one normaliser of words, racks, patterns and hints."""

import re
import string
import unicodedata

HEBREW_FINALS = dict(zip("ךםןףץ", "כמנפצ", strict=True))
"""The plain form of each letter that is written otherwise at the end of a word."""

_NON_JOINER = "\u200c"  # In Persian it only changes how two letters are drawn.
# The mark of й is no accent: Russian drops that of ё, but never this one.
_PLAIN = {"ß": "ss", "ẞ": "SS", "œ": "oe", "Œ": "OE", "й": "й", "Й": "Й"}
_FINAL_SIGMA = re.compile(r"(?<=[^\W\d_])σ(?![^\W\d_])")  # the end of "οδοσ"
_WITHOUT_FINALS = str.maketrans(HEBREW_FINALS)
_SMALL_BUT_I = str.maketrans({c: c.lower() for c in string.ascii_uppercase if c != "I"})


def normalize(text: str, turkic: bool = False) -> str:
    """Lower case and NFC, with one character for each letter and one form of sigma.

    In a `turkic` language the small form of I is ı, and the capital of i is İ.
    """
    if turkic:
        text = unicodedata.normalize("NFC", text).replace("I", "ı")
    if text.isascii():
        return text.lower()
    composed = unicodedata.normalize("NFC", text.replace(_NON_JOINER, ""))
    # Lower-casing İ leaves a stray dot above, and can make pairs that compose.
    lower = composed.lower().replace("i\u0307", "i")
    return unicodedata.normalize("NFC", lower).replace("ς", "σ").replace("ŀ", "l·")


def normalize_but_i(text: str) -> str:
    """Like `normalize`, but a capital I stays, since its small form depends on the language."""
    if text.isascii():
        return text.translate(_SMALL_BUT_I)
    stand_in = "\ufdd0"  # Unicode keeps this for a program's own use.
    hidden = unicodedata.normalize("NFC", text).replace(stand_in, "\ufffd").replace("I", stand_in)
    return normalize(hidden).replace(stand_in, "I")


def without_finals(normal: str) -> str:
    """Each Hebrew final letter as its plain form."""
    return normal if normal.isascii() else normal.translate(_WITHOUT_FINALS)


def hebrew_forms(word: str) -> list[str]:
    """The word, and how a Hebrew list could spell it: with a final form at its end, or without."""
    if word.isascii():
        return [word]
    plain = without_finals(word)
    forms = [word]
    for final, letter in HEBREW_FINALS.items():
        if plain.endswith(letter):
            forms.append(plain[:-1] + final)
    forms.append(plain)
    return list(dict.fromkeys(forms))  # without repeats


def without_marks(letter: str) -> str:
    """The plain letter under one such as é, ή or ł. Any other character stays as it is."""
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if marks:
        return base if all(map(unicodedata.combining, marks)) else letter
    try:
        plain = unicodedata.lookup(unicodedata.name(letter).partition(" WITH ")[0])
    except (KeyError, ValueError):
        return letter
    return plain if letter.isalpha() else letter


def without_accents(text: str) -> str:
    """Each letter as its plain one, in the same case, with ß as ss."""
    plain = {}
    for character in set(text):
        if not character.isascii():
            plain[ord(character)] = _PLAIN.get(character) or without_marks(character)
    return text.translate(plain)


def as_written(normal: str) -> str:
    """Normalised words as a lexicon spells them: a Greek word ends in ς."""
    return _FINAL_SIGMA.sub("ς", normal) if "σ" in normal else normal


def upper(normal: str, turkic: bool = False) -> str:
    """Upper case that keeps one character for each letter, so ß does not become SS."""
    if turkic:
        normal = normal.replace("i", "İ")
    if normal.isascii():
        return normal.upper()
    capitals = (letter.upper() for letter in normal.replace("ß", "ẞ"))
    return "".join(
        capital if len(capital) == 1 else letter
        for letter, capital in zip(normal, capitals, strict=True)
    )


def is_letter(character: str) -> bool:
    """The dot of the Catalan l·l counts as one."""
    return character.isalpha() or character == "·"
