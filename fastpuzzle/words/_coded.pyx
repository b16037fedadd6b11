"""Words with a small code for each letter or tile, which is the form that the kernels read."""

cimport cython

from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_WORD_LENGTH
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.words._packed cimport count_lines, next_character

import numpy as np

cdef enum:
    NO_CODE = 255
    WORDS_AT_ONCE = 4096


cdef bint code_ascii(
    const uint8_t* text, const uint8_t* table, uint8_t[::1] codes, uint32_t[::1] starts,
    uint8_t[::1] sizes, Watch watch,
) except -1 nogil:
    """The usual case, without a branch at each word's end. False if some word is to be left out."""
    cdef uint8_t* out = &codes[0]
    cdef uint32_t* ends = &starts[0] + 1
    cdef size_t words = sizes.shape[0]
    cdef size_t word = 0, end = 0, all_codes = 0
    cdef size_t stop, is_letter
    while word < words:
        stop = min(word + WORDS_AT_ONCE, words)
        watch.spend(10 * WORDS_AT_ONCE)
        while word < stop:
            # Every byte is written, but only a letter moves `end`, and only a newline `word`.
            is_letter = text[0] != c'\n'
            out[end] = table[text[0]]
            all_codes |= table[text[0]] & (-is_letter)
            end += is_letter
            ends[word] = end
            word += 1 - is_letter
            text += 1
    for word in range(words):
        if starts[word + 1] - starts[word] > MAX_WORD_LENGTH:
            return False
        sizes[word] = starts[word + 1] - starts[word]
    return all_codes < MAX_LETTERS


cdef int code_utf8(
    const uint8_t* text, const uint8_t[::1] table, uint8_t[::1] codes, uint32_t[::1] starts,
    uint8_t[::1] sizes, Watch watch,
) except -1 nogil:
    """The general case: any characters, and words that are left out."""
    cdef Py_ssize_t word, end
    cdef uint32_t character
    cdef uint8_t code, all_codes
    for word in range(sizes.shape[0]):
        watch.spend(30)
        end = starts[word]
        all_codes = 0
        while text[0] != c'\n':
            character = next_character(&text)
            code = table[character] if character < table.shape[0] else NO_CODE
            codes[end] = code
            all_codes |= code
            end += 1
        text += 1
        sizes[word] = 0
        if all_codes < MAX_LETTERS and end - starts[word] <= MAX_WORD_LENGTH:
            sizes[word] = end - starts[word]
        starts[word + 1] = starts[word] + sizes[word]
    return 0


@cython.final
cdef class CodedWords:
    """Packed text with each character replaced by `table[ord(character)]`.

    A word with a character that has no code, or with too many, gets the length 0.
    """

    def __init__(self, bytes text not None, const uint8_t[::1] table not None):
        self.count = count_lines(text, len(text))
        self.lengths = np.zeros(self.count, np.uint8)
        cdef uint8_t[::1] sizes = self.lengths
        cdef uint8_t[::1] codes = np.empty(len(text) + 1, np.uint8)
        cdef uint32_t[::1] starts = np.zeros(self.count + 1, np.uint32)
        cdef const uint8_t* data = text
        cdef Watch watch = Watch()
        cdef bint is_ascii = text.isascii() and table.shape[0] >= 0x80
        cdef bint is_done = False
        with nogil:
            if is_ascii:
                is_done = code_ascii(data, &table[0], codes, starts, sizes, watch)
            if not is_done:
                code_utf8(data, table, codes, starts, sizes, watch)
        self.arrays = codes, starts
        self.codes = &codes[0]
        self.starts = &starts[0]
        self.sizes = &sizes[0] if self.count else NULL

    cdef int check_ids(self, const int32_t[::1] ids) except -1:
        cdef Py_ssize_t i
        for i in range(ids.shape[0]):
            if not 0 <= ids[i] < self.count or not self.sizes[ids[i]]:
                raise IndexError(f"{ids[i]} is not the id of a coded word")
        return 0

    cdef object letter_uses(self, const int32_t[::1] ids):
        """How often each code occurs in some words. Raises IndexError for a bad id."""
        self.check_ids(ids)
        cdef Py_ssize_t[::1] uses = np.zeros(MAX_LETTERS, np.intp)
        cdef Py_ssize_t at, i
        for at in range(ids.shape[0]):
            for i in range(self.starts[ids[at]], self.starts[ids[at] + 1]):
                uses[self.codes[i]] += 1
        return uses.base
