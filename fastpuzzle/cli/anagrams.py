"""`fastpuzzle anagrams`: the sets of words that use each letter of a phrase once."""

import argparse

from fastpuzzle.cli.common.flags import Commands, add_answer_arguments, add_command
from fastpuzzle.cli.common.output import print_json, say
from fastpuzzle.cli.common.solutions import USUAL_LIMIT, checked_limit
from fastpuzzle.cli.racks import add_length_arguments, add_tile_arguments, load_index
from fastpuzzle.errors import NoSolutionError, counted

_EXAMPLES = """examples:
  fastpuzzle anagrams 'Clint Eastwood' --max-words 3 --include west
  fastpuzzle anagrams dormitory --vocabulary common --min-length 3 --count"""


def add_to(commands: Commands) -> None:
    summary = "find the sets of words that use each letter of a phrase once"
    parser = add_command(commands, "anagrams", run, summary, _EXAMPLES)
    add = parser.add_argument
    add("text", nargs="+", metavar="TEXT", help="only its letters count; - is standard input")
    add("--max-words", type=int, metavar="N", help="the most words in an anagram")
    add("--include", action="append", default=[], metavar="WORD", help="a word that each must hold")
    add_length_arguments(parser)
    add("--limit", type=int, metavar="N", help=f"the most to list (default: {USUAL_LIMIT:,})")
    add("--count", action="store_true", help="only count them")
    add_answer_arguments(parser)
    add_tile_arguments(parser, "default: each letter of the word list")


def run(options: argparse.Namespace) -> None:
    from fastpuzzle.text.decoding import MAX_LINE, read_text

    text = " ".join(options.text) if options.text else read_text("-", MAX_LINE)
    limit = checked_limit(options.limit)
    if limit is None and not options.count:
        limit = USUAL_LIMIT
    anagrams = load_index(options).anagrams(
        text,
        max_words=options.max_words,
        min_length=options.min_length,
        max_length=options.max_length,
        include=" ".join(options.include),
        timeout=options.timeout,
    )
    kept = []
    count = 0
    complete = True
    for words in anagrams:
        if count == limit:
            complete = False
            break
        count += 1
        if options.count:
            continue
        if options.format == "text":
            print(" ".join(words))
        else:
            kept.append(words)
    if options.format == "json":
        answer = {"count": count} if options.count else {"anagrams": kept}
        print_json({**answer, "complete": complete})
    elif options.count:
        print(count)
    if not complete:
        say(f"Stopped at the limit of {counted(count, 'anagram')}; there are more (--limit).")
    if not count:
        raise NoSolutionError("No set of listed words uses exactly those letters.")
