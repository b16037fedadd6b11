"""What a solver is told of a cryptogram beforehand: clue lines, hints and a crib."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from fastpuzzle.cipher._patterns import OPEN_CODE
from fastpuzzle.cipher.cryptogram.engine.forms import Transcript
from fastpuzzle.cipher.cryptogram.engine.model import Model
from fastpuzzle.cipher.hints import add_hint, hint_letter, hints_for_list
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.runtime import options
from fastpuzzle.text.letters import normalize, without_finals

_MEANS = r"(?:=|->|\b(?:equals|is|represents|stands for)\b)"
_LETTER = r"[^\W\d_]"
# "X=T", "X:T" or "X equals T"
_PAIR = rf"([^\s=,;:]{{1,30}}+|:) *+(?::|{_MEANS}) *+({_LETTER}{{1,30}}+)"
_END = r"(?:[ ,;.]|and )*+"
# "Clue: X=T" or "(Today's hints: X = T, Y = H)", as a line or at the end of one
_CLUE = re.compile(
    r"(?im)[(\[]?(?:today['’]s (?:\w{1,20} ){0,2}|\bcrypto\w{1,20} )?\b(?:clue|hint)s?\b"
    rf" *+(?::|[-–—] )?\s*+(?P<pairs>(?:{_PAIR}{_END}){{1,64}})[)\]]?[^\S\n]*+$"
)
# A line with only "X=T" or "(X = T, 12 = H)"
_BARE_CLUE = re.compile(
    rf"(?im)^[^\S\n]*+[(\[]?(?P<pairs>(?:(?:\d\d|[^\s=,;]) *+{_MEANS} *+{_LETTER}\b{_END})+)"
    r"[)\]]?[^\S\n]*+$"
)
# 'X' = 'T'
_QUOTED_PAIR = re.compile(rf"""['"‘“](\S)['"’”]( ?{_MEANS} ?)['"‘“]({_LETTER})['"’”]""")


def without_clues(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The text less its clues, and their signs and letters."""
    pairs: list[tuple[str, str]] = []
    rest = _QUOTED_PAIR.sub(r"\1\2\3", text)
    for form in _CLUE, _BARE_CLUE:
        for clue in form.finditer(rest):
            pairs += re.findall(_PAIR, clue["pairs"])
        rest = form.sub("", rest)
    if not pairs:
        return text, []
    return rest.strip(), pairs


def puzzle_lines(text: str) -> list[tuple[int, str]]:
    """Each puzzle of a file with its line's number. A clue goes with the line above, if any."""
    puzzles: list[tuple[int, str]] = []
    opening = ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        rest, _ = without_clues(line)
        if rest:
            puzzles.append((number, opening + line))
            opening = ""
        elif line and puzzles:
            first_line, puzzle = puzzles[-1]
            puzzles[-1] = first_line, f"{puzzle}\n{line}"
        elif line:
            opening += f"{line}\n"
    return puzzles


def letter_hints(
    pairs: Iterable[tuple[Any, Any]], transcript: Transcript, model: Model
) -> dict[str, str]:
    """The plain letter of each hinted letter of a transcript."""
    hints: dict[str, str] = {}
    for signs, plain in pairs:
        is_number = isinstance(signs, int) and transcript.form.signs != "letters"
        signs = options.instance("A hint's sign", str(signs) if is_number else signs, str)
        letters = normalize(transcript.letters_for(signs), model.turkic)
        run = options.instance("A hint's letter", plain, str).split()
        meant = list("".join(run)) if len(letters) > 1 else [plain]
        if len(meant) != len(letters):
            raise InputError(
                f"The hint {quoted(signs)}={quoted(plain)} needs a letter for each sign."
            )
        for letter, value in zip(letters, meant, strict=True):
            add_hint(hints, without_finals(hint_letter(letter)), value)
    return hints_for_list(hints, model.turkic)


def crib_keys(
    crib: str, words: Sequence[bytes], spaces: bool, start: bytes, model: Model
) -> list[bytes]:
    """The keys that put a word or a phrase at some place of the text."""
    normal = without_finals(normalize(crib.replace("’", "'"), model.turkic))
    word_pattern = f"{_LETTER}+"
    if spaces and "'" in model.codes:
        word_pattern += f"(?:'{_LETTER}+)*"
    parts = re.findall(word_pattern, normal)
    if not parts or set("".join(parts)) - model.codes.keys():
        raise InputError(f"The crib {quoted(crib)} must be in the letters of the word list.")
    plain = bytes(map(model.codes.__getitem__, "".join(parts)))
    keys = []
    for place in _places(words, list(map(len, parts)), spaces):
        if key := _extended(start, place, plain):
            keys.append(key)
    if not keys:
        raise InputError(f"The crib {quoted(crib)} fits nowhere in the text, with those hints.")
    return list(dict.fromkeys(keys))


def _places(words: Sequence[bytes], lengths: list[int], spaces: bool) -> Iterator[bytes]:
    """The symbols of each stretch of the text that could hold words of these lengths."""
    if spaces:
        runs = (words[at : at + len(lengths)] for at in range(len(words)))
        return (b"".join(run) for run in runs if list(map(len, run)) == lengths)
    text = b"".join(words)
    size = sum(lengths)
    return (text[at : at + size] for at in range(len(text) - size + 1))


def _extended(start: bytes, symbols: bytes, plain: bytes) -> bytes | None:
    """The key `start` with these symbols given these letters, or None if they conflict."""
    key = bytearray(start)
    for symbol, letter in zip(symbols, plain, strict=True):
        if key[symbol] != letter and (key[symbol] != OPEN_CODE or letter in key):
            return None
        key[symbol] = letter
    return bytes(key)
