"""Word lists as one string: splitting, sorting, look-up, and strings on demand.

Packed text is UTF-8 with a newline after each word. Its byte order is code-point order, and a
newline sorts before every letter, so words compare without their lengths. Packing is linear in
the size of the text.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.ref cimport Py_INCREF, Py_XDECREF
from cpython.unicode cimport PyUnicode_1BYTE_DATA, PyUnicode_DecodeUTF8, PyUnicode_New
from libc.stdint cimport UINT32_MAX, int64_t
from libc.string cimport memcpy, memset

from fastpuzzle.runtime._limits cimport MAX_WORD_LENGTH
from fastpuzzle.runtime._watch cimport Watch

import numpy as np

cdef enum:
    NEWLINE = 10
    BUCKETS = 257
    MIDDLE_DOT = 0xB7
    MOST_SHARED = 1 << 18  # strings, of about 60 bytes each
    WIDE_COPY = 16  # A copy of a fixed size needs no call.


def split_words(str lines):
    """Sort normalised lines into words and other entries.

    Returns the words as packed text, their number, the number of others, and the first of those.
    """
    cdef bytes encoded = (lines + "\n").encode("utf-8", "replace")
    cdef bytearray kept = bytearray(len(encoded))
    cdef const uint8_t* line = encoded
    cdef const uint8_t* end = line + len(encoded)
    cdef const uint8_t* first
    cdef const uint8_t* last
    cdef char* out = kept
    cdef Py_ssize_t size = 0, words = 0, others = 0
    example = ""
    while line < end:
        if read_entry(&line, &first, &last):
            memcpy(out + size, first, last - first)
            size += last - first + 1
            out[size - 1] = NEWLINE
            words += 1
        elif last > first:
            if not others:
                example = first[:last - first].decode("utf-8")
            others += 1
    return out[:size], words, others, example


cdef inline bint read_entry(
    const uint8_t** line, const uint8_t** first, const uint8_t** last
) noexcept:
    """Step past a line, and return whether it is a word.

    `first` and `last` are set to the start and the end of its text, without outer spaces.
    """
    cdef const uint8_t* at = line[0]
    cdef const uint8_t* start = at
    cdef Py_UCS4 character
    cdef Py_ssize_t letters
    cdef bint is_word = True
    while c'a' <= at[0] <= c'z':
        at += 1
    letters = at - start
    first[0] = start
    last[0] = at
    while at[0] != NEWLINE:
        start = at
        character = next_character(&at)
        if character.isspace():
            if not letters:
                first[0] = last[0] = at
            continue
        if character == MIDDLE_DOT:  # allowed only in the Catalan l·l
            is_word &= letters > 0 and (start - 1)[0] == c'l' and at[0] == c'l'
        else:
            is_word &= character.isalpha() and start == last[0]  # no space inside a word
        letters += 1
        last[0] = at
    line[0] = at + 1
    return is_word and 0 < letters <= MAX_WORD_LENGTH


def drop_capitalized(str lines):
    """The lines without those like "Paris"."""
    cdef str line
    kept = []
    for line in lines.split("\n"):
        line = line.lstrip()
        if not is_capitalized(line):
            kept.append(line)
    return "\n".join(kept)


cdef inline bint is_capitalized(str line) except -1:
    """Whether it has a capital first, and some small letter later."""
    cdef Py_UCS4 character
    if not line or not line[0].istitle():
        return False
    for character in line:
        if character.islower() and character != "ß":  # Words in capitals often keep ß.
            return True
    return False


cdef inline int compare(const uint8_t* a, const uint8_t* b) noexcept nogil:
    while a[0] == b[0] and a[0] != NEWLINE:
        a += 1
        b += 1
    return <int>a[0] - <int>b[0]


cdef int sort_starts(
    const uint8_t* text, uint32_t* starts, uint32_t* spare, uint32_t* ends, Py_ssize_t count,
    Watch watch,
) except -1 nogil:
    """Radix-sort words by their bytes from `text + start` on, recursing once for each byte.

    `ends` has room for the buckets of every level, which would not fit a small stack.
    """
    cdef uint32_t start
    cdef Py_ssize_t i, j
    cdef Py_ssize_t done = 0
    if count <= 24:  # Insertion sort is quicker for so few.
        for i in range(1, count):
            start = starts[i]
            j = i
            while j and compare(text + starts[j - 1], text + start) > 0:
                starts[j] = starts[j - 1]
                j -= 1
            starts[j] = start
        return 0
    memset(ends, 0, BUCKETS * sizeof(uint32_t))
    for i in range(count):
        ends[text[starts[i]] + 1] += 1
    watch.spend(10 * count + 500)
    for i in range(256):
        ends[i + 1] += ends[i]
    for i in range(count):
        spare[ends[text[starts[i]]]] = starts[i]
        ends[text[starts[i]]] += 1
    memcpy(starts, spare, count * sizeof(uint32_t))
    for i in range(256):
        if i != NEWLINE and ends[i] - done > 1:
            sort_starts(text + 1, starts + done, spare, ends + BUCKETS, ends[i] - done, watch)
        done = ends[i]
    return 0


cdef object find_starts(bytes text):
    """Where each word starts, and then where the text ends."""
    cdef const uint8_t* data = text
    cdef Py_ssize_t size = len(text)
    if size > UINT32_MAX or (size and data[size - 1] != NEWLINE):
        raise ValueError("not packed text")
    offsets = np.zeros(count_lines(data, size) + 1, np.uint32)
    cdef uint32_t[::1] starts = offsets
    cdef Py_ssize_t count = 1
    cdef Py_ssize_t i
    with nogil:
        # Without a branch: each byte overwrites the next start, until a newline keeps it.
        for i in range(size):
            starts[count] = i + 1
            count += data[i] == NEWLINE
    return offsets


cdef bint is_ascending(const uint8_t* text, const uint32_t[::1] starts) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(starts.shape[0] - 2):
        if compare(text + starts[i], text + starts[i + 1]) >= 0:
            return False
    return True


cdef bytes sorted_distinct(bytes text, uint32_t[::1] starts):
    cdef const uint8_t* data = text
    cdef Py_ssize_t count = starts.shape[0] - 1
    cdef Py_ssize_t size = 0
    cdef Py_ssize_t i
    cdef uint32_t[::1] spare = np.empty(count, np.uint32)
    cdef uint32_t[::1] ends = np.empty(BUCKETS * (np.diff(starts).max() + 1), np.uint32)
    cdef uint8_t[::1] out = np.empty(len(text), np.uint8)
    cdef const uint8_t* at
    cdef Watch watch = Watch()
    with nogil:
        sort_starts(data, &starts[0], &spare[0], &ends[0], count, watch)
        for i in range(count):
            watch.spend(50)
            at = data + starts[i]
            if i and compare(data + starts[i - 1], at) == 0:
                continue
            while at[0] != NEWLINE:
                out[size] = at[0]
                size += 1
                at += 1
            out[size] = NEWLINE
            size += 1
    return (<char*>&out[0])[:size]


@cython.final
cdef class PackedWords:
    """The distinct words of some packed text, in order."""

    def __init__(self, bytes text not None):
        self.cache = {}
        offsets = find_starts(text)
        if not is_ascending(text, offsets):
            text = sorted_distinct(text, offsets)
            offsets = find_starts(text)
        cdef const uint32_t[::1] starts = offsets
        self.text = text
        self.data = text
        self.is_ascii = text.isascii()
        self.offsets = offsets
        self.starts = &starts[0]
        self.size = starts.shape[0] - 1

    def __dealloc__(self):
        cdef Py_ssize_t i
        if self.shared != NULL:
            for i in range(self.size):
                Py_XDECREF(self.shared[i])
            PyMem_Free(self.shared)

    def __len__(self):
        return self.size

    cdef str string(self, Py_ssize_t word):
        cdef const uint8_t* start = self.data + self.starts[word]
        cdef Py_ssize_t size = self.starts[word + 1] - self.starts[word] - 1
        if not self.is_ascii:
            return PyUnicode_DecodeUTF8(<const char*>start, size, NULL)
        cdef str made = PyUnicode_New(size, 127)
        memcpy(PyUnicode_1BYTE_DATA(made), start, size)
        return made

    cdef list shared_strings(self, const int32_t* ids, Py_ssize_t count):
        """The words with some ids. Each str is made once, as that is most of the work."""
        cdef list words = PyList_New(count)
        cdef PyObject* word
        cdef Py_ssize_t i
        with cython.critical_section(self):
            if self.shared == NULL:
                # Pages that are never written cost no memory.
                self.shared = <PyObject**>PyMem_Calloc(self.size + 1, sizeof(PyObject*))
                if self.shared == NULL:
                    raise MemoryError
            for i in range(count):
                word = self.shared[checked(ids[i], self.size)]
                if word != NULL:
                    Py_INCREF(<object>word)
                    PyList_SET_ITEM(words, i, <object>word)
                else:
                    new = self.first_string(ids[i])
                    Py_INCREF(new)
                    PyList_SET_ITEM(words, i, new)
        return words

    cdef str first_string(self, Py_ssize_t word):
        cdef str made = self.string(word)
        if self.shared_count < MOST_SHARED and self.shared[word] == NULL:
            Py_INCREF(made)
            self.shared[word] = <PyObject*>made
            self.shared_count += 1
        return made

    def word(self, Py_ssize_t word_id):
        return self.string(checked(word_id, self.size))

    def take(self, const int32_t[::1] ids not None):
        """New strings of the words with some ids, which are freed with their list."""
        cdef list words = []
        cdef Py_ssize_t i
        for i in range(ids.shape[0]):
            if i % 65536 == 65535:
                PyErr_CheckSignals()
            words.append(self.string(checked(ids[i], self.size)))
        return words

    def reordered(self, const int32_t[::1] ids not None):
        """Packed text of the words with some ids, in that order."""
        cdef Py_ssize_t size = 0
        cdef Py_ssize_t i, word, start, length
        for i in range(ids.shape[0]):
            word = checked(ids[i], self.size)
            size += self.starts[word + 1] - self.starts[word]
        cdef bytearray text = bytearray(size)
        cdef char* out = text
        for i in range(ids.shape[0]):
            start = self.starts[ids[i]]
            length = self.starts[ids[i] + 1] - start
            memcpy(out, self.data + start, length)
            out += length
        return bytes(text)

    def end_to_end(self, const int32_t[::1] ids not None):
        """The int32 offsets and the UTF-8 of the words with some ids. The id -1 gives no text."""
        cdef Py_ssize_t i, start, size, count = ids.shape[0]
        if count >= 2**31 // (4 * MAX_WORD_LENGTH):
            raise ValueError("too many words for their offsets")
        offsets = np.empty(count + 1, np.int32)
        cdef int32_t[::1] ends = offsets
        cdef int32_t end = 0
        ends[0] = 0
        with nogil:
            for i in range(count):
                if 0 <= ids[i] < self.size:
                    end += self.starts[ids[i] + 1] - self.starts[ids[i]] - 1
                elif ids[i] != -1:
                    raise IndexError("no such word")
                ends[i + 1] = end
        text = np.empty(end + WIDE_COPY, np.uint8)
        cdef uint8_t[::1] out = text
        cdef Py_ssize_t last_wide_start = <Py_ssize_t>self.starts[self.size] - WIDE_COPY
        with nogil:
            for i in range(count):
                size = ends[i + 1] - ends[i]
                start = self.starts[max(ids[i], 0)]
                if size <= WIDE_COPY and start <= last_wide_start:
                    memcpy(&out[ends[i]], self.data + start, WIDE_COPY)
                else:
                    memcpy(&out[ends[i]], self.data + start, size)
        return offsets, text[:end]

    def shared_with(self, PackedWords other not None):
        """For each word, whether the other list has it too."""
        marks = np.zeros(self.size, np.uint8)
        cdef uint8_t[::1] view = marks
        cdef Py_ssize_t mine = 0, theirs = 0
        cdef int order
        with nogil:
            while mine < self.size and theirs < other.size:
                order = compare(self.data + self.starts[mine], other.data + other.starts[theirs])
                view[mine] = order == 0
                # A merge without branches: the smaller word's list moves on, or both do.
                mine += order <= 0
                theirs += order >= 0
        return marks.view(bool)

    def find(self, bytes word not None):
        """The word's id, or -1."""
        if b"\n" in word:
            return -1
        cdef bytes line = word + b"\n"
        cdef Py_ssize_t low = 0, high = self.size
        cdef Py_ssize_t middle
        cdef int order
        while low < high:
            middle = (low + high) // 2
            order = compare(self.data + self.starts[middle], line)
            if order == 0:
                return middle
            if order < 0:
                low = middle + 1
            else:
                high = middle
        return -1

    def characters(self):
        """How often each character occurs, in code-point order."""
        if "uses" not in self.cache:
            uses = count_characters(self.data, self.starts[self.size], self.is_ascii)
            self.cache.setdefault("uses", uses)
        return dict(self.cache["uses"])


