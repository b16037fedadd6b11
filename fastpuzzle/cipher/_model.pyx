"""Scores for words, for pairs of words, and for the spelling of an unlisted word, in nats.

Pairs are in a hash table of four-byte entries: a fingerprint and a score. Spellings are scored by
letter trigrams counted from the words, with two more symbols: the edge of a word, and a letter that
is not yet known.
"""

cimport cython
from libc.stdint cimport int64_t

from fastpuzzle._bits cimport prefetch
from fastpuzzle._watch cimport Watch

import numpy as np

cdef enum:
    OVERFLOW_SLOTS = 1024
    SPELLING_SAMPLE = 100_000


@cython.final
cdef class Scores:
    """Word w is followed by `followers[starts[w]:starts[w + 1]]`, with those `bonuses`.

    Any other word after it gets `backoffs[w]`.
    """

    def __init__(
        self, CodedWords coded not None, int alphabet, const float[::1] words not None,
        const float[::1] backoffs not None, const int64_t[::1] starts not None,
        const int32_t[::1] followers not None, const int8_t[::1] bonuses not None, float unit,
    ):
        if not coded.count == words.shape[0] == backoffs.shape[0]:
            raise ValueError("each word needs a score and a backoff")
        self.words, self.backoffs, self.alphabet, self.pair_unit = words, backoffs, alphabet, unit
        self.letters = letter_scores(count_trigrams(coded, alphabet))
        cdef int bits = (2 * followers.shape[0] + 2).bit_length()
        self.pairs = np.zeros((1 << bits) + OVERFLOW_SLOTS, np.uint32)
        self.pair_shift = 64 - bits
        if starts[starts.shape[0] - 1] != followers.shape[0] or len(followers) != len(bonuses):
            raise ValueError("the pairs are damaged")
        with nogil:
            add_pairs(self, starts, followers, bonuses)

    cdef float spelling(self, const uint8_t* word, int length, const uint8_t* key) noexcept nogil:
        cdef int edge = self.alphabet, a = edge, b = edge, c, i
        cdef float score = 0
        for i in range(length):
            c = key[word[i]] if key[word[i]] < self.alphabet else edge + 1
            score += self.letters[a, b, c]
            a, b = b, c
        return score + self.letters[a, b, edge]


cdef void add_pairs(
    Scores scores, const int64_t[::1] starts, const int32_t[::1] followers,
    const int8_t[::1] bonuses,
) noexcept nogil:
    cdef Py_ssize_t word, i, at
    cdef uint64_t mixed
    for word in range(starts.shape[0] - 1):
        for i in range(starts[word], starts[word + 1]):
            if i + 8 < starts[word + 1]:
                prefetch(&scores.pairs[mix_pair(word, followers[i + 8]) >> scores.pair_shift])
            mixed = mix_pair(word, followers[i])
            at = mixed >> scores.pair_shift
            while scores.pairs[at]:
                at += 1
            # The last slot stays empty, to end every probe.
            if at < scores.pairs.shape[0] - 1:
                scores.pairs[at] = fingerprint(mixed) | <uint8_t>bonuses[i]


cdef object count_trigrams(CodedWords words, int alphabet):
    counts = np.zeros((alphabet + 1,) * 3)
    cdef double[:, :, ::1] view = counts
    cdef Py_ssize_t sample, word, i, step = words.count // SPELLING_SAMPLE + 1
    cdef int a, b
    cdef Watch watch = Watch()
    with nogil:
        for sample in range((words.count + step - 1) // step):
            watch.spend(50)
            word, a, b = sample * step, alphabet, alphabet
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
    chances = 1 / counts.shape[2]
    for level in (counts[unknown, unknown], counts[unknown], counts):
        chances = (level + 8 * chances) / (level.sum(-1, keepdims=True) + 8)
    scores = np.log(chances)
    typical = (chances * scores).sum(2, keepdims=True)
    return np.concatenate([scores, typical], 2).astype(np.float32)
