"""`fastpuzzle make book`: codewords, cryptograms and block puzzles in one book."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from itertools import cycle, islice
from typing import TYPE_CHECKING

import fastpuzzle
from fastpuzzle.cli.common.flags import (
    Commands,
    add_command,
    add_seed_argument,
    add_timeout_argument,
    seed_of,
)
from fastpuzzle.cli.common.word_list import add_word_list_arguments
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.text.writing import output_file

if TYPE_CHECKING:
    from fastpuzzle.cli.book import Page

MAX_CODEWORDS = 100  # More would run out of long words with a Q, an X or a Z.
_USUAL_CODEWORDS = 6
_SIZE = 13
# The numbers of hints to try in turn. With three, few fills stay hard, and fewer with a theme.
_HINTS = {"easy": (3, 4, 5), "medium": (3, 2, 2, 1), "hard": (2, 1, 1, 1, 1, 0, 0)}
_EXAMPLES = """examples:
  fastpuzzle make book --codewords 9 --grade easy,medium,hard --title 'May' -o book.html
  fastpuzzle make book --include holly sleigh tinsel --cryptograms quotes.txt --starters 1 \\
      --blocks 2 --save-words words.txt -o book.html

The codewords have the newspaper style. No two share a grid, or a word of five letters or more."""


def add_to(kinds: Commands) -> None:
    summary = "make one book to print, with several kinds of puzzle and their answers"
    parser = add_command(kinds, "book", run, summary, _EXAMPLES)
    add = parser.add_argument
    add(
        "--codewords",
        type=int,
        metavar="N",
        help="how many (default: 6, or 0 if you ask only for other kinds)",
    )
    add("--grade", metavar="A,B", help="taken in turn (default: easy,medium,hard)")
    add("--include", nargs="+", action="extend", default=[], metavar="WORD", help="theme words")
    add("--ignore-accents", action="store_true", help="take é for e in the codewords")
    add("--cryptograms", metavar="QUOTES", help="a file with a quotation on each line")
    add("--starters", type=int, default=0, metavar="N", help="letters given in each cryptogram")
    add("--blocks", type=int, default=0, metavar="N", help="how many block puzzles")
    add("--title", default="Puzzles", metavar="TEXT", help="of the book")
    add("--save-words", metavar="FILE", help="for proofreading: a line for each codeword's words")
    add("-o", "--output", required=True, metavar="FILE", help="the book, as .html")
    add_seed_argument(parser)
    add_timeout_argument(parser)
    add_word_list_arguments(parser)


def run(options: argparse.Namespace) -> None:
    from fastpuzzle.cli import book, pages
    from fastpuzzle.cli.common.progress import Progress
    from fastpuzzle.runtime.options import seeded, whole_number

    if not options.output.lower().endswith((".html", ".htm")):
        raise InputError(f"{quoted(options.output)} must end in .html.")
    pages.check_title(options.title)
    quotations = [] if options.cryptograms is None else pages.read_quotations(options.cryptograms)
    blocks = whole_number("--blocks", options.blocks, 0, pages.MAX_COUNT)
    count = whole_number("--codewords", _count(options), 0, MAX_CODEWORDS)
    total = count + len(quotations) + blocks
    whole_number("The number of puzzles", total, 1, pages.MAX_COUNT)
    starters = whole_number("--starters", options.starters)
    rng = seeded(seed_of(options))

    def new_seed() -> int:
        return int(rng() * 2**53)

    # The files are opened first, so that a wrong folder costs no puzzles.
    with ExitStack() as stack:
        file = stack.enter_context(output_file(options.output))
        words_file = None
        if options.save_words:
            words_file = stack.enter_context(output_file(options.save_words))
        bar = stack.enter_context(Progress("puzzles", total=total))
        made = []
        codewords = _codewords(options, new_seed, on_try=lambda: bar.advance(0))
        for page, answers in islice(codewords, count):
            made.append(page)
            if words_file is not None:
                words_file.write(" ".join(answers).encode() + b"\n")
            bar.advance(1)
        for plain in quotations:
            made.append(pages.cryptogram_page(plain, new_seed(), starters, options.timeout))
            bar.advance(1)
        for _ in range(blocks):
            puzzle = fastpuzzle.BlockPuzzle.generate(seed=new_seed(), timeout=options.timeout)
            made.append(pages.block_page(puzzle))
            bar.advance(1)
        file.write(book.compose(options.title, made).encode())


def _count(options: argparse.Namespace) -> int:
    asks_for_codewords = options.grade is not None or options.include or options.save_words
    if options.codewords == 0 and asks_for_codewords:
        raise InputError("--grade, --include and --save-words need codewords.")
    if options.starters and options.cryptograms is None:
        raise InputError("--starters goes with --cryptograms.")
    if options.codewords is not None:
        return int(options.codewords)
    asks_for_others = options.cryptograms is not None or options.blocks
    if asks_for_others and not asks_for_codewords:
        return 0
    return _USUAL_CODEWORDS


def _codewords(
    options: argparse.Namespace, new_seed: Callable[[], int], on_try: Callable[[], None]
) -> Iterator[tuple[Page, list[str]]]:
    from fastpuzzle.cipher.codeword.setting import generator
    from fastpuzzle.cipher.codeword.setting.lattice import words_of
    from fastpuzzle.cipher.codeword.setting.newspaper import newspaper
    from fastpuzzle.cipher.codeword.solving.explanation import GRADES
    from fastpuzzle.cli import pages
    from fastpuzzle.runtime.options import one_of, seeded, watch_for

    named = GRADES if options.grade is None else options.grade.split(",")
    grades = [one_of("--grade", grade.strip(), GRADES) for grade in named]
    lexicon = pages.lexicon_for_setting(options, is_newspaper=True)
    paper = newspaper(lexicon, options.include, options.ignore_accents, not options.dictionary)
    solver = fastpuzzle.CodewordSolver(paper.solving.lexicon)
    for grade in cycle(grades):
        rng = seeded(new_seed())
        watch = watch_for(options.timeout)
        for hints in _HINTS[grade]:
            with suppress(generator.NoSuchPuzzle):
                setting = generator.generate(paper, _SIZE, hints, grade, rng, watch, on_try)
                break
        else:
            raise InputError(f"Found no {grade} codeword with these words. Change --grade.")
        pages.report_theme(paper.theme, setting)
        yield pages.codeword_page(setting, solver, grade, None), words_of(setting.rows)
        paper.avoid(setting.rows)
