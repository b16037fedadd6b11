"""Turns rack text, from strings or straight from array buffers, into flat arrays of tile codes.

One table look-up reads a character. Text that the table cannot parse (decomposed accents, foreign
letters, mistakes) goes to a Python function, which spells it out or says what is wrong.
"""

cimport cython
from cpython.list cimport PyList_GET_ITEM
from cpython.unicode cimport (
    PyUnicode_1BYTE_DATA, PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND, PyUnicode_READ,
)
from libc.string cimport memcpy

from fastpuzzle.runtime._bits cimport prefetch
from fastpuzzle.tiles._rack cimport UNPLAYABLE
from fastpuzzle.words._packed cimport next_character

import numpy as np

from fastpuzzle.errors import InputError, quoted

# What a character can be besides a tile. Each has the bit NOT_A_TILE.
cdef enum:
    NOT_A_TILE = 0x80
    SEPARATOR = 0x80
    BRACKET = 0x81
    UNKNOWN = 0xFF
    LONGEST_TEXT = 4 * MAX_RACK_TILES
    UNPARSED = -1
    LOOKAHEAD = 16

CODES = {
    "blank": BLANK, "unplayable": UNPLAYABLE, "separator": SEPARATOR, "bracket": BRACKET,
    "unknown": UNKNOWN,
}


