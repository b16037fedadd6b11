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
    tile_set_or_name,
)
from fastpuzzle.cli.common.output import say
from fastpuzzle.cli.common.word_list import (
    add_word_list_arguments,
    load_lexicon,
    tiles_of_word_lists,
)
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.text.escaping import printable

if TYPE_CHECKING:
    from fastpuzzle.boards.formats.rule_names import GivenRules, RuleNames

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


def given_rules(options: argparse.Namespace, names: RuleNames) -> GivenRules:
    """What the flags say of the rules of a file that has these `names`."""
    from fastpuzzle.boards.formats.rule_names import GivenRules
    from fastpuzzle.boards.model.rules import changed

    tile_set = tile_set_or_name(options.tile_set)
    if not is_a_path(options.rules or ""):
        if tile_set is None and names.tiles is None and names.language() is None:
            implied = tiles_of_word_lists(options)
            # An English list suits every board's own tiles.
            tile_set = None if implied == "english" else implied
        return GivenRules(options.rules, tile_set)
    rules = fastpuzzle.Rules.from_file(options.rules)
    if tile_set is not None:
        return GivenRules(changed(rules, tile_set=tile_set))
    _check_language(names, rules)
    return GivenRules(rules)


def _check_language(names: RuleNames, rules: fastpuzzle.Rules) -> None:
    """A rules file with other bundled tiles may have just left its `tile_set` out."""
    from fastpuzzle.boards.formats.rule_names import own_names
    from fastpuzzle.boards.model.rules import CUSTOM

    language, own = names.language(), own_names(rules)
    if language not in (None, CUSTOM, own.language()) and own.tiles != CUSTOM:
        raise InputError(
            f"The file's tiles are {quoted(language or '')}, but those of --rules are "
            f"{own.tiles}. Choose with --tile-set."
        )


def rules_or_standard(options: argparse.Namespace) -> fastpuzzle.Rules:
    from fastpuzzle.boards.formats.rule_names import RuleNames

    return RuleNames().rules(given_rules(options, RuleNames()))


def check_word_list(options: argparse.Namespace, name: str | None, source: str) -> None:
    """Refuse to let the bundled list stand in unasked for a file's, and mention any other."""
    from fastpuzzle.words.engine_lists import is_file_of

    if name is None or options.vocabulary is not None:
        return
    named = f"{source} names the word list {quoted(name)}"
    if options.dictionary is None:
        raise InputError(
            f"{named}, which is not bundled. Pass it with -d, or pass --vocabulary full to use the "
            "bundled list in its place."
        )
    if not any(is_file_of(name, path) for path in options.dictionary):
        say(f"{named}, but {quoted(', '.join(options.dictionary))} is in use.")


def name_word_list(options: argparse.Namespace) -> None:
    """End a result with the list that it is for. JSON has standard output to itself."""
    if options.format == "json":
        say(word_list_note(options))
    else:
        print(printable(word_list_note(options)))


def word_list_note(options: argparse.Namespace) -> str:
    from fastpuzzle.text.decoding import name_of

    words = f"the bundled {options.vocabulary or 'full'} one"
    if options.dictionary is not None:
        words = ", ".join(map(name_of, options.dictionary))
    if options.exclude or options.no_offensive or options.commonest is not None:
        words += ", less some words"
    return f"Word list: {words}."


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
    game = fastpuzzle.Game(gcg.read_game(text, name_of(path), given_rules(options, names)))
    check_word_list(options, names.word_list, name_of(path))
    return game
