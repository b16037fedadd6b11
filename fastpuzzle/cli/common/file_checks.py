"""Checks the files that a command names, before any work is done."""

import argparse
import errno
import os
import re
from contextlib import suppress

from fastpuzzle.cli.common.flags import is_a_path
from fastpuzzle.errors import InputError
from fastpuzzle.text.writing import check_ending, standard_output

_INPUTS = "input", "file", "dictionary", "tile_set", "rules", "leaves", "cryptograms", "exclude"
_OUTPUTS = "output", "svg", "save_words"
_FILE_ENDING = re.compile(r"\.([a-z]{2,5}|TXT|CSV|TSV|JSON)\Z")


def theme_files(options: argparse.Namespace) -> list[str]:
    """Those of `--include`. "St.Nick" is a theme word, but a missing theme.txt is an error."""
    if not hasattr(options, "kind"):  # For `anagrams`, that flag takes only words.
        return []
    names = getattr(options, "include", [])
    return [name for name in names if _is_a_file(name) or _FILE_ENDING.search(name)]


def _is_a_file(name: str) -> bool:
    """A pipe is one too, but a folder that is named like a theme word is not meant."""
    return os.path.exists(name) and (is_a_path(name) or not os.path.isdir(name))


def check_text_or_file(options: argparse.Namespace) -> None:
    if bool(options.text) == (options.input is not None):
        raise InputError("Give either the text, in quotes, or -i FILE.")
    if len(options.text) == 1 and "." in options.text[0] and os.path.isfile(options.text[0]):
        raise InputError(f"To read the file {options.text[0]}, put -i before its name.")


def check_files(options: argparse.Namespace) -> None:
    """Refuse files that are closed, misnamed or used twice.

    A lone - in place of racks or text stands for `-i -`.
    """
    given = vars(options)
    for name in "racks", "text":
        if given.get(name) == ["-"] and given.get("input") is None:
            given[name] = []
            given["input"] = "-"
    inputs = theme_files(options)
    for value in filter(None, map(given.get, _INPUTS)):
        inputs += value if isinstance(value, list) else [value]
    outputs = [given[name] for name in _OUTPUTS if given.get(name)]
    if inputs.count("-") > 1:
        raise InputError("Two inputs cannot both come from standard input. Put one in a file.")
    if len(set(map(os.path.realpath, outputs))) < len(outputs):
        raise InputError(f"{outputs[0]} cannot take two outputs.")
    if not given.get("output"):
        standard_output()  # raises if it is closed
    if given.get("svg"):
        check_ending(options.svg, ["svg", "xml", "htm", "html"], "Call the picture .svg.")
    for output in outputs:  # now, so that a mistyped folder costs no work
        if not os.path.isdir(os.path.dirname(output) or "."):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), output)
    first_rack = given.get("racks", [])[:1]  # It may be a file whose -i was left out.
    for output in filter(os.path.isfile, outputs):
        for path in inputs + first_rack:
            with suppress(OSError):
                status = os.fstat(0) if path == "-" else os.stat(path)
                is_same = os.path.samestat(status, os.stat(output))
                is_inside = os.path.realpath(output).startswith(os.path.realpath(path) + os.sep)
                if is_same or (is_inside and path == given.get("input")):
                    raise InputError(f"{output} is an input, so it cannot be the output too.")