@cython.final
cdef class RackParser:
    """`codes[ord(character)]` is what a character means, and `bracketed` has the long tiles.

    `spell_out(text)` gives the tile codes of any other rack.
    """

    def __init__(self, const uint8_t[::1] codes not None, dict bracketed not None, spell_out):
        every_code = {*bytes(codes).translate(None, b"\xff"), *bracketed.values()}
        has_bad_code = any([UNPLAYABLE < code < NOT_A_TILE for code in every_code])
        if codes.shape[0] < (1 << 16) or has_bad_code:
            raise ValueError("not a table of tile codes")
        self.codes = codes
        self.spell_out = spell_out
        # A row of `self.bracketed` is a tile's code points, its closing bracket, and zeros.
        long_tiles = [text for text in bracketed if len(text) > 1]
        padded = np.array([f"{text}]" for text in long_tiles], str)
        self.bracketed = padded.view(np.uint32).reshape(len(padded), padded.itemsize // 4)
        self.bracketed_codes = np.array([bracketed[text] for text in long_tiles], np.uint8)

    def codes_of(self, str text not None):
        cdef uint8_t tiles[MAX_RACK_TILES]
        cdef int size = self.read_str(text, tiles)
        return <bytes>tiles[:size]

    cdef uint8_t read_bracketed(
        self, const uint32_t* text, Py_ssize_t length, Py_ssize_t* at
    ) noexcept nogil:
        """The tile whose opening bracket is at `at`, which moves to the closing one."""
        cdef Py_ssize_t start = at[0] + 1
        cdef Py_ssize_t i, known
        for known in range(self.bracketed.shape[0]):
            for i in range(min(self.bracketed.shape[1], length - start)):
                if text[start + i] != self.bracketed[known, i]:
                    break
                if text[start + i] == c']':
                    at[0] = start + i
                    return self.bracketed_codes[known]
        return UNKNOWN

    cdef int read(self, const uint32_t* text, Py_ssize_t length, uint8_t* tiles) noexcept nogil:
        """Write the tiles and count them, or return UNPARSED."""
        cdef int size = 0, gaps = 0
        cdef bint after_tile = False
        cdef uint8_t code
        cdef Py_ssize_t i = 0
        if read_narrow(&self.codes[0], text, length, tiles):
            return length
        if length > LONGEST_TEXT:
            return UNPARSED
        while i < length:
            code = self.codes[text[i]] if text[i] < self.codes.shape[0] else UNKNOWN
            if code == BRACKET:
                code = self.read_bracketed(text, length, &i)
            i += 1
            if code == SEPARATOR and size:
                gaps += after_tile
            elif (code & NOT_A_TILE) or size == MAX_RACK_TILES:
                return UNPARSED
            else:
                tiles[size] = code
                size += 1
            after_tile = code != SEPARATOR
        # Separators must stand between all of the tiles, or between none.
        if gaps == 0 or (gaps == size - 1 and after_tile):
            return size
        return UNPARSED

    cdef int read_utf8(self, const uint8_t* text, Py_ssize_t length, uint8_t* tiles) noexcept nogil:
        cdef uint32_t wide[LONGEST_TEXT]
        cdef const uint8_t* end = text + length
        cdef Py_ssize_t size = 0
        if read_plain(&self.codes[0], text, length, tiles, 0x80):
            return length
        while text < end:
            if size == LONGEST_TEXT or not is_whole_character(text, end - text):
                return UNPARSED
            wide[size] = next_character(&text)
            size += 1
        return self.read(wide, size, tiles)

    cdef int read_str(self, str text, uint8_t* tiles) except -1:
        cdef uint32_t wide[LONGEST_TEXT]
        cdef Py_ssize_t length = PyUnicode_GET_LENGTH(text)
        cdef Py_ssize_t i
        cdef int kind = PyUnicode_KIND(text)
        cdef int size = UNPARSED
        if kind == 1 and read_plain(&self.codes[0], PyUnicode_1BYTE_DATA(text), length, tiles, 0):
            return length
        if length <= LONGEST_TEXT:
            for i in range(length):
                wide[i] = PyUnicode_READ(kind, PyUnicode_DATA(text), i)
            size = self.read(wide, length, tiles)
        if size != UNPARSED:
            return size
        cdef bytes spelt = self.spell_out(text)
        if len(spelt) > MAX_RACK_TILES or max(spelt, default=0) > UNPLAYABLE:
            raise ValueError("not a rack's tile codes")
        memcpy(tiles, <const char*>spelt, len(spelt))
        return len(spelt)


cdef inline bint read_plain(
    const uint8_t* codes, const uint8_t* text, Py_ssize_t length, uint8_t* tiles, uint8_t barred
) noexcept nogil:
    """The common case, in which each byte is a tile. Returns whether that was so.

    `barred` is 0x80 for UTF-8, in which a byte with that bit is only part of a character.
    """
    cdef uint8_t marks = 0  # gathered to be tested once, so that the loop has no branch
    cdef uint8_t code
    cdef Py_ssize_t i
    if length > MAX_RACK_TILES:
        return False
    for i in range(length):
        code = codes[text[i]]
        tiles[i] = code
        marks |= code | (text[i] & barred)
    return not (marks & NOT_A_TILE)


cdef inline bint read_narrow(
    const uint8_t* codes, const uint32_t* text, Py_ssize_t length, uint8_t* tiles
) noexcept nogil:
    """`read_plain` for code points, which must all be below 2**16."""
    cdef uint32_t marks = 0
    cdef uint32_t code
    cdef Py_ssize_t i
    if length > MAX_RACK_TILES:
        return False
    for i in range(length):
        code = codes[text[i] & 0xFFFF]
        tiles[i] = code
        marks |= code | (text[i] & 0xFFFF0000U)
    return marks < NOT_A_TILE


cdef inline bint is_whole_character(const uint8_t* text, Py_ssize_t left) noexcept nogil:
    """Valid UTF-8 of up to three bytes. Longer characters are left to Python."""
    if text[0] < 0x80:
        return True
    if not 0xC2 <= text[0] < 0xF0 or left < 2 or not is_continuation(text[1]):
        return False
    if text[0] < 0xE0:
        return True
    if left < 3 or not is_continuation(text[2]):
        return False
    return text[0] > 0xE0 or text[1] >= 0xA0  # Anything lower has a shorter form.


cdef inline bint is_continuation(uint8_t byte) noexcept nogil:
    return (byte & 0xC0) == 0x80


cdef bint is_null(item) except -1:
    """None, NaN, or the NA of pandas."""
    if isinstance(item, (float, np.floating)):
        return item != item
    return item is None or type(item).__name__ == "NAType"


@cython.final
cdef class Racks:
    """Room for `capacity` parsed racks. A bad rack is noted, and stands as an empty one.

    Unless `keep_going`, reading stops after the first bad rack.
    """

    def __init__(self, RackParser parser not None, int capacity, bint wildcards, bint keep_going):
        if not 0 <= capacity < 2**31 // MAX_RACK_TILES - 1:
            raise ValueError("too many racks for one chunk")
        self.parser = parser
        self.wildcards = wildcards
        self.keep_going = keep_going
        self.tiles = np.empty((capacity + 1) * MAX_RACK_TILES, np.uint8)
        self.starts = np.zeros(capacity + 1, np.int32)
        self.blanks = np.empty(capacity, np.uint8)

    def __len__(self):
        return self.count

    def shapes(self):
        """How many racks there are of each shape that occurs."""
        return {shape: self.of_shape[shape] for shape in range(SHAPES) if self.of_shape[shape]}

    def copy_to(self, uint8_t[:, ::1] out not None, uint8_t blank, uint8_t padding):
        """Write each rack as a row. Returns the positions of those that do not fit, left empty."""
        if out.shape[0] != self.count:
            raise ValueError("each rack needs a row")
        cdef Py_ssize_t width = out.shape[1]
        cdef Py_ssize_t i, j
        cdef Rack rack
        too_long = []
        with nogil:
            for i in range(self.count):
                rack = self.rack(i)
                if rack.size > width:
                    rack.size = 0
                    with gil:
                        too_long.append(i)
                for j in range(rack.size):
                    out[i, j] = blank if rack.tiles[j] == BLANK else rack.tiles[j]
                for j in range(rack.size, width):
                    out[i, j] = padding
        return too_long

    cdef int check_room(self, Py_ssize_t count) except -1:
        if count > self.blanks.shape[0] - self.count:
            raise ValueError("the racks do not fit")
        return 0

    cdef inline uint8_t* next_tiles(self) noexcept nogil:
        return &self.tiles[self.starts[self.count]]

    cdef inline void add(self, int size) noexcept nogil:
        cdef Rack rack = make_rack(self.next_tiles(), size, self.wildcards)
        self.starts[self.count + 1] = self.starts[self.count] + rack.size
        self.blanks[self.count] = rack.blanks
        self.of_shape[shape_of(&rack)] += 1
        self.count += 1

    cdef int add_str(self, str text) except -1:
        """Returns whether to stop, as `add_bad` does."""
        try:
            self.add(self.parser.read_str(text, self.next_tiles()))
        except InputError as error:
            return self.add_bad(str(error))
        return False

    cdef int add_bad(self, problem) except -1:
        if not self.bad_count:
            self.first_bad = self.count
            self.problem = problem
        self.bad_count += 1
        self.add(0)
        return not self.keep_going

    def read_list(self, list items not None, Py_ssize_t start, Py_ssize_t stop):
        """Add the strings and nulls of `items[start:stop]`."""
        cdef Py_ssize_t i
        cdef const uint8_t* codes = &self.parser.codes[0]
        self.check_room(stop - start)
        for i in range(start, stop):
            if not 0 <= i < len(items):
                raise RuntimeError("the list of racks changed size during the search")
            if i + LOOKAHEAD < len(items):
                prefetch(PyList_GET_ITEM(items, i + LOOKAHEAD))
            item = items[i]
            if type(item) is str and PyUnicode_KIND(item) == 1 and read_plain(
                codes, PyUnicode_1BYTE_DATA(item), PyUnicode_GET_LENGTH(item), self.next_tiles(), 0
            ):
                self.add(PyUnicode_GET_LENGTH(item))
            elif isinstance(item, str):
                if self.add_str(<str>item):
                    return
            elif is_null(item):
                self.add(0)
            else:
                raise TypeError(f"a rack must be a str, not {type(item).__name__}")

    def read_spans(
        self, const uint8_t[::1] data not None, const int64_t[::1] starts not None,
        const int64_t[::1] ends not None,
    ):
        """Add the UTF-8 text between each start and its end."""
        cdef Py_ssize_t i
        self.check_room(starts.shape[0])
        if starts.shape[0] != ends.shape[0]:
            raise ValueError("each start needs an end")
        with nogil:
            for i in range(starts.shape[0]):
                if starts[i] == ends[i]:
                    self.add(0)
                    continue
                if not 0 <= starts[i] < ends[i] <= data.shape[0]:
                    raise InputError("The array of racks is damaged: an offset is out of range.")
                if add_utf8(self, &data[starts[i]], ends[i] - starts[i]):
                    break

    def read_padded(self, const uint8_t[:, ::1] items not None):
        """Add each item of UTF-8, without the zeros that pad it."""
        cdef Py_ssize_t i, length
        self.check_room(items.shape[0])
        with nogil:
            for i in range(items.shape[0]):
                length = items.shape[1]
                while length and not items[i, length - 1]:
                    length -= 1
                if add_utf8(self, &items[i, 0], length):
                    break

    def read_wide(self, const uint32_t[:, ::1] items not None):
        """Add each item of code points, without the zeros that pad it."""
        cdef Py_ssize_t i, length
        cdef int size
        cdef bint stop = False
        self.check_room(items.shape[0])
        with nogil:
            for i in range(items.shape[0]):
                length = items.shape[1]
                while length and not items[i, length - 1]:
                    length -= 1
                size = self.parser.read(&items[i, 0], length, self.next_tiles())
                if size != UNPARSED:
                    self.add(size)
                    continue
                with gil:
                    stop = add_encoded(self, &items[i, 0], 4 * length, "utf-32")
                if stop:
                    break


cdef inline int add_utf8(Racks racks, const uint8_t* text, Py_ssize_t length) except -1 nogil:
    """Returns whether to stop."""
    cdef int size = racks.parser.read_utf8(text, length, racks.next_tiles())
    if size != UNPARSED:
        racks.add(size)
        return False
    with gil:
        return add_encoded(racks, text, length, "utf-8")


cdef int add_encoded(Racks racks, const void* text, Py_ssize_t size, str encoding) except -1:
    cdef bytes encoded = (<const char*>text)[:size]
    try:
        decoded = encoded.decode(encoding)
    except UnicodeDecodeError:
        shown = quoted(encoded.decode(encoding, "replace"))
        return racks.add_bad(f"rack {shown} is not {encoding.upper()} text.")
    return racks.add_str(decoded)
