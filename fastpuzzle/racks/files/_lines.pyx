"""Writes a line for each rack, with its answers, into one buffer that is used again and again."""

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from fastpuzzle.runtime._bits cimport prefetch
from fastpuzzle.runtime._limits cimport MAX_WORD_LENGTH
from fastpuzzle.words._packed cimport PackedWords

import numpy as np

cdef enum:
    # A copy of a fixed size needs no call, and no branch on the length.
    WIDE = 16
    MAX_FIELDS = 3
    LOOKAHEAD = 32
    LONGEST_WORD = 4 * MAX_WORD_LENGTH

cdef struct Sign:
    char text[WIDE]
    int size

# One part of each answer: the words between two offsets if there are ids, or else a number.
cdef struct Field:
    Sign before, opening, between, closing, if_none
    const int32_t* ids
    const int64_t* offsets
    const int64_t* numbers


cdef Sign sign_of(bytes text) except *:
    cdef Sign sign
    memset(sign.text, 0, WIDE)
    sign.size = len(text)
    if sign.size > WIDE:
        raise ValueError("the sign is too long")
    memcpy(sign.text, <const char*>text, sign.size)
    return sign


cdef inline uint8_t* put(uint8_t* out, const Sign* sign) noexcept nogil:
    memcpy(out, sign.text, WIDE)
    return out + sign.size


cdef inline uint8_t* put_number(uint8_t* out, int64_t number) noexcept nogil:
    cdef int64_t rest = number // 10
    cdef int digits = 1, i
    while rest:
        rest, digits = rest // 10, digits + 1
    for i in range(digits):
        out[digits - 1 - i], number = c'0' + number % 10, number // 10
    return out + digits


