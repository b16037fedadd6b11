"""Which tiles there are, and how words and rack text turn into their codes."""

import re
import string

import numpy as np

from fastpuzzle.errors import InputError, counted, quoted, warn
from fastpuzzle.racks._best import Scorer
from fastpuzzle.racks._parse import CODES, RackParser
from fastpuzzle.racks.tiles import TileSet, folds_of, in_a_rack
from fastpuzzle.runtime._limits import MAX_RACK_TILES
from fastpuzzle.text.letters import is_letter, normalize, upper, without_finals, without_marks
from fastpuzzle.words._coded import CodedWords
from fastpuzzle.words.coding import choose_letters, letter_table
from fastpuzzle.words.lexicon import Lexicon, is_turkic, packed_words

_TOKEN = re.compile(r"\[[^\[\]]+\]|.", re.DOTALL)  # each of [ch], o and ? in [ch]o?
_TOKEN_OR_DOTTED = re.compile(f"l·l|{_TOKEN.pattern}", re.DOTALL)
_LIGATURES = {"ĳ": "ij"}
_LONGEST_TEXT = 4096
_PARSED_CHARACTERS = 1 << 16
_JAMO = range(0x1100, 0x1200)  # letters that join into one Korean syllable
_BYTES_AT_ONCE = 1 << 20
_SIGNS = 0x2190  # the start of a run of arrows, which are no letters


