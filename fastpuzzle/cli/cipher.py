"""`fastpuzzle cipher`: contest input, contest output."""

import argparse
from itertools import islice

import fastpuzzle
from fastpuzzle.cli.common.flags import Commands, add_answer_arguments, add_command
from fastpuzzle.cli.common.output import print_json
from fastpuzzle.errors import NoSolutionError, warn

_FORMAT = """input, a line each:
  the number of different letters
  the number of encrypted words
  each encrypted word, as numbers ended by 0
  the keyword, which is the first word decoded
  each word of the dictionary

output: the letter of number 1, 2, ..., a line each"""


def add_to(commands: Commands) -> None:
    summary = "solve a number cipher in the MIUP 2004 contest format"
    parser = add_command(commands, "cipher", run, summary, _FORMAT)
    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="default: standard input"
    )
    add_answer_arguments(parser)


def run(options: argparse.Namespace) -> None:
    from fastpuzzle.cipher.codeword.contest import MAX_CONTEST_TEXT, read_contest
    from fastpuzzle.cipher.codeword.solution import in_capitals
    from fastpuzzle.text import decoding

    text = decoding.read_text(options.file, MAX_CONTEST_TEXT)
    puzzle, lexicon = read_contest(text, decoding.name_of(options.file))
    solutions = fastpuzzle.CodewordSolver(lexicon).solutions(puzzle, timeout=options.timeout)
    found = list(islice(solutions, 2))
    if not found:
        raise NoSolutionError("No key makes every encrypted word a word of the dictionary.")
    if len(found) > 1:
        warn("There are several solutions; this is one of them.")
    solution = found[0]
    if options.format == "json":
        print_json({"key": solution.key, "words": solution.words, "unique": len(found) == 1})
    else:
        letters = in_capitals(solution, "".join(solution.key.values()))
        print("\n".join(letters))
