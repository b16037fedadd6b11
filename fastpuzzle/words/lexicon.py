"""Lexicon: the word list that every solver works from."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self, SupportsIndex, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

import fastpuzzle  # for TileSet, whose folder is built on this one
from fastpuzzle.errors import InputError, counted
from fastpuzzle.runtime import options
from fastpuzzle.runtime.arrays import frozen
from fastpuzzle.runtime.caching import Lazy, RecentCache
from fastpuzzle.runtime.indexing import item_or_items
from fastpuzzle.stored import Stored
from fastpuzzle.text import decoding
from fastpuzzle.text.letters import as_written, hebrew_forms, normalize
from fastpuzzle.words._packed import PackedWords, drop_capitalized
from fastpuzzle.words.bundled import bundled_words, offensive_words
from fastpuzzle.words.bundled_subsets import as_bitset, from_bitset
from fastpuzzle.words.engine_lists import name_of_list, tiles_of_file
from fastpuzzle.words.entries import as_chunks, joined_phrases, pack, words_and_nulls
from fastpuzzle.words.files.reader import read_entries, without_marks
from fastpuzzle.words.frequencies import as_shares, carried_over, checked_count, english_counts
from fastpuzzle.words.kwg import is_kwg, read_kwg

VOCABULARIES = ("full", "standard", "common", "family")
_ENGLISH = "english"
_AnyLexicon = TypeVar("_AnyLexicon", bound="Lexicon")
_BATCH = 1 << 16
_unpickled: RecentCache[tuple[PackedWords, bool]] = RecentCache()


class Lexicon(Stored, Sequence[str]):
    """Distinct lower-case words in code-point order. A word's position is its id.

    `-`, `&` and `|` with any iterable of words give a new Lexicon, which keeps the left
    side's frequencies and tile set. Those play no part in `==`.

    Args:
        words: Any iterable of str, or an Arrow, polars or pandas column. Entries with anything
            but letters are skipped, with a warning.

    Raises:
        InputError: There are more than 10 million entries.

    >>> list(Lexicon(["Cat", "act", "cat"]))
    ['act', 'cat']
    """

    __slots__ = ("_english_shares", "_name", "_packed", "_shares", "_tile_set", "_turkic")
    _stored_as = "Lexicon", 5

    def __init__(self, words: Iterable[str]) -> None:
        if isinstance(words, str | bytes | os.PathLike):
            raise TypeError("Lexicon takes many words. To read a file, use Lexicon.from_file.")
        if isinstance(words, Lexicon):
            self._set(words._packed, words._turkic, words._shares, words.tile_set, words._name)
        else:
            packed, turkic = pack(as_chunks(words), "")
            self._set(packed, turkic, None, None)

    def _set(
        self,
        packed: PackedWords,
        turkic: bool,
        shares: bytes | str | None,
        tile_set: "fastpuzzle.TileSet | None",
        name: str | None = None,
    ) -> None:
        """`shares` is the frequencies' bytes, or _ENGLISH for the model's, which load late.

        `name` is that of a list that other programs know, such as NWL2023.
        """
        self._name = name
        self._packed = packed
        self._turkic = turkic
        self._shares = shares
        self._tile_set = tile_set
        self._english_shares = Lazy(lambda: as_shares(english_counts(packed)) or b"")

    @classmethod
    def from_file(
        cls,
        path: decoding.FilePath,
        *,
        encoding: str | None = None,
        capitalized: bool = True,
        column: str | int | None = None,
        join_phrases: bool = False,
        frequency_column: str | int | None = None,
        offensive: bool = True,
        tile_set: "fastpuzzle.TileSet | str | None" = None,
    ) -> Self:
        """Read a word list.

        Args:
            path: A list, a table, JSON or KWG, perhaps in a zip or gzip; or "-" for standard input.
            encoding: Its encoding, if that is not UTF-8 and the file has no byte order mark.
            capitalized: False skips entries like "Paris", but not "PARIS".
            column: The words' column: a heading, a number from 1, or "all". By default it is the
                one headed "word", or else the only one that holds words.
            join_phrases: True keeps "hot tub" and "o'clock" as "hottub" and "oclock".
            frequency_column: The column with each word's count: a heading, or a number from 1.
            offensive: False leaves out English slurs and obscenities, as best it can.
            tile_set: The tiles of a KWG file, if its name does not give them: a TileSet, or the
                name of a bundled one. Other files need none, and ignore it.

        Returns:
            A Lexicon of the file's words.

        Raises:
            InputError: The file is no word list, can be read in two ways, or is past a limit.
            OSError: It cannot be opened.
        """
        if column is not None and not isinstance(column, str):
            column = options.whole_number("column", column, 1)
        counter = None
        if frequency_column is not None:
            from fastpuzzle.words.files.counts import EntryCounts

            if not isinstance(frequency_column, str):
                frequency_column = options.whole_number("frequency_column", frequency_column, 1)
            counter = EntryCounts(frequency_column)
        steps: list[Callable[[str], str]] = [without_marks]
        if not options.flag("capitalized", capitalized):
            steps.append(drop_capitalized)
        if options.flag("join_phrases", join_phrases):
            steps.append(joined_phrases)

        def cleaned(texts: Iterable[str]) -> Iterable[str]:
            for step in steps:
                texts = map(step, texts)
            return texts

        tiles = None
        if not is_kwg(path):
            chunks = read_entries(path, encoding, column, join_phrases, counter)
        elif counter:
            raise InputError(f"{decoding.name_of(path)} is a KWG file, which has no frequencies.")
        else:
            tiles = _tiles_of_kwg(path, tile_set)
            chunks = read_kwg(path, tiles.counts if tiles else None)
        packed, turkic = pack(cleaned(chunks), decoding.name_of(path))
        words = cls._of(packed, turkic, None, tiles, name_of_list(path))
        if counter:
            words = with_counts(words, cleaned(counter.entries), counter.counts)
        return words if options.flag("offensive", offensive) else words - offensive_words()

    @classmethod
    def english(cls, vocabulary: str = "full", *, offensive: bool = True) -> Self:
        """The bundled English list, from SCOWL.

        Args:
            vocabulary: "full", or the smaller "standard" or "common"; or "family", which has only
                familiar words that are fit to print.
            offensive: False leaves out slurs and obscenities, as best it can.

        Returns:
            A Lexicon of words in a to z, with frequencies.

        Raises:
            InputError: There is no such vocabulary.

        >>> "colour" in Lexicon.english("common")
        True
        """
        packed = bundled_words(options.one_of("vocabulary", vocabulary, VOCABULARIES))
        words = cls._of(packed, turkic=False, shares=_ENGLISH)
        return words if options.flag("offensive", offensive) else words - offensive_words()

    @classmethod
    def _of(
        cls,
        packed: PackedWords,
        turkic: bool = False,
        shares: bytes | str | None = None,
        tile_set: "fastpuzzle.TileSet | None" = None,
        name: str | None = None,
    ) -> Self:
        lexicon = cls.__new__(cls)
        lexicon._set(packed, turkic, shares, tile_set, name)
        return lexicon

    def _inputs(self) -> tuple[Any, ...]:
        bitset = as_bitset(self._packed) if self._shares == _ENGLISH else None
        if bitset is not None:
            return _ENGLISH, bitset
        return self._packed.text, self._turkic, self._shares, self._tile_set, self._name

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        if isinstance(inputs[0], str):
            return cls._of(from_bitset(inputs[1]), False, _ENGLISH)
        packed, seems_turkic = _unpickled.get(inputs[0], lambda: pack([inputs[0].decode()], ""))
        # Format 1 has only the text, format 2 no frequencies, and formats 3 and 4 no tiles or name.
        return cls._of(packed, *(inputs[1:] or [seems_turkic]))

    @property
    def tile_set(self) -> "fastpuzzle.TileSet | None":
        """The tiles of a KWG file, which an index of these words uses by default; or None."""
        return self._tile_set

    @property
    def frequencies(self) -> NDArray[np.float64] | None:
        """Each word's share of all use, by id, or None if no word has a count above 0."""
        shares = self._english_shares() if isinstance(self._shares, str) else self._shares
        return frozen(np.frombuffer(shares, "<f8")) if shares else None

    def with_frequencies(self, source: "Mapping[str, float] | Lexicon") -> Self:
        """Give the words other frequencies.

        Args:
            source: A count for each word, or another Lexicon. A word that it lacks gets 0, and the
                counts of entries that are one word, such as "Sale" and "sale", are added.

        Returns:
            A new Lexicon of the same words.

        Raises:
            InputError: A count is negative or not finite.

        >>> Lexicon(["a", "b"]).with_frequencies({"A": 3, "b": 1}).frequencies.tolist()
        [0.75, 0.25]
        """
        if isinstance(source, Lexicon):
            shares = _shares_from(source, self._packed)
            return self._of(self._packed, self._turkic, shares, self._tile_set, self._name)
        pairs = options.mapping("source", source).items()
        entries = [options.instance("A word", word, str) for word, _ in pairs]
        counts = [checked_count(word, count) for word, count in pairs]
        return with_counts(self, entries, counts)

    def commonest(self, n: int) -> Self:
        """Keep the most frequent words.

        Args:
            n: How many. Ties go to the earlier word.

        Returns:
            A new Lexicon, with frequencies.

        Raises:
            InputError: The list has no frequencies.

        >>> list(Lexicon.english().commonest(2))
        ['and', 'the']
        """
        order = np.argsort(-required_frequencies(self), kind="stable")
        n = options.whole_number("n", n)
        marked = np.zeros(len(self), bool)
        marked[order[:n]] = True
        return self._only(marked)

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
        return item_or_items(position, len(self), self._packed.word, "word", "lexicon")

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

    def ids(self, words: Iterable[str | None]) -> NDArray[np.int32]:
        """Find many words, in any letter case.

        Args:
            words: Any iterable of str, or a NumPy, Arrow, polars or pandas column.

        Returns:
            An int32 array with each word's id, or -1 for a null or a word that is not listed.

        >>> Lexicon(["at", "tea"]).ids(["TEA", "ox", None]).tolist()
        [1, -1, -1]
        """
        return frozen(np.fromiter(map(self._find, words_and_nulls(words)), np.int32))

    def _find(self, word: object) -> int:
        """The word's id, or -1."""
        if not isinstance(word, str):
            return -1
        if word.isascii() and not (self._turkic and "I" in word):  # It needs no normal form.
            return self._packed.find(word.strip().lower().encode())
        written = as_written(normalize(word.strip(), self._turkic))
        for form in hebrew_forms(written):
            word_id = self._packed.find(form.encode(errors="replace"))
            if word_id >= 0:
                return word_id
        return -1

    def __sub__(self, words: Iterable[str]) -> Self:
        """A new lexicon without some words."""
        return self._only(~self._packed.shared_with(self._pack(words)))

    def __and__(self, words: Iterable[str]) -> Self:
        """A new lexicon of the words that are also among some others."""
        return self._only(self._packed.shared_with(self._pack(words)))

    def __or__(self, words: Iterable[str]) -> Self:
        """A new lexicon with some more words."""
        text = self._packed.text + self._pack(words).text
        packed, turkic = pack([text.decode()], "", self._turkic)
        return self._of(packed, turkic, _shares_from(self, packed), self._tile_set)

    def _pack(self, words: Iterable[str]) -> PackedWords:
        if isinstance(words, str | bytes | os.PathLike):
            raise TypeError("A Lexicon combines with many words. Put one in a list.")
        if isinstance(words, Lexicon):
            return words._packed
        packed, _ = pack(as_chunks(words), "", self._turkic)
        return packed

    def _only(self, marked: NDArray[np.bool_]) -> Self:
        text = self._packed.reordered(np.flatnonzero(marked).astype(np.int32))
        shares = self._shares
        if isinstance(shares, bytes):
            shares = as_shares(np.frombuffer(shares, "<f8")[marked])
        return self._of(PackedWords(text), self._turkic, shares, self._tile_set)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Lexicon):
            return NotImplemented
        return self._packed.text == other._packed.text

    def __hash__(self) -> int:
        return hash(self._packed.text)

    def __repr__(self) -> str:
        span = f", {self[0]!r} to {self[-1]!r}" if len(self) > 1 else ""
        return f"<Lexicon of {counted(len(self), 'word')}{span}>"


