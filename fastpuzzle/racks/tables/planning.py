"""Works out whether a table pays, and how many of its letters should be common.

More common letters mean fewer cells for each rack, but a larger table. The costs are rough, in
nanoseconds, and only their ratios matter. A poor estimate costs time, and never changes a result.
"""

from math import comb, exp
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.racks.tables._cell_builder import survey
from fastpuzzle.racks.tables._cells import MAX_COMMON, MAX_TAGGED
from fastpuzzle.words._coded import CodedWords

Content: TypeAlias = Literal["lists", "counts", "best"]

# For each word on its shelf, what a scan costs beyond writing the answer, by the rack's blanks.
_SCAN = {"lists": (0.026, 0.028, 0.02), "counts": (0.016,) * 3, "best": (0.022,) * 3}
_SCAN_START = 100
_CELL_READ = {"lists": 14, "counts": 7, "best": 7}
# A way is one choice of a word's letters for blanks to cover.
_WAY = {"lists": 70, "counts": 50, "best": 60}
_WAYS_PER_WORD = 1, 4, 10  # roughly, by the rack's blanks
_CELL_BUILT = 12
_ENTRY = 14
_TABLE_START = 300_000
_SAMPLE = 300
_ID_BITS = 32, 27, 22  # what the tags of a list's entry leave, by the rack's blanks
_ANAGRAMS = 0.55  # the share of the ways that would add a bucket, if buckets were unlimited


class TablePlan(NamedTuple):
    common: int
    nbytes: float
    build_cost: float
    rack_cost: float


def fewest_racks(content: Content, blanks: int) -> int:
    """Below this many racks no table pays, as its cost grows with the words like a scan's."""
    return int(_WAY[content] * _WAYS_PER_WORD[blanks] / _SCAN[content][blanks])


class Planner:
    """The tables that could hold the words with the given ids."""

    def __init__(self, words: CodedWords, ids: NDArray[np.int32]) -> None:
        self.letters, self._uses, self._with_rare = survey(words, ids, len(ids) // _SAMPLE + 1)
        self._of_length: list[int] = np.bincount(words.lengths[ids]).tolist()
        self._all_words = len(words.lengths)
        self._words = len(ids)

    def worthwhile(
        self,
        content: Content,
        size: int,
        blanks: int,
        racks: float,
        present: TablePlan | None,
        most_bytes: int,
    ) -> list[TablePlan]:
        """The best plan that beats the present table or the scan, then smaller ones that do."""
        scan_cost = _SCAN_START + _SCAN[content][blanks] * self._words
        rack_cost = scan_cost if present is None else present.rack_cost
        gains = {}
        for plan in self._plans(content, size, blanks):
            gain = racks * (rack_cost - plan.rack_cost) - plan.build_cost
            if gain > 0 and plan.nbytes <= most_bytes:
                gains[plan] = gain
        if not gains:
            return []
        best = max(gains, key=lambda plan: gains[plan])
        return [plan for plan in reversed(gains) if plan.common <= best.common]

    def _plans(self, content: Content, size: int, blanks: int) -> list[TablePlan]:
        fewest = 0
        if content == "lists" and blanks:
            if self._all_words > (1 << _ID_BITS[blanks]):
                return []
            fewest = max(len(self.letters) - MAX_TAGGED, 0)
        choices = range(fewest, min(MAX_COMMON, len(self.letters)) + 1)
        return [self._plan(content, size - blanks, blanks, common) for common in choices]

    def _plan(self, content: Content, tiles: int, blanks: int, common: int) -> TablePlan:
        ways = 0
        entries = 0
        for length, words in enumerate(self._of_length):
            for covered in range(max(length - tiles, 0), min(blanks, length) + 1):
                new_ways = words * comb(length, covered)
                ways += new_ways
                if content == "lists":
                    tiles_left = tiles - (length - covered)
                    entries += new_ways * comb(common + tiles_left, common)
        buckets = [self._buckets(common, rare, blanks) for rare in range(tiles + 1)]
        cells = sum(
            count * comb(common + tiles - rare, common) for rare, count in enumerate(buckets)
        )
        rare_share = sum(self._uses[common:]) / max(sum(self._uses), 1)
        return TablePlan(
            common=common,
            nbytes=4 * (cells + entries) + 40 * sum(buckets),
            build_cost=_TABLE_START + _WAY[content] * ways + _CELL_BUILT * cells + _ENTRY * entries,
            rack_cost=_CELL_READ[content] * (1 + rare_share) ** tiles,
        )

    def _buckets(self, common: int, rare: int, blanks: int) -> float:
        """About how many different multisets of `rare` rare letters the words need."""
        of_words = enumerate(self._with_rare[common][rare : rare + blanks + 1])
        ways = _ANAGRAMS * sum(words * comb(rare + covered, covered) for covered, words in of_words)
        possible = comb(max(len(self.letters) - common + rare - 1, 0), rare)
        return possible * (1 - exp(-ways / possible)) if possible else 0
