from fastpuzzle.boards.search._position cimport Position


cdef void renew_gap_lines(Position position) noexcept nogil
