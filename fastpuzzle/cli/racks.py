"""`fastpuzzle racks`: the arguments, some of which `fastpuzzle census` shares."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

import fastpuzzle
from fastpuzzle.cli.common.flags import (
    Commands,
    ParserOrGroup,
    add_command,
    add_workers_argument,
    note_unused,
    tile_set_or_name,
)
from fastpuzzle.cli.common.output import shows_progress
from fastpuzzle.cli.common.word_list import add_word_list_arguments, load_lexicon
from fastpuzzle.errors import InputError, warn
from fastpuzzle.runtime.progress import Meter

if TYPE_CHECKING:
    from collections.abc import Iterable

    from fastpuzzle.racks.answers import Question
    from fastpuzzle.racks.engine.filters import Filters
    from fastpuzzle.racks.files.records import RackRecords

_FORMATS = "text", "jsonl", "json", "csv", "parquet"
_EXAMPLES = """examples:
  fastpuzzle racks 'retain?'              quote a rack with ? or *, or write a blank as _
  fastpuzzle racks retain_ --use-all
  fastpuzzle racks reinsd_ --row ..a..t... --top 10 --bingo-bonus 50
  fastpuzzle racks -d words.txt -i racks.txt -o words.jsonl
  fastpuzzle racks -i games.parquet --best -o best.parquet"""


def add_to(commands: Commands) -> None:
    parser = add_command(commands, "racks", run, "list the words that tile racks make", _EXAMPLES)
    add = parser.add_argument
    add("racks", nargs="*", metavar="RACK", help="letters, with ?, _ or * for a blank")
    add("--count", action="store_true", help="count each rack's words, rather than list them")
    add("--tally", action="store_true", help="count the racks that make each word")
    add("--best", action="store_true", help="give each rack's best word and its score")
    add("--scores", action="store_true", help="a line for each play: spelling, score, leave, start")
    add("--top", type=int, metavar="N", help="only the N best plays")
    add("--row", metavar="ROW", help="play through a line of a board, such as ..a..t...")
    add("--unordered", action="store_true", help="leave each rack's words in no order")
    add = add_batch_arguments(parser).add_argument
    add("-o", "--output", metavar="FILE", help="replaced only when all has gone well")
    add("--format", choices=_FORMATS, help="default: by the ending of -o, else text")


def add_batch_arguments(parser: argparse.ArgumentParser) -> ParserOrGroup:
    """The flags that say how to read and answer a file of racks. Returns the group for files."""
    add = parser.add_argument
    add("--blank-chars", default="?_*", metavar="SIGNS", help="what stands for a blank")
    add(
        "--by",
        choices=["score", "length", "frequency"],
        help="what makes a word best (default: score)",
    )
    add_game_arguments(parser, "default: each letter of the word list")
    files = parser.add_argument_group("files")
    add = files.add_argument
    kinds = "text, JSON, JSON Lines, CSV, Parquet or a folder of it; - is standard input"
    add("-i", "--input", metavar="FILE", help=kinds)
    add("--input-format", choices=_FORMATS, help="default: by the ending of -i")
    add("--input-encoding", metavar="NAME", help="of that file, if not UTF-8")
    add(
        "--column",
        metavar="NAME",
        help="the racks' heading (default: rack), or their column from 1",
    )
    add(
        "--errors",
        choices=["raise", "ignore"],
        default="raise",
        help="stop at a bad rack (the default), or give it no words and go on",
    )
    return files


def add_tile_arguments(parser: argparse.ArgumentParser, default_tiles: str) -> None:
    add = parser.add_argument
    help_text = f"a name such as spanish or words-with-friends, or a TOML file ({default_tiles})"
    add("--tile-set", metavar="NAME|FILE", help=help_text)
    add("--ignore-accents", action="store_true", help="play é as e, unless it is a tile")
    add_word_list_arguments(parser)


def add_length_arguments(group: ParserOrGroup) -> None:
    add = group.add_argument
    add("--min-length", type=int, default=1, metavar="N", help="the fewest tiles in a word")
    add("--max-length", type=int, metavar="N", help="the most tiles in a word")


def add_game_arguments(parser: argparse.ArgumentParser, default_tiles: str) -> None:
    add = parser.add_argument
    add("--bingo-bonus", type=int, metavar="N", help="points for 7 tiles or more (default: 0)")
    add_workers_argument(parser)
    add("--max-memory", type=int, metavar="BYTES", help="for tables (default: about 120000000)")
    add_tile_arguments(parser, default_tiles)
    filters = parser.add_argument_group("filters")
    add_length_arguments(filters)
    add = filters.add_argument
    add("--use-all", action="store_true", help="only words that use every tile")
    add("--no-wildcards", action="store_true", help="set the blanks aside")
    add("--pattern", metavar="GLOB", help="only words like this, such as 're*' or '?[aeiou]t'")
    add("--contains", default="", metavar="TILES", help="only words with at least these tiles")
    add("--without", default="", metavar="TILES", help="only words with none of these tiles")


def load_index(options: argparse.Namespace) -> fastpuzzle.RackIndex:
    return fastpuzzle.RackIndex(
        load_lexicon(options),
        tile_set=tile_set_or_name(options.tile_set),
        blank_chars=getattr(options, "blank_chars", "?"),
        ignore_accents=options.ignore_accents,
        max_memory=getattr(options, "max_memory", None),
    )


def filters_of(options: argparse.Namespace) -> Filters:
    from fastpuzzle.racks.engine.filters import checked_filters

    return checked_filters(
        min_length=options.min_length,
        max_length=options.max_length,
        use_all=options.use_all,
        wildcards=not options.no_wildcards,
        pattern=options.pattern,
        contains=options.contains,
        without=options.without,
    )


def _check_usage(options: argparse.Namespace) -> None:
    if bool(options.racks) == (options.input is not None):
        raise InputError("Give either racks, as in `fastpuzzle racks 'retain?'`, or -i FILE.")
    if options.top is not None or options.row is not None:
        options.scores = True
    if options.tally and (options.scores or options.best or options.count or options.unordered):
        raise InputError("--tally gives a count for each word, so ask for nothing about each rack.")
    if options.scores and (options.best or options.count):
        raise InputError("--scores, --top and --row list plays, so leave out --best and --count.")
    if options.top is not None and options.top < 1:
        raise InputError("--top must be at least 1.")
    if (options.by or options.bingo_bonus) and not (options.best or options.scores):
        raise InputError("--by and --bingo-bonus go with --best, --top or --scores.")
    if options.racks:
        note_unused(options, ["column", "input_format", "input_encoding"], "without -i")
    elif options.input_format == "text":
        note_unused(options, ["column"], "on plain text")
    if options.count or options.best or options.scores:
        note_unused(options, ["unordered"], "unless words are listed")
    if len(options.racks) > 2 and all(len(rack) == 1 for rack in options.racks):
        warn(f"Each argument is a rack. For one rack, write {''.join(options.racks)!r}.")


def read_input(options: argparse.Namespace, output_format: str) -> Iterable[RackRecords]:
    from fastpuzzle.racks.files.formats import read_racks

    return read_racks(
        options.input,
        options.input_format,
        options.input_encoding,
        options.column,
        options.blank_chars if "blank_chars" in getattr(options, "given_flags", {}) else None,
        output_format,
    )


def run(options: argparse.Namespace) -> None:
    from fastpuzzle.racks.files import formats, plain
    from fastpuzzle.racks.files.stream import Stream

    _check_usage(options)
    form = formats.output_format(options.output, options.format)
    if options.racks:
        source: Iterable[RackRecords] = plain.read_arguments(options.racks)
    else:
        source = read_input(options, "text" if options.tally else form)
    index = load_index(options)
    if options.tally:
        _tally(options, index, source, form)
        return
    question = _question(options, index)
    with (
        formats.open_writer(options.output, form, index, question, bool(options.racks)) as writer,
        # Results on the terminal show progress, and would garble a bar.
        Meter(shows_progress() and not writer.to_terminal, "racks") as progress,
    ):
        for count in Stream(writer).run(source, formats.size_of(options.input), options.errors):
            progress.advance(count)


def _question(options: argparse.Namespace, index: fastpuzzle.RackIndex) -> Question:
    from fastpuzzle.racks.answers import checked_question

    given = {"workers": options.workers, **filters_of(options)._asdict()}
    scoring = {"by": options.by or "score", "bingo_bonus": options.bingo_bonus or 0}
    if options.scores:
        question = checked_question(index, "plays", given | scoring | {"top": options.top})
    elif options.best:
        question = checked_question(index, "best", given | scoring)
    else:
        question = checked_question(index, "words", given | {"ordered": not options.unordered})
    return question._replace(counted=options.count, row=options.row)


def _tally(
    options: argparse.Namespace,
    index: fastpuzzle.RackIndex,
    source: Iterable[RackRecords],
    form: str,
) -> None:
    from fastpuzzle.racks.files import formats
    from fastpuzzle.racks.files.tally import Tally, write_tally

    tally = Tally(index, filters_of(options), options.workers)
    with formats.open_output(options.output, form) as file:
        with Meter(shows_progress(), "racks") as progress:
            for count in tally.run(source, formats.size_of(options.input), options.errors):
                progress.advance(count)
        delimiter = formats.delimiter_of(options.output)
        write_tally(file, form, delimiter, index.lexicon, tally.counts)
