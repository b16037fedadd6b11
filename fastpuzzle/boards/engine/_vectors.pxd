cimport cython
from libc.stdint cimport uint32_t

from fastpuzzle.boards.engine._anagrams cimport Anagrams
from fastpuzzle.boards.engine._checked_board cimport Lines, CheckedBoard
from fastpuzzle.boards.engine._scorer cimport MoveScorer
from fastpuzzle.boards.engine._word_table cimport WordTable
from fastpuzzle.boards.model._rules cimport CodedRules
from fastpuzzle.simd._board_steps cimport PartArrays, RackTables, SlotBounds


@cython.final
cdef class VectorSearch:
    cdef WordTable words
    cdef CodedRules rules
    cdef Anagrams rack
    cdef MoveScorer scorer
    cdef bint rack_fits  # in the tables' bytes
    cdef uint32_t searched_lines
    cdef RackTables tables
    cdef PartArrays parts
    cdef SlotBounds bounds

    cdef void take_rack(self) noexcept nogil
    cdef bint run(self, CheckedBoard position, Lines lines) except -1 nogil
