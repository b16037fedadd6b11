"""`fastpuzzle cryptogram`: reads a quotation in letter substitution."""

import argparse
import os
import re

import fastpuzzle
from fastpuzzle.cli.flags import Commands, add_answer_arguments, add_command, split_hint
from fastpuzzle.cli.output import print_json
from fastpuzzle.cli.word_list import add_word_list_arguments, load_lexicon
from fastpuzzle.errors import InputError, warn
from fastpuzzle.text.terminal import printable

_FEW_LETTERS = 25
_EXAMPLES = """examples:
  fastpuzzle cryptogram 'Uifsf jt b mpoh spbe up uif upq pg uijt npvoubjo.'
  fastpuzzle cryptogram -i puzzle.txt --hint U=T --top 3"""


def add_to(commands: Commands) -> None:
    summary = "read a text in which each letter stands for another"
    parser = add_command(commands, "cryptogram", run, summary, _EXAMPLES)
    add = parser.add_argument
    add("text", nargs="*", metavar="TEXT", help="the cryptogram, with its spaces")
    add("-i", "--input", metavar="FILE", help="read it from a file; - is standard input")
    add("--hint", action="append", default=[], metavar="X=E", help="cipher X is plain E")
    add("--top", type=int, metavar="N", help="show the N likeliest readings, with their scores")
    add_answer_arguments(parser)
    add_word_list_arguments(parser)


def run(options: argparse.Namespace) -> None:
    from fastpuzzle.cipher.cryptogram.ciphertext import MAX_TEXT
    from fastpuzzle.cipher.hints import add_hint, hint_letter
    from fastpuzzle.text import decoding

    if options.text == ["-"] and options.input is None:
        options.text, options.input = [], "-"
    if bool(options.text) == (options.input is not None):
        raise InputError("Give either the text, in quotes, or -i FILE.")
    if len(options.text) == 1 and "." in options.text[0] and os.path.isfile(options.text[0]):
        raise InputError(f"To read the file {options.text[0]}, put -i before its name.")
    text = " ".join(options.text) if options.text else decoding.read_text(options.input, MAX_TEXT)
    hints: dict[str, str] = {}
    for flag in options.hint:
        symbol, letter = split_hint(flag, "X=E")
        add_hint(hints, hint_letter(symbol), letter)
    readings = fastpuzzle.CryptogramSolver(load_lexicon(options)).rank(
        text.strip(),
        top=1 if options.top is None else options.top,
        hints=hints,
        timeout=options.timeout,
    )
    if sum(map(str.isalpha, text)) < _FEW_LETTERS:
        warn(
            f"A text of under {_FEW_LETTERS} letters has many readings. "
            "See others with --top, or narrow them with --hint."
        )
    elif re.fullmatch(r"(\w{5}\s+){5,}\w{1,5}|\w+", text.strip()):
        warn("The text seems to have lost the spaces between its words, which the solver needs.")
    if options.format == "json":
        rows = [{"text": r.text, "key": r.key, "score": round(r.score, 2)} for r in readings]
        print_json(rows[0] if options.top is None else rows[0] | {"readings": rows})
        return
    for reading in readings:
        lines = "\n".join(map(printable, reading.text.expandtabs().split("\n")))
        print(lines if options.top is None else f"{reading.score:8.1f}  {lines}")