class Alphabet:
    """The tiles of one index.

    `spell_out` defines what rack text means. `parser` is a compiled reader of its usual forms,
    and hands any other text to `spell_out`.
    """

    def __init__(
        self, lexicon: Lexicon, tile_set: TileSet | None, blank_chars: str, ignore_accents: bool
    ) -> None:
        if odd := [sign for sign in blank_chars if is_letter(sign) or sign in "[]\r\n"]:
            raise InputError(
                f"{quoted(odd[0])} cannot be a blank. Give blank_chars= (--blank-chars) "
                "signs such as ? or a space, and no letters or square brackets."
            )
        self.tile_set, self.blank_chars = tile_set, blank_chars
        self.ignore_accents = ignore_accents
        packed = packed_words(lexicon)
        self.characters = "".join(packed.characters())
        self._set_fold = folds_of(tile_set) if tile_set else {}
        if tile_set:
            self.tiles = list(tile_set.counts)
            self.turkic = "ı" in self.tiles or (is_turkic(lexicon) and "ı" in self._set_fold)
        else:
            plain = {letter: self.plain(normalize(letter)) for letter in self.characters}
            self.tiles = list(choose_letters(packed, plain))
            self.turkic = is_turkic(lexicon)
        self._codes = {tile: code for code, tile in enumerate(self.tiles)}
        self._on_tiles = set("".join(self.tiles))
        self._token = _TOKEN_OR_DOTTED if "l·l" in self._codes else _TOKEN
        self.words = self._encode(lexicon)
        self._scorer: Scorer | None = None
        bracketed = {
            form: code
            for tile, code in self._codes.items()
            for form in (tile, upper(tile, self.turkic), tile.capitalize())
            if normalize(form, self.turkic) == tile
        }
        self._table = self._rack_table().ljust(_PARSED_CHARACTERS, b"\xff")
        self.parser = RackParser(self._table, bracketed, self.spell_out)

    @property
    def has_values(self) -> bool:
        """English values are assumed for a list in a to z."""
        return self.tile_set is not None or "".join(self.tiles).isascii()

    def plain(self, letter: str) -> str:
        """A letter as patterns see it: in its plain form, and without any ignored accent."""
        letter = without_finals(letter)
        is_tile = self.tile_set is not None and letter in self.tiles
        return without_marks(letter) if self.ignore_accents and not is_tile else letter

    def played(self, letter: str) -> str:
        """The letters that stand on the tiles for one letter of a word or a rack."""
        if letter in self._on_tiles:
            return letter
        return self._set_fold.get(letter) or _LIGATURES.get(letter) or self.plain(letter)

    def scorer(self) -> Scorer:
        if self._scorer is None:
            values = []
            if self.has_values:
                value_of = (self.tile_set or TileSet.named("english")).values
                values = [value_of[tile] for tile in self.tiles]
            self._scorer = Scorer(self.words, values)
        return self._scorer

    def _encode(self, lexicon: Lexicon) -> CodedWords:
        # Each tile of several letters becomes a character that no word has.
        stand_ins = {t: chr(_SIGNS + code) for t, code in self._codes.items() if len(t) > 1}
        table = {stand_ins.get(tile, tile): code for tile, code in self._codes.items()}
        text = packed_words(lexicon).text
        folds = {c: self.played(normalize(c)) for c in self.characters}
        folds = {letter: played for letter, played in folds.items() if played != letter}
        if stand_ins or folds:
            text = _split_into_tiles(text, folds, stand_ins)
        words = CodedWords(text, letter_table(table))
        if self.tile_set and len(left_out := np.flatnonzero(words.lengths == 0)):
            warn(
                f"Left out {counted(len(left_out), 'word')} that the tile set cannot spell, "
                f"such as {lexicon[left_out[0]]!r}."
            )
        return words

    def _rack_table(self) -> bytearray:
        signs = dict.fromkeys(" \t,", CODES["separator"]) | {"[": CODES["bracket"]}
        signs |= dict.fromkeys(self.blank_chars, CODES["blank"])
        letters = {*self._on_tiles, *self._set_fold, *self.characters, *string.ascii_lowercase}
        for character in letters | {upper(letter, self.turkic) for letter in letters} | {"I"}:
            codes = self._letter_codes(normalize(character, self.turkic))
            signs[character] = codes[0] if len(codes) == 1 else CODES["unknown"]
        return letter_table(signs)

    def spell_out(self, text: str) -> bytes:
        """The codes of a rack's tiles."""
        if len(text) > _LONGEST_TEXT:
            raise _too_long(text)
        text = text.rstrip("\r\n")
        tokens = self._token.findall(normalize(text, self.turkic))
        gaps = [t not in self.blank_chars and (t.isspace() or t == ",") for t in tokens]
        tiles = (token for token, gap in zip(tokens, gaps, strict=True) if not gap)
        codes = [code for token in tiles for code in self._token_codes(token, text)]
        shape = "".join(" " if gap else "t" for gap in gaps)
        if any(gaps) and not re.fullmatch("t( +t)+", shape):
            raise self._stray_gap(text)
        if len(codes) > MAX_RACK_TILES:
            raise _too_long(text)
        self._learn(text)
        return bytes(codes)

    def _learn(self, text: str) -> None:
        """Teach the parser any new letters, so that the next rack with them need not come here."""
        for character in filter(str.isalpha, text):
            point = ord(character)
            if point < _PARSED_CHARACTERS and point not in _JAMO:
                codes = self._letter_codes(normalize(character, self.turkic))
                if len(codes) == 1:
                    self._table[point] = codes[0]

    def _letter_codes(self, letters: str) -> list[int]:
        """The tiles that a letter, or what stands in brackets, means. Empty if no tile."""
        played = "".join(map(self.played, letters))
        if played in self._codes:
            return [self._codes[played]]
        if len(letters) > 1 or not is_letter(letters):
            return []
        if all(letter in self._codes for letter in played):
            return [self._codes[letter] for letter in played]
        if not self.tile_set:
            return [CODES["unplayable"]]
        # A letter such as the Catalan q, which starts one tile and is none itself.
        starting = [code for tile, code in self._codes.items() if tile.startswith(played)]
        return starting if len(starting) == 1 else []

    def _token_codes(self, token: str, text: str) -> list[int]:
        if len(token) == 1 and token in normalize(self.blank_chars):
            return [CODES["blank"]]
        if codes := self._letter_codes(token[1:-1] if token[0] == "[" != token else token):
            return codes
        raise InputError(
            f"{quoted(token)} in rack {quoted(text)} is not a tile. {self._mend(token)}"
        )

    def _mend(self, token: str) -> str:
        if "[" in token and not self.tile_set:
            return "Tiles of several letters need tile_set= (--tile-set)."
        if "[" in token or is_letter(token):
            return f"The tiles are {' '.join(map(in_a_rack, self.tiles))}."
        if not self.blank_chars:
            return "No sign is a blank, as blank_chars is empty."
        *others, last = [s if s.isprintable() and s != " " else repr(s) for s in self.blank_chars]
        return f"Write a blank as {', '.join(others)}{' or ' if others else ''}{last}."

    def _stray_gap(self, text: str) -> InputError:
        long_tile = max(self.tiles, key=len, default="")
        mend = "Set all tiles apart, or none"
        if len(long_tile) > 1:
            mend += f", and write a tile of several letters as [{long_tile}]"
        if not any(map(str.isspace, text)):
            return InputError(f"rack {quoted(text)} has a stray comma. {mend}.")
        return InputError(
            f"rack {quoted(text)} has a stray space. {mend}; "
            """if a space is a blank, pass blank_chars=" " (--blank-chars ' ')."""
        )


def _too_long(text: str) -> InputError:
    return InputError(f"rack {quoted(text)} is past the limit of {MAX_RACK_TILES} tiles.")


def _split_into_tiles(text: bytes, folds: dict[str, str], stand_ins: dict[str, str]) -> bytes:
    """Fold the words, and replace their long tiles by longest match from the left."""
    long_tiles = re.compile("|".join(sorted(stand_ins, key=len, reverse=True)))
    pieces, start = [], 0
    while start < len(text):
        stop = text.find(b"\n", start + _BYTES_AT_ONCE) + 1 or len(text)
        piece = text[start:stop].decode()
        for letter, played in folds.items():
            piece = piece.replace(letter, played)
        if stand_ins:
            piece = long_tiles.sub(lambda match: stand_ins[match[0]], piece)
        pieces.append(piece.encode())
        start = stop
    return b"".join(pieces)
