"""Compiles the `pattern=` filter, a glob, for the letters of one lexicon."""

import re

import numpy as np

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.racks.engine._selection import Glob
from fastpuzzle.runtime._limits import MAX_WORD_LENGTH
from fastpuzzle.text.letters import is_letter, normalize
from fastpuzzle.tiles.alphabet import Alphabet

MAX_PATTERN = 10_000
_ITEM = re.compile(r"\*+|\[[^\[\]]*\]|.", re.DOTALL)  # each of r, ?, [aeiou] and * in r?[aeiou]*
_MEMBER = re.compile(r"(.)(?:-(.))?", re.DOTALL)  # each of a-f and x in [a-fx]
_SYNTAX = "Use letters, ? or . for any one, * for any run, and sets such as [aeiou] or [^a-f]."


def compile_pattern(pattern: str, alphabet: Alphabet) -> Glob | None:
    """The glob for words in an alphabet, or None if every word matches."""
    if len(pattern) > MAX_PATTERN:
        raise InputError(f"The pattern is past the limit of {MAX_PATTERN:,} characters.")
    notation = alphabet.notation
    plain_pattern = "".join(map(notation.plain, normalize(pattern, notation.turkic)))
    items = _ITEM.findall(plain_pattern)
    if len(items) == 1 and items[0].startswith("*"):
        return None
    characters = alphabet.characters
    normal = {character: notation.plain(normalize(character)) for character in characters}
    masks = dict.fromkeys(characters, 0)
    place = 0
    before_star = 0
    for item in items:
        if item.startswith("*"):
            before_star |= (1 << place) >> 1  # the previous place, if there is one
            continue
        ranges, negated = _ranges(item, pattern)
        for character, letter in normal.items():
            is_named = any(low <= letter <= high for low, high in ranges)
            if is_named != negated:
                masks[character] |= 1 << place
        place += 1
    if not characters or not 0 < place <= MAX_WORD_LENGTH:
        return Glob(np.zeros(0, np.uint64), 0, 0, False)  # matches nothing
    places = np.zeros(ord(max(characters)) + 1, np.uint64)
    places[list(map(ord, masks))] = np.array(list(masks.values()), np.uint64)
    return Glob(places, 1 << (place - 1), before_star, items[0].startswith("*"))


def _ranges(item: str, pattern: str) -> tuple[list[tuple[str, str]], bool]:
    """The ranges of letters that an item names, and whether it means all others instead."""
    if item in ("?", "_", "."):
        return [], True
    members = item[1:-1] if len(item) > 1 else item
    negated = len(item) > 1 and members.startswith(("^", "!"))
    if negated:
        members = members[1:]
    ranges = [(low, high or low) for low, high in _MEMBER.findall(members)]
    if not ranges or not all(is_letter(a) and is_letter(b) and a <= b for a, b in ranges):
        raise InputError(f"{quoted(item)} in pattern {quoted(pattern)} has no meaning. {_SYNTAX}")
    return ranges, negated
