"""Reads a user's tile file, which is TOML."""

import re
from typing import Any

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.text.values import parse_toml

MAX_TEXT = 1 << 16
_KEYS = "blanks", "tiles", "fold"
# The ñ of "ñ = [1, 8]". TOML wants quotes around such a key, which people leave out.
_BARE_KEY = re.compile(r"(?m)^([ \t]*)([^\W\d_](?:[^\W\d_]|·)*)(?=[ \t]*=)")


def parse(text: str) -> dict[str, Any]:
    """The arguments of the TileSet in a tile file."""
    advice = "Write each tile as a = [9, 1], below a line [tiles]."
    return checked(parse_toml(with_quoted_keys(text), advice))


def with_quoted_keys(text: str) -> str:
    return _BARE_KEY.sub(r'\1"\2"', text)


def checked(given: dict[str, Any]) -> dict[str, Any]:
    for key in given:
        if key not in _KEYS:
            raise InputError(
                f"the key {quoted(key)} has no meaning. Put tiles below a line [tiles]."
            )
    tiles = given.get("tiles")
    fold = given.get("fold", {})
    if not isinstance(tiles, dict) or not isinstance(fold, dict):
        raise InputError(
            "tiles and fold must be tables. Write each tile as a = [9, 1], below [tiles]."
        )
    if type(given.get("blanks", 2)) is not int:
        raise InputError("blanks must be a whole number, as in blanks = 2.")
    for key, figures in tiles.items():
        if key.lower() in ("?", "_", "*", "blank", "blanks"):
            raise InputError(f"{quoted(key)} is no tile. Write blanks = 2 above the line [tiles].")
        if not isinstance(figures, list) or list(map(type, figures)) != [int, int]:
            raise InputError(f"the tile {quoted(key)} needs a count and a value, as in [9, 1].")
    for key, played in fold.items():
        if not isinstance(played, str):
            raise InputError(f'the fold of {quoted(key)} must be letters in quotes, as in "e".')
    return given
