"""Cuts a cryptogram's letters into words of symbols, and writes it back out under a key."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from fastpuzzle.cipher._patterns import FOREIGN_CODE, OPEN_CODE
from fastpuzzle.cipher.cryptogram.engine.forms import FLAG
from fastpuzzle.cipher.cryptogram.engine.model import Model
from fastpuzzle.errors import InputError
from fastpuzzle.runtime._limits import MAX_LETTERS
from fastpuzzle.text.letters import as_written, normalize, upper, without_finals
from fastpuzzle.words.lexicon import as_listed

MAX_TEXT = 100_000
_NATIVE_SHARE = 0.9
_HEBREW_WORD = re.compile("[א-ת]+")
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ`´", "'"))


class Ciphertext:
    """A symbol is a position in `letters`. `start` is the key that the hints give the symbols.

    `words` are strings of symbols, and `gaps` the text before, between and after them. With spaces,
    an apostrophe and any stray letter are further symbols, which stand for themselves.
    """

    def __init__(self, text: str, hints: Mapping[str, str], model: Model, spaces: bool) -> None:
        self._text = text
        self._model = model
        self._hints = hints
        normal = self._normal(text.translate(_APOSTROPHES))
        self.letters = symbols = _cipher_letters(normal, hints, model)
        has_apostrophes = spaces and "'" in model.codes
        if has_apostrophes:
            symbols += "'"
        strays = set(filter(str.isalpha, normal)).difference(symbols) if spaces else set()
        if strays:
            # One symbol, which no listed word has, stands for them all.
            normal = normal.translate(dict.fromkeys(map(ord, strays), min(strays)))
            symbols += min(strays)
        fixed = dict(hints)
        for sign in symbols[len(self.letters) :]:
            fixed[sign] = sign
        self.start = bytes(
            model.codes.get(fixed[s], FOREIGN_CODE) if s in fixed else OPEN_CODE for s in symbols
        )
        taken = sum(code < len(model.plain_letters) for code in self.start)
        letters_needed = self.start.count(OPEN_CODE) + taken
        if letters_needed > len(model.plain_letters) or len(symbols) > MAX_LETTERS:
            raise InputError(
                f"The text and its hints have {len(self.letters)} different signs, which is more "
                "than the word list has letters. For another language, pass a lexicon (-d)."
            )
        letter = "[" + symbols.replace("'", "") + "]"
        inside = f"(?:'{letter}+)*" if has_apostrophes else ""
        pieces = re.split(f"({letter}+{inside})", normal)
        codes = {ord(sign): symbol for symbol, sign in enumerate(symbols)}
        self.gaps = pieces[::2]
        self.spelt = pieces[1::2]
        self.words = [word.translate(codes).encode() for word in self.spelt]

    def key(self, values: bytes) -> dict[str, str]:
        plain = self._model.letters
        pairs = zip(self.letters, values, strict=False)
        return {letter: self._hints.get(letter) or plain[value] for letter, value in pairs}

    def decrypt(self, key: Mapping[str, str], words: Iterable[str] | None = None) -> str:
        """The text under a key. Given its plain `words`, their spaces take the place of its own."""
        table = {}
        for character in set(self._text):
            if plain := key.get(self._normal(character)):
                is_capital = character.isupper()
                table[ord(character)] = upper(plain, self._model.turkic) if is_capital else plain
        text = self._text
        if words is not None:
            text = _respaced(text, words, map(chr, table))
        text = as_written(text.translate(table))
        lexicon = self._model.lexicon
        if not lexicon:
            return text
        return _HEBREW_WORD.sub(lambda word: as_listed(lexicon, word[0]), text)

    def _normal(self, text: str) -> str:
        return without_finals(normalize(text, self._model.turkic))


def _cipher_letters(normal: str, hints: Mapping[str, str], model: Model) -> str:
    counts = Counter(filter(str.isalpha, normal))
    if not counts:
        raise InputError("The text has no letters or signs to read.")
    native = {letter for letter in counts if letter in model.codes}
    # A stray é among a to z was left as it is; a text in other signs is all cipher.
    mostly_native = sum(counts[letter] for letter in native) >= _NATIVE_SHARE * counts.total()
    letters = native if mostly_native else set(counts)
    return "".join(sorted(letters.union(hints)))


def _respaced(text: str, words: Iterable[str], letters: Iterable[str]) -> str:
    """The cipher text, with spaces where the plain `words` have them.

    Each letter keeps any punctuation after it. A word may bring an apostrophe of its own. A flag is
    not split.
    """
    letter = re.escape("".join(letters))
    opening, *pieces = re.split(f"(?=[{letter}])", "".join(text.split()))
    remaining = iter(pieces)
    spelt = []
    for word in words:
        cipher = ""
        for character in word:
            if character != "'":
                cipher += next(remaining)
            elif cipher and cipher[-1] not in "'’":
                cipher += "'"
        spelt.append(cipher)
    return FLAG.sub(lambda flag: flag[0].replace(" ", ""), opening + " ".join(spelt))
