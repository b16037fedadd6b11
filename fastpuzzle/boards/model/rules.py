"""Rules: a game's premium squares, tiles, bonus, rack size and ending."""

import re
import string
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple, Self

from fastpuzzle import data
from fastpuzzle.boards.model._rules import MAX_BOARD_SIDE, MAX_RACK_SIZE, CodedRules
from fastpuzzle.boards.model.cell_notation import cell_notation
from fastpuzzle.errors import InputError, counted, placed, quoted
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_BINGO_BONUS
from fastpuzzle.stored import Value
from fastpuzzle.text import decoding
from fastpuzzle.text.values import parse_toml
from fastpuzzle.tiles import tile_file
from fastpuzzle.tiles.tile_set import TileSet, as_tile_set

LETTER_FACTORS = {"d": 2, "t": 3, "q": 4}
WORD_FACTORS = {"D": 2, "T": 3, "Q": 4}
CUSTOM = "custom"
MAX_SCORELESS = 100
_MAX_EXCHANGE_MINIMUM = 1_000_000
_WORDFEUD = "wordfeud"
_SQUARE = re.compile(r"([A-Za-z])([0-9]{1,3})|([0-9]{1,3})([A-Za-z])")  # "H8" or "8H"


class _Settings(NamedTuple):
    premiums: tuple[str, ...]
    tile_set: TileSet
    bingo_bonus: int
    rack_size: int
    start: str
    exchange_minimum: int
    scoreless_limit: int
    pass_limit: int | None
    going_out: str


_KEYS = _Settings._fields


