"""How text turns into tiles: rack text, and the words of a list."""

import re
from collections.abc import Iterable, Mapping, Sequence

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.runtime._limits import MAX_RACK_TILES
from fastpuzzle.text.letters import is_letter, normalize, without_finals, without_marks
from fastpuzzle.tiles._parse import CODES
from fastpuzzle.words._coded import CodedWords
from fastpuzzle.words.coding import letter_table

USUAL_BLANKS = "?_*"
BLANK = CODES["blank"]
UNPLAYABLE = CODES["unplayable"]

_TOKEN = r"\[[^\[\]]+\]|."  # each of [ch], o and ? in [ch]o?
_LIGATURES = {"ĳ": "ij"}
_LONGEST_TEXT = 4096
_BYTES_AT_ONCE = 1 << 20
_SIGNS = 0x2190  # the start of a run of arrows, which are no letters


def in_a_rack(tile: str) -> str:
    """How rack text writes a tile."""
    return tile if len(tile) == 1 else f"[{tile}]"


def plain_letter(letter: str, ignore_accents: bool) -> str:
    letter = without_finals(letter)
    return without_marks(letter) if ignore_accents else letter


class Notation:
    """A tile's code is its position in `tiles`.

    If the tiles are a tile set's, there is a `fold`, and any other letter is an error. If they are
    just a list's letters, `fold` is None, and any other letter is a tile that is never played.
    """

    def __init__(
        self,
        tiles: Sequence[str],
        fold: Mapping[str, str] | None,
        blank_chars: str = USUAL_BLANKS,
        ignore_accents: bool = False,
        turkic: bool = False,
    ) -> None:
        for sign in blank_chars:
            if is_letter(sign) or sign in "[]\r\n":
                raise InputError(
                    f"{quoted(sign)} cannot be a blank. Give blank_chars= (--blank-chars) "
                    "signs such as ? or a space, and no letters or square brackets."
                )
        self.tiles = list(tiles)
        self.blank_chars = blank_chars
        self.blank = "?" if "?" in blank_chars else blank_chars[:1]
        """How a leave writes a blank."""
        self.ignore_accents = ignore_accents
        self.fold = fold or {}
        self._is_tile_set = fold is not None
        if fold is None:
            self.turkic = turkic
        else:
            self.turkic = "ı" in tiles or (turkic and "ı" in fold)
        self.codes = {tile: code for code, tile in enumerate(tiles)}
        self._on_tiles = set("".join(tiles))
        # Long tiles that need no brackets, as one of their letters is no tile: qu, ny and l·l.
        self.bare_tiles = [tile for tile in tiles if not self.codes.keys() >= set(tile)]
        longest_first = sorted(self.bare_tiles, key=len, reverse=True)
        self._token = re.compile("|".join([*longest_first, _TOKEN]), re.DOTALL)

    def plain(self, letter: str) -> str:
        """A letter as patterns see it: in its plain form, and without any ignored accent."""
        return plain_letter(letter, self.ignore_accents and letter not in self.codes)

    def played(self, letter: str) -> str:
        """The letters that stand on the tiles for one letter of a word or a rack."""
        if letter in self._on_tiles:
            return letter
        return self.fold.get(letter) or _LIGATURES.get(letter) or self.plain(letter)

    def tokens(self, text: str) -> list[str]:
        return self._token.findall(normalize(text, self.turkic))

    def spell_out(self, text: str) -> bytes:
        """The codes of a rack's tiles."""
        if len(text) > _LONGEST_TEXT:
            raise _too_long(text)
        text = text.rstrip("\r\n")
        codes = []
        shape = ""  # "t" for each tile's token, and a space for each separator
        for token in self.tokens(text):
            if token not in self.blank_chars and (token.isspace() or token == ","):
                shape += " "
            else:
                shape += "t"
                codes += self._token_codes(token, text)
        if " " in shape and not re.fullmatch("t( +t)+", shape):
            raise self._stray_gap(text)
        if len(codes) > MAX_RACK_TILES:
            raise _too_long(text)
        return bytes(codes)

    def letter_codes(self, token: str) -> list[int]:
        """The tiles that a letter, or something in brackets, means. Empty if it is no tile."""
        is_bracketed = token[0] == "[" and len(token) > 1
        letters = token[1:-1] if is_bracketed else token
        played = "".join(map(self.played, letters))
        if played in self.codes:
            return [self.codes[played]]
        if len(letters) > 1 or not is_letter(letters):
            return []
        if all(letter in self.codes for letter in played):
            return [self.codes[letter] for letter in played]
        if not self._is_tile_set:
            return [UNPLAYABLE]
        # A letter such as the Catalan q, which starts one tile and is none itself.
        starting = [code for tile, code in self.codes.items() if tile.startswith(played)]
        return starting if len(starting) == 1 else []

    def unplayable(self, text: str) -> str:
        """The letters of a rack that no word has."""
        tokens = [token for token in self.tokens(text) if self.letter_codes(token) == [UNPLAYABLE]]
        return "".join(token.strip("[]") for token in tokens)

    def code_words(self, text: bytes, characters: Iterable[str]) -> CodedWords:
        """Packed text as tile codes. `characters` are those that occur in it.

        The words are folded, and split into tiles by longest match from the left.
        """
        # Each tile of several letters becomes a character that no word has.
        stand_ins = {tile: chr(_SIGNS + code) for tile, code in self.codes.items() if len(tile) > 1}
        table = {stand_ins.get(tile, tile): code for tile, code in self.codes.items()}
        folds = {letter: self.played(normalize(letter)) for letter in characters}
        folds = {letter: played for letter, played in folds.items() if played != letter}
        if stand_ins or folds:
            text = _split_into_tiles(text, folds, stand_ins)
        return CodedWords(text, letter_table(table))

    def _token_codes(self, token: str, text: str) -> list[int]:
        if len(token) == 1 and token in normalize(self.blank_chars):
            return [BLANK]
        if codes := self.letter_codes(token):
            return codes
        raise InputError(
            f"{quoted(token)} in rack {quoted(text)} is not a tile. {self._advice(token)}"
        )

    def _advice(self, token: str) -> str:
        if "[" in token and not self._is_tile_set:
            return "Tiles of several letters need tile_set= (--tile-set)."
        if "[" in token or is_letter(token):
            return f"The tiles are {' '.join(map(in_a_rack, self.tiles))}."
        if not self.blank_chars:
            return "No sign is a blank, as blank_chars is empty."
        *others, last = map(_visible, self.blank_chars)
        if not others:
            return f"Write a blank as {last}."
        return f"Write a blank as {', '.join(others)} or {last}."

    def _stray_gap(self, text: str) -> InputError:
        long_tile = max(self.tiles, key=len, default="")
        advice = "Set all tiles apart, or none"
        if len(long_tile) > 1:
            advice += f", and write a tile of several letters as [{long_tile}]"
        if not any(map(str.isspace, text)):
            return InputError(f"rack {quoted(text)} has a stray comma. {advice}.")
        return InputError(
            f"rack {quoted(text)} has a stray space. {advice}; "
            """if a space is a blank, pass blank_chars=" " (--blank-chars ' ')."""
        )


def _visible(sign: str) -> str:
    if sign.isprintable() and sign != " ":
        return sign
    return repr(sign)


def _too_long(text: str) -> InputError:
    return InputError(f"rack {quoted(text)} is past the limit of {MAX_RACK_TILES} tiles.")


def _split_into_tiles(text: bytes, folds: dict[str, str], stand_ins: dict[str, str]) -> bytes:
    """Fold the words, and replace their long tiles by longest match from the left."""
    long_tiles = re.compile("|".join(sorted(stand_ins, key=len, reverse=True)))
    chunks = []
    start = 0
    while start < len(text):
        newline = text.find(b"\n", start + _BYTES_AT_ONCE)
        stop = newline + 1 if newline >= 0 else len(text)
        chunk = text[start:stop].decode()
        for letter, played in folds.items():
            chunk = chunk.replace(letter, played)
        if stand_ins:
            chunk = long_tiles.sub(lambda match: stand_ins[match[0]], chunk)
        chunks.append(chunk.encode())
        start = stop
    return b"".join(chunks)
