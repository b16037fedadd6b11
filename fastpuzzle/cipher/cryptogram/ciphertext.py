"""Cuts a cryptogram into words of symbols, and plans the order in which to decide them."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from fastpuzzle.cipher._patterns import FOREIGN_CODE, OPEN_CODE
from fastpuzzle.cipher.cryptogram._beam import EDGE
from fastpuzzle.cipher.cryptogram.model import Model
from fastpuzzle.cipher.hints import MAX_CIPHER_WORDS
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.runtime._limits import MAX_LETTERS, MAX_WORD_LENGTH
from fastpuzzle.text.letters import as_written, normalize, upper, without_finals
from fastpuzzle.words.lexicon import as_listed

MAX_TEXT = 100_000
_HEBREW_WORD = re.compile("[א-ת]+")
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ`´", "'"))

# How much a pair of words counts, by what stands between them.
ADJACENT = 1.05
ACROSS_PAUSE = 0.3
SENTENCE_START = 0.9
SENTENCE_END = 0.5
CLAUSE_EDGE = 0.4
# A word's later occurrences are less surprising than its first.
REPEAT = 0.8
# In ordering, what a known letter and a newly settled one are worth, in nats.
KNOWN_LETTER = 2.0
NEW_LETTER = 0.3


class Plan(NamedTuple):
    steps: list[tuple[bytes, float, list[tuple[int, bool, float]]]]
    """The different words, in the order to decide them, with their weights and neighbours."""
    triples: list[tuple[int, int, int]]
    """The steps of each three words in a row."""


class Ciphertext:
    """`symbols` are the cipher letters, and `start` the key that the hints give them."""

    def __init__(self, text: str, hints: Mapping[str, str], model: Model) -> None:
        if len(text) > MAX_TEXT:
            raise InputError(f"The text is past the limit of {MAX_TEXT:,} characters.")
        self._text = unicodedata.normalize("NFC", text)
        self._model, self._hints = model, hints
        normal = self._normal(self._text.translate(_APOSTROPHES))
        letters = _cipher_letters(normal, hints, model)
        self._letters = letters
        self.symbols = letters + ("'" if "'" in model.codes else "")
        if strays := set(filter(str.isalpha, normal)).difference(letters):
            # One symbol, which no listed word has, stands for them all.
            normal = normal.translate(dict.fromkeys(map(ord, strays), min(strays)))
            self.symbols += min(strays)
        fixed = {**hints, **{sign: sign for sign in self.symbols[len(letters) :]}}
        self.start = bytes(
            model.codes.get(fixed[s], FOREIGN_CODE) if s in fixed else OPEN_CODE
            for s in self.symbols
        )
        spare = len(model.letters) - sum(code < FOREIGN_CODE for code in self.start)
        if self.start.count(OPEN_CODE) > spare or len(self.symbols) > MAX_LETTERS:
            raise InputError(
                f"The text and its hints have {len(letters)} different letters, which is more than "
                "the word list has. For another language, pass a lexicon (-d)."
            )
        letter = "[" + self.symbols.replace("'", "") + "]"
        inside = f"(?:'{letter}+)*" if "'" in model.codes else ""
        pieces = re.split(f"({letter}+{inside})", normal)
        self._gaps, self._words = pieces[::2], list(map(self._encode, pieces[1::2]))
        if len(self._words) > MAX_CIPHER_WORDS:
            raise InputError(f"The text is past the limit of {MAX_CIPHER_WORDS:,} words.")

    def _encode(self, word: str) -> bytes:
        if len(word) > MAX_WORD_LENGTH:
            raise InputError(
                f"{quoted(word)} is past the limit of {MAX_WORD_LENGTH} letters in a word. "
                "A cryptogram needs its spaces."
            )
        return bytes(map(self.symbols.index, word))

    def plan(self) -> Plan:
        counts = Counter(self._words)
        order = self._order(counts)
        step_of = {word: step for step, word in enumerate(order)}
        links: list[dict[tuple[int, bool], float]] = [defaultdict(float) for _ in order]
        steps = [EDGE, *map(step_of.__getitem__, self._words), EDGE]
        runs: list[list[int]] = [[]]
        for before, gap, after in zip(steps, self._gaps, steps[1:], strict=False):
            across, end, start = _weights(gap, EDGE in (before, after))
            pairs = (before, after, across), (before, EDGE, end), (EDGE, after, start)
            for first, second, weight in pairs:
                if weight and max(first, second) != EDGE:
                    links[max(first, second)][min(first, second), first <= second] += weight
            if across != ADJACENT:
                edge = [] if across or not end else [EDGE]
                runs[-1] += edge
                runs.append(edge)
            runs[-1].append(after)
        return Plan(
            [
                (word, 1 + REPEAT * (counts[word] - 1), [(*at, w) for at, w in its_links.items()])
                for word, its_links in zip(order, links, strict=True)
            ],
            [triple for run in runs for triple in zip(run, run[1:], run[2:], strict=False)],
        )

    def _order(self, counts: Counter[bytes]) -> list[bytes]:
        """Next comes the word that adds the fewest branches for the letters that it settles."""
        uses = Counter(b"".join(counts))
        doubt = {word: math.log1p(self._model.index.family_size(word)) for word in counts}
        left = {word: set(word) for word in counts}
        known = {symbol for symbol, value in enumerate(self.start) if value != OPEN_CODE}

        def cost(word: bytes) -> float:
            new = left[word] - known
            branching = max(doubt[word] - KNOWN_LETTER * (len(left[word]) - len(new)), 0)
            return branching - NEW_LETTER * sum(math.log(uses[symbol]) for symbol in new)

        order: list[bytes] = []
        while left:
            settled = [word for word, symbols in left.items() if symbols <= known]
            for word in settled or [min(left, key=cost)]:
                known |= left.pop(word)
                order.append(word)
        return order

    def key(self, values: bytes) -> dict[str, str]:
        letters = self._model.letters
        pairs = zip(self._letters, values, strict=False)
        return {symbol: self._hints.get(symbol) or letters[value] for symbol, value in pairs}

    def decrypt(self, key: Mapping[str, str]) -> str:
        table = {}
        for character in set(self._text):
            if plain := key.get(self._normal(character)):
                table[ord(character)] = (
                    upper(plain, self._model.turkic) if character.isupper() else plain
                )
        text, lexicon = as_written(self._text.translate(table)), self._model.lexicon
        return _HEBREW_WORD.sub(lambda word: as_listed(lexicon, word[0]), text) if lexicon else text

    def _normal(self, text: str) -> str:
        return without_finals(normalize(text, self._model.turkic))


def _cipher_letters(normal: str, hints: Mapping[str, str], model: Model) -> str:
    counts = Counter(filter(str.isalpha, normal))
    if not counts:
        raise InputError("The text has no letters. For a cipher in numbers, use a codeword.")
    native = {letter for letter in counts if letter in model.codes}
    # A stray é among a to z was left as it is; a text in other signs is all cipher.
    mostly_native = 10 * sum(counts[letter] for letter in native) >= 9 * counts.total()
    return "".join(sorted({*hints, *(native if mostly_native else counts)}))


def _weights(gap: str, at_edge: bool) -> tuple[float, float, float]:
    """How far a gap is a join of two words, the end of a sentence, and the start of one."""
    if at_edge or re.search("[.!?]", gap):
        return 0, SENTENCE_END, SENTENCE_START
    if re.search(r"\w", gap):
        return 0, 0, 0
    if re.search("[,;:()–—…]|--| - ", gap):
        return ACROSS_PAUSE, CLAUSE_EDGE, CLAUSE_EDGE
    return ADJACENT, 0, 0