cdef dict count_characters(const uint8_t* text, Py_ssize_t size, bint is_ascii):
    uses = np.zeros(0x80 if is_ascii else 0x200000, np.uint32)
    cdef uint32_t[::1] view = uses
    cdef const uint8_t* at = text
    with nogil:
        while at < text + size:
            view[next_character(&at)] += 1
    uses[NEWLINE] = 0
    return {chr(code): int(uses[code]) for code in np.flatnonzero(uses)}


cdef inline Py_ssize_t checked(Py_ssize_t position, Py_ssize_t size) except -1:
    if not 0 <= position < size:
        raise IndexError(f"position {position} is out of range")
    return position


ctypedef fused Number:
    int64_t
    double


@cython.final
cdef class WordRuns:
    """Some runs of word ids, such as each rack's. Run i ends at `offsets[i + 1]`."""

    cdef PackedWords words
    cdef const int32_t[::1] ids
    cdef const int64_t[::1] offsets

    def __init__(
        self, PackedWords words not None, const int32_t[::1] ids not None,
        const int64_t[::1] offsets not None,
    ):
        self.words = words
        self.ids = ids
        self.offsets = offsets

    def sums(self, const Number[::1] values not None, Number[::1] totals not None):
        """Write for each run the sum of its words' values."""
        cdef Py_ssize_t run, i
        cdef Number total
        cdef Watch watch = Watch()
        if totals.shape[0] != self.offsets.shape[0] - 1:
            raise ValueError("each run needs a total")
        with nogil:
            for run in range(totals.shape[0]):
                if not 0 <= self.offsets[run] <= self.offsets[run + 1] <= self.ids.shape[0]:
                    raise ValueError("the offsets are out of order")
                total = 0
                for i in range(self.offsets[run], self.offsets[run + 1]):
                    if not 0 <= self.ids[i] < values.shape[0]:
                        raise IndexError("a word has no value")
                    total += values[self.ids[i]]
                totals[run] = total
                watch.spend(5 + self.offsets[run + 1] - self.offsets[run])

    def strings(self, Py_ssize_t run):
        if not 0 <= run < self.offsets.shape[0] - 1:
            raise IndexError("no such run")
        cdef int64_t start = self.offsets[run]
        cdef int64_t end = self.offsets[run + 1]
        if not 0 <= start <= end <= self.ids.shape[0]:
            raise ValueError("the offsets are out of order")
        return self.words.shared_strings(&self.ids[start], end - start) if start < end else []
