"""Reads the input of the MIUP 2004 contest problem."""

import re
from collections.abc import Iterator
from itertools import chain

from fastpuzzle.cipher.codeword.puzzle import Codeword
from fastpuzzle.cipher.hints import MAX_CIPHER_WORDS
from fastpuzzle.errors import InputError, at_line, counted, placed, quoted
from fastpuzzle.runtime._limits import MAX_LETTERS, MAX_WORD_LENGTH
from fastpuzzle.text import decoding
from fastpuzzle.text.letters import is_letter, normalize, without_finals
from fastpuzzle.words.lexicon import Lexicon

MAX_CONTEST_TEXT = 1 << 27
_LOST_BREAKS = "Has the input lost its line breaks?"


def parse_contest(text: str) -> tuple[Codeword, Lexicon]:
    """Read the input of the contest problem.

    Args:
        text: The two counts, the encrypted words, the keyword and the dictionary, a line each.

    Returns:
        The Codeword, with the keyword as its hints, and the Lexicon, which includes the keyword.

    Raises:
        InputError: The text is malformed. The message names the line.
    """
    return read_contest(decoding.clean(text, MAX_CONTEST_TEXT), "")


def read_contest(text: str, source: str) -> tuple[Codeword, Lexicon]:
    lines = _Lines(text, source)
    letters = lines.count("the number of different letters", MAX_LETTERS)
    letters_line = lines.place
    size = lines.count("the number of encrypted words", MAX_CIPHER_WORDS)
    promise = f"line {lines.number} announces {counted(size, 'encrypted word')}"
    words = [_read_word(lines, letters, f"{promise}, but there are {done}") for done in range(size)]
    keyword = _read_keyword(lines, promise)
    keyword_line = lines.place
    if unused := set(range(1, letters + 1)).difference(*words):
        raise InputError(
            f"{letters_line}: the count of different letters is {letters}, "
            f"but no word has the number {min(unused)}."
        )
    lexicon = Lexicon(chain([keyword], lines.dictionary()))
    with placed(keyword_line):
        hints = _keyword_hints(keyword, words[0], lexicon._turkic)
    return Codeword(words, hints=hints), lexicon


class _Lines:
    """Reads the lines that are not empty, and keeps the last one's number for messages."""

    def __init__(self, text: str, source: str) -> None:
        self._source = source
        self._lines = (pair for pair in decoding.numbered_lines(text) if pair[1].strip())
        self._text = text
        self.number = 0

    @property
    def place(self) -> str:
        return at_line(self._source, self.number)

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.place}: {problem}")

    def take(self, if_missing: str) -> str:
        self.number, line = next(self._lines, (self.number + 1, ""))
        if not line:
            raise self.error(f"the input ends too early: {if_missing}.")
        if len(line) > decoding.MAX_LINE:
            raise self.error(f"the line is longer than the limit of 1 MB. {_LOST_BREAKS}")
        return line.strip()

    def count(self, what: str, most: int) -> int:
        line = self.take(f"{what} is missing")
        if not re.fullmatch("[0-9]+", line):
            hint = f" {_LOST_BREAKS}" if line[0].isdigit() else ""
            raise self.error(f"expected only {what}, not {quoted(line)}.{hint}")
        if len(line) > 9 or not 1 <= int(line) <= most:
            raise self.error(f"{what} must be from 1 to the limit of {most:,}, not {quoted(line)}.")
        return int(line)

    def dictionary(self) -> Iterator[str]:
        *_, rest = self._text.split("\n", self.number)
        if self._text.count("\n") < self.number:
            return
        # "cat act tea", on one line
        if re.fullmatch(r"\S+(?:[^\S\n]+\S+)++", rest.strip()):
            self.take("")
            raise self.error(f"the dictionary is all on one line. {_LOST_BREAKS}")
        start = 0
        while start < len(rest):
            # About a megabyte is split at a time, to bound the memory.
            line_end = rest.find("\n", start + (1 << 20))
            stop = len(rest) if line_end < 0 else line_end + 1
            yield from rest[start:stop].split("\n")
            start = stop


def _read_word(lines: _Lines, letters: int, too_few: str) -> list[int]:
    line = lines.take(too_few)
    if not re.search("[0-9]", line):
        raise lines.error(f"found {quoted(line)} too early: {too_few}.")
    fields = line.split()
    for field in fields:
        if not re.fullmatch("[0-9]{1,9}", field) or int(field) > letters:
            raise lines.error(f"{quoted(field)} is out of range: use numbers from 1 to {letters}.")
    *word, end = map(int, fields)
    if end:
        raise lines.error("the word does not end in 0.")
    if 0 in word:
        raise lines.error(f"the word goes on after its 0. {_LOST_BREAKS}")
    if not 1 <= len(word) <= MAX_WORD_LENGTH:
        raise lines.error(f"a word must have from 1 to {MAX_WORD_LENGTH} numbers before its 0.")
    return word


def _read_keyword(lines: _Lines, promise: str) -> str:
    line = lines.take("the keyword is missing")
    keyword = normalize(line)
    if re.fullmatch(r"[0-9\s]+", line):
        raise lines.error(f"expected the keyword: {promise}, but there are more.")
    if not all(map(is_letter, keyword)):
        hint = f" {_LOST_BREAKS}" if len(line.split()) > 1 else ""
        raise lines.error(f"the keyword {quoted(line)} must be only letters.{hint}")
    return line


def _keyword_hints(line: str, first: list[int], turkic: bool) -> dict[int, str]:
    keyword = without_finals(normalize(line, turkic))
    misfit = f"the keyword {quoted(line)} does not fit the first encrypted word"
    if len(keyword) != len(first):
        raise InputError(f"{misfit}, which has {counted(len(first), 'letter')}.")
    if list(map(keyword.index, keyword)) != list(map(first.index, first)):
        raise InputError(f"{misfit}: equal numbers must be equal letters, and others not.")
    return dict(zip(first, keyword, strict=True))
