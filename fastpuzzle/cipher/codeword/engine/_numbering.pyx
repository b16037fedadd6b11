"""Turns a caller's numbers into symbols. In Python this would take longer than the search."""

cimport cython
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.stdint cimport int64_t, uint64_t, uint8_t

from fastpuzzle.runtime._limits cimport MAX_LETTERS

from fastpuzzle.errors import InputError

cdef enum:
    SMALL_NUMBERS = 128
    NO_SYMBOL = 255
    LONGEST_ROW = 2048


@cython.final
cdef class Numbering:
    """Gives each positive number a symbol, 0, 1, 2, ..., in the order in which they are met."""

    cdef int64_t number_of[MAX_LETTERS]
    cdef uint8_t small[SMALL_NUMBERS]  # for each small number, its symbol + 1, or 0 if it is new
    cdef int size

    cdef int symbol(self, int64_t number) except -1:
        cdef int symbol
        if <uint64_t>number < SMALL_NUMBERS and self.small[number]:
            return self.small[number] - 1
        if number >= SMALL_NUMBERS:
            for symbol in range(self.size):
                if self.number_of[symbol] == number:
                    return symbol
        if self.size == MAX_LETTERS:
            raise InputError(f"The puzzle is past the limit of {self.size} different numbers.")
        self.number_of[self.size] = number
        self.size += 1
        if <uint64_t>number < SMALL_NUMBERS:
            self.small[number] = self.size
        return self.size - 1

    def add(self, int64_t number):
        return self.symbol(number)

    def numbers(self):
        """The number of each symbol."""
        return [self.number_of[symbol] for symbol in range(self.size)]

    def decode(self, rows):
        """The inverse of `encode`."""
        table = dict(enumerate(self.numbers())) | {NO_SYMBOL: 0}
        return tuple([tuple(map(table.__getitem__, row)) for row in rows])

    def encode(self, rows, str noun, Py_ssize_t most_rows, int longest, int64_t least):
        """Each row as a string of symbols, with NO_SYMBOL for 0. It stops at the first error."""
        cdef uint8_t symbols[LONGEST_ROW]
        cdef list encoded = []
        cdef int64_t number
        cdef int length
        if isinstance(rows, (str, bytes)):
            raise TypeError(f"each {noun} must be a list of numbers. For text, use Codeword.parse.")
        for row in rows:
            if len(encoded) == most_rows:
                raise InputError(f"The puzzle is past the limit of {most_rows:,} {noun}s.")
            length = 0
            for cell in row:
                number = as_number(cell)
                if number < least:
                    raise row_error(noun, encoded, f"has a number outside {least} to 2**63 - 1")
                if length == min(longest, LONGEST_ROW):
                    raise row_error(noun, encoded, f"is past the limit of {longest:,} numbers")
                symbols[length] = self.symbol(number) if number else NO_SYMBOL
                length += 1
            if not length:
                raise row_error(noun, encoded, "is empty")
            encoded.append(symbols[:length])
        return tuple(encoded)


cdef int64_t as_number(cell) except? -1:
    """A number that is too large becomes -1."""
    cdef int overflow
    return PyLong_AsLongLongAndOverflow(cell, &overflow)


cdef object row_error(str noun, list earlier_rows, str problem):
    return InputError(f"{noun.title()} {len(earlier_rows) + 1} {problem}.")
