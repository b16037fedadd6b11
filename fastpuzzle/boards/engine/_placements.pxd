from fastpuzzle.boards.engine._checked_board cimport CheckedBoard
from fastpuzzle.runtime._watch cimport Watch


cdef object list_placements(CheckedBoard position, int fewest_tiles, Py_ssize_t most, Watch watch)
