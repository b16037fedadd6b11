"""How a text names its rules, in our words or in those of other programs."""

import re
from typing import NamedTuple

from fastpuzzle import data
from fastpuzzle.boards.model.rules import CUSTOM, Rules, as_rules, bundled_rules, changed, names_of
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.tiles.tile_set import TileSet
from fastpuzzle.words.engine_lists import language_of_list

_FOREIGN_BOARDS = {"standard": "CrosswordGame", "super": "SuperCrosswordGame"}
_FOREIGN_TILES = {"super": "english_super"}
_OWN_BOARDS = {
    "crosswordgame": "standard",
    "standard15": "standard",
    "supercrosswordgame": "super",
    "standard21": "super",
}
_OWN_TILES = {"english_super": "super"}
_ENGLISH_SETS = "english", "super", "wordfeud", "words-with-friends"
_PLAIN = "standard-"  # before a language, for its usual tiles where the game has others
_NUMBERS = "bingo_bonus", "exchange_minimum", "scoreless_limit"


class GivenRules(NamedTuple):
    """What a caller says of a text's rules. A bundled name leaves the text its language."""

    rules: Rules | str | None = None
    tile_set: TileSet | str | None = None


class RuleNames(NamedTuple):
    """What a text says of its rules. Each is None if it does not say."""

    board: str | None = None
    tiles: str | None = None
    word_list: str | None = None
    variant: str | None = None
    bingo_bonus: str | None = None
    exchange_minimum: str | None = None
    scoreless_limit: str | None = None

    @property
    def numbers(self) -> dict[str, str]:
        """The numbers in which the rules differ from the board's, by their keys."""
        return {key: getattr(self, key) for key in _NUMBERS if getattr(self, key) is not None}

    def language(self) -> str | None:
        """That of the tiles or else of the list, or None for English, which suits every board."""
        name = self._own_tiles() or language_of_list(self.word_list or "") or "english"
        name = name.removeprefix("wordfeud-").removeprefix(_PLAIN)
        return None if name in _ENGLISH_SETS else name

    def as_scored(self) -> "RuleNames":
        """Names in which the tiles are just those that are named, even if the game has its own."""
        if _is_replaced((self.board or "").lower(), self._own_tiles() or ""):
            return self._replace(tiles=f"{_PLAIN}{self.tiles}")
        return self

    def _own_tiles(self) -> str | None:
        return self.tiles and _OWN_TILES.get(self.tiles.lower(), self.tiles.lower())

    def rules(self, given: GivenRules, usual_board: str = "standard") -> Rules:
        """The rules that are given, or else named."""
        if "wordsmog" in (self.variant or "").lower():
            raise InputError(
                "this is WordSmog, in which any anagram of a word is legal. Only the classic game "
                "can be read."
            )
        if isinstance(given.rules, Rules):
            return given.rules
        own_board = (self.board or usual_board).lower()
        own_board = _OWN_BOARDS.get(own_board, own_board)
        if given.rules is None and own_board not in data.names("rules"):
            raise _not_bundled("rules", self.board or own_board, "--rules")
        board = (given.rules or own_board).lower()
        tiles = given.tile_set
        if tiles is None:
            tiles = self._bundled_tiles(board, are_for_board=board == own_board)
        rules = Rules.named(board, tile_set=tiles)
        has_numbers = self.numbers and (board == own_board or self.board is None)
        return changed(rules, **self._as_ints()) if has_numbers else rules

    def _bundled_tiles(self, board: str, are_for_board: bool) -> TileSet | str | None:
        """For another board than the text's, only their language counts."""
        bundled = data.names("tile-sets")
        name = self._own_tiles() or ""
        if are_for_board and name.removeprefix(_PLAIN) in bundled:
            return name if _is_replaced(board, name) else TileSet.named(name.removeprefix(_PLAIN))
        language = self.language()
        if language is None or language in bundled or _is_replaced(board, language):
            return language
        raise _not_bundled("tiles", self.tiles or language, "--tile-set")

    def _as_ints(self) -> dict[str, int]:
        for key, text in self.numbers.items():
            if not re.fullmatch("[0-9]{1,7}", text):
                name = key.replace("_", " ")
                raise InputError(f"the {name} {quoted(text)} must be a number, up to a million.")
        return {key: int(text) for key, text in self.numbers.items()}


def _is_replaced(board: str, tiles: str) -> bool:
    """Whether a game has a set of its own for what the name of some tiles stands for."""
    return board == "wordfeud" and (
        tiles == "english" or f"{board}-{tiles}" in data.names("tile-sets")
    )


def own_names(rules: Rules) -> RuleNames:
    """The bundled board and tiles, or CUSTOM for either, and numbers that are not the board's."""
    return _nearest_names(rules).as_scored()


def _nearest_names(rules: Rules) -> RuleNames:
    board, tiles = names_of(rules)
    if board != CUSTOM:
        return RuleNames(board, tiles)
    numbers = {key: getattr(rules, key) for key in _NUMBERS}
    for name in data.names("rules"):
        bundled = bundled_rules(name, rules.tile_set)
        if changed(bundled, **numbers) == rules:
            others = {key: str(n) for key, n in numbers.items() if n != getattr(bundled, key)}
            return RuleNames(name, tiles, **others)
    return RuleNames(CUSTOM, tiles)


def in_foreign_words(board: str | None, tiles: str | None) -> tuple[str | None, str | None]:
    """The names that other programs know, where they have any."""
    return _FOREIGN_BOARDS.get(board or "", board), _FOREIGN_TILES.get(tiles or "", tiles)


def _not_bundled(what: str, name: str, flag: str) -> InputError:
    return InputError(
        f"its {what}, {quoted(name)}, are not bundled. Pass {flag}, or in Python give rules= a "
        "Rules that has them."
    )


def given_rules(rules: Rules | str | None) -> GivenRules:
    """A public call's `rules=`, checked."""
    if rules is not None:
        as_rules(rules)
    return GivenRules(rules)