def _tiles_of_kwg(
    path: decoding.FilePath, given: "fastpuzzle.TileSet | str | None"
) -> "fastpuzzle.TileSet | None":
    tiles = tiles_of_file(path) if given is None else given
    if isinstance(tiles, str):
        return fastpuzzle.TileSet.named(tiles)
    return None if tiles is None else options.instance("tile_set", tiles, fastpuzzle.TileSet)


def with_counts(lexicon: _AnyLexicon, entries: Iterable[str], counts: list[float]) -> _AnyLexicon:
    """The lexicon with the frequencies that some entries' counts add up to."""
    ids = np.fromiter((lexicon._find(entry) for entry in entries), np.int64, len(counts))
    # An entry that is no word has the id -1, so it goes to the first bin, which is dropped.
    totals = np.bincount(ids + 1, counts, len(lexicon) + 1)[1:].astype(np.float64)
    shares = as_shares(totals)
    return lexicon._of(lexicon._packed, lexicon._turkic, shares, lexicon.tile_set, lexicon._name)


def required_frequencies(lexicon: Lexicon) -> NDArray[np.float64]:
    frequencies = lexicon.frequencies
    if frequencies is None:
        raise InputError(
            "The word list has no frequencies. Name their column with frequency_column= "
            "(--frequency-column), or use with_frequencies."
        )
    return frequencies


def _shares_from(source: Lexicon, target: PackedWords) -> bytes | None:
    shares = source.frequencies
    if shares is None:
        return None
    return as_shares(carried_over(source._packed, shares, target))


def as_listed(lexicon: Lexicon, normal: str) -> str:
    """A word as the lexicon spells it, if it has it."""
    return lexicon[lexicon.index(normal)] if normal in lexicon else as_written(normal)


def lexicon_or_english(lexicon: Lexicon | None) -> Lexicon:
    if lexicon is None:
        return Lexicon.english()
    if not isinstance(lexicon, Lexicon):
        raise TypeError(
            f"lexicon must be a Lexicon, not {type(lexicon).__name__}. "
            "Make one with Lexicon(words) or Lexicon.from_file(path)."
        )
    return lexicon
