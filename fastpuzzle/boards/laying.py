"""Tiles as they are laid on a board: read from a move's text or a kernel, and scored."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Self

from fastpuzzle.boards.rules import (
    LETTER_FACTORS,
    WORD_FACTORS,
    Rules,
    read_square,
    square_name,
)
from fastpuzzle.boards.search._packed import AS_BLANK, EMPTY, unpack
from fastpuzzle.boards.search._word_table import WordTable
from fastpuzzle.errors import InputError, counted, quoted

MAX_MOVE_TEXT = 400
_WORD = re.compile(r"(?:[^()]|\([^()]++\))++")  # with any parentheses in pairs


class Laying:
    """A square is a position in `cells`, which has the board with the new `tiles` on it.

    `main` and each of `crossing` are the squares of a word.
    """

    def __init__(self, rules: Rules, before: bytes, tiles: dict[int, int], across: bool) -> None:
        self.rules, self.tiles, self.width = rules, tiles, rules._coded.width
        self.cells = bytearray(before)
        for square, cell in tiles.items():
            self.cells[square] = cell
        first = min(tiles)
        if len(tiles) == 1:
            across = len(self._run(first, True)) > 1 or len(self._run(first, False)) == 1
        self.across, self.main = across, self._run(first, across)
        self.row, self.column = divmod(self.main.start, self.width)

    @classmethod
    def unpacked(cls, rules: Rules, before: bytes, words: WordTable, move: int) -> Self:
        down, row, column, _, word_id, blanks = unpack(move)
        width, tiles = rules._coded.width, dict[int, int]()
        for at, code in enumerate(words.tiles(word_id)):
            square = (row + at * down) * width + column + at * (1 - down)
            if before[square] == EMPTY:
                tiles[square] = code + AS_BLANK * (blanks >> len(tiles) & 1)
        return cls(rules, before, tiles, not down)

    def _run(self, square: int, across: bool) -> range:
        row_start = square - square % self.width
        step = 1 if across else self.width
        first, end = (row_start, row_start + self.width) if across else (0, len(self.cells))
        start, stop = square, square + step
        while start - step >= first and self.cells[start - step] != EMPTY:
            start -= step
        while stop < end and self.cells[stop] != EMPTY:
            stop += step
        return range(start, stop, step)

    @property
    def crossing(self) -> list[range]:
        runs = (self._run(square, not self.across) for square in self.tiles)
        return [run for run in runs if len(run) > 1]

    @property
    def square(self) -> str:
        return square_name(self.row, self.column, self.across)

    @property
    def kinds(self) -> list[int]:
        """Those of the tiles that it takes from a rack."""
        return list(map(self.rules._faces.kind, self.tiles.values()))

    def codes(self, run: range) -> bytes:
        return bytes(self.cells[square] % AS_BLANK for square in run)

    def score(self) -> int:
        values, premiums = list(self.rules.tile_set.values.values()), "".join(self.rules.premiums)
        total = self.rules.bingo_bonus * (len(self.tiles) == self.rules.rack_size)
        for run in self.main, *self.crossing:
            points, factor = 0, 1
            for square in run:
                premium, cell = (
                    premiums[square] if square in self.tiles else ".",
                    self.cells[square],
                )
                points += 0 if cell & AS_BLANK else values[cell] * LETTER_FACTORS.get(premium, 1)
                factor *= WORD_FACTORS.get(premium, 1)
            total += points * factor
        return total

    def with_dots(self) -> str:
        """As GCG has it, with a dot for each tile that was there."""
        texts = self.rules._faces.written(self.tiles.get(square, EMPTY) for square in self.main)
        return f"{self.square} {''.join(texts)}"

    def __str__(self) -> str:
        texts = self.rules._faces.unmistakable(self.cells[square] for square in self.main)
        pairs = zip(self.main, texts, strict=True)
        word = "".join(text if square in self.tiles else f"({text})" for square, text in pairs)
        return f"{self.square} {word.replace(')(', '')}"


def read_move(
    text: str, rules: Rules, before: bytes, rack: Sequence[int] | None = None, literal: bool = False
) -> Laying:
    """Unless `literal`, a word with no capital, dot or ? has only the blanks that `rack` needs."""
    fields = text.split() if len(text) <= MAX_MOVE_TEXT else []
    if len(fields) != 2 or not _WORD.fullmatch(fields[1]):
        raise InputError(
            f"{quoted(text)} is no move. Write its first square and its word: "
            "8D WINDY runs across, and D8 WINDY down."
        )
    start, word = fields
    height, width, faces = rules._coded.height, rules._coded.width, rules._faces
    (row, column), across = read_square(start, height, width), start[0].isdigit()
    shows_blanks = literal or word != word.lower() or "." in word or "?" in word
    typed = list(_typed_cells(word, rules, shows_blanks))
    if (excess := (column - width if across else row - height) + len(typed)) > 0:
        raise InputError(
            f"{quoted(text)} runs {counted(excess, 'square')} off the board. "
            f"Start it further {'left' if across else 'up'}."
        )
    tiles = {}
    for at, (cell, is_old) in enumerate(typed):
        square = row * width + column + at * (1 if across else width)
        there, name = before[square], square_name(*divmod(square, width))
        if there == EMPTY and is_old:
            raise InputError(
                f"{quoted(text)} needs a tile on {name}, which is empty. "
                "Only tiles on the board are written as dots or in parentheses."
            )
        if there == EMPTY:
            tiles[square] = cell
        elif cell != EMPTY and cell % AS_BLANK != there % AS_BLANK:
            old, new = faces.written([there, cell])
            raise InputError(
                f"{quoted(text)} puts {new} on {name}, which has {old}. "
                "Check the square: 8D runs across, and D8 down."
            )
    if not tiles:
        raise InputError(f"{quoted(text)} lays no tile, as the board has them all.")
    if rack is not None and not shows_blanks:
        _add_blanks(rules, before, tiles, across, rack)
    return Laying(rules, before, tiles, across)


def read_exchange(text: str, rules: Rules) -> list[int]:
    """The kinds of the tiles in a text such as "-QUV". Any other move has none."""
    if not text.startswith("-"):
        return []
    kinds = rules._faces.read_rack(text[1:].strip())
    if not 0 < len(kinds) <= rules.rack_size:
        raise InputError(f"An exchange names 1 to {rules.rack_size} tiles, as -QV does.")
    return kinds


def in_bag(rules: Rules, cells: bytes) -> int:
    return rules._coded.in_bag(len(cells) - cells.count(EMPTY))


def _typed_cells(word: str, rules: Rules, small_is_blank: bool) -> Iterator[tuple[int, bool]]:
    """Each cell, EMPTY for a dot, and whether it is said to be on the board already."""
    faces = rules._faces
    for position, piece in enumerate(re.split("[()]", word)):
        for text in faces.split_word(piece):
            for cell in [EMPTY] if text == "." else faces.read(text, small_is_blank):
                yield cell, text == "." or position % 2 == 1


def _add_blanks(
    rules: Rules, before: bytes, tiles: dict[int, int], across: bool, rack: Sequence[int]
) -> None:
    """Play the letters that the rack lacks as blanks, where that loses least."""

    def score_with_blank(square: int) -> int:
        return Laying(rules, before, tiles | {square: AS_BLANK}, across).score()

    lacking = Counter(tiles.values()) - Counter(rack)
    if lacking.total() <= rack.count(rules._faces.blank):
        for square in sorted(tiles, key=score_with_blank, reverse=True):
            if lacking[tiles[square]] > 0:
                lacking[tiles[square]] -= 1
                tiles[square] += AS_BLANK


def without(rack: Sequence[int], kinds: Sequence[int], rules: Rules) -> list[int]:
    """What is left of a rack, in order, or an error that names the tiles that it lacks."""
    faces, held, taken = rules._faces, Counter(rack), Counter(kinds)
    if lacking := sorted((taken - held).elements()):
        advice = " Write a blank in lower case." if (held - taken)[faces.blank] else ""
        if faces.blank in lacking:
            advice = " A small letter among capitals, or beside a dot, is a blank."
        elif long_tiles := [kind for kind in lacking if len(faces.tiles[kind]) > 1]:
            advice += f" A rack has that tile as {faces.rack_text(long_tiles[:1])}."
        raise InputError(
            f"The rack {quoted(faces.rack_text(rack))} lacks {quoted(faces.rack_text(lacking))}."
            + advice
        )
    return sorted((held - taken).elements())
