"""The flags that every `board` command shares: the rules, the words and the leaves."""

from __future__ import annotations

import argparse
import os
from typing import TYPE_CHECKING

import fastpuzzle
from fastpuzzle.cli.common.flags import (
    add_format_argument,
    add_workers_argument,
    is_a_path,
    load_tile_set,
)
from fastpuzzle.cli.common.output import say
from fastpuzzle.cli.common.word_list import (
    add_word_list_arguments,
    load_lexicon,
    tiles_of_word_lists,
)
from fastpuzzle.errors import InputError, quoted, warn

if TYPE_CHECKING:
    from fastpuzzle.boards.formats.rule_names import RuleNames

_RULES_HELP = "standard, super, words-with-friends, wordfeud or a TOML file"
_LEAVES_HELP = "leave values in CSV or KLV, or english to use the bundled ones under other rules"


def add_game_arguments(
    parser: argparse.ArgumentParser, leaves: bool = False, workers: bool = False, json: bool = True
) -> None:
    if json:
        add_format_argument(parser)
    if workers:
        add_workers_argument(parser)
    add = parser.add_argument_group("game").add_argument
    add("--rules", metavar="NAME|FILE", help=_RULES_HELP)
    add("--tile-set", metavar="NAME|FILE", help="other tiles than the rules' own, such as polish")
    if leaves:
        add("--leaves", metavar="FILE", help=_LEAVES_HELP)
    add_word_list_arguments(parser)


def given_rules(
    options: argparse.Namespace, names: RuleNames | None = None
) -> tuple[fastpuzzle.Rules | None, fastpuzzle.TileSet | None]:
    """The rules, if they are given, and any tiles to go with a file that has these `names`."""
    from fastpuzzle.boards.model.rules import changed

    tile_set = load_tile_set(options.tile_set)
    has_own_tiles = is_a_path(options.rules or "") or (names and names.tile_set())
    if tile_set is None and not has_own_tiles:
        implied = tiles_of_word_lists(options)
        # An English list suits every board's own tiles.
        tile_set = None if implied == "english" else load_tile_set(implied)
    if options.rules is None:
        return None, tile_set
    if not is_a_path(options.rules):
        return fastpuzzle.Rules.named(options.rules, tile_set=tile_set), tile_set
    rules = fastpuzzle.Rules.from_file(options.rules)
    return changed(rules, tile_set=tile_set or rules.tile_set), tile_set


def note_other_names(
    options: argparse.Namespace, names: RuleNames, rules: fastpuzzle.Rules
) -> None:
    """Say so if a file names other tiles or another word list than those in use."""
    from fastpuzzle.boards.model.rules import names_of

    tiles = names.tile_set()
    if tiles is not None and options.tile_set is None and tiles != names_of(rules)[1]:
        warn(f"The file's tiles are {quoted(tiles)}, but --rules brings others. See --tile-set.")
    if names.word_list is None:
        return
    named = f"The file names the list {quoted(names.word_list)}"
    if options.dictionary is None:
        say(f"{named}, but the bundled one is in use. See -d.")
    elif names.word_list.lower() not in " ".join(map(os.path.basename, options.dictionary)).lower():
        say(f"{named}, but {quoted(', '.join(options.dictionary))} is in use.")


def rules_or_standard(options: argparse.Namespace) -> fastpuzzle.Rules:
    rules, tile_set = given_rules(options)
    return rules or fastpuzzle.Rules.named("standard", tile_set=tile_set)


def load_solver(options: argparse.Namespace, rules: fastpuzzle.Rules) -> fastpuzzle.BoardSolver:
    path = getattr(options, "leaves", None)
    leaves = None if path is None else load_leaves(path, rules)
    return fastpuzzle.BoardSolver(load_lexicon(options), leaves=leaves)


def load_leaves(path: str, rules: fastpuzzle.Rules) -> fastpuzzle.Leaves:
    from fastpuzzle.boards.formats.leave_files import read_leaves
    from fastpuzzle.boards.model.leave_values import multisets_of
    from fastpuzzle.words.engine_lists import order_in_file

    if path == "english" and not os.path.exists(path):
        return fastpuzzle.Leaves.english().for_rules(rules)
    if ".klv" in os.path.basename(path).lower():
        order_in_file(path, rules.tile_set.counts)  # raises if the name promises other tiles
    rack_size, values = read_leaves(path, rules.tile_set, rules.rack_size)
    if rack_size != rules.rack_size:
        raise InputError(f"{path} is for racks of {rack_size}, but these hold {rules.rack_size}.")
    if not values[multisets_of(rules.tile_set).up_to(rack_size - 2) :].any():
        say(f"{path} has no leave of {rack_size - 1} tiles. Is it for smaller racks?")
    return fastpuzzle.Leaves(rules.tile_set, rack_size, values)


def load_game(options: argparse.Namespace, text: str, path: str) -> fastpuzzle.Game:
    from fastpuzzle.boards.games import gcg
    from fastpuzzle.text.decoding import name_of

    names = gcg.rule_names(text)
    game = fastpuzzle.Game(gcg.read_game(text, name_of(path), *given_rules(options, names)))
    note_other_names(options, names, game.board.rules)
    return game