class Rules(Value):
    """The rules of a game on a board.

    Args:
        premiums: The board's rows, of up to 26 squares a side. `.` is a plain square; `d`, `t` and
            `q` multiply a letter by 2, 3 and 4, and `D`, `T` and `Q` a word.
        tile_set: A TileSet, or the name of a bundled one.
        bingo_bonus: The points for laying a full rack.
        rack_size: The tiles in a full rack, from 2 to 9.
        start: The square that the first move covers, such as "H8"; by default the centre.
        exchange_minimum: The fewest tiles in the bag for an exchange; by default a full rack.
        scoreless_limit: How many turns in a row without a score end the game.
        pass_limit: How many passes in a row end it, if fewer do.
        going_out: With "double", the player who goes out gains twice the other's tiles. With
            "transfer", that player gains them once, and the other loses them.

    Raises:
        InputError: An argument has no meaning, or is past a limit.

    >>> Rules(["T.T", ".D.", "T.T"], rack_size=3).start
    'B2'
    """

    __slots__ = ("_coded", "_notation", "_settings")
    _stored_as = "Rules", 2

    def __init__(
        self,
        premiums: Iterable[str],
        *,
        tile_set: TileSet | str = "english",
        bingo_bonus: int = 50,
        rack_size: int = 7,
        start: str | None = None,
        exchange_minimum: int | None = None,
        scoreless_limit: int = 6,
        pass_limit: int | None = None,
        going_out: str = "double",
    ) -> None:
        rows = _checked_premiums(premiums)
        tile_set = as_tile_set(tile_set)
        bingo_bonus = options.whole_number("bingo_bonus", bingo_bonus, 0, MAX_BINGO_BONUS)
        rack_size = options.whole_number("rack_size", rack_size, 2, MAX_RACK_SIZE)
        start_square = _start_square(start, len(rows), len(rows[0]))
        if exchange_minimum is None:
            exchange_minimum = rack_size
        if pass_limit is not None:
            pass_limit = options.whole_number("pass_limit", pass_limit, 1, MAX_SCORELESS)
        self._settings = settings = _Settings(
            rows,
            tile_set,
            bingo_bonus,
            rack_size,
            square_name(*start_square),
            options.whole_number("exchange_minimum", exchange_minimum, 1, _MAX_EXCHANGE_MINIMUM),
            options.whole_number("scoreless_limit", scoreless_limit, 1, MAX_SCORELESS),
            pass_limit,
            options.one_of("going_out", going_out, ("double", "transfer")),
        )
        self._notation = cell_notation(tile_set)
        self._coded = CodedRules(
            [[LETTER_FACTORS.get(premium, 1) for premium in row] for row in rows],
            [[WORD_FACTORS.get(premium, 1) for premium in row] for row in rows],
            list(tile_set.values.values()),
            [*tile_set.counts.values(), tile_set.blanks],
            bingo_bonus,
            rack_size,
            start_square,
            settings.exchange_minimum,
            settings.scoreless_limit,
            min(pass_limit or MAX_SCORELESS, settings.scoreless_limit),
            going_out == "transfer",
        )

    @classmethod
    def named(cls, name: str, *, tile_set: TileSet | str | None = None) -> "Rules":
        """Bundled rules.

        Args:
            name: standard, super, words-with-friends or wordfeud.
            tile_set: Other tiles than the game's own: a TileSet, or the name of a bundled one.
                For wordfeud, a language such as "dutch" names that game's own tiles for it.

        Returns:
            The Rules of that game.

        Raises:
            InputError: There are no such rules or tiles.
        """
        if not isinstance(tile_set, str | None):
            options.instance("tile_set", tile_set, TileSet)
        name = options.instance("name", name, str).lower()
        if name == _WORDFEUD and isinstance(tile_set, str):
            tile_set = _wordfeud_tiles(tile_set.lower())
        return bundled_rules(name, tile_set)

    @classmethod
    def from_file(cls, path: decoding.FilePath) -> Self:
        """Read a rules file.

        Args:
            path: TOML with the constructor's keys. `tile_set` is a name, or a table like a tile
                file's. `premiums` is a list of rows, or one text with a row on each line.

        Returns:
            The Rules.

        Raises:
            InputError: The file is malformed. The message names the key.
            OSError: It cannot be opened.
        """
        text = decoding.read_text(path, tile_file.MAX_TEXT)
        with placed(decoding.name_of(path)):
            given = parse_toml(
                tile_file.with_quoted_keys(text), 'Start with premiums = ["T..d", ...].'
            )
            for key in given:
                if key not in _KEYS:
                    raise InputError(f"the key {quoted(key)} is none of {', '.join(_KEYS)}.")
            premiums = given.pop("premiums", [])
            if isinstance(given.get("tile_set"), dict):
                given["tile_set"] = TileSet(**tile_file.checked(given["tile_set"]))
            try:
                rows = premiums.strip().split("\n") if isinstance(premiums, str) else premiums
                return cls(rows, **given)
            except TypeError as error:
                raise InputError(f"{error}.") from None

    def _inputs(self) -> tuple[Any, ...]:
        return tuple(self._settings)

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        return cls(**dict(zip(_KEYS, inputs, strict=False)))

    @classmethod
    def _migrated(cls, version: int, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        """Format 1 has no ending, so a bundled game gets its own, whatever its tiles and bonus."""
        if version == 1:
            for name in data.names("rules"):
                bundled = changed(bundled_rules(name, inputs[1]), bingo_bonus=inputs[2])._inputs()
                if bundled[: len(inputs)] == inputs:
                    return bundled
        return inputs

    @property
    def premiums(self) -> tuple[str, ...]:
        """The rows of premium squares."""
        return self._settings.premiums

    @property
    def tile_set(self) -> TileSet:
        """The tiles, with their counts and values."""
        return self._settings.tile_set

    @property
    def bingo_bonus(self) -> int:
        """The points for laying a full rack."""
        return self._settings.bingo_bonus

    @property
    def rack_size(self) -> int:
        """The tiles in a full rack."""
        return self._settings.rack_size

    @property
    def start(self) -> str:
        """The square that the first move covers."""
        return self._settings.start

    @property
    def exchange_minimum(self) -> int:
        """The fewest tiles in the bag for an exchange."""
        return self._settings.exchange_minimum

    @property
    def scoreless_limit(self) -> int:
        """How many turns in a row without a score end the game."""
        return self._settings.scoreless_limit

    @property
    def pass_limit(self) -> int | None:
        """How many passes in a row end it, or None if only `scoreless_limit` does."""
        return self._settings.pass_limit

    @property
    def going_out(self) -> str:
        """How the last rack counts: "double" or "transfer"."""
        return self._settings.going_out

    def __repr__(self) -> str:
        board, tiles = names_of(self)
        return f"<Rules: {board}, {self._coded.height}x{self._coded.width}, {tiles} tiles>"


def as_rules(rules: Rules | str) -> Rules:
    return Rules.named(rules) if isinstance(rules, str) else options.instance("rules", rules, Rules)


def changed(rules: Rules, **changes: Any) -> Rules:
    return Rules(**rules._settings._asdict() | changes)


def _wordfeud_tiles(name: str) -> str:
    """The name of Wordfeud's own set for a language."""
    own = [other for other in data.names("tile-sets") if other.startswith(_WORDFEUD)]
    for candidate in name, f"{_WORDFEUD}-{name}".removesuffix("-english"):
        if candidate in own:
            return candidate
    languages = sorted(other.partition("-")[2] or "english" for other in own)
    raise InputError(
        f"Wordfeud's tiles are bundled for {', '.join(languages)}, but not for {quoted(name)}. "
        "Pass a tile file of your own."
    )


@lru_cache(16)
def names_of(rules: Rules) -> tuple[str, str]:
    """The bundled names of the board and of the tile set. Either may be CUSTOM."""
    tile_set = rules.tile_set
    boards = (name for name in data.names("rules") if bundled_rules(name, tile_set) == rules)
    tiles = (name for name in data.names("tile-sets") if TileSet.named(name) == tile_set)
    return next(boards, CUSTOM), next(tiles, CUSTOM)


def read_square(text: str, height: int, width: int) -> tuple[int, int]:
    """The row and the column of a name such as "H8" or "8H", which must be on the board."""
    row, column = parse_square(text)
    if not (0 <= row < height and column < width):
        raise InputError(off_board(text.strip(), height, width))
    return row, column


def parse_square(text: str) -> tuple[int, int]:
    found = _SQUARE.fullmatch(options.instance("A square", text, str).strip())
    if not found:
        raise InputError(f"{quoted(text)} is no square. Write its column and its row, as in H8.")
    return int(found[2] or found[3]) - 1, ord((found[1] or found[4]).upper()) - ord("A")


def off_board(square: str, height: int, width: int) -> str:
    last = square_name(height - 1, width - 1)
    return f"{square} is off the board, which runs from A1 to {last}."


def square_name(row: int, column: int, across: bool = False) -> str:
    """A move across has its row first."""
    letter = string.ascii_uppercase[column]
    return f"{row + 1}{letter}" if across else f"{letter}{row + 1}"


@lru_cache(32)
def bundled_rules(name: str, tile_set: TileSet | str | None) -> Rules:
    given = data.toml("rules", options.one_of("The rules", name, data.names("rules")))
    given["tile_set"] = tile_set or given["tile_set"]
    return Rules(**given)


def _start_square(start: str | None, height: int, width: int) -> tuple[int, int]:
    if start is not None:
        options.instance("start", start, str)
        with placed("start"):
            return read_square(start, height, width)
    if height % 2 == 0 or width % 2 == 0:
        raise InputError('A board with an even side has no centre. Name its start, such as "H8".')
    return height // 2, width // 2


def _checked_premiums(premiums: Iterable[str]) -> tuple[str, ...]:
    if isinstance(premiums, str) or not isinstance(premiums, Iterable):
        raise TypeError("premiums must be a list of rows. For a name, use Rules.named")
    rows: list[str] = []
    for number, given in enumerate(premiums, 1):
        row = "".join(options.instance("A row of premiums", given, str).split())
        if number > MAX_BOARD_SIDE or len(row) > MAX_BOARD_SIDE:
            raise InputError(f"The board is past the limit of {MAX_BOARD_SIDE} squares a side.")
        if odd := re.search("[^.dtqDTQ]", row):
            raise InputError(
                f"{quoted(odd[0])} in row {number} is none of the premiums . d t q D T Q."
            )
        if rows and len(row) != len(rows[0]):
            raise InputError(
                f"Row {number} of the premiums has {counted(len(row), 'square')}, "
                f"but the first has {len(rows[0])}."
            )
        rows.append(row)
    if not any(rows):
        raise InputError('The premiums need a row at least, such as "T..d...T".')
    return tuple(rows)
