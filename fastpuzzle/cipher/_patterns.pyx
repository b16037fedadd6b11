"""Words grouped by letter pattern ("deed" is 0110), which both cipher searches draw on.

The words of one pattern are a family. It has a bitset of its words for each place and letter, so
the words that fit a partial key are the AND of a few bitsets: O(known letters * words / 64). Each
bitset is cut into up to 64 spans, and one bit for each lets a cursor skip those that are empty.
A family is built when a puzzle first has its pattern.
"""

cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memcmp, memset

from fastpuzzle.runtime._limits cimport MAX_WORD_LENGTH

import numpy as np

from fastpuzzle.runtime._watch import BuildLock

OPEN_CODE = OPEN
FOREIGN_CODE = FOREIGN


cdef inline int find_pattern(
    const uint8_t* word, Py_ssize_t length, uint8_t* pattern, uint8_t* different
) noexcept nogil:
    """Write a word's pattern and its different letters. Returns the number of those letters."""
    cdef uint8_t place_of[MAX_LETTERS]
    cdef uint64_t seen = 0
    cdef int places = 0
    cdef int i
    for i in range(length):
        if not ((seen >> word[i]) & 1):
            seen |= 1ULL << word[i]
            place_of[word[i]] = places
            different[places] = word[i]
            places += 1
        pattern[i] = place_of[word[i]]
    return places


cdef inline uint32_t hash_of(const uint8_t* pattern, Py_ssize_t length) noexcept nogil:
    cdef uint32_t hashed = 0
    cdef int i
    for i in range(length):
        hashed = (hashed + pattern[i]) * 0x01000193U
    return hashed


@cython.final
cdef class FamilyArrays:
    """Owns the arrays that a Family points to. The last bitset is an extra one, of every word."""

    cdef Family family
    cdef object arrays

    def __init__(
        self, CodedWords words, int alphabet, bytes pattern, const int32_t[::1] candidates
    ):
        cdef int places = max(pattern) + 1
        cdef int bitsets = places * alphabet + 1
        cdef Py_ssize_t capacity = candidates.shape[0] + 1
        cdef Py_ssize_t lanes = (capacity + 63) // 64
        cdef int32_t[::1] ids = np.empty(capacity, np.int32)
        cdef uint8_t[::1] letters = np.empty(capacity * places + MAX_LETTERS, np.uint8)
        cdef uint64_t[::1] letter_sets = np.zeros(capacity, np.uint64)
        cdef uint64_t[::1] words_with = np.zeros(bitsets * lanes, np.uint64)
        cdef uint64_t[::1] spans_with = np.zeros(bitsets, np.uint64)
        cdef float[::1] share = np.zeros(places * KEY_VALUES, np.float32)
        self.arrays = ids, letters, letter_sets, words_with, spans_with, share
        self.family = Family(
            0, lanes, (lanes + 63) // 64, places, alphabet,
            &ids[0], &letters[0], &letter_sets[0], &words_with[0], &spans_with[0], &share[0],
        )
        cdef const uint8_t* wanted = pattern
        cdef Py_ssize_t length = len(pattern)
        cdef Py_ssize_t at
        cdef Watch watch = Watch()
        with nogil:
            for at in range(candidates.shape[0]):
                watch.spend(100)
                add_word(&self.family, words, candidates[at], wanted, length)
            for at in range(share.shape[0]):
                share[at] = 1 if at % KEY_VALUES == OPEN else share[at] / max(self.family.size, 1)


cdef void add_word(
    Family* family, CodedWords words, int32_t word_id, const uint8_t* wanted, Py_ssize_t length
) noexcept nogil:
    cdef uint8_t pattern[MAX_WORD_LENGTH]
    cdef Py_ssize_t word = family.size
    cdef Py_ssize_t bitset
    cdef uint8_t* letters = <uint8_t*>family.letters + word * family.places
    cdef int place
    find_pattern(words.codes + words.starts[word_id], length, pattern, letters)
    if memcmp(pattern, wanted, length):
        return
    (<int32_t*>family.ids)[word] = word_id
    for place in range(family.places + 1):
        bitset = place * family.alphabet
        if place < family.places:
            bitset += letters[place]
            (<uint64_t*>family.letter_sets)[word] |= 1ULL << letters[place]
            (<float*>family.share)[place * KEY_VALUES + letters[place]] += 1
        (<uint64_t*>family.words_with)[bitset * family.lanes + word // 64] |= 1ULL << (word % 64)
        (<uint64_t*>family.spans_with)[bitset] |= 1ULL << (word // 64 // family.lanes_per_span)
    family.size += 1


@cython.final
cdef class PatternIndex:
    """The families of some words, whose codes are all below `alphabet`. A family keeps id order."""

    def __init__(self, CodedWords words not None, int alphabet):
        if not 0 <= alphabet <= MAX_LETTERS:
            raise ValueError("too many letters")
        self.words = words
        self.alphabet = alphabet
        self.families = {}
        self.by_length = {}
        self.building = BuildLock()

    cdef int describe(
        self, const uint8_t* symbols, Py_ssize_t length, CipherWord* cipher, Watch watch
    ) except -1:
        """Fill in `cipher` for a string of symbols, and build its family if that is new."""
        cdef uint8_t pattern[MAX_WORD_LENGTH]
        cdef Py_ssize_t i
        if not 0 < length <= MAX_WORD_LENGTH:
            raise ValueError("a cipher word has a wrong length")
        for i in range(length):
            if symbols[i] >= MAX_LETTERS:
                raise ValueError("a cipher word has a wrong symbol")
        memset(cipher.symbols, 0, sizeof(cipher.symbols))
        find_pattern(symbols, length, pattern, cipher.symbols)
        cdef bytes name = pattern[:length]
        cdef FamilyArrays arrays = self.families.get(name)
        if arrays is None:
            watch.poll()
            arrays = self.build_family(name)
        cipher.family = &arrays.family
        return 0

    def family_size(self, bytes word):
        """How many words have the pattern of a string of symbols."""
        cdef CipherWord cipher
        self.describe(word, len(word), &cipher, Watch())
        return cipher.family.size

    cdef object build_family(self, bytes pattern):
        with self.building.held():
            if pattern not in self.families:
                ids, hashes = self.of_length(len(pattern))
                candidates = ids[hashes == hash_of(pattern, len(pattern))]
                # Countless patterns have no word, so they share empty families to bound the cache.
                if not len(candidates):
                    pattern = bytes(range(max(pattern) + 1)) + b"\0" * MAX_WORD_LENGTH
                if pattern not in self.families:
                    arrays = FamilyArrays(self.words, self.alphabet, pattern, candidates)
                    self.families[pattern] = arrays
            return self.families[pattern]

    cdef tuple of_length(self, int length):
        """The ids of the words of a length, and a hash of each one's pattern."""
        if length in self.by_length:
            return self.by_length[length]
        found = np.flatnonzero(self.words.lengths == length).astype(np.int32)
        results = np.empty(len(found), np.uint32)
        cdef const int32_t[::1] ids = found
        cdef uint32_t[::1] hashes = results
        cdef uint8_t pattern[MAX_WORD_LENGTH]
        cdef uint8_t different[MAX_LETTERS]
        cdef const uint8_t* word
        cdef Py_ssize_t at
        cdef Watch watch = Watch()
        with nogil:
            for at in range(ids.shape[0]):
                watch.spend(50)
                word = self.words.codes + self.words.starts[ids[at]]
                find_pattern(word, length, pattern, different)
                hashes[at] = hash_of(pattern, length)
        self.by_length[length] = found, results
        return found, results
