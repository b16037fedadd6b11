"""What other engines take for granted: the tiles that a list's name implies, and their order."""

import os
import re
import string
from collections.abc import Iterable

from fastpuzzle.errors import InputError
from fastpuzzle.text.decoding import FilePath, name_of

_A_TO_Z = " ".join(string.ascii_lowercase)

# In KWG and KLV files, the tiles have these numbers, from 1.
_ORDERS = {
    "english": _A_TO_Z,
    "french": _A_TO_Z,
    "dutch": _A_TO_Z,
    "catalan": "a b c ç d e f g h i j l l·l m n ny o p qu r s t u v x z",
    "german": "a ä b c d e f g h i j k l m n o ö p q r s t u ü v w x y z",
    "spanish": "a b c ch d e f g h i j l ll m n ñ o p q r rr s t u v x y z",
    "polish": "a ą b c ć d e ę f g h i j k l ł m n ń o ó p r s ś t u w y z ź ż",
    "norwegian": "a b c d e f g h i j k l m n o p q r s t u v w x y ü z æ ä ø ö å",
}
KNOWN_ORDERS = "a to z, and the catalan, german, norwegian, polish and spanish ones"
TILE_ORDERS = {name: tuple(order.split()) for name, order in _ORDERS.items()}

_NAME_STARTS = {
    "english": "CSW|NWL|NSWL|TWL|OWL|OSPD|OSW|CEL|ECWL|America|IWI",
    "french": "FRA",
    "dutch": "DSW",
    "catalan": "DISC",
    "german": "RD|CGL|Deutsch",
    "spanish": "FISE|FILE20",
    "polish": "OSPS",
    "norwegian": "NSF",
    "slovene": "SLV",
}
_YEAR = re.compile(r"[-_ ]?(?:19|20)?([0-9]{2})\b")  # the 23 of NWL23 and of NWL2023


def language_of_list(name: str) -> str | None:
    """That of a list such as "FRA20", but not "frank". It is also the name of its tile set."""
    for language, starts in _NAME_STARTS.items():
        if re.match(rf"(?i)(?:{starts})(?![^\W\d_])", name):
            return language
    return None


def tiles_of_file(path: FilePath) -> str | None:
    """The bundled tile set that goes with a file such as "lists/FRA20.kwg"."""
    language = language_of_list(_stem(path))
    return language if language in TILE_ORDERS else None


def name_of_list(path: FilePath) -> str | None:
    """The name by which other programs know the list in a file, if they do."""
    stem = _stem(path)
    return stem if language_of_list(stem) and re.fullmatch(r"[\w-]+", stem) else None


def is_file_of(name: str, path: FilePath) -> bool:
    """Whether a file is named after a list, with its year in two digits or in four."""

    def plain(text: str) -> str:
        return _YEAR.sub(r"\1", text.lower().replace("_", "-"))

    return plain(name) in plain(_stem(path))


def _stem(path: FilePath) -> str:
    return os.path.basename(os.fsdecode(path)).partition(".")[0]


def order_of(tiles: Iterable[str]) -> tuple[str, ...] | None:
    """The tiles as other engines number them, if they know these."""
    wanted = sorted(tiles)
    return next((order for order in TILE_ORDERS.values() if sorted(order) == wanted), None)


def order_in_file(path: FilePath, tiles: Iterable[str] | None) -> tuple[str, ...] | None:
    """How a binary file numbers some tiles, or else those of its name, if that is known."""
    given = None if tiles is None else order_of(tiles)
    named = tiles_of_file(path)
    if named is None:
        return given
    if given not in (None, TILE_ORDERS[named]):
        raise InputError(
            f"{name_of(path)} is named like a list with {named} tiles, which are not those in "
            f'use. Pass tile_set="{named}" (--tile-set {named}), or rename the file.'
        )
    return TILE_ORDERS[named]
