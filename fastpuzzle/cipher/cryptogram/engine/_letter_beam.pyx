"""Beam search for the keys of a text without spaces, a letter at a time.

A state is a partial key, the start of a word in the trie, and the word before. Each step goes on
with that word or begins another, listed or not. States are compared by their score so far, plus a
share of what letter trigrams say of the text ahead, as far as their keys decode it. A step costs
O(width), or O(width * letters * occurrences) if its symbol is new. Memory is O(width).
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint64_t, uint8_t
from libc.string cimport memset

from fastpuzzle.cipher._patterns cimport OPEN, read_key
from fastpuzzle.cipher.cryptogram.engine._language cimport (
    NO_WORD, Prefix, Scores, WordTrie, child_of,
)
from fastpuzzle.runtime._bits cimport lowest_bit
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch

import zlib

import numpy as np

cdef enum:
    EDGE_WORD = 0
    # Where a state is, if not at a prefix in the trie.
    UNLISTED_START = -1
    UNLISTED = -2
    CANDIDATES_PER_STATE = 4
    BINS = 1024
    NO_SYMBOL = MAX_LETTERS  # stands before the text

# How a state has read the text so far.
cdef struct Parse:
    float score
    float ahead  # the trigrams' estimate for the rest of the text
    int32_t prefix, word_before

cdef struct LetterState:
    uint8_t key[MAX_LETTERS + 1]  # with the alphabet's size for a letter that is not known
    uint64_t used, key_hash
    Parse parse

cdef struct LetterCandidate:
    Parse parse
    int32_t parent, letter


@cython.final
cdef class LetterBeam:
    """`trigrams[a, b, c]` is the score of a letter after two, times its share in a comparison.

    Its last index stands for a letter that is not known. No state falls `margin` behind the leader.
    """

    cdef WordTrie trie
    cdef Scores scores
    cdef const float[:, :, ::1] trigrams
    cdef const uint8_t[::1] text
    cdef int32_t[::1] touched, slots
    cdef LetterState* states
    cdef LetterState* parents
    cdef LetterCandidate* candidates
    cdef object memory
    cdef Py_ssize_t width, kept, offered, touched_count
    cdef float unlisted, margin, threshold, leader

    def __init__(
        self, WordTrie trie not None, Scores scores not None, trigrams not None, int width,
        float unlisted, float margin,
    ):
        fits = trigrams.shape == (trie.alphabet + 1,) * 3 and 0 < trie.alphabet <= scores.alphabet
        if width < 1 or not fits:
            raise ValueError("no such beam")
        self.trie = trie
        self.scores = scores
        self.trigrams = trigrams
        self.width = width
        self.unlisted = unlisted
        self.margin = margin
        cdef Py_ssize_t room = CANDIDATES_PER_STATE * width + 4 * MAX_LETTERS
        cdef uint64_t[::1] states = np.empty(2 * width * sizeof(LetterState) // 8, np.uint64)
        cdef int32_t[::1] candidates = np.empty(room * sizeof(LetterCandidate) // 4, np.int32)
        self.memory = (states, candidates)
        self.candidates = <LetterCandidate*>&candidates[0]
        self.states = <LetterState*>&states[0]
        self.parents = <LetterState*>&states[0] + width
        self.slots = np.empty(2 << width.bit_length(), np.int32)

    def run(self, bytes text not None, list starts not None, bint at_word, Watch watch not None):
        """Read a text from each of some keys. Unless `at_word`, it may begin inside a word."""
        if not text or max(text) >= MAX_LETTERS or not starts:
            raise ValueError("not a text of symbols")
        self.text = bytes([NO_SYMBOL] * 2) + text
        self.touched = np.empty(len(text), np.int32)
        self.kept = 0
        for hints in starts[:(self.width + 1) // 2]:
            self.add_start(hints, 0, EDGE_WORD if at_word else NO_WORD)
            if not at_word and self.kept < self.width:
                self.add_start(hints, UNLISTED, NO_WORD)
        cdef Py_ssize_t at
        with nogil:
            for at in range(2, self.text.shape[0]):
                self.take_step(at, watch)

    def best(self, Py_ssize_t count):
        """The keys of the leading states."""
        order = np.argsort([-self.states[i].parse.score for i in range(self.kept)], kind="stable")
        cdef Py_ssize_t at
        keys = {}
        for at in order:
            keys[self.states[at].key[:MAX_LETTERS]] = None
            if len(keys) == count:
                break
        opened = bytes.maketrans(bytes([self.trie.alphabet]), bytes([OPEN]))
        return [key.translate(opened) for key in keys]

    cdef int add_start(self, bytes hints, int32_t prefix, int32_t word_before) except -1:
        cdef LetterState* state = &self.states[self.kept]
        cdef Py_ssize_t at
        read_key(hints, self.trie.alphabet, state.key, &state.used)
        state.key[NO_SYMBOL] = OPEN
        state.key_hash = zlib.crc32(hints)
        for at in range(MAX_LETTERS + 1):
            state.key[at] = min(state.key[at], self.trie.alphabet)
        state.parse = Parse(0, 0, prefix, word_before)
        for at in range(2, self.text.shape[0]):
            state.parse.ahead += self.trigram(state.key, at)
        self.kept += 1
        return 0

    cdef inline float trigram(self, const uint8_t* key, Py_ssize_t at) noexcept nogil:
        return self.trigrams[key[self.text[at - 2]], key[self.text[at - 1]], key[self.text[at]]]

    cdef int take_step(self, Py_ssize_t at, Watch watch) except -1 nogil:
        cdef int symbol = self.text[at]
        cdef Py_ssize_t i
        self.touched_count = 0
        for i in range(at + 1, self.text.shape[0]):
            if symbol == self.text[i] or symbol == self.text[i - 1] or symbol == self.text[i - 2]:
                self.touched[self.touched_count] = i
                self.touched_count += 1
        self.offered = 0
        self.threshold = -INFINITY
        self.leader = -INFINITY
        for i in range(self.kept):
            watch.spend(self.extend(i, at))
            if self.offered > CANDIDATES_PER_STATE * self.width:
                self.drop_worst(2 * self.width)
        self.drop_worst(self.width)
        self.states, self.parents = self.parents, self.states
        self.take_candidates(symbol)
        return 0

    cdef Py_ssize_t extend(self, int32_t parent, Py_ssize_t at) noexcept nogil:
        """Offer each way for one state to read the next symbol. Returns the cost."""
        cdef LetterState* state = &self.states[parent]
        cdef Parse parse = state.parse
        cdef const Prefix* root = self.trie.prefixes
        cdef const Prefix* prefix = root + max(parse.prefix, 0)
        cdef int symbol = self.text[at]
        cdef int alphabet = self.trie.alphabet
        cdef int edge = self.scores.alphabet
        cdef int letter
        cdef int known = state.key[symbol]  # `alphabet` if the symbol has no letter yet
        cdef int a = state.key[self.text[at - 2]]  # a and b are the two letters before
        cdef int b = state.key[self.text[at - 1]]
        cdef int32_t word = parse.word_before
        cdef int32_t child
        cdef float ended = -INFINITY
        cdef float ahead, score
        cdef uint64_t letters = 1ULL << (known % 64)
        a = a if a < alphabet else edge + 1
        if parse.prefix == UNLISTED_START:
            a = edge
        b = b if b < alphabet else edge + 1
        if parse.prefix < 0:
            ended = parse.score + self.scores.letters[a, b, edge]
            word = NO_WORD
        elif parse.prefix == 0:
            ended = parse.score
        else:
            ended = self.end_word(prefix, parse, &word)
        parse.ahead -= self.trigram(state.key, at)
        if known == alphabet:
            letters = ~state.used & (~0ULL >> (64 - alphabet))
            if parse.prefix > 0 and ended == -INFINITY:
                letters &= prefix.letters
            parse.ahead -= self.touched_score(state.key)
        while letters:
            letter = lowest_bit(letters)
            ahead = parse.ahead
            letters &= letters - 1
            if known == alphabet:
                state.key[symbol] = letter
                ahead += self.touched_score(state.key)
            if parse.prefix < 0:
                score = parse.score + self.scores.letters[a, b, letter]
                self.offer(Parse(score, ahead, UNLISTED, NO_WORD), parent, letter)
            elif parse.prefix and ((prefix.letters >> letter) & 1):
                child = child_of(prefix, letter)
                score = parse.score + root[child].mass - prefix.mass
                self.offer(Parse(score, ahead, child, parse.word_before), parent, letter)
            if (root.letters >> letter) & 1:
                child = child_of(root, letter)
                self.offer(Parse(ended + root[child].mass, ahead, child, word), parent, letter)
            score = ended + self.unlisted + self.scores.letters[edge, edge, letter]
            self.offer(Parse(score, ahead, UNLISTED_START, NO_WORD), parent, letter)
        state.key[symbol] = known
        if known == alphabet:
            return 100 + 20 * self.touched_count
        return 100

    cdef inline float end_word(
        self, const Prefix* prefix, Parse parse, int32_t* word
    ) noexcept nogil:
        """The score if the word ends at a prefix, which may be minus infinity."""
        cdef float best = -INFINITY
        cdef float score
        cdef int variant
        for variant in range(2):
            if prefix.words[variant] != NO_WORD:
                score = self.scores.words[prefix.words[variant]]
                score += self.scores.pair(parse.word_before, prefix.words[variant])
                if score > best:
                    best = score
                    word[0] = prefix.words[variant]
        return parse.score - prefix.mass + best

    cdef inline float touched_score(self, const uint8_t* key) noexcept nogil:
        """The total score of the trigrams ahead that hold this step's symbol."""
        cdef Py_ssize_t i
        cdef float total = 0
        for i in range(self.touched_count):
            total += self.trigram(key, self.touched[i])
        return total

    cdef inline void offer(self, Parse parse, int32_t parent, int letter) noexcept nogil:
        cdef float estimate = parse.score + parse.ahead
        self.candidates[self.offered] = LetterCandidate(parse, parent, letter)
        # It is always written, and counted only if good enough, to save an unpredictable branch.
        self.offered += estimate > self.threshold
        if estimate > self.leader:
            self.leader = estimate
            self.threshold = max(self.threshold, estimate - self.margin)

    cdef void drop_worst(self, Py_ssize_t most) noexcept nogil:
        """Keep the best `most` candidates, by a histogram of how far behind they are."""
        cdef int32_t counts[BINS + 1]
        cdef Py_ssize_t kept = 0
        cdef Py_ssize_t room = most
        cdef Py_ssize_t i
        cdef int last = 0
        cdef int behind
        memset(counts, 0, sizeof(counts))
        for i in range(self.offered):
            counts[self.bin_of(i)] += 1
        while last < BINS - 1 and counts[last] < room:
            room -= counts[last]
            last += 1
        # Keep the bins before `last`, and what fits of that one, without an unpredictable branch.
        for i in range(self.offered):
            behind = self.bin_of(i)
            self.candidates[kept] = self.candidates[i]
            room -= behind == last
            kept += (behind < last) | ((behind == last) & (room >= 0))
        self.offered = kept
        self.threshold = max(self.threshold, self.leader - (last + 1) * self.margin / BINS)

    cdef inline int bin_of(self, Py_ssize_t candidate) noexcept nogil:
        cdef float behind = self.leader - self.candidates[candidate].parse.score
        behind -= self.candidates[candidate].parse.ahead
        return <int>max(min(behind * (BINS / self.margin), <float>BINS), <float>0)

    cdef void take_candidates(self, int symbol) noexcept nogil:
        """Make the new states. Of those with the same key at the same prefix, the best stays."""
        cdef size_t mask = 1
        cdef size_t slot
        cdef uint64_t key_hash, state_hash
        cdef const LetterCandidate* candidate
        cdef LetterState* state
        cdef Py_ssize_t i
        while mask < 2 * <size_t>self.offered:
            mask = 2 * mask + 1
        memset(&self.slots[0], 0, (mask + 1) * sizeof(int32_t))
        self.kept = 0
        for i in range(self.offered):
            candidate = &self.candidates[i]
            key_hash = self.parents[candidate.parent].key_hash + candidate.letter + 1
            key_hash *= 0x9E3779B97F4A7C15ULL
            key_hash ^= key_hash >> 32
            state_hash = (key_hash + <uint64_t>candidate.parse.prefix) * 0x9E3779B97F4A7C15ULL
            slot = (state_hash >> 40) & mask
            while self.slots[slot]:
                state = &self.states[self.slots[slot] - 1]
                if state.key_hash == key_hash and state.parse.prefix == candidate.parse.prefix:
                    if candidate.parse.score > state.parse.score:
                        state.parse = candidate.parse
                    break
                slot = (slot + 1) & mask
            else:  # The probe reached an empty slot, so the state is new.
                state = &self.states[self.kept]
                state[0] = self.parents[candidate.parent]
                state.key[symbol] = candidate.letter
                state.key_hash = key_hash
                state.parse = candidate.parse
                state.used |= 1ULL << candidate.letter
                self.kept += 1
                self.slots[slot] = self.kept
