"""`fastpuzzle cryptogram`: reads a text in which each sign stands for a letter."""

from __future__ import annotations

import argparse
import os
import re
from typing import TYPE_CHECKING

import fastpuzzle
from fastpuzzle.cli.common.file_checks import check_text_or_file
from fastpuzzle.cli.common.flags import (
    Commands,
    add_answer_arguments,
    add_command,
    each_hint,
    split_hint,
)
from fastpuzzle.cli.common.output import print_json, say, shows_colour
from fastpuzzle.cli.common.word_list import add_word_list_arguments, load_lexicon
from fastpuzzle.errors import InputError, at_line, placed, quoted, warn
from fastpuzzle.text.escaping import printable

if TYPE_CHECKING:
    from fastpuzzle.cipher.cryptogram.analysis import Analysis, ReadingRequest
    from fastpuzzle.cipher.cryptogram.decryption import Decryption
    from fastpuzzle.cipher.cryptogram.engine.model import Model
    from fastpuzzle.runtime._watch import Watch

MAX_FILE = 1 << 24
_FEW_SIGNS = 25
_LINES_TO_TRY_APART = 3
_SAMPLE_BYTES = 10_000
_WORDS_NAMED = 6
_WORD = re.compile(r"[\w'’]+")
_SIGNS = {"cased": "letters, with capitals as other signs", "all": "all but white space"}
_EXAMPLES = """examples:
  fastpuzzle cryptogram 'Uifsf jt b mpoh spbe up uif upq pg uijt npvoubjo.'
  fastpuzzle cryptogram -i puzzle.txt --hint UIF=the --top 3
  fastpuzzle cryptogram -i puzzles.txt --each-line

A line such as "Clue: X=T" is a hint."""


def add_to(commands: Commands) -> None:
    summary = "read a text in which each sign stands for a letter"
    parser = add_command(commands, "cryptogram", run, summary, _EXAMPLES)
    add = parser.add_argument
    add("text", nargs="*", metavar="TEXT", help="the cryptogram, with or without spaces")
    add("-i", "--input", metavar="FILE", help="read it from a file; - is standard input")
    add("--each-line", action="store_true", help="each line is a puzzle with its own key")
    add("--hint", action="append", default=[], metavar="X=E", help="cipher X is plain E")
    add("--crib", metavar="WORD", help="a word or a phrase that occurs somewhere")
    add("--no-spaces", action="store_true", help="the gaps mean nothing; find the words")
    add(
        "--symbols",
        choices=["letters", "cased", "all", "numbers"],
        help="what the signs are (default: told from the text)",
    )
    add("--ignore-accents", action="store_true", help="take é for e and ß for ss")
    add("--top", type=int, metavar="N", help="show the N likeliest readings, with their scores")
    add_answer_arguments(parser)
    add_word_list_arguments(parser)


def run(options: argparse.Namespace) -> None:
    from fastpuzzle.cipher.cryptogram.analysis import ReadingRequest, analyse
    from fastpuzzle.cipher.cryptogram.engine.clues import puzzle_lines
    from fastpuzzle.runtime.options import watch_for

    text = _text_of(options).strip()
    watch = watch_for(options.timeout)
    hints = [split_hint(flag, "X=E") for flag in each_hint(options.hint)]
    top = 1 if options.top is None else options.top
    spaces = False if options.no_spaces else None
    request = ReadingRequest(
        top, hints, options.crib, spaces, options.symbols, options.ignore_accents
    ).checked()
    model = _model(options)
    if options.ignore_accents:
        _warn_of_merged_signs(text)
    if options.frequency_column is None and any(map(_has_numbers, options.dictionary or [])):
        say("The word list has numbers. If they are counts, pass --frequency-column.")
    lines = puzzle_lines(text)
    if not (options.each_line and lines):
        whole = analyse(model, text, request, watch)
        if not _reads_well_only_apart(whole, lines, model, request, watch):
            _report(whole, options, "")
            return
        say("The lines read well only apart, so each gets a key of its own.")
        lines = [(number, line) for number, line in lines if any(map(str.isalnum, line))]
    for number, line in lines:
        with placed(at_line("", number)):
            _report(analyse(model, line, request, watch), options, f"line {number}: ")


def _reads_well_only_apart(
    whole: Analysis,
    lines: list[tuple[int, str]],
    model: Model,
    request: ReadingRequest,
    watch: Watch,
) -> bool:
    from fastpuzzle.cipher.cryptogram.analysis import analyse, reads_better_apart

    longer = [line for _, line in lines if len(line) >= _FEW_SIGNS][:_LINES_TO_TRY_APART]
    reads_badly = whole.is_doubtful or whole.readings[0].unknown
    if len(longer) < 2 or not reads_badly or whole.timed_out:
        return False
    try:
        apart = [analyse(model, line, request._replace(top=1), watch) for line in longer]
    except InputError:
        return False
    return reads_better_apart(whole, apart)


