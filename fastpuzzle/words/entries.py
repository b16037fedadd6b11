"""Turns entries, a line each, into packed words."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from fastpuzzle.errors import InputError, counted, quoted, warn
from fastpuzzle.runtime._limits import MAX_WORD_LENGTH
from fastpuzzle.text.letters import as_written, normalize_but_i
from fastpuzzle.words._packed import PackedWords, split_words

MAX_ENTRIES = 10_000_000
_ENTRIES_AT_ONCE = 1 << 16
# A list is Turkic if at least this number and this share of its entries have ı or İ.
_FEWEST_TURKIC = 2
_TURKIC_SHARE = 1 / 20
_TURKIC_ENTRY = re.compile("(?:[ıİ]|I\u0307).*")  # the end of "kır" or "KEDİ"
# All but the letters of "rock 'n' roll!". A comma may part two words, so it stays.
_PUNCTUATION = re.compile(r"[-‐‑–'’‘.!? \xa0]|,(?! *\S)")


def as_chunks(words: Iterable[str]) -> Iterator[str]:
    """A caller's words as chunks of text, with one on each line."""
    _refuse_a_table(words)
    remaining = iter(_column_as_list(words))
    while some := list(islice(remaining, _ENTRIES_AT_ONCE)):
        try:
            text = "\n".join(some)
        except TypeError:
            odd = next(word for word in some if not isinstance(word, str))
            raise TypeError(f"a word must be a str, not {type(odd).__name__}") from None
        if text.count("\n") >= len(some):  # Some word has a line break of its own.
            text = "\n".join(word.strip().replace("\n", " ") for word in some)
        yield text + "\n"


def words_and_nulls(words: Any) -> Iterator[str | None]:
    """A caller's words, each in its place, with None for a null."""
    if isinstance(words, str | bytes) or getattr(words, "ndim", 1) == 0:
        raise TypeError("words must be many words. Put one in a list, or call index().")
    _refuse_a_table(words)
    converters = [name for name in ("to_pylist", "to_list", "tolist") if hasattr(type(words), name)]
    for word in getattr(words, converters[0])() if converters else words:
        if isinstance(word, str):
            yield word
        elif word is None or type(word).__name__ == "NAType" or word != word:  # NaN
            yield None
        else:
            raise TypeError(f"a word must be a str, not {type(word).__name__}")


def _refuse_a_table(words: object) -> None:
    if hasattr(type(words), "columns"):
        raise TypeError('words must be one column, such as table["word"], not a whole table')


def _column_as_list(words: Any) -> Any:
    """An Arrow, polars or pandas column, without its nulls. Anything else stays as it is."""
    for drop, convert in (
        ("drop_null", "to_pylist"),
        ("drop_nulls", "to_list"),
        ("dropna", "tolist"),
    ):
        if hasattr(type(words), drop) and hasattr(type(words), convert):
            without_nulls = getattr(words, drop)()
            kept: list[Any] = getattr(without_nulls, convert)()
            nulls = len(words) - len(kept)
            if nulls:
                warn(f"Skipped {counted(nulls, 'null')}. Was a word such as 'nan' read as one?")
            return kept
    return words


def joined_phrases(chunk: str) -> str:
    return _PUNCTUATION.sub("", chunk)


def pack(chunks: Iterable[str], source: str, turkic: bool = False) -> tuple[PackedWords, bool]:
    """The words among some lines, and whether they are Turkic.

    `source` names the file that they come from, or is empty. A file without words is an error.
    """
    place = f"{source}: " if source else ""
    parts = []
    entries = skipped = turkic_entries = 0
    example = ""  # the first entry that is skipped
    for chunk in chunks:
        if not chunk.isascii():
            turkic_entries += len(_TURKIC_ENTRY.findall(chunk))
        packed, kept, others, first_other = split_words(as_written(normalize_but_i(chunk)))
        parts.append(packed)
        entries += kept + others
        skipped += others
        if not example:
            example = first_other.lower()
        if entries > MAX_ENTRIES:
            raise InputError(f"{place}the list is past the limit of {MAX_ENTRIES:,} entries.")
    if source and entries == skipped:
        seen = f" Its entries, such as {quoted(example)}, are not only letters." if skipped else ""
        raise InputError(f"{source} has no words.{seen} Put one word at the start of each line.")
    if skipped:
        message = (
            f"{place}skipped {counted(skipped, 'entry', 'entries')}, such as {quoted(example)}. "
            f"A word has only letters, and at most {MAX_WORD_LENGTH}."
        )
        is_phrase = joined_phrases(example).isalpha() and not example.isalpha()
        if source and is_phrase:
            message += " To keep phrases, pass join_phrases=True (--join-phrases)."
        warn(message)
    if turkic_entries >= max(_FEWEST_TURKIC, _TURKIC_SHARE * entries):
        turkic = True
    text = b"".join(parts)
    parts.clear()  # to save memory while the words are sorted
    small_i = "ı" if turkic else "i"
    return PackedWords(text.replace(b"I", small_i.encode())), turkic
