"""`fastpuzzle racks`: the arguments."""

import argparse

from fastpuzzle.cli.common import Commands, add_command, add_word_list_arguments
from fastpuzzle.errors import InputError

_EXAMPLES = """examples:
  fastpuzzle racks 'retain?'                    quote a rack with ? or *, or write a blank as _
  fastpuzzle racks retain_ --use-all
  fastpuzzle racks -d words.txt -i racks.txt -o words.jsonl"""


def add_to(commands: Commands) -> None:
    parser = add_command(commands, "racks", run, "list the words that tile racks make", _EXAMPLES)
    add = parser.add_argument
    add("racks", nargs="*", metavar="RACK", help="letters, with ?, _ or * for a blank")
    add("--blank-chars", default="?_*", metavar="SIGNS", help="what stands for a blank")
    add_word_list_arguments(parser)

    add = parser.add_argument_group("filters").add_argument
    add("--min-length", type=int, default=1, metavar="N", help="the fewest tiles in a word")
    add("--max-length", type=int, metavar="N", help="the most tiles in a word")
    add("--use-all", action="store_true", help="only words that use every tile")
    add("--no-wildcards", action="store_true", help="set the blanks aside")
    add("--pattern", metavar="GLOB", help="only words like this, such as 're*' or '?[aeiou]t'")

    add = parser.add_argument_group("batches").add_argument
    add("-i", "--input", metavar="FILE", help="a rack on each line; - is standard input")
    add("--input-encoding", metavar="NAME", help="of that file, if not UTF-8, UTF-16 or cp1252")
    add("-o", "--output", metavar="FILE", help="replaced only when all has gone well")
    add("--format", choices=["text", "jsonl"], help="default: by the ending of -o, else text")
    add("--unordered", action="store_true", help="leave each rack's words in no order")
    add("--workers", type=int, default=1, metavar="N", help="threads; -1 is all cores")
    add(
        "--errors",
        choices=["raise", "ignore"],
        default="raise",
        help="stop at a bad rack (the default), or give it no words and go on",
    )


def run(options: argparse.Namespace) -> None:
    if options.racks == ["-"] and options.input is None:
        options.racks, options.input = [], "-"
    if bool(options.racks) == (options.input is not None):
        raise InputError("Give either racks, as in `fastpuzzle racks 'retain?'`, or -i FILE.")
    if options.input == options.dictionary == "-":
        raise InputError("The racks and the word list cannot both come from standard input.")
    from fastpuzzle.cli import rack_stream

    rack_stream.run(options)
