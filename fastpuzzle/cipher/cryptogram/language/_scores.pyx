"""Scores in nats for words, for their pairs and triples, and for an unlisted word's spelling.

Pairs and triples share a hash table of four-byte entries: a fingerprint and a score. Spellings are
scored by letter trigrams counted from the words, with two more symbols: the edge of a word, and a
letter that is not yet known.
"""

cimport cython
from libc.stdint cimport int8_t, uint16_t

from fastpuzzle.runtime._watch cimport Watch

import numpy as np

cdef enum:
    OVERFLOW_SLOTS = 1024
    SPELLING_SAMPLE = 100_000

ANY_OTHER = OTHER_WORD


cdef inline uint64_t hash_phrase(uint64_t phrase) noexcept nogil:
    phrase *= 0x9E3779B97F4A7C15ULL
    return (phrase ^ (phrase >> 32)) * 0x9E3779B97F4A7C15ULL


cdef inline uint32_t fingerprint(uint64_t hashed) noexcept nogil:
    """Never 0, and with the low byte free. A rare false match only nudges a score."""
    return (<uint32_t>hashed & 0xFFFFFF00U) | 0x100


@cython.final
cdef class Scores:
    """Each of `phrases` is an array of word ids by [position, phrase], and one of their bonuses."""

    def __init__(
        self, CodedWords coded not None, int alphabet, const float[::1] words not None,
        list phrases not None, float unit,
    ):
        if coded.count != words.shape[0]:
            raise ValueError("each word needs a score")
        self.words = words
        self.alphabet = alphabet
        self.unit = unit
        self.letters = letter_scores(count_trigrams(coded, alphabet))
        cdef int bits = (2 * sum([len(bonuses) for _, bonuses in phrases]) + 2).bit_length()
        self.phrases = np.zeros((1 << bits) + OVERFLOW_SLOTS, np.uint32)
        self.shift = 64 - bits
        for ids, bonuses in phrases:
            add_phrases(self, ids, bonuses)

    cdef float bonus(self, uint64_t context, int32_t word) noexcept nogil:
        cdef uint64_t hashed = hash_phrase((context << 16) | min(word, <int32_t>OTHER_WORD))
        cdef size_t at = hashed >> self.shift
        while self.phrases[at]:
            if (self.phrases[at] ^ fingerprint(hashed)) < 256:  # equal but for the score's byte
                return <int8_t>(self.phrases[at] & 255) * self.unit
            at += 1
        return self.bonus(context, OTHER_WORD) if word < OTHER_WORD else 0

    cdef float spelling(self, const uint8_t* word, int length, const uint8_t* key) noexcept nogil:
        cdef int edge = self.alphabet
        cdef int a = edge, b = edge, c, i  # a, b and c are three successive letters
        cdef float score = 0
        for i in range(length):
            c = key[word[i]] if key[word[i]] < self.alphabet else edge + 1
            score += self.letters[a, b, c]
            a, b = b, c
        return score + self.letters[a, b, edge]


cdef int add_phrases(
    Scores scores, const uint16_t[:, ::1] ids, const int8_t[::1] bonuses
) except -1:
    cdef Py_ssize_t number, position, at
    cdef uint64_t phrase
    cdef Watch watch = Watch()
    if ids.shape[1] != bonuses.shape[0]:
        raise ValueError("each phrase needs a bonus")
    with nogil:
        for number in range(bonuses.shape[0]):
            watch.spend(30)
            phrase = 1
            for position in range(ids.shape[0]):
                phrase = (phrase << 16) | ids[position, number]
            at = hash_phrase(phrase) >> scores.shift
            while scores.phrases[at]:
                at += 1
            # The last slot stays empty, to end every probe.
            if at < scores.phrases.shape[0] - 1:
                scores.phrases[at] = fingerprint(hash_phrase(phrase)) | <uint8_t>bonuses[number]
    return 0


cdef object count_trigrams(CodedWords words, int alphabet):
    counts = np.zeros((alphabet + 1,) * 3)
    cdef double[:, :, ::1] view = counts
    cdef Py_ssize_t step = words.count // SPELLING_SAMPLE + 1
    cdef Py_ssize_t sample, word, i
    cdef int a, b
    cdef Watch watch = Watch()
    with nogil:
        for sample in range((words.count + step - 1) // step):
            watch.spend(50)
            word = sample * step
            a = b = alphabet
            for i in range(words.starts[word], words.starts[word + 1]):
                view[a, b, words.codes[i]] += 1
                a, b = b, words.codes[i]
            view[a, b, alphabet] += 1
    return counts


cdef object letter_scores(counts):
    """log P(c | a, b), smoothed, where the last index of each axis is "not yet known"."""
    counts = np.concatenate([counts, counts.sum(0, keepdims=True)], 0)
    counts = np.concatenate([counts, counts[:, :counts.shape[1] - 1].sum(1, keepdims=True)], 1)
    unknown = counts.shape[0] - 1
    probabilities = 1 / counts.shape[2]
    for level in (counts[unknown, unknown], counts[unknown], counts):
        probabilities = (level + 8 * probabilities) / (level.sum(-1, keepdims=True) + 8)
    scores = np.log(probabilities)
    typical = (probabilities * scores).sum(2, keepdims=True)
    return np.concatenate([scores, typical], 2).astype(np.float32)
