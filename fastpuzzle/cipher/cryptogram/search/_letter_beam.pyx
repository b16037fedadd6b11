"""Beam search for the keys of a text without spaces, a letter at a time.

A state is a partial key, the start of a word in the trie, and the word before. Each step goes on
with that word or begins another, listed or not. States are compared by their score so far, plus a
share of what letter trigrams say of the text ahead, as far as their keys decode it. A step costs
O(width), or O(width * letters * occurrences) if its symbol is new. Memory is O(width).
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memset

from fastpuzzle.cipher._patterns cimport OPEN, read_key
from fastpuzzle.cipher.cryptogram.language._scores cimport NO_WORD, Scores
from fastpuzzle.cipher.cryptogram.language._trie cimport Prefix, WordTrie, child_of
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
    OFFERS_PER_STATE = 4
    BINS = 1024
    NO_SYMBOL = MAX_LETTERS  # stands before the text

cdef struct Place:
    float score, ahead
    int32_t prefix, word_before

cdef struct State:
    uint8_t key[MAX_LETTERS + 1]  # with the alphabet's size for a letter that is not known
    uint64_t used, key_hash
    Place place

cdef struct Offer:
    Place place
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
    cdef State* states
    cdef State* parents
    cdef Offer* offers
    cdef object memory
    cdef Py_ssize_t width, kept, offered, touched_count
    cdef float unlisted, margin, bar, leader

    def __init__(
        self, WordTrie trie not None, Scores scores not None, trigrams not None, int width,
        float unlisted, float margin,
    ):
        fits = trigrams.shape == (trie.alphabet + 1,) * 3 and 0 < trie.alphabet <= scores.alphabet
        if width < 1 or not fits:
            raise ValueError("no such beam")
        self.trie, self.scores, self.trigrams, self.width = trie, scores, trigrams, width
        self.unlisted, self.margin = unlisted, margin
        cdef Py_ssize_t room = OFFERS_PER_STATE * width + 4 * MAX_LETTERS
        cdef uint64_t[::1] states = np.empty(2 * width * sizeof(State) // 8, np.uint64)
        cdef int32_t[::1] offers = np.empty(room * sizeof(Offer) // 4, np.int32)
        self.memory, self.offers = (states, offers), <Offer*>&offers[0]
        self.states, self.parents = <State*>&states[0], <State*>&states[0] + width
        self.slots = np.empty(2 << width.bit_length(), np.int32)

    def run(self, bytes text not None, list starts not None, bint at_word, Watch watch not None):
        """Read a text from each of some keys. Unless `at_word`, it may begin inside a word."""
        if not text or max(text) >= MAX_LETTERS or not starts:
            raise ValueError("not a text of symbols")
        self.text, self.touched = bytes([NO_SYMBOL] * 2) + text, np.empty(len(text), np.int32)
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
        order = np.argsort([-self.states[i].place.score for i in range(self.kept)], kind="stable")
        cdef Py_ssize_t at
        keys = {}
        for at in order:
            keys[self.states[at].key[:MAX_LETTERS]] = None
            if len(keys) == count:
                break
        opened = bytes.maketrans(bytes([self.trie.alphabet]), bytes([OPEN]))
        return [key.translate(opened) for key in keys]

    cdef int add_start(self, bytes hints, int32_t prefix, int32_t word_before) except -1:
        cdef State* state = &self.states[self.kept]
        cdef Py_ssize_t at
        read_key(hints, self.trie.alphabet, state.key, &state.used)
        state.key[NO_SYMBOL], state.key_hash = OPEN, zlib.crc32(hints)
        for at in range(MAX_LETTERS + 1):
            state.key[at] = min(state.key[at], self.trie.alphabet)
        state.place = Place(0, 0, prefix, word_before)
        for at in range(2, self.text.shape[0]):
            state.place.ahead += self.trigram(state.key, at)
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
        self.offered, self.bar, self.leader = 0, -INFINITY, -INFINITY
        for i in range(self.kept):
            watch.spend(self.extend(i, at))
            if self.offered > OFFERS_PER_STATE * self.width:
                self.drop_worst(2 * self.width)
        self.drop_worst(self.width)
        self.states, self.parents = self.parents, self.states
        self.take_offers(symbol)
        return 0

    cdef Py_ssize_t extend(self, int32_t parent, Py_ssize_t at) noexcept nogil:
        """Offer each way for one state to read the next symbol. Returns the cost."""
        cdef State* state = &self.states[parent]
        cdef Place place = state.place
        cdef const Prefix* root = self.trie.prefixes
        cdef const Prefix* prefix = root + max(place.prefix, 0)
        cdef int symbol = self.text[at], alphabet = self.trie.alphabet, edge = self.scores.alphabet
        cdef int letter, known = state.key[symbol], a = state.key[self.text[at - 2]]
        cdef int b = state.key[self.text[at - 1]]
        cdef int32_t child, word = place.word_before
        cdef float ahead, score, ended = -INFINITY
        cdef uint64_t letters = 1ULL << known % 64
        a = edge if place.prefix == UNLISTED_START else a if a < alphabet else edge + 1
        b = b if b < alphabet else edge + 1
        if place.prefix < 0:
            ended, word = place.score + self.scores.letters[a, b, edge], NO_WORD
        elif place.prefix == 0:
            ended = place.score
        else:
            ended = self.end_word(prefix, place, &word)
        place.ahead -= self.trigram(state.key, at)
        if known == alphabet:
            letters = ~state.used & (~0ULL >> (64 - alphabet))
            if place.prefix > 0 and ended == -INFINITY:
                letters &= prefix.letters
            place.ahead -= self.touched_score(state.key)
        while letters:
            letter, ahead = lowest_bit(letters), place.ahead
            letters &= letters - 1
            if known == alphabet:
                state.key[symbol] = letter
                ahead += self.touched_score(state.key)
            if place.prefix < 0:
                score = place.score + self.scores.letters[a, b, letter]
                self.offer(Place(score, ahead, UNLISTED, NO_WORD), parent, letter)
            elif place.prefix and prefix.letters >> letter & 1:
                child = child_of(prefix, letter)
                score = place.score + root[child].mass - prefix.mass
                self.offer(Place(score, ahead, child, place.word_before), parent, letter)
            if root.letters >> letter & 1:
                child = child_of(root, letter)
                self.offer(Place(ended + root[child].mass, ahead, child, word), parent, letter)
            score = ended + self.unlisted + self.scores.letters[edge, edge, letter]
            self.offer(Place(score, ahead, UNLISTED_START, NO_WORD), parent, letter)
        state.key[symbol] = known
        return 100 + (known == alphabet) * 20 * self.touched_count

    cdef inline float end_word(
        self, const Prefix* prefix, Place place, int32_t* word
    ) noexcept nogil:
        """The score if the word ends at a prefix, which may be minus infinity."""
        cdef float score, best = -INFINITY
        cdef int variant
        for variant in range(2):
            if prefix.words[variant] != NO_WORD:
                score = self.scores.words[prefix.words[variant]]
                score += self.scores.pair(place.word_before, prefix.words[variant])
                if score > best:
                    best, word[0] = score, prefix.words[variant]
        return place.score - prefix.mass + best

    cdef inline float touched_score(self, const uint8_t* key) noexcept nogil:
        """The trigrams ahead that hold this step's symbol."""
        cdef Py_ssize_t i
        cdef float total = 0
        for i in range(self.touched_count):
            total += self.trigram(key, self.touched[i])
        return total

    cdef inline void offer(self, Place place, int32_t parent, int letter) noexcept nogil:
        cdef float worth = place.score + place.ahead
        self.offers[self.offered] = Offer(place, parent, letter)
        self.offered += worth > self.bar
        if worth > self.leader:
            self.leader, self.bar = worth, max(self.bar, worth - self.margin)

    cdef void drop_worst(self, Py_ssize_t most) noexcept nogil:
        """Keep the best `most` offers, by a histogram of how far behind they are."""
        cdef int32_t counts[BINS + 1]
        cdef Py_ssize_t i, kept = 0, room = most
        cdef int last = 0, behind
        memset(counts, 0, sizeof(counts))
        for i in range(self.offered):
            counts[self.bin_of(i)] += 1
        while last < BINS - 1 and counts[last] < room:
            room -= counts[last]
            last += 1
        for i in range(self.offered):
            behind, self.offers[kept] = self.bin_of(i), self.offers[i]
            room -= behind == last
            kept += (behind < last) | (behind == last) & (room >= 0)
        self.offered = kept
        self.bar = max(self.bar, self.leader - (last + 1) * self.margin / BINS)

    cdef inline int bin_of(self, Py_ssize_t offer) noexcept nogil:
        cdef float behind = self.leader - self.offers[offer].place.score
        behind -= self.offers[offer].place.ahead
        return <int>max(min(behind * (BINS / self.margin), <float>BINS), <float>0)

    cdef void take_offers(self, int symbol) noexcept nogil:
        """Make the new states. Of those with the same key at the same prefix, the best stays."""
        cdef size_t mask = 1, slot
        cdef uint64_t key_hash
        cdef const Offer* offer
        cdef State* state
        cdef Py_ssize_t i
        while mask < 2 * <size_t>self.offered:
            mask = 2 * mask + 1
        memset(&self.slots[0], 0, (mask + 1) * sizeof(int32_t))
        self.kept = 0
        for i in range(self.offered):
            offer = &self.offers[i]
            key_hash = self.parents[offer.parent].key_hash + offer.letter + 1
            key_hash *= 0x9E3779B97F4A7C15ULL
            key_hash ^= key_hash >> 32
            slot = (key_hash + <uint64_t>offer.place.prefix) * 0x9E3779B97F4A7C15ULL >> 40 & mask
            while self.slots[slot]:
                state = &self.states[self.slots[slot] - 1]
                if state.key_hash == key_hash and state.place.prefix == offer.place.prefix:
                    if offer.place.score > state.place.score:
                        state.place = offer.place
                    break
                slot = (slot + 1) & mask
            else:
                state = &self.states[self.kept]
                state[0] = self.parents[offer.parent]
                state.key[symbol], state.key_hash, state.place = offer.letter, key_hash, offer.place
                state.used |= 1ULL << offer.letter
                self.kept += 1
                self.slots[slot] = self.kept
