cimport cython
from libc.stdint cimport int64_t, uint64_t

from fastpuzzle.boards.engine._anagrams cimport Anagram, Anagrams
from fastpuzzle.boards.engine._keys cimport Ranking
from fastpuzzle.boards.engine._checked_board cimport Slot
from fastpuzzle.boards.model._rules cimport CodedRules


@cython.final
cdef class MoveScorer:
    cdef CodedRules rules
    cdef Anagrams rack
    cdef Ranking ranking
    cdef Slot slot

    cdef int offer(self, const Anagram* anagram) except -1 nogil
    cdef int lay(
        self, const Anagram* anagram, int laid, uint64_t left, int64_t score, uint64_t blanks
    ) except -1 nogil
    cdef int offer_exchanges(self, int most_tiles) except -1 nogil
