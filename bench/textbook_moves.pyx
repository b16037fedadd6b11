# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False
"""Appel and Jacobson's move generator, as a yardstick: grow words through a trie from each anchor.

It is for the letters a to z, and gives each rack's top score. Its cross-checks come ready made.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

import itertools

import numpy as np

cdef enum:
    BLANK = 26
    NONE = 31
    IS_WORD = 1 << 5
    IS_LAST = 1 << 6
    CHILD_SHIFT = 7

cdef packed struct Square:
    int32_t letter, value, letter_factor, word_factor, is_anchor
    int32_t allowed, cross_sum  # -1 without a cross word

SQUARE = np.dtype([(f"f{field}", np.int32) for field in range(7)])


def lines_of(board, words):
    """The rows and the columns, each with a closed square at both ends."""
    values, lines = board.rules.tile_set.values, []
    grids = [(board.rows, board.rules.premiums)]
    grids.append(tuple([["".join(column) for column in zip(*grid)] for grid in grids[0]]))
    for (rows, premiums), (columns, _) in itertools.permutations(grids):
        for r, row in enumerate(rows):
            line = [(NONE, 0, 1, 1, 0, 0, -1)]
            for c, tile in enumerate(row):
                above, below = columns[c][:r].split(".")[-1 :][0], columns[c][r + 1 :].split(".")[0]
                beside = row[max(c - 1, 0) : c + 2].strip(".") + above + below
                is_start = not board.tiles and rows is grids[0][0] and r == c == len(rows) // 2
                fits = [not above + below or (above + x + below).lower() in words for x in values]
                line.append((
                    NONE if tile == "." else ord(tile.lower()) - ord("a"),
                    values[tile.lower()] if tile.isupper() else 0,
                    "dtq".find(premiums[r][c]) + 2,
                    "DTQ".find(premiums[r][c]) + 2,
                    tile == "." and bool(beside or is_start),
                    sum([fit << x for x, fit in enumerate(fits)]),
                    sum([values[x.lower()] * x.isupper() for x in above + below])
                    if above + below else -1,
                ))
            lines.append(line + line[:1])
    return np.array(lines, SQUARE)


@cython.final
cdef class Generator:
    cdef const uint32_t[::1] edges
    cdef const Square* line
    cdef int held[BLANK + 1]
    cdef int values[BLANK + 1]
    cdef int left_values[16]
    cdef int anchor, best

    def __init__(self, edges, values):
        self.edges = edges
        self.values = list(values) + [0]

    def top_scores(self, const Square[:, ::1] lines, const uint8_t[:, ::1] racks):
        cdef int64_t[::1] scores = np.zeros(racks.shape[0], np.int64)
        cdef Py_ssize_t rack, i
        for rack in range(racks.shape[0]):
            for i in range(BLANK + 1):
                self.held[i] = 0
            for i in range(racks.shape[1]):
                self.held[BLANK if racks[rack, i] == c'?' else racks[rack, i] - c'a'] += 1
            self.best = 0
            for i in range(lines.shape[0]):
                self.line = &lines[i, 0]
                self.search_line(lines.shape[1] - 1)
            scores[rack] = self.best
        return scores.base

    cdef void search_line(self, int end) noexcept nogil:
        cdef int at, start
        for at in range(1, end):
            if not self.line[at].is_anchor:
                continue
            self.anchor = start = at
            while self.line[start - 1].letter != NONE:
                start -= 1
            if start < at:
                self.extend(1 << CHILD_SHIFT, start, 0, 1, 0, 0)
                continue
            while start > 1 and not self.line[start - 1].is_anchor:
                start -= 1
            self.grow_left(1 << CHILD_SHIFT, 0, min(at - start, 6))

    cdef void grow_left(self, uint32_t edge, int size, int room) noexcept nogil:
        cdef int i, tile, _, total = 0, factor = 1
        cdef uint32_t at = edge >> CHILD_SHIFT, child = 0
        for i in range(size):
            total += self.left_values[i] * self.line[self.anchor - size + i].letter_factor
            factor *= self.line[self.anchor - size + i].word_factor
        self.extend(edge, self.anchor, total, factor, 0, size)
        while at and size < room and not child & IS_LAST:
            child, at = self.edges[at], at + 1
            tile = child & 31
            for _ in range(2):
                if self.held[tile]:
                    self.held[tile] -= 1
                    self.left_values[size] = self.values[tile]
                    self.grow_left(child, size + 1, room)
                    self.held[tile] += 1
                tile = BLANK

    cdef void extend(
        self, uint32_t edge, int place, int total, int factor, int crossing, int laid
    ) noexcept nogil:
        cdef const Square* square = &self.line[place]
        cdef uint32_t at = edge >> CHILD_SHIFT, child = 0
        cdef int tile, points, across, _
        if square.letter == NONE and edge & IS_WORD and place > self.anchor:
            self.best = max(self.best, total * factor + crossing + 50 * (laid == 7))
        while at and not child & IS_LAST:
            child, at = self.edges[at], at + 1
            tile = child & 31
            if square.letter == tile:
                self.extend(child, place + 1, total + square.value, factor, crossing, laid)
            for _ in range(2 if square.letter == NONE and square.allowed >> tile & 1 else 0):
                if self.held[tile]:
                    points = self.values[tile] * square.letter_factor
                    across = (square.cross_sum + points) * square.word_factor
                    self.held[tile] -= 1
                    self.extend(
                        child, place + 1, total + points, factor * square.word_factor,
                        crossing + across * (square.cross_sum >= 0), laid + 1,
                    )
                    self.held[tile] += 1
                tile = BLANK
