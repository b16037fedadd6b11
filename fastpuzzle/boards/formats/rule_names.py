"""How a text names its rules, in our words or in those of other programs."""

import re
from typing import NamedTuple

from fastpuzzle import data
from fastpuzzle.boards.model.rules import CUSTOM, Rules, bundled_rules, changed, names_of
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.tiles.tile_set import TileSet
from fastpuzzle.words.engine_lists import tiles_of_list

_FOREIGN_BOARDS = {"standard": "CrosswordGame", "super": "SuperCrosswordGame"}
_FOREIGN_TILES = {"super": "english_super"}
_OWN_BOARDS = {
    "crosswordgame": "standard",
    "standard15": "standard",
    "supercrosswordgame": "super",
    "standard21": "super",
}
_OWN_TILES = {"english_super": "super"}


class RuleNames(NamedTuple):
    """What a text says of its rules. Each is None if it does not say."""

    board: str | None = None
    tiles: str | None = None
    bonus: str | None = None
    word_list: str | None = None
    variant: str | None = None

    def tile_set(self) -> str | None:
        """The tiles that are named, or else implied. An English list suits every board's own."""
        if self.tiles is not None:
            return _OWN_TILES.get(self.tiles.lower(), self.tiles.lower())
        implied = tiles_of_list(self.word_list or "")
        return None if implied == "english" else implied

    def check_variant(self) -> None:
        if "wordsmog" in (self.variant or "").lower():
            raise InputError(
                "this is WordSmog, in which any anagram of a word is legal. Only the classic game "
                "can be read."
            )

    def rules(self, usual_board: str = "standard", tile_set: TileSet | None = None) -> Rules:
        """The rules that are named, with any other tiles."""
        board = (self.board or usual_board).lower()
        board = _OWN_BOARDS.get(board, board)
        if board not in data.names("rules"):
            raise _not_bundled("rules", self.board or board, "--rules")
        tiles = self.tile_set()
        if tile_set is None and tiles is not None and tiles not in data.names("tile-sets"):
            raise _not_bundled("tiles", self.tiles or tiles, "--tile-set")
        rules = Rules.named(board, tile_set=tile_set or tiles)
        if self.bonus is None:
            return rules
        if not re.fullmatch("[0-9]{1,7}", self.bonus):
            raise InputError(f"the bonus {quoted(self.bonus)} must be a number, up to a million.")
        return changed(rules, bingo_bonus=int(self.bonus))


def own_names(rules: Rules) -> RuleNames:
    """The bundled board and tiles, or CUSTOM for either, and a bonus that is not the board's."""
    board, tiles = names_of(rules)
    if board != CUSTOM:
        return RuleNames(board, tiles)
    for name in data.names("rules"):
        if changed(bundled_rules(name, rules.tile_set), bingo_bonus=rules.bingo_bonus) == rules:
            return RuleNames(name, tiles, str(rules.bingo_bonus))
    return RuleNames(CUSTOM, tiles)


def in_foreign_words(board: str | None, tiles: str | None) -> tuple[str | None, str | None]:
    """The names that other programs know, where they have any."""
    return _FOREIGN_BOARDS.get(board or "", board), _FOREIGN_TILES.get(tiles or "", tiles)


def _not_bundled(what: str, name: str, flag: str) -> InputError:
    return InputError(
        f"its {what}, {quoted(name)}, are not bundled. Pass them with rules= ({flag})."
    )
