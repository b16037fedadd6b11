cimport cython
from libc.math cimport erfc, sqrt


@cython.final
cdef class WinChances:
    cdef const double[::1] means, deviations

    cdef inline double at(self, Py_ssize_t tiles, double lead) noexcept nogil:
        """For the player to move, with that many tiles on the board."""
        tiles = min(tiles, self.means.shape[0] - 1)
        return erfc(-(lead + self.means[tiles]) / (self.deviations[tiles] * sqrt(2))) / 2
