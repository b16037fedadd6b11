"""The chance of winning, if the swing that is still to come has a normal distribution."""

cimport cython


@cython.final
cdef class WinChances:
    """The arrays have that swing's mean and deviation, by the number of tiles on the board."""

    def __init__(self, const double[::1] means not None, const double[::1] deviations not None):
        if not means.shape[0] == deviations.shape[0] > 0:
            raise ValueError("not a mean and a deviation for each count")
        self.means = means
        self.deviations = deviations

    def chance(self, Py_ssize_t tiles, double lead):
        return self.at(max(tiles, 0), lead)
