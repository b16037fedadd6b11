"""Scores a text, spaced or not, under a complete key, and improves that key.

To improve a key, a pass tries each other letter for each symbol: O(symbols * letters) scores.

A text without spaces is split into its likeliest words, by dynamic programming.
Each position keeps the few best ways to end a word there, so that word pairs and triples can count.
Any stretch may be an unlisted word, priced by its spelling. The cost is O(letters).
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint64_t, uint8_t

from fastpuzzle.cipher._patterns cimport (
    CipherWord, Cursor, PatternIndex, next_word, open_cursor, read_key,
)
from fastpuzzle.cipher.cryptogram.engine._language cimport (
    NO_WORD, Prefix, Scores, WordTrie, child_of,
)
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
