"""`fastpuzzle make`: sets puzzles, as a printable book or as one file each."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import fastpuzzle
from fastpuzzle.cli import blocks
from fastpuzzle.cli.flags import (
    Commands,
    add_command,
    add_seed_argument,
    add_timeout_argument,
    seed_of,
)
from fastpuzzle.cli.word_list import add_word_list_arguments, load_lexicon
from fastpuzzle.errors import InputError, quoted, warn
from fastpuzzle.text.escaping import printable
from fastpuzzle.text.writing import output_file

if TYPE_CHECKING:
    from fastpuzzle.cli.book import Page

MAX_COUNT = 1_000
MAX_QUOTATION = 400  # characters, which fit a page
MAX_TITLE = 100
_EXAMPLES = """examples:
  fastpuzzle make codeword --count 20 --grade easy --title 'Codewords for May' -o book.html
  fastpuzzle make codeword --seed 1 -o puzzle.ipuz
  fastpuzzle make cryptogram -i quotes.txt -o book.html
  fastpuzzle make blocks --size 6 -o puzzle.svg

The ending of -o picks the form. .html is a book to print, with the answers at its end.
.txt and .svg, and for codewords .ipuz and .jpz, hold one puzzle."""
_CODEWORD_RULES = (
    "Each number stands for a different letter, the same all through the grid. "
    "Find them all, so that every run of squares is a word."
)
_CRYPTOGRAM_RULES = "Each letter stands for another, the same all through, and never for itself."
_BLOCK_RULES = "A block can be turned by a quarter or a half turn, but stays in its place."


def add_to(commands: Commands) -> None:
    summary = "make puzzles to print or to share"
    parser = add_command(commands, "make", None, summary, _EXAMPLES)
    kinds = parser.add_subparsers(title="kinds", metavar="KIND", required=True)

    codeword = _add_kind(kinds, "codeword", "make codewords with one key each", _codewords)
    add = codeword.add_argument
    add("--size", type=int, default=13, metavar="N", help="the side: odd, 9 to 21 (default: 13)")
    add("--hints", type=int, default=3, metavar="N", help="starter letters (default: 3)")
    add("--grade", choices=["easy", "medium", "hard"], help="default: any")
    add_seed_argument(codeword)
    add_word_list_arguments(codeword)

    cryptogram = _add_kind(kinds, "cryptogram", "encipher quotations", _cryptograms)
    cryptogram.add_argument("text", nargs="*", metavar="TEXT", help="one quotation")
    cryptogram.add_argument("-i", "--input", metavar="FILE", help="a quotation on each line")
    add_seed_argument(cryptogram)

    blocks.add_generator_arguments(_add_kind(kinds, "blocks", "make block puzzles", _blocks))


def _add_kind(kinds: Commands, name: str, summary: str, pages: object) -> argparse.ArgumentParser:
    parser = add_command(kinds, name, run, summary, _EXAMPLES)
    parser.set_defaults(pages=pages, kind=name)
    add = parser.add_argument
    add("--count", type=int, metavar="N", help="how many (default: 1, or every quotation)")
    add("--title", metavar="TEXT", help="of the book or the puzzle")
    add("-o", "--output", metavar="FILE", help="default: text on standard output")
    add_timeout_argument(parser)
    return parser


def run(options: argparse.Namespace) -> None:
    from fastpuzzle.cli.book import compose
    from fastpuzzle.cli.progress import Progress
    from fastpuzzle.text import svg

    ending = _checked_ending(options)
    pages: list[Page] = []
    with Progress("puzzles", total=options.count) as progress:
        for page in options.pages(options):
            if pages and ending not in ("html", "htm", ""):
                raise InputError(f"A .{ending} file holds one puzzle. Use .html, or --count 1.")
            pages.append(page)
            progress.advance(1)
    if ending in ("html", "htm"):
        content = compose(options.title or f"{pages[0].name}s", pages)
    elif ending == "svg":
        content = svg.document(pages[0].picture, options.title)
    else:
        content = pages[0].files.get(ending) or "\n".join(page.text + "\n" for page in pages)
    with output_file(options.output) as file:
        file.write(content.encode())


def _checked_ending(options: argparse.Namespace) -> str:
    """That of the output, or nothing for a stream."""
    if options.count is not None and not 1 <= options.count <= MAX_COUNT:
        raise InputError(f"--count must be from 1 to the limit of {MAX_COUNT:,}.")
    if len(options.title or "") > MAX_TITLE:
        raise InputError(f"--title is past the limit of {MAX_TITLE} characters.")
    ending: str = os.path.splitext(options.output or "")[1][1:].lower()
    endings = ["html", "txt", "svg", *(["ipuz", "jpz"] if options.kind == "codeword" else [])]
    if ending not in ["", "htm", *endings]:
        raise InputError(
            f"{options.output}: use the ending .{', .'.join(endings[:-1])} or .{endings[-1]}."
        )
    return ending


def _seeds(options: argparse.Namespace, usual_count: int = 1) -> range:
    first = seed_of(options)
    return range(first, first + (options.count or usual_count))


def _codewords(options: argparse.Namespace) -> Iterator[Page]:
    from fastpuzzle.cli.book import Page
    from fastpuzzle.text.svg import picture_of

    # Leaving words out should not also bring in the rare ones.
    if options.exclude and not (options.dictionary or options.vocabulary):
        options.vocabulary, options.no_offensive = "common", True
    is_default = not (options.dictionary or options.vocabulary)
    lexicon = None if is_default else load_lexicon(options)
    solver = fastpuzzle.CodewordSolver(lexicon)
    wanted = {"lexicon": lexicon, "hints": options.hints, "grade": options.grade}
    for seed in _seeds(options):
        puzzle = fastpuzzle.Codeword.generate(
            options.size, seed=seed, timeout=options.timeout, **wanted
        )
        solution = solver.solve(puzzle)
        rules = _CODEWORD_RULES + (" The shaded letters are given." if puzzle.hints else "")
        rules += f" Grade: {options.grade}." if options.grade else ""
        files = {
            "ipuz": solution.to_ipuz(title=options.title),
            "jpz": solution.to_jpz(title=options.title),
        }
        yield Page("Codeword", rules, str(puzzle), picture_of(puzzle), picture_of(solution), files)


def _cryptograms(options: argparse.Namespace) -> Iterator[Page]:
    from fastpuzzle.cipher.cryptogram.drawing import draw
    from fastpuzzle.cli.book import Page

    quotations, solver = _quotations(options), fastpuzzle.CryptogramSolver()
    for plain, seed in zip(quotations, _seeds(options, len(quotations)), strict=False):
        text = fastpuzzle.encipher(plain, seed=seed)
        try:
            reading = solver.solve(
                text, spaces=True, symbols="letters", timeout=options.timeout
            ).text
        except InputError:
            reading = ""
        if reading != plain:
            other = f"reads it as {quoted(reading)}" if reading else "cannot read it"
            warn(f"{quoted(plain)} may be unfair: the solver {other}.")
        yield Page("Cryptogram", _CRYPTOGRAM_RULES, printable(text), draw(text), plain, {})


def _quotations(options: argparse.Namespace) -> list[str]:
    from unicodedata import normalize

    from fastpuzzle.text.decoding import read_text

    if bool(options.text) == (options.input is not None):
        raise InputError("Give either the text, in quotes, or -i FILE.")
    lines = (
        [" ".join(options.text)] if options.text else read_text(options.input, 1 << 24).split("\n")
    )
    quotations = [
        normalize("NFC", " ".join(line.split())) for line in lines if any(map(str.isalpha, line))
    ]
    if not 0 < (options.count or len(quotations)) <= min(len(quotations), MAX_COUNT):
        raise InputError(
            f"There are {len(quotations):,} quotations. Pick 1 to {MAX_COUNT:,} with --count."
        )
    for quotation in quotations[: options.count]:
        if len(quotation) > MAX_QUOTATION:
            raise InputError(
                f"{quoted(quotation)} is past the limit of {MAX_QUOTATION} characters."
            )
    return quotations


def _blocks(options: argparse.Namespace) -> Iterator[Page]:
    from fastpuzzle.cli.book import Page
    from fastpuzzle.text.svg import picture_of

    for seed in _seeds(options):
        puzzle = blocks.generated(options, seed)
        pictures = picture_of(puzzle), picture_of(puzzle.solve())
        yield Page("Block puzzle", _BLOCK_RULES, blocks.with_question(puzzle), *pictures, {})
