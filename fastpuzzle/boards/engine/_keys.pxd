cimport cython
from libc.stdint cimport int64_t, uint64_t, uint8_t

from fastpuzzle.boards.model._move cimport MoveData
from fastpuzzle.boards.model._rules cimport CodedRules
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.words._coded cimport CodedWords

# The lowest bit of each field of a key. The four bits below them all count the tiles that are laid.
# Pickles hold keys, so the fields may never change.
cpdef enum:
    BLANKS_AT = 4  # a bit for each laid tile; in an exchange, for each tile of the sorted rack
    BLANK_COUNT_AT = 13
    WORD_AT = 17
    LENGTH_AT = 41
    COLUMN_AT = 46
    ROW_AT = 51
    DOWN_AT = 56
    EXCHANGE_AT = 57

cpdef enum:
    NO_MOVE = 0  # the key of a search that found nothing. A pass has no key.


cdef struct Found:
    double equity
    int64_t score
    uint64_t key


cdef bint expand(
    uint64_t key, CodedWords words, CodedRules rules, const uint8_t* board, const uint8_t* rack,
    int width, MoveData* move,
) noexcept nogil


cdef inline int field(uint64_t key, int start, int stop) noexcept nogil:
    return (key >> start) & ((1 << (stop - start)) - 1)


cdef inline int down_in(uint64_t key) noexcept nogil:
    return field(key, DOWN_AT, EXCHANGE_AT)


cdef inline int line_in(uint64_t key) noexcept nogil:
    """The row of a move across, or the column of one down."""
    return field(key, COLUMN_AT, ROW_AT) if down_in(key) else field(key, ROW_AT, DOWN_AT)


cdef inline int start_in(uint64_t key) noexcept nogil:
    """The main word's first square, along its line."""
    return field(key, ROW_AT, DOWN_AT) if down_in(key) else field(key, COLUMN_AT, ROW_AT)


cdef inline int length_in(uint64_t key) noexcept nogil:
    return field(key, LENGTH_AT, COLUMN_AT)


cdef inline int word_in(uint64_t key) noexcept nogil:
    return field(key, WORD_AT, LENGTH_AT)


cdef inline uint64_t exchange_key(uint64_t tiles) noexcept nogil:
    """`tiles` has a bit for each tile of the sorted rack that goes back to the bag."""
    return (1ULL << EXCHANGE_AT) | (tiles << BLANKS_AT)


cdef inline bint goes_before(const Found* a, const Found* b) noexcept nogil:
    """By equity, then by score, then by key. It has no branch, for the sake of sorting."""
    cdef bint if_equal = (a.score > b.score) | ((a.score == b.score) & (a.key < b.key))
    return (a.equity > b.equity) | ((a.equity == b.equity) & if_equal)


cdef enum:
    ALL_MOVES = 0  # as `top`


@cython.final
cdef class Ranking:
    cdef Found* found
    cdef Py_ssize_t count, capacity, top
    cdef Py_ssize_t most  # More moves than this are an error, and do not fill the memory.
    cdef double floor  # the equity that a move needs to be kept
    cdef Watch watch

    cdef void start(self, Py_ssize_t top) noexcept nogil
    cdef int add(self, Found move) except -1 nogil
    cdef int finish(self) except -1 nogil
    cdef void release(self) noexcept nogil

    cdef inline Found first(self) noexcept nogil:
        return self.found[0] if self.count else Found(0, 0, NO_MOVE)
