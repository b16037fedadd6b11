"""Lexicon: the word list that every solver works from."""

import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Self, SupportsIndex, overload

import numpy as np

from fastpuzzle.errors import InputError, counted, quoted, warn
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_WORD_LENGTH
from fastpuzzle.stored import Stored
from fastpuzzle.text import decoding
from fastpuzzle.text.letters import as_written, normalize
from fastpuzzle.words import wordfile
from fastpuzzle.words._packed import PackedWords, drop_capitalized, split_words

MAX_WORDS = 10_000_000
VOCABULARIES = ("full", "standard", "common")
_BATCH = 1 << 16


class Lexicon(Stored, Sequence[str]):
    """Distinct lower-case words in code-point order. A word's position is its id.

    Args:
        words: Any iterable of str. Entries with anything but letters are skipped, with a warning.

    Raises:
        InputError: There are more than 10 million entries.

    >>> list(Lexicon(["Cat", "act", "cat"]))
    ['act', 'cat']
    """

    __slots__ = ("_packed",)
    _stored_as = "Lexicon", 1

    def __init__(self, words: Iterable[str]) -> None:
        if isinstance(words, str | bytes | os.PathLike):
            raise TypeError("Lexicon takes many words. To read a file, use Lexicon.from_file.")
        self._packed: PackedWords = (
            packed_words(words) if isinstance(words, Lexicon) else _pack(_as_lines(words), "")
        )

    @classmethod
    def from_file(
        cls, path: decoding.FilePath, *, encoding: str | None = None, capitalized: bool = True
    ) -> Self:
        """Read a word list.

        Args:
            path: A file with a word on each line, or "-" for standard input.
            encoding: Its encoding, if that is not UTF-8, UTF-16 or cp1252.
            capitalized: False skips entries like "Paris", but not "PARIS".

        Returns:
            A Lexicon of the file's words.

        Raises:
            InputError: The file is no word list, or is past a limit.
            OSError: It cannot be opened.
        """
        source = decoding.name_of(path)
        passages = wordfile.read_entries(path, encoding)
        if not options.flag("capitalized", capitalized):
            passages = map(drop_capitalized, passages)
        return cls._of(_pack(passages, source))

    @classmethod
    def english(cls, vocabulary: str = "full") -> Self:
        """The bundled English list, from SCOWL.

        Args:
            vocabulary: "full", or the smaller "standard" or "common".

        Returns:
            A Lexicon of words in a to z.

        Raises:
            InputError: There is no such vocabulary.

        >>> "colour" in Lexicon.english("common")
        True
        """
        return cls._of(_bundled(options.one_of("vocabulary", vocabulary, VOCABULARIES)))

    @classmethod
    def _of(cls, packed: PackedWords) -> Self:
        lexicon = cls.__new__(cls)
        lexicon._packed = packed  # noqa: SLF001
        return lexicon

    def _inputs(self) -> tuple[bytes]:
        return (self._packed.text,)

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        return cls._of(_pack([inputs[0].decode()], ""))

    def __len__(self) -> int:
        return len(self._packed)

    @overload
    def __getitem__(self, position: SupportsIndex) -> str: ...
    @overload
    def __getitem__(self, position: slice) -> list[str]: ...
    def __getitem__(self, position: SupportsIndex | slice) -> str | list[str]:
        if isinstance(position, slice):
            ids = range(len(self))[position]
            return self._packed.take(np.fromiter(ids, np.int32, len(ids)))
        word_id = operator.index(position)
        if not -len(self) <= word_id < len(self):
            raise IndexError(f"word {word_id} is outside a lexicon of {counted(len(self), 'word')}")
        return self._packed.word(word_id % len(self))

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _BATCH):
            yield from self[start : start + _BATCH]

    def __contains__(self, word: object) -> bool:
        return self._find(word) >= 0

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """Find a word, in any letter case.

        Args:
            value: The word.
            start, stop: The range of ids in which to look.

        Returns:
            The word's id.

        Raises:
            ValueError: The word is not there.
        """
        word_id = self._find(value)
        if word_id not in range(len(self))[start:stop]:
            raise ValueError(f"{value!r} is not in the lexicon")
        return word_id

    def count(self, value: Any) -> int:
        """Count a word, in any letter case.

        Args:
            value: The word.

        Returns:
            1 if the lexicon has it, else 0.
        """
        return int(value in self)

    def _find(self, word: object) -> int:
        if not isinstance(word, str):
            return -1
        return self._packed.find(as_written(normalize(word.strip())).encode(errors="replace"))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Lexicon):
            return NotImplemented
        return self._packed.text == other._packed.text

    def __hash__(self) -> int:
        return hash(self._packed.text)

    def __repr__(self) -> str:
        span = f", {self[0]!r} to {self[-1]!r}" if len(self) > 1 else ""
        return f"<Lexicon of {counted(len(self), 'word')}{span}>"


def packed_words(lexicon: Lexicon) -> PackedWords:
    """The words in the form that the rest of the package works on."""
    return lexicon._packed  # noqa: SLF001


def lexicon_or_english(lexicon: Lexicon | None) -> Lexicon:
    if lexicon is None:
        return Lexicon.english()
    if not isinstance(lexicon, Lexicon):
        raise TypeError(
            f"lexicon must be a Lexicon, not {type(lexicon).__name__}. "
            "Make one with Lexicon(words) or Lexicon.from_file(path)."
        )
    return lexicon


def _bundled(vocabulary: str) -> PackedWords:
    import gzip
    import pkgutil

    zipped = pkgutil.get_data("fastpuzzle.data", f"english-{vocabulary}.txt.gz")
    return PackedWords(gzip.decompress(zipped or b""))


def _as_lines(words: Iterable[str]) -> Iterator[str]:
    remaining = iter(words)
    while batch := list(islice(remaining, _BATCH)):
        try:
            text = "\n".join(batch)
        except TypeError:
            odd = next(word for word in batch if not isinstance(word, str))
            raise TypeError(f"a word must be a str, not {type(odd).__name__}") from None
        if text.count("\n") >= len(batch):
            text = "\n".join(word.strip().replace("\n", " ") for word in batch)
        yield text + "\n"


def _pack(passages: Iterable[str], source: str) -> PackedWords:
    """Pack the words among some lines. A file, which has a `source`, must hold some."""
    place = f"{source}: " if source else ""
    pieces, entries, skipped, example = [], 0, 0, ""
    for passage in passages:
        piece, kept, others, first_other = split_words(as_written(normalize(passage)))
        pieces.append(piece)
        entries, skipped, example = (
            entries + kept + others,
            skipped + others,
            example or first_other,
        )
        if entries > MAX_WORDS:
            raise InputError(f"{place}the list is past the limit of {MAX_WORDS:,} entries.")
    if source and entries == skipped:
        seen = f" Its entries, such as {quoted(example)}, are not only letters." if skipped else ""
        raise InputError(f"{source} has no words.{seen} Put one word at the start of each line.")
    if skipped:
        warn(
            f"{place}skipped {counted(skipped, 'entry', 'entries')}, such as {quoted(example)}. "
            f"A word has only letters, and at most {MAX_WORD_LENGTH}."
        )
    text = b"".join(pieces)
    pieces.clear()
    return PackedWords(text)
