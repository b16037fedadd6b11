"""Scores whole keys, and improves one by swapping letters.

A pass tries each other letter for each symbol: O(symbols * letters) scores of the text.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint64_t

from fastpuzzle.cipher._patterns cimport (
    CipherWord, Cursor, PatternIndex, next_word, open_cursor, read_key,
)
from fastpuzzle.cipher.cryptogram.language._scores cimport NO_WORD, Scores
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch

import numpy as np

cdef enum:
    MOST_PASSES = 8


cdef class KeyScorer:
    """A base for scorers of one text's keys. `cost` is the time of one score, in nanoseconds."""

    cdef float evaluate(self, const uint8_t* key, float threshold) noexcept nogil:
        """The score, or anything below `threshold` if it would not reach that."""
        return -INFINITY

    def score(self, bytes whole_key not None):
        cdef uint8_t key[MAX_LETTERS]
        cdef uint64_t used
        read_key(whole_key, self.alphabet, key, &used)
        return self.evaluate(key, -INFINITY)

    def improve(self, bytes start not None, bytes movable not None, Watch watch not None):
        """The key, and its score, once no swap among the `movable` symbols raises that."""
        cdef uint8_t key[MAX_LETTERS]
        cdef int symbol_of[MAX_LETTERS]  # the movable symbol that has each letter, or -1
        cdef uint64_t barred  # the letters of the symbols that cannot move
        cdef const uint8_t* symbols = movable
        cdef int count = len(movable)
        cdef int i, letter, old, symbol, _
        read_key(start, self.alphabet, key, &barred)
        for letter in range(MAX_LETTERS):
            symbol_of[letter] = -1
        for symbol in movable:
            if symbol >= MAX_LETTERS or key[symbol] >= self.alphabet:
                raise ValueError("a movable symbol needs a letter")
            symbol_of[key[symbol]] = symbol
            barred &= ~(1ULL << key[symbol])
        cdef float best, before, score
        with nogil:
            best = self.evaluate(key, -INFINITY)
            for _ in range(MOST_PASSES):
                before = best
                for i in range(count):
                    symbol = symbols[i]
                    for letter in range(self.alphabet):
                        # A swap of two symbols is tried from the later one.
                        if ((barred >> letter) & 1) or symbol_of[letter] >= symbol:
                            continue
                        watch.spend(self.cost)
                        old = swap(key, symbol_of, symbol, letter)
                        score = self.evaluate(key, best)
                        if score > best:
                            best = score
                        else:
                            swap(key, symbol_of, symbol, old)
                if best == before:
                    break
        return key[:MAX_LETTERS], best


cdef inline int swap(uint8_t* key, int* symbol_of, int symbol, int letter) noexcept nogil:
    """Give a symbol a letter, and its old one to any symbol that had that. Returns the old one."""
    cdef int old = key[symbol]
    cdef int other = symbol_of[letter]
    key[symbol] = letter
    symbol_of[letter] = symbol
    symbol_of[old] = other
    if other >= 0:
        key[other] = old
    return old


cdef inline int32_t look_up(const CipherWord* cipher, const uint8_t* key) noexcept nogil:
    cdef Cursor cursor
    open_cursor(&cursor, cipher, key, 0)
    cdef Py_ssize_t word = next_word(&cursor)
    return NO_WORD if word < 0 else cipher.family.ids[word]


def is_listed(PatternIndex index not None, bytes word not None, bytes whole_key not None):
    """Whether a string of symbols is a word under a key."""
    cdef uint8_t key[MAX_LETTERS]
    cdef uint64_t used
    cdef CipherWord cipher
    read_key(whole_key, index.alphabet, key, &used)
    index.describe(word, len(word), &cipher, Watch())
    return look_up(&cipher, key) != NO_WORD


cdef struct WeightedWord:
    CipherWord cipher
    const uint8_t* symbols
    int length
    float weight


@cython.final
cdef class SpacedScorer(KeyScorer):
    """Scores a text with spaces as the beam does, and by its triples of words too.

    `plan` is as for a Beam. `triples` are the steps, or -1 for an edge, of three successive words.
    """

    cdef Scores scores
    cdef WeightedWord* words
    cdef Py_ssize_t size
    cdef int32_t[::1] ids  # the word id of the sentence's edge, and then of each step
    cdef const int32_t[:, ::1] pairs, triples
    cdef const float[::1] pair_weights
    cdef float unlisted, triple_weight, headroom
    cdef object kept_alive

    def __init__(
        self, PatternIndex index not None, Scores scores not None, list plan not None,
        list triples not None, float unlisted, float triple_weight, float headroom,
    ):
        self.scores = scores
        self.alphabet = scores.alphabet
        self.size = len(plan)
        self.unlisted = unlisted
        self.triple_weight = triple_weight
        self.cost = 100 * len(plan)
        cdef uint64_t[::1] memory = np.empty(self.size * sizeof(WeightedWord) // 8 + 1, np.uint64)
        self.words = <WeightedWord*>&memory[0]
        self.kept_alive = (memory, index, plan)
        self.ids = np.zeros(self.size + 1, np.int32)
        cdef Watch watch = Watch()
        cdef bytes word
        cdef Py_ssize_t at
        pairs = []
        weights = []
        for at, (word, weight, links) in enumerate(plan):
            index.describe(word, len(word), &self.words[at].cipher, watch)
            self.words[at].symbols = word
            self.words[at].length = len(word)
            self.words[at].weight = weight
            for other, comes_first, link_weight in links:
                pairs.append((other, at) if comes_first else (at, other))
                weights.append(link_weight)
        self.pairs = self.positions(pairs, 2)
        self.triples = self.positions(triples, 3)
        self.pair_weights = np.array(weights, np.float32)
        self.headroom = headroom * (sum(weights) + triple_weight * len(triples))

    cdef object positions(self, list steps, int width):
        """Rows of steps, as indexes into `ids`."""
        positions = np.array(steps, np.int32).reshape(-1, width) + np.int32(1)
        if positions.view(np.uint32).max(initial=0) > self.size:
            raise ValueError("no such step")
        return positions

    cdef float evaluate(self, const uint8_t* key, float threshold) noexcept nogil:
        cdef int32_t* ids = &self.ids[0]
        cdef const WeightedWord* word
        cdef Py_ssize_t i
        cdef float score = 0
        for i in range(self.size):
            word = &self.words[i]
            ids[i + 1] = look_up(&word.cipher, key)
            if ids[i + 1] == NO_WORD:
                score += word.weight * self.unlisted
                score += self.scores.spelling(word.symbols, word.length, key)
            else:
                score += word.weight * self.scores.words[ids[i + 1]]
            if score + self.headroom < threshold:
                return -INFINITY
        for i in range(self.pairs.shape[0]):
            score += self.pair_weights[i] * self.scores.pair(
                ids[self.pairs[i, 0]], ids[self.pairs[i, 1]]
            )
        for i in range(self.triples.shape[0]):
            score += self.triple_weight * self.scores.triple(
                ids[self.triples[i, 0]], ids[self.triples[i, 1]], ids[self.triples[i, 2]]
            )
        return score
