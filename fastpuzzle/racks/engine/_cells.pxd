cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t

from fastpuzzle.tiles._rack cimport TILE_CODES, Rack

cpdef enum:
    TABLE_TILES = 9
    TABLE_BLANKS = 2
    MAX_COMMON = 16

cdef enum:
    NO_LETTER = 127
    RACKS_AT_ONCE = 32
    MAX_FOUND = 4 << TABLE_TILES

# The multisets of rare letters form a trie. The child for letter x is `nodes[children + x]`, and
# letters come in ascending order. A node that is all 0 stands for every multiset that no word has.
cdef struct Node:
    uint32_t children
    uint32_t bucket  # its first cell; bucket 0 is empty

cdef struct Table:
    uint8_t letter_of[TILE_CODES]  # the common letters first, then the rare ones, or NO_LETTER
    # The column of some common letters is the sum of these over their sorted positions.
    uint32_t column_step[TABLE_TILES][NO_LETTER + 1]
    int common, blanks
    Node root
    const Node* nodes
    const uint32_t* cells
    const uint64_t* ranks  # for best plays: a cell is a position here

# The cells of some racks. Those of rack i end at ends[i + 1].
cdef struct FoundCells:
    const uint32_t* cells[MAX_FOUND]
    uint32_t children[MAX_FOUND]
    int32_t ends[RACKS_AT_ONCE + 1]


@cython.final
cdef class CellTable:
    cdef Table table
    cdef object arrays
    cdef readonly Py_ssize_t nbytes


cdef int find_cells(
    const Rack* racks, const Table** tables, int count, FoundCells* found
) noexcept nogil
