"""Works out whether a table or some group shelves pay, and how large they should be.

More common letters in a table, or more groups, make each rack quicker, but take longer to build
and more memory. The costs are rough, in nanoseconds, and only their ratios matter. A poor estimate
costs time, and never changes a result.
"""

from math import comb, exp
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.racks.engine._cells import MAX_COMMON, survey
from fastpuzzle.racks.engine._groups import MAX_GROUPS
from fastpuzzle.words._coded import CodedWords

Content: TypeAlias = Literal["lists", "counts", "best"]

# What a scan of a whole shelf costs for each word there, by the rack's blanks
_SCAN = {"lists": (0.022, 0.03, 0.045), "counts": (0.016,) * 3, "best": (0.022,) * 3}
_CLUSTERED_SCAN = 0.65  # of that for lists, if their order does not matter
_SCAN_START = 100
_BUILD_START = 300_000

_CELL_READ = 7
# A way is one choice of a word's letters for blanks to cover.
_WAY = {"counts": 50, "best": 60}
_WAYS_PER_WORD = 1, 4, 10  # roughly, by the rack's blanks
_CELL_BUILT = 12
_SAMPLE = 300
_ANAGRAMS = 0.55  # the share of the ways that would add a bucket, if buckets were unlimited

_GROUP_START = 60
_GROUP_WORD_READ = 0.07  # from the processor's cache, and twice that from memory
_CACHE_BYTES = 32_000_000
_GROUP_WORD_BUILT = 4
_WORD_SIGNED = 70
_SHELF_BUILT = 700  # beyond its scan
_SHELF_BYTES = 150  # its header, and its padding
# A drawn rack's shelf has more words than the mean shelf: this many times, for each of its tiles.
_USUAL_SHELF = 1.11


class Plan(NamedTuple):
    fineness: int
    """The number of a table's common letters, or of groups."""
    nbytes: float
    build_cost: float
    rack_cost: float


def fewest_racks(content: Content, blanks: int) -> int:
    """Below this many racks nothing pays, as building costs more for each word than scanning."""
    word_built = _WORD_SIGNED if content == "lists" else _WAY[content] * _WAYS_PER_WORD[blanks]
    return int(word_built / _SCAN[content][blanks])


class Planner:
    """The tables and the group shelves that could hold the words with the given ids."""

    def __init__(self, words: CodedWords, ids: NDArray[np.int32]) -> None:
        self.letters, self._uses, self._with_rare = survey(words, ids, len(ids) // _SAMPLE + 1)
        self._of_length: list[int] = np.bincount(words.lengths[ids]).tolist()
        self._words = len(ids)

    def worthwhile(
        self,
        content: Content,
        size: int,
        blanks: int,
        racks: float,
        present: Plan | None,
        most_bytes: int,
        ordered: bool = True,
    ) -> list[Plan]:
        """The best plan that beats the present one or the scan, then smaller ones that do."""
        scan_cost = _SCAN_START + _SCAN[content][blanks] * self._words
        if content == "lists" and not ordered:
            scan_cost *= _CLUSTERED_SCAN
        rack_cost = scan_cost if present is None else present.rack_cost
        gains = {}
        for plan in self._plans(content, size, blanks):
            gain = racks * (rack_cost - plan.rack_cost) - plan.build_cost
            if gain > 0 and plan.nbytes <= most_bytes:
                gains[plan] = gain
        if not gains:
            return []
        best = max(gains, key=lambda plan: gains[plan])
        return [plan for plan in reversed(gains) if plan.fineness <= best.fineness]

    def letter_groups(self, count: int) -> list[bytes]:
        """Groups of about equal use: each letter, from the commonest, joins the lightest."""
        groups = [b""] * count
        uses = [0] * count
        for letter, letter_uses in zip(self.letters, self._uses, strict=True):
            lightest = uses.index(min(uses))
            groups[lightest] += bytes([letter])
            uses[lightest] += letter_uses
        return groups

    def _plans(self, content: Content, size: int, blanks: int) -> list[Plan]:
        tiles = size - blanks
        if content == "lists":
            counts = range(2, min(MAX_GROUPS, len(self.letters)) + 1)
            return [self._group_plan(tiles, blanks, count) for count in counts]
        counts = range(min(MAX_COMMON, len(self.letters)) + 1)
        return [self._table_plan(content, tiles, blanks, common) for common in counts]

    def _group_plan(self, tiles: int, blanks: int, groups: int) -> Plan:
        shelves = _multisets(groups, tiles)
        entries = sum(
            words * _shelves_of_a_word(length, tiles, blanks, groups)
            for length, words in enumerate(self._of_length)
        )
        planes = 4 + tiles * len(self.letters) / groups
        shelf_built = _SHELF_BUILT + _SCAN["lists"][0] * self._words
        words_built = _WORD_SIGNED * self._words + _GROUP_WORD_BUILT * entries
        nbytes = _SHELF_BYTES * shelves + (2.125 + planes / 8) * entries
        word_read = _GROUP_WORD_READ * (1 + nbytes / (nbytes + _CACHE_BYTES))
        return Plan(
            fineness=groups,
            nbytes=nbytes,
            build_cost=_BUILD_START + shelf_built * shelves + words_built,
            rack_cost=_GROUP_START + word_read * _USUAL_SHELF**tiles * entries / shelves,
        )

    def _table_plan(self, content: Content, tiles: int, blanks: int, common: int) -> Plan:
        ways = 0
        for length, words in enumerate(self._of_length):
            for covered in range(max(length - tiles, 0), min(blanks, length) + 1):
                ways += words * comb(length, covered)
        buckets = [self._buckets(common, rare, blanks) for rare in range(tiles + 1)]
        cells = sum(
            count * comb(common + tiles - rare, common) for rare, count in enumerate(buckets)
        )
        rare_share = sum(self._uses[common:]) / max(sum(self._uses), 1)
        return Plan(
            fineness=common,
            nbytes=4 * cells + 40 * sum(buckets),
            build_cost=_BUILD_START + _WAY[content] * ways + _CELL_BUILT * cells,
            rack_cost=_CELL_READ * (1 + rare_share) ** tiles,
        )

    def _buckets(self, common: int, rare: int, blanks: int) -> float:
        """About how many different multisets of `rare` rare letters the words need."""
        of_words = enumerate(self._with_rare[common][rare : rare + blanks + 1])
        ways = _ANAGRAMS * sum(words * comb(rare + covered, covered) for covered, words in of_words)
        possible = _multisets(len(self.letters) - common, rare)
        return possible * (1 - exp(-ways / possible)) if possible else 0


def _multisets(kinds: int, size: int) -> int:
    return comb(max(kinds + size - 1, 0), size) if size >= 0 else 0


def _shelves_of_a_word(length: int, tiles: int, blanks: int, groups: int) -> float:
    """About how many shelves hold a word: those that lack up to `blanks` of its letters' groups."""
    different = groups * (1 - (1 - 1 / groups) ** length)
    repeated = min(length - different, different)
    spare = tiles - length
    # A shelf that lacks a letter of some group has no spare tile of that group.
    shelves: float = _multisets(groups, spare)
    if blanks >= 1:
        shelves += different * _multisets(groups - 1, spare + 1)
    if blanks >= 2:
        shelves += different * (different - 1) / 2 * _multisets(groups - 2, spare + 2)
        shelves += repeated * _multisets(groups - 1, spare + 2)
    return shelves
