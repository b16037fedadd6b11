"""Splits a text without spaces into its likeliest words under a key, by dynamic programming.

Each position keeps the few best ways to end a word there, so that word pairs and triples can count.
Any stretch may be an unlisted word, priced by its spelling. The cost is O(letters).
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t, uint64_t

from fastpuzzle.cipher._patterns cimport read_key
from fastpuzzle.cipher.cryptogram.language._scores cimport NO_WORD, Scores
from fastpuzzle.cipher.cryptogram.language._trie cimport Prefix, WordTrie, child_of
from fastpuzzle.cipher.cryptogram.search._scorer cimport Judge
from fastpuzzle.runtime._limits cimport MAX_LETTERS

import numpy as np

cdef enum:
    WAYS = 3
    EDGE_WORD = 0
    FAR_BEHIND = 8  # nats, which no pair of words makes up

# One way to end a word at a position. `before` is the way, as position * WAYS + rank, it follows.
cdef struct Way:
    float score
    int32_t word, before

# An unlisted word that is not yet ended.
cdef struct Unended:
    float score
    int32_t before


cdef inline void add_way(Way* ways, Way way) noexcept nogil:
    cdef int at = WAYS - 1
    if way.score <= ways[at].score:
        return
    while at and ways[at - 1].score < way.score:
        ways[at] = ways[at - 1]
        at -= 1
    ways[at] = way


@cython.final
cdef class Splitter(Judge):
    """`text` is a string of symbols. `unlisted` is the price of a word that the model lacks."""

    cdef WordTrie trie
    cdef Scores scores
    cdef const uint8_t[::1] text
    cdef uint8_t[::1] plain
    cdef Way* ways
    cdef object memory
    cdef float unlisted, pair_weight, triple_weight, edge_weight
    cdef int32_t last

    def __init__(
        self, WordTrie trie not None, Scores scores not None, bytes text not None, float unlisted,
        float pair_weight, float triple_weight, float edge_weight,
    ):
        if not 0 < len(text) < 1 << 24 or max(text) >= MAX_LETTERS:
            raise ValueError("not a text of symbols")
        if trie.alphabet > scores.alphabet:
            raise ValueError("the trie is of another model")
        self.trie, self.scores, self.text, self.alphabet = trie, scores, text, trie.alphabet
        self.unlisted, self.pair_weight, self.triple_weight = unlisted, pair_weight, triple_weight
        self.edge_weight, self.cost = edge_weight, 200 * len(text)
        self.plain = np.empty(len(text), np.uint8)
        cdef int32_t[::1] memory = np.empty((len(text) + 1) * WAYS * sizeof(Way) // 4, np.int32)
        self.memory, self.ways = memory, <Way*>&memory[0]

    def split(self, bytes whole_key not None):
        """Where each word ends, with its id, which is -1 for an unlisted one."""
        cdef uint8_t key[MAX_LETTERS]
        cdef uint64_t used
        read_key(whole_key, self.alphabet, key, &used)
        with nogil:
            self.rate(key, -INFINITY)
        cdef int32_t at = self.last
        words = []
        while at >= WAYS:
            words.append((at // WAYS, self.ways[at].word))
            at = self.ways[at].before
        return words[::-1]

    cdef float rate(self, const uint8_t* key, float bar) noexcept nogil:
        cdef Py_ssize_t size = self.text.shape[0], at
        cdef int edge = self.scores.alphabet, a = edge, b = edge, c
        # Those of one letter, and the longer ones, have different letters before their next.
        cdef Unended single = Unended(-INFINITY, 0), longer = single, grown
        cdef float score, best = -INFINITY
        for at in range(size):
            c = key[self.text[at]]
            self.plain[at] = c if c < self.alphabet else edge + 1
        for at in range((size + 1) * WAYS):
            self.ways[at] = Way(-INFINITY, NO_WORD, 0)
        self.ways[0] = Way(0, EDGE_WORD, 0)
        for at in range(size):
            self.add_listed(at)
            c = self.plain[at]
            grown = Unended(single.score + self.scores.letters[edge, b, c], single.before)
            longer.score += self.scores.letters[a, b, c]
            longer = longer if longer.score > grown.score else grown
            score = self.ways[at * WAYS].score + self.unlisted + self.scores.letters[edge, edge, c]
            single, a, b = Unended(score, at * WAYS), b, c
            grown = Unended(longer.score + self.scores.letters[a, b, edge], longer.before)
            score += self.scores.letters[edge, b, edge]
            grown = grown if grown.score > score else Unended(score, single.before)
            add_way(self.ways + (at + 1) * WAYS, Way(grown.score, NO_WORD, grown.before))
        for at in range(size * WAYS, (size + 1) * WAYS):
            score = self.ways[at].score
            score += self.edge_weight * self.scores.pair(self.ways[at].word, EDGE_WORD)
            if score > best:
                best, self.last = score, at
        return best

    cdef inline void add_listed(self, Py_ssize_t start) noexcept nogil:
        cdef const Prefix* prefix = self.trie.prefixes
        cdef const Way* before = self.ways + start * WAYS
        cdef Py_ssize_t end
        cdef int letter, variant, rank, chosen
        cdef int32_t word
        cdef float score, best
        for end in range(start + 1, self.text.shape[0] + 1):
            letter = self.plain[end - 1]
            if letter >= self.alphabet or not prefix.letters >> letter & 1:
                break
            prefix = self.trie.prefixes + child_of(prefix, letter)
            for variant in range(2):
                word, best, chosen = prefix.words[variant], -INFINITY, 0
                if word == NO_WORD:
                    break
                for rank in range(WAYS):
                    if before[rank].score < before[0].score - FAR_BEHIND:
                        break
                    score = self.pair_weight * self.scores.pair(before[rank].word, word)
                    if before[rank].score + score > best:
                        best, chosen = before[rank].score + score, rank
                if start:
                    best += self.triple_weight * self.scores.triple(
                        self.ways[before[chosen].before].word, before[chosen].word, word
                    )
                best += self.scores.words[word]
                add_way(self.ways + end * WAYS, Way(best, word, start * WAYS + chosen))
