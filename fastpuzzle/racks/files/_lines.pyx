"""Writes a line for each rack, with its answers, into one buffer that is used again and again."""

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from fastpuzzle.runtime._bits cimport prefetch
from fastpuzzle.runtime._limits cimport MAX_WORD_LENGTH
from fastpuzzle.words._packed cimport PackedWords

import numpy as np

cdef enum:
    # A copy of a fixed size needs no call, and no branch on the length.
    WIDE = 16
    SHORT = 8
    MAX_FIELDS = 3
    LOOKAHEAD = 32
    LONGEST_WORD = 4 * MAX_WORD_LENGTH

cdef struct Affix:
    char text[WIDE]
    int size

# One part of each answer: the words between two offsets if there are ids, or else a number.
cdef struct Field:
    Affix before, prefix, separator, suffix, if_none
    const int32_t* ids
    const int64_t* offsets
    const int64_t* numbers


cdef Affix affix_of(bytes text) except *:
    cdef Affix affix
    memset(affix.text, 0, WIDE)
    affix.size = len(text)
    if affix.size > WIDE:
        raise ValueError("the affix is too long")
    memcpy(affix.text, <const char*>text, affix.size)
    return affix


cdef inline uint8_t* put(uint8_t* out, const Affix* affix) noexcept nogil:
    memcpy(out, affix.text, WIDE)
    return out + affix.size


cdef inline uint8_t* put_number(uint8_t* out, int64_t number) noexcept nogil:
    cdef int64_t rest = number // 10
    cdef int digits = 1, i
    while rest:
        rest //= 10
        digits += 1
    for i in range(digits):
        out[digits - 1 - i] = c'0' + number % 10
        number //= 10
    return out + digits


