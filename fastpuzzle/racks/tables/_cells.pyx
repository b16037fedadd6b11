"""Finds a short rack's count or best play in a few cells of a table, with or without blanks.

A few letters are called common and the rest rare. The table has a bucket for each multiset of rare
letters that some word needs, and in it a column for each multiset of common letters. A cell sums
up the words that need just the bucket's rare letters, and no more common ones than the column's. A
rack has one column, and a bucket for each part of its rare tiles: O(2 ** rare tiles) cells,
whatever the size of the word list. _cell_builder.pyx says what a cell holds.

Racks are taken several at a time, so that their cache misses overlap and one sorting network
serves them all.
"""

cimport cython
from libc.string cimport memset

from fastpuzzle.runtime._bits cimport prefetch

# The pairs of positions that a sorting network for nine tiles compares.
cdef const char* NETWORK = b"03172548072438560213457814365701243568234567123456"


class TableTooLarge(Exception):
    """A table, or some group shelves, would not fit in the bytes that they are allowed."""


@cython.final
cdef class CellTable:
    """Made by _cell_builder.pyx."""


cdef inline void order_pairs(uint8_t* low, uint8_t* high) noexcept nogil:
    # Local results cannot overlap the inputs, which frees the compiler to vectorise.
    cdef uint8_t smaller[RACKS_AT_ONCE]
    cdef uint8_t larger[RACKS_AT_ONCE]
    cdef int i
    for i in range(RACKS_AT_ONCE):
        smaller[i] = min(low[i], high[i])
        larger[i] = max(low[i], high[i])
    for i in range(RACKS_AT_ONCE):
        low[i] = smaller[i]
    for i in range(RACKS_AT_ONCE):
        high[i] = larger[i]


cdef int find_cells(
    const Rack* racks, const Table** tables, int count, FoundCells* found
) noexcept nogil:
    """Find the cells of as many of the racks as fit, and say how many. A table may be NULL."""
    cdef uint8_t letters[TABLE_TILES + 1][RACKS_AT_ONCE]
    cdef const uint8_t* tiles
    cdef const uint8_t* letter_of
    cdef int rack, i, end = 0
    memset(letters, NO_LETTER, sizeof(letters))
    for rack in range(count):
        if tables[rack]:
            tiles = racks[rack].tiles
            letter_of = &tables[rack].letter_of[0]
            for i in range(racks[rack].size):
                letters[i][rack] = letter_of[tiles[i]]
    for i in range(25):
        order_pairs(letters[NETWORK[2 * i] - c'0'], letters[NETWORK[2 * i + 1] - c'0'])
    found.ends[0] = 0
    for rack in range(count):
        if end + (1 << TABLE_TILES) >= MAX_FOUND:
            return rack
        if tables[rack]:
            end = walk_buckets(tables[rack], &letters[0][rack], found, end)
        found.ends[rack + 1] = end
    return count


cdef inline int walk_buckets(
    const Table* table, const uint8_t* letters, FoundCells* found, int first
) noexcept nogil:
    """Add a rack's cells after `first`. Its sorted letters stand RACKS_AT_ONCE apart."""
    cdef const uint32_t* column = table.cells
    cdef const Node* nodes
    cdef Node node
    cdef Py_ssize_t i, stop, at = 0
    cdef Py_ssize_t start = first
    cdef Py_ssize_t end = first + 1
    cdef uint32_t letter
    cdef uint32_t common = table.common
    cdef bint repeats
    for i in range(TABLE_TILES):
        letter = letters[i * RACKS_AT_ONCE]
        column += table.column_step[i][letter]
        at += letter < common  # skips the common letters without a branch
    found.cells[first] = column + table.root.bucket
    found.children[first] = table.root.children
    prefetch(column + table.root.bucket)
    letter = letters[at * RACKS_AT_ONCE]
    while letter != NO_LETTER:
        at += 1
        nodes = table.nodes + letter
        stop = end
        repeats = letters[at * RACKS_AT_ONCE] == letter
        for i in range(start, stop):
            node = nodes[found.children[i]]
            found.cells[end] = column + node.bucket
            found.children[end] = node.children
            prefetch(column + node.bucket)
            end += (node.children | node.bucket) != 0  # drops an empty node without a branch
        # A letter's next copy only extends the parts that took this one.
        start = stop if repeats else first
        letter = letters[at * RACKS_AT_ONCE]
    return end
