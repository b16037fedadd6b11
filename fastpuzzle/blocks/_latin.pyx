"""Random Latin squares, by the Markov chain of Jacobson and Matthews.

A square is a cube of 0s and 1s with one 1 on each line. A move adds and subtracts 1 around a small
box, which may leave a single -1; moves then start from there until it is gone. Each line keeps its
1s as a bit mask, so a move is O(1).
"""

from libc.stdint cimport int64_t, uint16_t, uint64_t

from fastpuzzle.runtime._bits cimport lowest_bit
from fastpuzzle.runtime._random cimport random_below
from fastpuzzle.runtime._watch cimport Watch

import numpy as np

cdef enum:
    LARGEST = 64

MAX_LATIN_SIDE = LARGEST

cdef struct Cube:
    uint64_t symbols[LARGEST][LARGEST]  # [row][column]
    uint64_t columns[LARGEST][LARGEST]  # [row][symbol]
    uint64_t rows[LARGEST][LARGEST]  # [column][symbol]


cdef inline int pick(uint64_t* state, uint64_t ones) noexcept nogil:
    """One of a line's 1s, of which there are one or two."""
    cdef uint64_t second = ones & (ones - 1)
    return lowest_bit(second if (second and random_below(state, 2)) else ones)


cdef inline void flip(Cube* cube, int row, int column, int symbol) noexcept nogil:
    cube.symbols[row][column] ^= 1ULL << symbol
    cube.columns[row][symbol] ^= 1ULL << column
    cube.rows[column][symbol] ^= 1ULL << row


cdef int mix(Cube* cube, int side, uint64_t state, Watch watch) except -1 nogil:
    # The row, column and symbol of two opposite corners of the box
    cdef int r = 0, c = 0, s = 0
    cdef int r2, c2, s2
    cdef bint proper = True  # whether the cube has no -1
    # Only proper squares count, since stopping at the first one after n moves would be biased.
    cdef int64_t squares = 4 * side * side + 50 + random_below(&state, 2)
    while squares:
        watch.spend(30)
        if proper:
            r = random_below(&state, side)
            c = random_below(&state, side)
            s = (lowest_bit(cube.symbols[r][c]) + 1 + random_below(&state, side - 1)) % side
        r2 = pick(&state, cube.rows[c][s])
        c2 = pick(&state, cube.columns[r][s])
        s2 = pick(&state, cube.symbols[r][c])
        if proper:
            flip(cube, r, c, s)
        flip(cube, r, c, s2)
        flip(cube, r, c2, s)
        flip(cube, r2, c, s)
        flip(cube, r, c2, s2)
        flip(cube, r2, c, s2)
        flip(cube, r2, c2, s)
        r, c, s = r2, c2, s2
        proper = (cube.symbols[r][c] >> s) & 1
        if proper:
            flip(cube, r, c, s)
            squares -= 1
    return 0


def random_latin_square(int side, uint64_t seed, Watch watch not None):
    if not 1 <= side <= LARGEST:
        raise ValueError("no such side")
    cdef uint64_t[::1] storage = np.zeros(sizeof(Cube) // 8, np.uint64)
    cdef Cube* cube = <Cube*>&storage[0]
    square = np.empty((side, side), np.uint16)
    cdef uint16_t[:, ::1] cells = square
    cdef int row, column
    with nogil:
        for row in range(side):
            for column in range(side):
                flip(cube, row, column, (row + column) % side)
        if side > 1:
            mix(cube, side, seed, watch)
        for row in range(side):
            for column in range(side):
                cells[row, column] = lowest_bit(cube.symbols[row][column])
    return square