@cython.final
cdef class LineBuffer:
    """Add the fields of some lines, and then call `lines` for their text.

    `longest` is the most characters that any run of words has taken so far.
    """

    cdef PackedWords words
    # A cache with eight bytes for each word: a short one's text and size. Reading it is one
    # memory miss, where the packed words take two.
    cdef uint8_t[::1] short_words
    cdef uint8_t[::1] buffer
    cdef Field fields[MAX_FIELDS]
    cdef int field_count
    cdef Py_ssize_t line_count
    cdef list references  # keeps alive the arrays that the fields point into
    cdef readonly Py_ssize_t longest

    def __init__(self, PackedWords words not None):
        self.words = words
        self.short_words = np.zeros(SHORT * words.size + 1, np.uint8)
        self.buffer = np.empty(1 << 16, np.uint8)
        self.references = []

    cdef Field* add_field(self, bytes before, Py_ssize_t line_count, arrays) except NULL:
        if self.field_count == MAX_FIELDS or (self.field_count and line_count != self.line_count):
            raise ValueError("the fields do not fit together")
        cdef Field* field = &self.fields[self.field_count]
        field.before = affix_of(before)
        field.ids = NULL
        self.references.append(arrays)
        self.line_count = line_count
        self.field_count += 1
        return field

    def add_numbers(self, bytes before, numbers):
        """Add a field with a number for each line. None may be negative."""
        cdef const int64_t[::1] view = np.append(numbers, 0).astype(np.int64, copy=False)
        self.add_field(before, view.shape[0] - 1, view).numbers = &view[0]

    def add_words(self, bytes before, ids, offsets, tuple affixes):
        """Add a field with a run of words for each line.

        The affixes are the prefix, the separator, the suffix, and the text for no words.
        Without `offsets` each line has one id, which is -1 for no word.
        """
        if offsets is None:
            offsets = np.append(0, np.cumsum(ids >= 0))
            ids = ids[ids >= 0]
        cdef const int64_t[::1] bounds = np.asarray(offsets, np.int64)
        cdef const int32_t[::1] view = ids if len(ids) else np.zeros(1, np.int32)
        if (
            bounds[0] != 0
            or bounds[bounds.shape[0] - 1] != len(ids)
            or (np.diff(offsets) < 0).any()
            or (len(ids) and ids.view(np.uint32).max() >= self.words.size)
        ):
            raise ValueError("not runs of word ids")
        if len(affixes[1]) > SHORT:
            raise ValueError("the separator is too long")
        cdef Field* field = self.add_field(before, bounds.shape[0] - 1, (view, bounds))
        field.ids = &view[0]
        field.offsets = &bounds[0]
        field.prefix = affix_of(affixes[0])
        field.separator = affix_of(affixes[1])
        field.suffix = affix_of(affixes[2])
        field.if_none = affix_of(affixes[3])

    def lines(self, list starts not None, bytes before, bytes line_end):
        """The lines, with the fields that were added. They last until the next call."""
        cdef Affix prefix = affix_of(before)
        cdef Affix ending = affix_of(line_end)
        cdef Py_ssize_t line, used = 0
        cdef const Field* field
        cdef uint8_t* out
        cdef int i
        cdef int field_count = self.field_count
        references = self.references
        self.references = []
        self.field_count = 0
        if not field_count or len(starts) != self.line_count:
            raise ValueError("each line needs a start")
        starts = starts.copy()  # keeps each text alive
        cdef size_t[::1] texts = np.empty(len(starts), np.uintp)
        cdef Py_ssize_t[::1] sizes = np.empty(len(starts), np.intp)
        for line in range(self.line_count):
            texts[line] = <size_t>PyUnicode_AsUTF8AndSize(starts[line], &sizes[line])
        with nogil:
            for line in range(self.line_count):
                self.reserve(used, sizes[line] + self.room_for_fields(line, field_count))
                out = put(&self.buffer[used], &prefix)
                memcpy(out, <const char*>texts[line], sizes[line])
                out += sizes[line]
                for i in range(field_count):
                    field = &self.fields[i]
                    out = put(out, &field.before)
                    if field.ids:
                        out = self.put_words(out, field, line)
                    else:
                        out = put_number(out, field.numbers[line])
                used = put(out, &ending) - &self.buffer[0]
        references.clear()
        return memoryview(self.buffer.base)[:used]

    cdef inline Py_ssize_t room_for_fields(self, Py_ssize_t line, int count) noexcept nogil:
        cdef Py_ssize_t words = 1 + count
        cdef int i
        for i in range(count):
            if self.fields[i].ids:
                words += self.fields[i].offsets[line + 1] - self.fields[i].offsets[line]
        return words * (LONGEST_WORD + 4 * WIDE)

    cdef inline int reserve(self, Py_ssize_t used, Py_ssize_t room) except -1 nogil:
        if used + room > self.buffer.shape[0]:
            with gil:
                self.grow(used, room)
        return 0

    cdef int grow(self, Py_ssize_t used, Py_ssize_t room) except -1:
        # Pages that are never written cost no memory.
        grown = np.empty(2 * used + room, np.uint8)
        grown[:used] = self.buffer.base[:used]
        self.buffer = grown
        return 0

    cdef inline uint8_t* put_words(
        self, uint8_t* out, const Field* field, Py_ssize_t line
    ) noexcept nogil:
        cdef const int32_t* word = field.ids + field.offsets[line]
        cdef const int32_t* end = field.ids + field.offsets[line + 1]
        cdef const int32_t* last = field.ids + field.offsets[self.line_count] - 1
        cdef uint8_t* cached = &self.short_words[0]
        cdef uint8_t* first = out
        cdef Py_ssize_t size, gap = field.separator.size
        cdef uint8_t separator[SHORT]
        if word == end:
            return put(out, &field.if_none)
        memcpy(separator, field.separator.text, SHORT)
        out = put(out, &field.prefix)
        cdef Py_ssize_t lookahead = LOOKAHEAD if last - end >= LOOKAHEAD else 0
        while word < end:
            prefetch(cached + <size_t>SHORT * word[lookahead])
            size = cached[<size_t>SHORT * word[0] + SHORT - 1]
            memcpy(out, cached + <size_t>SHORT * word[0], SHORT)
            if not size:
                size = self.put_uncached(out, word[0])
            memcpy(out + size, separator, SHORT)
            out += size + gap
            word += 1
        out = put(out - gap, &field.suffix)
        if out - first > self.longest:
            self.longest = max(self.longest, count_characters(first, out))
        return out

    cdef Py_ssize_t put_uncached(self, uint8_t* out, size_t word) noexcept nogil:
        cdef Py_ssize_t start = self.words.starts[word]
        cdef Py_ssize_t size = self.words.starts[word + 1] - start - 1
        memcpy(out, self.words.data + start, size)
        if size < SHORT:
            memcpy(&self.short_words[SHORT * word], out, size)
            self.short_words[SHORT * word + SHORT - 1] = size
        return size


cdef Py_ssize_t count_characters(const uint8_t* start, const uint8_t* end) noexcept nogil:
    cdef Py_ssize_t i, count = 0
    for i in range(end - start):
        count += (start[i] & 0xC0) != 0x80  # all but UTF-8's continuation bytes
    return count


def renumber(const int32_t[::1] ids not None, Py_ssize_t words):
    """Like `np.unique(ids, return_inverse=True)`, in linear time, for ids below `words`."""
    marks = np.zeros(words, np.int32)
    result = np.empty(ids.shape[0], np.int32)
    cdef int32_t[::1] position_of = marks
    cdef int32_t[::1] positions = result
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
