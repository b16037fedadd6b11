"""The flags that choose a word list."""

from __future__ import annotations

import argparse
from collections import defaultdict
from functools import reduce
from operator import or_

import fastpuzzle
from fastpuzzle.cli.common.file_checks import theme_files
from fastpuzzle.cli.common.flags import WORD_LIST_GROUP, note_unused, tile_set_or_name
from fastpuzzle.errors import InputError

WORD_LIST_FLAGS = (
    *("dictionary", "vocabulary", "no_capitalized", "word_column", "frequency_column"),
    *("commonest", "no_offensive", "exclude", "join_phrases", "encoding"),
)


def add_word_list_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(WORD_LIST_GROUP)
    add = group.add_mutually_exclusive_group().add_argument
    add(
        "-d",
        "--dictionary",
        action="append",
        metavar="FILE",
        help="a list, table or JSON; repeat it to join several (default: English)",
    )
    add(
        "--vocabulary",
        choices=["full", "standard", "common", "family"],
        help="the bundled list's size",
    )
    add = group.add_argument
    add("--no-capitalized", action="store_true", help="skip entries like Paris, but not PARIS")
    add("--word-column", metavar="COLUMN", help="of a table: a heading, a number from 1, or all")
    add("--frequency-column", metavar="COLUMN", help="the one with each word's count")
    add("--commonest", type=int, metavar="N", help="keep only the N most frequent words")
    add("--no-offensive", action="store_true", help="leave out English slurs and obscenities")
    add("--exclude", action="append", default=[], metavar="FILE", help="leave out a list's words")
    add("--join-phrases", action="store_true", help="read hot tub as hottub")
    add("--encoding", metavar="NAME", help="of the word lists, if not UTF-8")


def load_lexicon(options: argparse.Namespace, default: str = "full") -> fastpuzzle.Lexicon | None:
    """The word list that the arguments name, if they name one.

    If they only leave words out, it is from the `default` bundled list.
    """
    from fastpuzzle.words.bundled import offensive_words

    lexicon = _named_list(options)
    if options.no_offensive or options.exclude or options.commonest is not None:
        if lexicon is None:
            lexicon = fastpuzzle.Lexicon.english(default, offensive=default == "full")
        for path in options.exclude:
            lexicon -= read_words(path, options, options.join_phrases)
        if options.no_offensive:
            lexicon -= offensive_words()
        if options.commonest is not None:
            lexicon = lexicon.commonest(options.commonest)
    return lexicon


def read_words(path: str, options: argparse.Namespace, join_phrases: bool) -> fastpuzzle.Lexicon:
    return fastpuzzle.Lexicon.from_file(
        path,
        encoding=options.encoding,
        join_phrases=join_phrases,
        tile_set=chosen_tile_set(options),
    )


def _named_list(options: argparse.Namespace) -> fastpuzzle.Lexicon | None:
    if options.dictionary is not None:
        return _union([_read_dictionary(path, options) for path in options.dictionary])
    if options.frequency_column is not None:
        raise InputError("--frequency-column needs -d. The bundled lists have their frequencies.")
    note_unused(options, ["word_column", "no_capitalized"], "without -d")
    if not (options.exclude or theme_files(options)):
        note_unused(options, ["encoding", "join_phrases"], "without -d or --exclude")
    return fastpuzzle.Lexicon.english(options.vocabulary) if options.vocabulary else None


def _read_dictionary(path: str, options: argparse.Namespace) -> fastpuzzle.Lexicon:
    return fastpuzzle.Lexicon.from_file(
        path,
        encoding=options.encoding,
        capitalized=not options.no_capitalized,
        column=_column(options.word_column),
        frequency_column=_column(options.frequency_column),
        join_phrases=options.join_phrases,
        tile_set=chosen_tile_set(options),
    )


def _union(lexicons: list[fastpuzzle.Lexicon]) -> fastpuzzle.Lexicon:
    """The words of all the lists, with a KWG's tiles, and with each list's shares added up."""
    if len(lexicons) == 1:
        return lexicons[0]
    union = reduce(or_, sorted(lexicons, key=lambda lexicon: lexicon.tile_set is None))
    shares: defaultdict[str, float] = defaultdict(float)
    for lexicon in lexicons:
        if lexicon.frequencies is not None:
            for word, share in zip(lexicon, lexicon.frequencies.tolist(), strict=True):
                shares[word] += share
    return union.with_frequencies(shares)


def tiles_of_word_lists(options: argparse.Namespace) -> str | None:
    """The bundled tile set that the names of the KWG files after -d give, if there are any."""
    from fastpuzzle.words.engine_lists import tiles_of_file
    from fastpuzzle.words.kwg import is_kwg

    paths = filter(is_kwg, options.dictionary or [])
    names = sorted(set(filter(None, map(tiles_of_file, paths))))
    if len(names) > 1:
        raise InputError(f"The lists have {' and '.join(names)} tiles. Choose with --tile-set.")
    return names[0] if names else None


def chosen_tile_set(options: argparse.Namespace) -> fastpuzzle.TileSet | str | None:
    """The tiles of --tile-set, if the command has that flag, or else those of a KWG file."""
    return tile_set_or_name(getattr(options, "tile_set", None) or tiles_of_word_lists(options))


def _column(flag: str | None) -> str | int | None:
    """A column's number or its heading."""
    if flag is not None and flag.isdecimal() and len(flag) < 10:
        return int(flag)
    return flag
