"""Cuts one column out of lines of CSV without quotes, and makes no string for their other cells."""


def cut_column(list lines not None, Py_UCS4 delimiter, Py_ssize_t position, Py_ssize_t width):
    """The cell at a position in each line, or None unless every line has `width` cells."""
    cdef Py_ssize_t at, cell, start, stop
    cdef Py_UCS4 character
    cdef str line
    cells = []
    for line in lines:
        cell = 0
        start = 0
        stop = len(line)
        for at, character in enumerate(line):
            if character == delimiter:
                if cell == position:
                    stop = at
                cell += 1
                if cell == position:
                    start = at + 1
        if cell != width - 1:
            return None
        cells.append(line[start:stop])
    return cells
