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
from fastpuzzle.cipher.cryptogram.search._scorer cimport KeyScorer
from fastpuzzle.runtime._limits cimport MAX_LETTERS

import numpy as np

cdef enum:
    ENDS_KEPT = 3
    EDGE_WORD = 0
    FAR_BEHIND = 8  # in nats: more than any pair of words can make up

# One way to end a word at a position.
# `before` is the end of the previous word, as position * ENDS_KEPT + rank.
cdef struct WordEnd:
    float score
    int32_t word, before

# An unlisted word that is not yet ended.
cdef struct OpenWord:
    float score
    int32_t before


cdef inline void add_end(WordEnd* ends, WordEnd end) noexcept nogil:
    cdef int at = ENDS_KEPT - 1
    if end.score <= ends[at].score:
        return
    while at and ends[at - 1].score < end.score:
        ends[at] = ends[at - 1]
        at -= 1
    ends[at] = end


@cython.final
cdef class Splitter(KeyScorer):
    """`text` is a string of symbols. `unlisted` is the price of a word that the model lacks."""

    cdef WordTrie trie
    cdef Scores scores
    cdef const uint8_t[::1] text
    cdef uint8_t[::1] plain
    cdef WordEnd* ends
    cdef object memory
    cdef float unlisted, pair_weight, triple_weight, edge_weight
    cdef int32_t last

    def __init__(
        self, WordTrie trie not None, Scores scores not None, bytes text not None, float unlisted,
        float pair_weight, float triple_weight, float edge_weight,
    ):
        if not 0 < len(text) < (1 << 24) or max(text) >= MAX_LETTERS:
            raise ValueError("not a text of symbols")
        if trie.alphabet > scores.alphabet:
            raise ValueError("the trie is of another model")
        self.trie = trie
        self.scores = scores
        self.text = text
        self.alphabet = trie.alphabet
        self.unlisted = unlisted
        self.pair_weight = pair_weight
        self.triple_weight = triple_weight
        self.edge_weight = edge_weight
        self.cost = 200 * len(text)
        self.plain = np.empty(len(text), np.uint8)
        cdef size_t end_count = (len(text) + 1) * ENDS_KEPT
        cdef int32_t[::1] memory = np.empty(end_count * sizeof(WordEnd) // 4, np.int32)
        self.memory = memory
        self.ends = <WordEnd*>&memory[0]

    def split(self, bytes whole_key not None):
        """Where each word ends, with its id, which is -1 for an unlisted one."""
        cdef uint8_t key[MAX_LETTERS]
        cdef uint64_t used
        read_key(whole_key, self.alphabet, key, &used)
        with nogil:
            self.evaluate(key, -INFINITY)
        cdef int32_t at = self.last
        words = []
        while at >= ENDS_KEPT:
            words.append((at // ENDS_KEPT, self.ends[at].word))
            at = self.ends[at].before
        return words[::-1]

    cdef float evaluate(self, const uint8_t* key, float threshold) noexcept nogil:
        cdef Py_ssize_t size = self.text.shape[0]
        cdef Py_ssize_t at
        cdef int edge = self.scores.alphabet
        cdef int a = edge, b = edge, c  # three successive letters
        # The best unlisted word of one letter is kept apart from the best longer one, as its next
        # trigram starts with the edge.
        cdef OpenWord single = OpenWord(-INFINITY, 0)
        cdef OpenWord longer = single
        cdef OpenWord grown
        cdef float best = -INFINITY
        cdef float score
        for at in range(size):
            c = key[self.text[at]]
            self.plain[at] = c if c < self.alphabet else edge + 1
        for at in range((size + 1) * ENDS_KEPT):
            self.ends[at] = WordEnd(-INFINITY, NO_WORD, 0)
        self.ends[0] = WordEnd(0, EDGE_WORD, 0)
        for at in range(size):
            self.add_listed(at)
            c = self.plain[at]
            # Go on with an unlisted word.
            grown = OpenWord(single.score + self.scores.letters[edge, b, c], single.before)
            longer.score += self.scores.letters[a, b, c]
            longer = longer if longer.score > grown.score else grown
            # Start one.
            score = self.ends[at * ENDS_KEPT].score + self.unlisted
            score += self.scores.letters[edge, edge, c]
            single = OpenWord(score, at * ENDS_KEPT)
            a, b = b, c
            # End the better of the two.
            grown = OpenWord(longer.score + self.scores.letters[a, b, edge], longer.before)
            score += self.scores.letters[edge, b, edge]
            grown = grown if grown.score > score else OpenWord(score, single.before)
            add_end(self.ends + (at + 1) * ENDS_KEPT, WordEnd(grown.score, NO_WORD, grown.before))
        for at in range(size * ENDS_KEPT, (size + 1) * ENDS_KEPT):
            score = self.ends[at].score
            score += self.edge_weight * self.scores.pair(self.ends[at].word, EDGE_WORD)
            if score > best:
                best = score
                self.last = at
        return best

    cdef inline void add_listed(self, Py_ssize_t start) noexcept nogil:
        cdef const Prefix* prefix = self.trie.prefixes
        cdef const WordEnd* before = self.ends + start * ENDS_KEPT
        cdef Py_ssize_t end
        cdef int letter, variant, rank, chosen
        cdef int32_t word
        cdef float score, best
        for end in range(start + 1, self.text.shape[0] + 1):
            letter = self.plain[end - 1]
            if letter >= self.alphabet or not ((prefix.letters >> letter) & 1):
                break
            prefix = self.trie.prefixes + child_of(prefix, letter)
            for variant in range(2):
                word = prefix.words[variant]
                best = -INFINITY
                chosen = 0
                if word == NO_WORD:
                    break
                for rank in range(ENDS_KEPT):
                    if before[rank].score < before[0].score - FAR_BEHIND:
                        break
                    score = self.pair_weight * self.scores.pair(before[rank].word, word)
                    if before[rank].score + score > best:
                        best = before[rank].score + score
                        chosen = rank
                if start:
                    best += self.triple_weight * self.scores.triple(
                        self.ends[before[chosen].before].word, before[chosen].word, word
                    )
                best += self.scores.words[word]
                add_end(
                    self.ends + end * ENDS_KEPT, WordEnd(best, word, start * ENDS_KEPT + chosen)
                )
