from libc.stdint cimport uint8_t

from fastpuzzle.boards.model._move cimport PackedMove
from fastpuzzle.boards.model._rules cimport CodedRules
from fastpuzzle.boards.model._writer cimport MoveWriter


cdef class BaseContext:
    cdef readonly object notation
    cdef MoveWriter writer

    cdef object word(self, PackedMove move)
    cdef object cross_words(self, PackedMove move)
    cdef object leave(self, PackedMove move)
    cdef object equity(self, PackedMove move, object score)


cdef class MoveContext(BaseContext):
    cdef CodedRules rules
    cdef bytes cells, rack

    cdef str spell(self, const uint8_t* cells, int length)
