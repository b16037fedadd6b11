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
    MAX_CELLS = 5
    LONGEST_NUMBER = 20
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

# One part of each play: a text between two offsets, or a number, or nothing but what is `before`.
cdef struct Cell:
    Affix before
    const uint8_t* data
    const int64_t* offsets
    const int32_t* numbers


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
        cdef const int64_t[::1] view = np.pad(numbers, (0, 1)).astype(np.int64, copy=False)
        self.add_field(before, view.shape[0] - 1, view).numbers = &view[0]

    def add_words(self, bytes before, ids, offsets, tuple affixes):
        """Add a field with a run of words for each line.

        The affixes are the prefix, the separator, the suffix, and the text for no words.
        Without `offsets` each line has one id, which is -1 for no word.
        """
        if offsets is None:
            offsets = np.pad(np.cumsum(ids >= 0), (1, 0))
            ids = ids[ids >= 0]
        cdef const int64_t[::1] bounds = np.asarray(offsets, np.int64)
        cdef const int32_t[::1] view = ids if len(ids) else np.zeros(1, np.int32)
        if (
            not are_runs(bounds)
            or bounds[bounds.shape[0] - 1] != len(ids)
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

    def play_lines(
        self, list starts not None, const int64_t[::1] offsets not None, list cells not None,
        tuple affixes not None, bint repeats_start,
    ):
        """Each of the `starts` with its run of plays. The text lasts until the next call.

        A cell is the text before it, and a column: (offsets, UTF-8), int32 numbers, or None. The
        affixes stand before a start, before its first play, between its plays, after its last, and
        in place of none. With `repeats_start`, the start stands again after each affix between.
        """
        cdef Affix opening = affix_of(affixes[0]), first = affix_of(affixes[1])
        cdef Affix between = affix_of(affixes[2]), last = affix_of(affixes[3])
        cdef Affix if_none = affix_of(affixes[4])
        cdef Cell parts[MAX_CELLS]
        cdef Py_ssize_t rack, play, size, used = 0, part_count = len(cells)
        cdef const char* start
        cdef uint8_t* out
        if part_count > MAX_CELLS or len(starts) != offsets.shape[0] - 1 or not are_runs(offsets):
            raise ValueError("each start needs a run of plays")
        cdef Py_ssize_t room = 4 * WIDE
        for i, (before, column) in enumerate(cells):
            room += WIDE + read_cell(&parts[<int>i], before, column, offsets[len(starts)])
        for rack in range(len(starts)):
            start = PyUnicode_AsUTF8AndSize(starts[rack], &size)
            self.reserve(used, size + room)
            out = put(&self.buffer[used], &opening)
            memcpy(out, start, size)
            if offsets[rack] == offsets[rack + 1]:
                used = put(out + size, &if_none) - &self.buffer[0]
                continue
            used = put(out + size, &first) - &self.buffer[0]
            for play in range(offsets[rack], offsets[rack + 1]):
                self.reserve(used, size + room)
                out = put_cells(&self.buffer[used], parts, part_count, play)
                if play + 1 == offsets[rack + 1]:
                    out = put(out, &last)
                else:
                    out = put(out, &between)
                    if repeats_start:
                        memcpy(out, start, size)
                        out += size
                used = out - &self.buffer[0]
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


cdef bint are_runs(const int64_t[::1] offsets) except -1:
    return offsets[0] == 0 and not (np.diff(offsets) < 0).any()


cdef Py_ssize_t read_cell(Cell* cell, bytes before, column, Py_ssize_t plays) except -1:
    """Point a cell at its column, and return the most bytes that it has for one play."""
    cdef const int64_t[::1] offsets
    cdef const uint8_t[::1] data
    cdef const int32_t[::1] numbers
    cell[0] = Cell(affix_of(before), NULL, NULL, NULL)
    if column is None or not plays:
        return 0
    if isinstance(column, tuple):
        offsets, data = column
        if offsets.shape[0] != plays + 1 or not are_runs(offsets) or offsets[plays] > len(data):
            raise ValueError("each play needs a text")
        cell.offsets = &offsets[0]
        cell.data = &data[0] if len(data) else <const uint8_t*>""
        return np.diff(offsets).max()
    numbers = column
    if numbers.shape[0] != plays:
        raise ValueError("each play needs a number")
    cell.numbers = &numbers[0]
    return LONGEST_NUMBER


cdef inline uint8_t* put_cells(
    uint8_t* out, const Cell* cells, Py_ssize_t count, Py_ssize_t play
) noexcept nogil:
    cdef const Cell* cell
    cdef Py_ssize_t size
    for cell in cells[:count]:
        out = put(out, &cell.before)
        if cell.offsets:
            size = cell.offsets[play + 1] - cell.offsets[play]
            memcpy(out, cell.data + cell.offsets[play], size)
            out += size
        elif cell.numbers:
            out = put_number(out, cell.numbers[play])
    return out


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
