from fastpuzzle.boards.engine._position cimport Position
from fastpuzzle.runtime._watch cimport Watch


cdef object list_placements(Position position, int fewest_tiles, Py_ssize_t most, Watch watch)