@cython.final
cdef class LineBuffer:
    """`longest` is the most characters that any run of words has taken so far."""

    cdef PackedWords words
    # Eight bytes for each word: a short one's text and size, once it has been met. That is one
    # cache miss, where the packed words take two.
    cdef uint8_t[::1] short_words
    cdef uint8_t[::1] buffer
    cdef Field fields[MAX_FIELDS]
    cdef int field_count
    cdef Py_ssize_t rows
    cdef list kept_alive
    cdef readonly Py_ssize_t longest

    def __init__(self, PackedWords words not None):
        self.words, self.short_words = words, np.zeros(8 * words.size + 1, np.uint8)
        self.buffer, self.kept_alive = np.empty(1 << 16, np.uint8), []

    cdef Field* add_field(self, bytes before, Py_ssize_t rows, arrays) except NULL:
        if self.field_count == MAX_FIELDS or (self.field_count and rows != self.rows):
            raise ValueError("the fields do not fit together")
        cdef Field* field = &self.fields[self.field_count]
        field.before, field.ids = sign_of(before), NULL
        self.kept_alive.append(arrays)
        self.rows, self.field_count = rows, self.field_count + 1
        return field

    def add_numbers(self, bytes before, numbers):
        """Give the next lines a number each, from 0 up."""
        cdef const int64_t[::1] view = np.append(numbers, 0).astype(np.int64, copy=False)
        self.add_field(before, view.shape[0] - 1, view).numbers = &view[0]

    def add_words(self, bytes before, ids, offsets, tuple signs):
        """Give them words. The signs open, part and close those, and stand for none.

        Without `offsets` each line has one id, which is -1 for no word.
        """
        if offsets is None:
            offsets = np.append(0, np.cumsum(ids >= 0))
            ids = ids[ids >= 0]
        cdef const int64_t[::1] bounds = np.asarray(offsets, np.int64)
        cdef const int32_t[::1] view = ids if len(ids) else np.zeros(1, np.int32)
        if (
            bounds[0] or bounds[bounds.shape[0] - 1] != len(ids) or (np.diff(offsets) < 0).any()
            or len(ids) and ids.view(np.uint32).max() >= self.words.size
        ):
            raise ValueError("not runs of word ids")
        cdef Field* field = self.add_field(before, bounds.shape[0] - 1, (view, bounds))
        field.ids, field.offsets = &view[0], &bounds[0]
        field.opening, field.between = sign_of(signs[0]), sign_of(signs[1])
        field.closing, field.if_none = sign_of(signs[2]), sign_of(signs[3])

    def lines(self, list starts not None, bytes before, bytes line_end):
        """The lines, with the fields that were added. They last until the next call."""
        cdef Sign opening = sign_of(before), ending = sign_of(line_end)
        cdef Py_ssize_t row, size, used = 0
        cdef const char* start
        cdef const Field* field
        cdef uint8_t* out
        cdef int i, field_count = self.field_count
        kept_alive, self.kept_alive, self.field_count = self.kept_alive, [], 0
        if not field_count or len(starts) != self.rows:
            raise ValueError("each line needs a start")
        for row in range(self.rows):
            start = PyUnicode_AsUTF8AndSize(starts[row], &size)
            self.reserve(used, size + self.room_for_fields(row, field_count))
            out = put(&self.buffer[used], &opening)
            memcpy(out, start, size)
            out += size
            for i in range(field_count):
                field = &self.fields[i]
                out = put(out, &field.before)
                if field.ids:
                    out = self.put_words(out, field, row)
                else:
                    out = put_number(out, field.numbers[row])
            used = put(out, &ending) - &self.buffer[0]
        kept_alive.clear()
        return memoryview(self.buffer.base)[:used]

    cdef inline Py_ssize_t room_for_fields(self, Py_ssize_t row, int count) noexcept:
        cdef Py_ssize_t words = 1 + count
        cdef int i
        for i in range(count):
            if self.fields[i].ids:
                words += self.fields[i].offsets[row + 1] - self.fields[i].offsets[row]
        return words * (LONGEST_WORD + 4 * WIDE)

    cdef inline int reserve(self, Py_ssize_t used, Py_ssize_t room) except -1:
        if used + room > self.buffer.shape[0]:
            # Pages that are never written cost no memory.
            grown = np.empty(2 * used + room, np.uint8)
            grown[:used] = self.buffer.base[:used]
            self.buffer = grown
        return 0

    cdef inline uint8_t* put_words(self, uint8_t* out, const Field* field, Py_ssize_t row) noexcept:
        cdef const int32_t* word = field.ids + field.offsets[row]
        cdef const int32_t* end = field.ids + field.offsets[row + 1]
        cdef const uint32_t* starts = self.words.starts
        cdef const int32_t* last = field.ids + field.offsets[self.rows]
        cdef uint8_t* known = &self.short_words[0]
        cdef uint8_t* first = out
        cdef Sign between = field.between
        cdef Py_ssize_t size, start
        if word == end:
            return put(out, &field.if_none)
        out = put(out, &field.opening)
        while word < end:
            prefetch(known + 8 * word[LOOKAHEAD if word + LOOKAHEAD < last else 0])
            size = known[8 * word[0] + 7]
            memcpy(out, known + 8 * word[0], 8)
            if not size:
                start = starts[word[0]]
                size = starts[word[0] + 1] - start - 1
                memcpy(out, self.words.data + start, size)
                if size < 8:
                    memcpy(known + 8 * word[0], out, size)
                    known[8 * word[0] + 7] = size
            out = put(out + size, &between)
            word += 1
        out = put(out - between.size, &field.closing)
        if out - first > self.longest:
            self.longest = max(self.longest, count_characters(first, out))
        return out


cdef Py_ssize_t count_characters(const uint8_t* start, const uint8_t* end) noexcept nogil:
    cdef Py_ssize_t i, count = 0
    for i in range(end - start):
        count += start[i] & 0xC0 != 0x80
    return count


def renumber(const int32_t[::1] ids not None, Py_ssize_t words):
    """The different ids, in order, and the position among those of each id."""
    marks, result = np.zeros(words, np.int32), np.empty(ids.shape[0], np.int32)
    cdef int32_t[::1] position_of = marks, positions = result
    cdef Py_ssize_t i
    if ids.shape[0] and np.asarray(ids).view(np.uint32).max() >= words:
        raise ValueError("not word ids")
    with nogil:
        for i in range(ids.shape[0]):
            position_of[ids[i]] = 1
    used = np.flatnonzero(marks)
    marks[used] = np.arange(len(used))
    with nogil:
        for i in range(ids.shape[0]):
            positions[i] = position_of[ids[i]]
    return used, result
