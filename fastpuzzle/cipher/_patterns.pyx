"""Words grouped by letter pattern ("deed" is 0110), which both cipher searches draw on.

A group has a bitset of its words for each place and letter, so the words that fit a partial key
are the AND of a few bitsets: O(known letters * words / 64). A 64-bit summary of each bitset lets a
cursor skip its empty chunks. A group is built when a puzzle first has its pattern.
"""

cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memcmp, memset

from fastpuzzle._core cimport MAX_TILES

import numpy as np

from fastpuzzle import threads

OPEN_CODE, FOREIGN_CODE = OPEN, FOREIGN


cdef inline int find_pattern(
    const uint8_t* word, Py_ssize_t length, uint8_t* pattern, uint8_t* different
) noexcept nogil:
    """Write a word's pattern and its different letters, and count those."""
    cdef uint8_t place_of[MAX_LETTERS]
    cdef uint64_t seen = 0
    cdef int i, places = 0
    for i in range(length):
        if not seen >> word[i] & 1:
            seen |= 1ULL << word[i]
            place_of[word[i]], different[places] = places, word[i]
            places += 1
        pattern[i] = place_of[word[i]]
    return places


cdef inline uint32_t digest(const uint8_t* pattern, Py_ssize_t length) noexcept nogil:
    cdef uint32_t mixed = 0
    cdef int i
    for i in range(length):
        mixed = (mixed + pattern[i]) * 0x01000193U
    return mixed


@cython.final
cdef class GroupArrays:
    """Owns what a Group points to. Each table has one more row, for "any word"."""

    cdef Group group
    cdef object arrays

    def __init__(self, CodedWords words, int alphabet, bytes pattern, const int32_t[::1] hopefuls):
        cdef int places = max(pattern) + 1, rows = places * alphabet + 1
        cdef Py_ssize_t room = hopefuls.shape[0] + 1, lanes = (room + 63) // 64
        cdef int32_t[::1] ids = np.empty(room, np.int32)
        cdef uint8_t[::1] letters = np.empty(room * places + MAX_LETTERS, np.uint8)
        cdef uint64_t[::1] letter_sets = np.zeros(room, np.uint64)
        cdef uint64_t[::1] words_with = np.zeros(rows * lanes, np.uint64)
        cdef uint64_t[::1] chunks_with = np.zeros(rows, np.uint64)
        cdef float[::1] share = np.zeros(places * KEY_VALUES, np.float32)
        self.arrays = ids, letters, letter_sets, words_with, chunks_with, share
        self.group = Group(
            0, lanes, (lanes + 63) // 64, places, alphabet,
            &ids[0], &letters[0], &letter_sets[0], &words_with[0], &chunks_with[0], &share[0],
        )
        cdef const uint8_t* wanted = pattern
        cdef Py_ssize_t length = len(pattern), at
        cdef Watch watch = Watch()
        with nogil:
            for at in range(hopefuls.shape[0]):
                watch.spend(100)
                add_word(&self.group, words, hopefuls[at], wanted, length)
            for at in range(share.shape[0]):
                share[at] = 1 if at % KEY_VALUES == OPEN else share[at] / max(self.group.size, 1)


cdef void add_word(
    Group* group, CodedWords words, int32_t word_id, const uint8_t* wanted, Py_ssize_t length
) noexcept nogil:
    cdef uint8_t pattern[MAX_TILES]
    cdef Py_ssize_t word = group.size, row
    cdef uint8_t* letters = <uint8_t*>group.letters + word * group.places
    cdef int place
    find_pattern(words.codes + words.starts[word_id], length, pattern, letters)
    if memcmp(pattern, wanted, length):
        return
    (<int32_t*>group.ids)[word] = word_id
    for place in range(group.places + 1):
        row = place * group.alphabet
        if place < group.places:
            row += letters[place]
            (<uint64_t*>group.letter_sets)[word] |= 1ULL << letters[place]
            (<float*>group.share)[place * KEY_VALUES + letters[place]] += 1
        (<uint64_t*>group.words_with)[row * group.lanes + word // 64] |= 1ULL << word % 64
        (<uint64_t*>group.chunks_with)[row] |= 1ULL << (word // 64 // group.lanes_per_chunk)
    group.size += 1


@cython.final
cdef class PatternIndex:
    """The groups of some words, whose codes are all below `alphabet`. A group keeps id order."""

    def __init__(self, CodedWords words not None, int alphabet):
        if not 0 <= alphabet <= MAX_LETTERS:
            raise ValueError("too many letters")
        self.words, self.alphabet, self.groups, self.by_length = words, alphabet, {}, {}

    cdef int fill_slot(
        self, const uint8_t* symbols, Py_ssize_t length, Slot* slot, Watch watch
    ) except -1:
        cdef uint8_t pattern[MAX_TILES]
        cdef Py_ssize_t i
        if not 0 < length <= MAX_TILES:
            raise ValueError("a cipher word has a wrong length")
        for i in range(length):
            if symbols[i] >= MAX_LETTERS:
                raise ValueError("a cipher word has a wrong symbol")
        memset(slot.symbols, 0, sizeof(slot.symbols))
        find_pattern(symbols, length, pattern, slot.symbols)
        cdef bytes name = pattern[:length]
        cdef GroupArrays arrays = self.groups.get(name)
        if arrays is None:
            watch.look()
            arrays = self.build_group(name)
        slot.group = &arrays.group
        return 0

    def group_size(self, bytes word):
        """How many words have the pattern of a string of symbols."""
        cdef Slot slot
        self.fill_slot(word, len(word), &slot, Watch())
        return slot.group.size

    cdef object build_group(self, bytes pattern):
        with threads.building():
            if pattern not in self.groups:
                ids, digests = self.of_length(len(pattern))
                hopefuls = ids[digests == digest(pattern, len(pattern))]
                # The patterns that no word has are countless, so those share one empty group.
                if not len(hopefuls):
                    pattern = bytes(range(max(pattern) + 1)) + b"\0" * MAX_TILES
                if pattern not in self.groups:
                    self.groups[pattern] = GroupArrays(self.words, self.alphabet, pattern, hopefuls)
            return self.groups[pattern]

    cdef tuple of_length(self, int length):
        """The ids of the words of a length, and a digest of each one's pattern."""
        if length in self.by_length:
            return self.by_length[length]
        found = np.flatnonzero(self.words.lengths == length).astype(np.int32)
        results = np.empty(len(found), np.uint32)
        cdef const int32_t[::1] ids = found
        cdef uint32_t[::1] digests = results
        cdef uint8_t pattern[MAX_TILES]
        cdef uint8_t different[MAX_LETTERS]
        cdef const uint8_t* word
        cdef Py_ssize_t at
        cdef Watch watch = Watch()
        with nogil:
            for at in range(ids.shape[0]):
                watch.spend(50)
                word = self.words.codes + self.words.starts[ids[at]]
                find_pattern(word, length, pattern, different)
                digests[at] = digest(pattern, length)
        self.by_length[length] = found, results
        return found, results
