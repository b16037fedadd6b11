"""Words with a small code for each letter or tile, which is the form that the kernels read."""

cimport cython

from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_WORD_LENGTH
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.words._packed cimport next_character

import numpy as np

cdef enum:
    NO_CODE = 255


@cython.final
cdef class CodedWords:
    """Packed text with each character replaced by `table[ord(character)]`.

    A word with a character that has no code, or with too many, gets the length 0.
    """

    def __init__(self, bytes text not None, const uint8_t[::1] table not None):
        self.count = text.count(b"\n")
        self.lengths = np.zeros(self.count, np.uint8)
        cdef uint8_t[::1] sizes = self.lengths
        cdef uint8_t[::1] codes = np.empty(len(text) + 1, np.uint8)
        cdef uint32_t[::1] starts = np.zeros(self.count + 1, np.uint32)
        cdef const uint8_t* at = text
        cdef Py_ssize_t word, end
        cdef uint32_t character
        cdef uint8_t code, all_codes
        cdef Watch watch = Watch()
        with nogil:
            for word in range(self.count):
                watch.spend(30)
                end, all_codes = starts[word], 0
                while at[0] != c'\n':
                    character = next_character(&at)
                    code = table[character] if character < table.shape[0] else NO_CODE
                    codes[end] = code
                    all_codes |= code
                    end += 1
                at += 1
                if all_codes < MAX_LETTERS and end - starts[word] <= MAX_WORD_LENGTH:
                    sizes[word] = end - starts[word]
                starts[word + 1] = starts[word] + sizes[word]
        self.arrays = codes, starts
        self.codes, self.starts = &codes[0], &starts[0]
        self.sizes = &sizes[0] if self.count else NULL

    cdef int check_ids(self, const int32_t[::1] ids) except -1:
        cdef Py_ssize_t i
        for i in range(ids.shape[0]):
            if not 0 <= ids[i] < self.count or not self.sizes[ids[i]]:
                raise IndexError(f"{ids[i]} is not the id of a coded word")
        return 0
