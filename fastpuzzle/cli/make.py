"""`fastpuzzle make`: sets puzzles, as a printable book or as one file each."""

from __future__ import annotations

import argparse
import os
from contextlib import ExitStack
from typing import TYPE_CHECKING

from fastpuzzle.cli.common import block_flags
from fastpuzzle.cli.common.flags import (
    Commands,
    add_command,
    add_seed_argument,
    add_timeout_argument,
    note_unused,
)
from fastpuzzle.cli.common.output import shows_progress
from fastpuzzle.cli.common.word_list import add_word_list_arguments
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.runtime.progress import Meter
from fastpuzzle.text.writing import output_file, write_to_disk

if TYPE_CHECKING:
    from fastpuzzle.books.pages import Page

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
_BOOK_EXAMPLES = """examples:
  fastpuzzle make book --codewords 9 --grade easy,medium,hard --title 'May' -o book.html
  fastpuzzle make book --include holly sleigh tinsel --cryptograms quotes.txt --starters 1 \\
      --blocks 2 --save-words words.txt -o book.html

The codewords have the newspaper style. No two share a grid or, theme words aside, a word of
five letters or more."""
_ENDINGS = {
    "codeword": ["html", "txt", "svg", "ipuz", "jpz"],
    "cryptogram": ["html", "txt", "svg"],
    "blocks": ["html", "txt", "svg"],
    "book": ["html"],
}


def add_to(commands: Commands) -> None:
    summary = "make puzzles to print or to share"
    examples = "\n".join(["examples:", *_EXAMPLES.values()])
    parser = add_command(commands, "make", None, summary, examples)
    kinds = parser.add_subparsers(title="kinds", metavar="KIND", required=True)

    codeword = _add_kind(kinds, "codeword", "make codewords with one key each")
    add = codeword.add_argument
    add("--size", type=int, default=13, metavar="N", help="the side: odd, 9 to 21 (default: 13)")
    add("--hints", type=int, default=3, metavar="N", help="starter letters (default: 3)")
    add(
        "--grade",
        choices=["easy", "medium", "hard"],
        help="by familiar words, if the style is newspaper",
    )
    add("--style", choices=["newspaper"], help="familiar words, no plurals and few short words")
    _add_theme_argument(codeword)
    add("--ignore-accents", action="store_true", help="take é for e and ß for ss")
    add_seed_argument(codeword)
    add_word_list_arguments(codeword)

    cryptogram = _add_kind(kinds, "cryptogram", "encipher quotations")
    cryptogram.add_argument(
        "text", nargs="*", metavar="TEXT", help="one quotation, or - for lines of standard input"
    )
    cryptogram.add_argument("-i", "--input", metavar="FILE", help="a quotation on each line")
    cryptogram.add_argument("--starters", type=int, default=0, metavar="N", help="letters to give")
    add_seed_argument(cryptogram)
    add_word_list_arguments(cryptogram)

    block_flags.add_generator_arguments(_add_kind(kinds, "blocks", "make block puzzles"))
    _add_book(kinds)


def _add_book(kinds: Commands) -> None:
    summary = "make one book to print, with several kinds of puzzle and their answers"
    parser = add_command(kinds, "book", run, summary, _BOOK_EXAMPLES)
    parser.set_defaults(kind="book")
    add = parser.add_argument
    add(
        "--codewords",
        type=int,
        metavar="N",
        help="how many (default: 6, or 0 if you ask only for other kinds)",
    )
    add("--grade", metavar="A,B", help="taken in turn (default: easy,medium,hard)")
    _add_theme_argument(parser)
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


def _add_theme_argument(parser: argparse.ArgumentParser) -> None:
    help_text = "theme words, or a file of them"
    parser.add_argument(
        "--include", nargs="+", action="extend", default=[], metavar="WORD", help=help_text
    )


def _add_kind(kinds: Commands, name: str, summary: str) -> argparse.ArgumentParser:
    forms = _FORMS.format(", as do .ipuz and .jpz" if name == "codeword" else "")
    parser = add_command(kinds, name, run, summary, f"examples:\n{_EXAMPLES[name]}\n{forms}")
    parser.set_defaults(kind=name)
    add = parser.add_argument
    usual_count = "all" if name == "cryptogram" else "1"
    add("--count", type=int, metavar="N", help=f"how many (default: {usual_count})")
    add("--title", metavar="TEXT", help="of the book or the puzzle")
    add("-o", "--output", metavar="FILE", help="default: text on standard output")
    add_timeout_argument(parser)
    return parser


def run(options: argparse.Namespace) -> None:
    from fastpuzzle.cli.make_kinds import block_pages, book_pages, codeword_pages, cryptogram_pages

    pages_of = {
        "codeword": codeword_pages,
        "cryptogram": cryptogram_pages,
        "blocks": block_pages,
        "book": book_pages,
    }
    ending = _checked_ending(options)
    _check_title(options, ending)
    # The files are opened first, so that one that cannot be written costs no puzzles.
    with ExitStack() as stack:
        file = stack.enter_context(output_file(options.output))
        words_file = None
        if getattr(options, "save_words", None):
            words_file = stack.enter_context(output_file(options.save_words))
        bar = stack.enter_context(Meter(shows_progress(), "puzzles"))
        bar.total, to_come = pages_of[options.kind](options, lambda: bar.advance(0))
        if bar.total > 1 and ending not in ("html", ""):
            raise InputError(f"A .{ending} file holds one puzzle. Use .html, or --count 1.")
        pages = []
        for page in to_come:
            pages.append(page)
            bar.advance(1)
        file.write(_written(pages, ending, options.title).encode())
        if words_file is not None:
            # The words replace their old file first, so by then the book must be safe.
            write_to_disk(file, options.output)
            words_file.write("".join(" ".join(p.words) + "\n" for p in pages if p.words).encode())


def _checked_ending(options: argparse.Namespace) -> str:
    """The output's file ending, which is empty for a stream of text."""
    ending: str = os.path.splitext(options.output or "")[1][1:].lower()
    if ending == "htm":
        return "html"
    endings = _ENDINGS[options.kind]
    if ending in endings or (not ending and "txt" in endings):
        return ending
    if len(endings) == 1:
        raise InputError(f"{quoted(options.output)} must end in .{endings[0]}.")
    raise InputError(
        f"{options.output}: use the ending .{', .'.join(endings[:-1])} or .{endings[-1]}."
    )


def _check_title(options: argparse.Namespace, ending: str) -> None:
    from fastpuzzle.books.printing import MAX_TITLE

    if len(options.title or "") > MAX_TITLE:
        raise InputError(f"--title is past the limit of {MAX_TITLE} characters.")
    if ending in ("txt", ""):
        note_unused(options, ["title"], "on plain text")


def _written(pages: list[Page], ending: str, title: str | None) -> str:
    from fastpuzzle.books.printing import compose
    from fastpuzzle.text import svg

    first = pages[0]
    if ending == "html":
        return compose(title or f"{first.kind}s", pages)
    if ending == "svg":
        return svg.document(first.picture, title)
    if ending == "ipuz" and first.solution is not None:
        return first.solution.to_ipuz(title=title)
    if ending == "jpz" and first.solution is not None:
        return first.solution.to_jpz(title=title)
    return "\n".join(page.text + "\n" for page in pages)