def _model(options: argparse.Namespace) -> Model:
    from fastpuzzle.cipher.cryptogram.engine.model import english_model
    from fastpuzzle.cipher.cryptogram.solver import model_of

    lexicon = load_lexicon(options)
    is_default = not (options.dictionary or options.vocabulary or options.commonest)
    if is_default and lexicon is not None:
        return english_model(without=fastpuzzle.Lexicon.english() - lexicon)
    return model_of(fastpuzzle.CryptogramSolver(lexicon, ignore_accents=options.ignore_accents))


def _warn_of_merged_signs(text: str) -> None:
    from fastpuzzle.text.letters import normalize, without_accents

    signs = set(normalize(text))
    merged = sorted(sign for sign in signs if without_accents(sign) in signs - {sign})
    if merged:
        pairs = ", ".join(f"{sign.upper()} for {without_accents(sign).upper()}" for sign in merged)
        warn(
            f"--ignore-accents takes {pairs}. If those are different "
            "signs of the cipher, leave it out."
        )


def _has_numbers(path: str) -> bool:
    """Whether most lines at the start of a word list have a digit."""
    from fastpuzzle.text.unpacking import read_bytes

    if not os.path.isfile(path):
        return False
    first_read = next(read_bytes(path, path), b"")
    lines = first_read[:_SAMPLE_BYTES].splitlines()
    with_digits = sum(1 for line in lines if re.search(b"[0-9]", line))
    return 2 * with_digits > len(lines)


def _rival_words(analysis: Analysis) -> list[str]:
    """Each word that other readings spell otherwise, as in "kiss, or miss"."""
    words = _WORD.findall(analysis.readings[0].text)
    others: dict[str, list[str]] = {}
    for rival in map(_WORD.findall, analysis.rivals()):
        if len(rival) != len(words):
            continue
        for word, other in zip(words, rival, strict=True):
            if other != word:
                spellings = others.setdefault(word, [])
                if other not in spellings:
                    spellings.append(other)
    return [", or ".join([word, *rivals[:2]]) for word, rivals in others.items()]


def _for_screen(reading: Decryption) -> str:
    """On a terminal, the letters that are only guesses are underlined."""
    text = "\n".join(map(printable, reading.text.expandtabs().split("\n")))
    if not shows_colour():
        return text
    guessed = {reading.key[sign] for sign in reading.doubtful}
    return "".join(f"\x1b[4m{c}\x1b[24m" if c.lower() in guessed else c for c in text)


def _text_of(options: argparse.Namespace) -> str:
    from fastpuzzle.cipher.cryptogram.engine.ciphertext import MAX_TEXT
    from fastpuzzle.text.decoding import read_text

    check_text_or_file(options)
    if options.text:
        return " ".join(options.text)
    return read_text(options.input, MAX_FILE if options.each_line else MAX_TEXT)


def _report(analysis: Analysis, options: argparse.Namespace, place: str) -> None:
    _say_guesses(analysis, options, place)
    _warn_of_doubts(analysis, place)
    _print_readings(analysis, options)


def _say_guesses(analysis: Analysis, options: argparse.Namespace, place: str) -> None:
    form = analysis.form
    if form.signs != (options.symbols or "letters"):
        say(f"{place}Took the signs to be {_SIGNS.get(form.signs, form.signs)} (--symbols).")
    if not form.spaces and not options.no_spaces:
        say(f"{place}Took the text to have lost its spaces.")
    if form.space_sign:
        say(f"{place}Took {quoted(form.space_sign)} to stand for the space.")
    if analysis.simple_key:
        say(f"{place}The key is {analysis.simple_key}.")


def _warn_of_doubts(analysis: Analysis, place: str) -> None:
    from fastpuzzle.cipher.cryptogram.solver import OUT_OF_TIME

    best = analysis.readings[0]
    for sign in analysis.absent_signs:
        warn(f"{place}The text has no sign {quoted(sign)}, so its hint only rules that letter out.")
    if analysis.timed_out:
        warn(place + OUT_OF_TIME)
    elif analysis.is_doubtful:
        verdict = "is unlikely to be language" if analysis.is_gibberish else "may be partly wrong"
        unknown = quoted(" ".join(best.unknown))
        lacking = f" The word list lacks {unknown}." if best.unknown else ""
        warn(f"{place}This reading {verdict}.{lacking} Try --hint or --crib.")
    if best.doubtful and not analysis.is_gibberish:
        rivals = _rival_words(analysis)
        if rivals:
            say(f"{place}In doubt: {'; '.join(rivals[:_WORDS_NAMED])}.")
    if analysis.signs < _FEW_SIGNS and not analysis.simple_key:
        warn(
            f"{place}A text of under {_FEW_SIGNS} letters has many readings. "
            "See others with --top, or narrow them with --hint."
        )


def _print_readings(analysis: Analysis, options: argparse.Namespace) -> None:
    if options.format == "json":
        answer = analysis.readings[0].to_dict()
        if options.top is not None:
            answer["readings"] = [reading.to_dict() for reading in analysis.readings]
        print_json(answer)
        return
    for reading in analysis.readings:
        lines = _for_screen(reading)
        print(lines if options.top is None else f"{reading.score:8.1f}  {lines}")
