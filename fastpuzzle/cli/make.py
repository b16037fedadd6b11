"""`fastpuzzle make`: sets puzzles, as a printable book or as one file each."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import fastpuzzle
from fastpuzzle.cli import blocks, make_book
from fastpuzzle.cli.common.file_checks import check_text_or_file
from fastpuzzle.cli.common.flags import (
    Commands,
    add_command,
    add_seed_argument,
    add_timeout_argument,
    seed_of,
)
from fastpuzzle.cli.common.word_list import add_word_list_arguments
from fastpuzzle.errors import InputError
from fastpuzzle.text.writing import output_file

if TYPE_CHECKING:
    from fastpuzzle.cli.book import Page

_FORMS = """
The ending of -o picks the form. .html is a book to print, with the answers at its end.
.txt and .svg hold one puzzle{}.
Puzzle k of a run has the seed + k, so runs with near seeds share puzzles. Those of
`fastpuzzle make book` do not."""
_EXAMPLES = {
    "codeword": """  fastpuzzle make codeword --style newspaper --grade easy --count 20 -o book.html
  fastpuzzle make codeword --include holly sleigh tinsel --seed 1 -o puzzle.ipuz""",
    "cryptogram": "  fastpuzzle make cryptogram -i quotes.txt --starters 1 -o book.html",
    "blocks": "  fastpuzzle make blocks --size 6 -o puzzle.svg",
    "book": "  fastpuzzle make book --codewords 9 --cryptograms quotes.txt --blocks 2 -o book.html",
}


def add_to(commands: Commands) -> None:
    summary = "make puzzles to print or to share"
    examples = "\n".join(["examples:", *_EXAMPLES.values()])
    parser = add_command(commands, "make", None, summary, examples)
    kinds = parser.add_subparsers(title="kinds", metavar="KIND", required=True)

    codeword = _add_kind(kinds, "codeword", "make codewords with one key each", _codewords)
    add = codeword.add_argument
    add("--size", type=int, default=13, metavar="N", help="the side: odd, 9 to 21 (default: 13)")
    add("--hints", type=int, default=3, metavar="N", help="starter letters (default: 3)")
    add(
        "--grade",
        choices=["easy", "medium", "hard"],
        help="by familiar words, if the style is newspaper",
    )
    add("--style", choices=["newspaper"], help="familiar words, no plurals and few short words")
    add("--include", nargs="+", action="extend", default=[], metavar="WORD", help="theme words")
    add("--ignore-accents", action="store_true", help="take é for e and ß for ss")
    add_seed_argument(codeword)
    add_word_list_arguments(codeword)

    cryptogram = _add_kind(kinds, "cryptogram", "encipher quotations", _cryptograms)
    cryptogram.add_argument(
        "text", nargs="*", metavar="TEXT", help="one quotation, or - for lines of standard input"
    )
    cryptogram.add_argument("-i", "--input", metavar="FILE", help="a quotation on each line")
    cryptogram.add_argument("--starters", type=int, default=0, metavar="N", help="letters to give")
    add_seed_argument(cryptogram)

    blocks.add_generator_arguments(_add_kind(kinds, "blocks", "make block puzzles", _blocks))
    make_book.add_to(kinds)


def _add_kind(kinds: Commands, name: str, summary: str, pages: object) -> argparse.ArgumentParser:
    forms = _FORMS.format(", as do .ipuz and .jpz" if name == "codeword" else "")
    parser = add_command(kinds, name, run, summary, f"examples:\n{_EXAMPLES[name]}\n{forms}")
    parser.set_defaults(pages=pages, kind=name)
    add = parser.add_argument
    usual_count = "all" if name == "cryptogram" else "1"
    add("--count", type=int, metavar="N", help=f"how many (default: {usual_count})")
    add("--title", metavar="TEXT", help="of the book or the puzzle")
    add("-o", "--output", metavar="FILE", help="default: text on standard output")
    add_timeout_argument(parser)
    return parser


def run(options: argparse.Namespace) -> None:
    from fastpuzzle.cli.book import compose
    from fastpuzzle.cli.common.progress import Progress
    from fastpuzzle.text import svg

    ending = _checked_ending(options)
    pages: list[Page] = []
    with Progress("puzzles", total=options.count) as progress:
        for page in options.pages(options, lambda: progress.advance(0)):
            if pages and ending not in ("html", "htm", ""):
                raise InputError(f"A .{ending} file holds one puzzle. Use .html, or --count 1.")
            pages.append(page)
            progress.advance(1)
    if ending in ("html", "htm"):
        content = compose(options.title or f"{pages[0].name}s", pages)
    elif ending == "svg":
        content = svg.document(pages[0].picture, options.title)
    elif ending in pages[0].files:
        content = pages[0].files[ending]
    else:
        content = "\n".join(page.text + "\n" for page in pages)
    with output_file(options.output) as file:
        file.write(content.encode())


def _checked_ending(options: argparse.Namespace) -> str:
    """Check the options, and return the output's file ending, which is empty for a stream."""
    from fastpuzzle.cli.pages import MAX_COUNT, check_title

    if options.count is not None and not 1 <= options.count <= MAX_COUNT:
        raise InputError(f"--count must be from 1 to the limit of {MAX_COUNT:,}.")
    check_title(options.title)
    ending: str = os.path.splitext(options.output or "")[1][1:].lower()
    endings = ["html", "txt", "svg"]
    if options.kind == "codeword":
        endings += ["ipuz", "jpz"]
    if ending not in ["", "htm", *endings]:
        raise InputError(
            f"{options.output}: use the ending .{', .'.join(endings[:-1])} or .{endings[-1]}."
        )
    return ending


def _seeds(options: argparse.Namespace, usual_count: int = 1) -> range:
    first = seed_of(options)
    return range(first, first + (options.count or usual_count))


def _codewords(options: argparse.Namespace, on_try: Callable[[], None]) -> Iterator[Page]:
    from fastpuzzle.cipher.codeword.setting import generator
    from fastpuzzle.cli import pages
    from fastpuzzle.runtime.options import seeded, watch_for

    lexicon = pages.lexicon_for_setting(options, bool(options.style or options.include))
    source = generator.source_for(
        lexicon, options.style, options.include, options.ignore_accents, not options.dictionary
    )
    solver = fastpuzzle.CodewordSolver(source.solving.lexicon)
    for seed in _seeds(options):
        watch = watch_for(options.timeout)
        setting = generator.generate(
            source, options.size, options.hints, options.grade, seeded(seed), watch, on_try
        )
        pages.report_theme(source.theme, setting)
        yield pages.codeword_page(setting, solver, options.grade, options.title)


def _cryptograms(options: argparse.Namespace, _: object) -> Iterator[Page]:
    from fastpuzzle.cli import pages
    from fastpuzzle.runtime.options import whole_number

    check_text_or_file(options)
    if options.text:
        quotations = pages.checked_quotations([" ".join(options.text)], options.count)
    else:
        quotations = pages.read_quotations(options.input, options.count)
    starters = whole_number("--starters", options.starters)
    for plain, seed in zip(quotations, _seeds(options, len(quotations)), strict=True):
        yield pages.cryptogram_page(plain, seed, starters, options.timeout)


def _blocks(options: argparse.Namespace, _: object) -> Iterator[Page]:
    from fastpuzzle.cli import pages

    return (pages.block_page(blocks.generated(options, seed)) for seed in _seeds(options))
