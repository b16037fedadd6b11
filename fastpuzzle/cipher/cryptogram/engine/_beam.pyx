"""Beam search for the likeliest keys of a cryptogram with spaces.

The cipher words are decided in a fixed order. Each step extends every kept key by each listed word
that fits it, and by "an unlisted word", which settles no letter and is priced by its spelling. A
word's score counts its pairs with the neighbours decided before it. The best `width` keys that are
within a margin of the leader are kept. A step costs O(width * candidates), and stores two numbers
for each kept key.

Symbols found only in unlisted words get their letters last, chosen for the likeliest spelling.
Each open symbol in turn takes the free letter, or swaps with the other open symbol, that raises
the spelling score most. A pass costs O(open symbols * free letters * letters in those words).
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t, uint8_t

from fastpuzzle.cipher._patterns cimport (
    OPEN, CipherWord, Cursor, PatternIndex, next_word, open_cursor, read_key, write_word,
)
from fastpuzzle.cipher.cryptogram.engine._language cimport NO_WORD, Scores
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch

import numpy as np

cdef enum:
    MAX_LINKS = 24
    LOOKBACK = 64  # steps; only a long text has neighbours further back, and it can do without
    SENTENCE_EDGE = 0
    EDGE_STEP = -1

EDGE = EDGE_STEP

# A neighbour of the step's word: an earlier step's, or the edge of a sentence.
cdef struct Link:
    int steps_back
    bint comes_first
    float weight

cdef struct BeamStep:
    CipherWord cipher
    const uint8_t* word
    int length, link_count, reach
    float weight
    float headroom  # about the most that the links can add to a score
    Link links[MAX_LINKS]

cdef struct BeamState:
    uint8_t key[MAX_LETTERS]
    uint64_t used
    float score

# How a kept key arose. `word` is a position in the step's family, and later an id.
cdef struct Backpointer:
    int32_t parent, word

# A key that is offered a place in the next step's beam.
cdef struct Candidate:
    float score
    Backpointer origin


cdef inline void sift_down(Candidate* heap, Py_ssize_t size, Candidate candidate) noexcept nogil:
    """Put a candidate in place of the worst, which is at the root."""
    cdef Py_ssize_t at = 0
    cdef Py_ssize_t child = 1
    while child < size:
        # Add 1 if the right child is the worse. A branch here would be hard to predict.
        child += (child + 1 < size) and (heap[child + 1].score < heap[child].score)
        if heap[child].score >= candidate.score:
            break
        heap[at] = heap[child]
        at = child
        child = 2 * child + 1
    heap[at] = candidate


cdef inline void sift_up(Candidate* heap, Py_ssize_t at, Candidate candidate) noexcept nogil:
    while at and heap[(at - 1) // 2].score > candidate.score:
        heap[at] = heap[(at - 1) // 2]
        at = (at - 1) // 2
    heap[at] = candidate


cdef void* allocate(Py_ssize_t size, list owner) except NULL:
    cdef uint64_t[::1] memory = np.empty(size // 8 + 1, np.uint64)
    owner.append(memory)
    return &memory[0]


@cython.final
cdef class Beam:
    """`plan` lists, for each step: the word's symbols, its weight, and its links.

    A link is (an earlier step or this one or EDGE, whether that word comes first, weight).
    `unlisted` is the price of a word that the model lacks, and `margin` how far a key may fall
    behind the leader. A word is not tried if `headroom` more for each link would not save it.
    """

    cdef Scores scores
    cdef list kept_alive
    cdef BeamStep* steps
    cdef BeamState* states
    cdef BeamState* parents
    cdef Backpointer* history
    cdef Candidate* heap
    cdef Py_ssize_t size, done, capacity, width, kept, offered
    cdef float unlisted, margin, threshold

    def __init__(
        self, PatternIndex index not None, Scores scores not None, list plan not None,
        list starts not None, int width, float unlisted, float margin, float headroom,
    ):
        if not 0 < len(starts) <= width:
            raise ValueError("a beam needs some keys to start from, and room for them")
        self.scores = scores
        self.size = len(plan)
        self.capacity = width
        self.unlisted = unlisted
        self.margin = margin
        self.kept_alive = [index, plan]
        self.steps = <BeamStep*>allocate(self.size * sizeof(BeamStep), self.kept_alive)
        self.states = <BeamState*>allocate(width * sizeof(BeamState), self.kept_alive)
        self.parents = <BeamState*>allocate(width * sizeof(BeamState), self.kept_alive)
        self.history = <Backpointer*>allocate(
            self.size * width * sizeof(Backpointer), self.kept_alive
        )
        self.heap = <Candidate*>allocate(width * sizeof(Candidate), self.kept_alive)
        cdef BeamState* state
        for hints in starts:
            state = &self.states[self.kept]
            read_key(hints, index.alphabet, state.key, &state.used)
            state.score = 0
            self.kept += 1
        cdef Watch watch = Watch()
        cdef bytes word
        cdef Py_ssize_t at
        for at, (word, weight, links) in enumerate(plan):
            index.describe(word, len(word), &self.steps[at].cipher, watch)
            set_step(&self.steps[at], at, word, weight, links, headroom)

    def run(self, Py_ssize_t width, Watch watch not None):
        """Take the remaining steps. After a timeout this can go on, with a smaller width."""
        self.width = min(max(width, 1), self.capacity)
        self.kept = min(self.kept, self.width)
        with nogil:
            while self.done < self.size:
                self.take_step(watch)

    def best(self, Py_ssize_t count):
        """The best keys, each with the steps at which it leaves a word unlisted."""
        cdef Py_ssize_t rank, step, at
        found = []
        for rank in range(min(count, self.kept)):
            unlisted = []
            at = rank
            for step in reversed(range(self.done)):
                if self.history[step * self.capacity + at].word == NO_WORD:
                    unlisted.append(step)
                at = self.history[step * self.capacity + at].parent
            found.append((self.states[rank].key[:MAX_LETTERS], unlisted))
        return found

    cdef int take_step(self, Watch watch) except -1 nogil:
        cdef const BeamStep* step = &self.steps[self.done]
        cdef Backpointer* backpointers = self.history + self.done * self.capacity
        cdef Py_ssize_t at
        cdef Candidate candidate
        cdef BeamState* state
        self.offered = 0
        self.threshold = -INFINITY
        for at in range(self.kept):
            watch.spend(self.extend(step, at))
        self.states, self.parents = self.parents, self.states
        self.kept = 0
        # The heap pops the worst first. The best must lead, to raise the next threshold early.
        for at in reversed(range(self.offered)):
            candidate = self.heap[0]
            sift_down(self.heap, at, self.heap[at])
            if candidate.score < self.threshold:
                continue
            self.kept += 1
            state = &self.states[at]
            backpointers[at] = candidate.origin
            state[0] = self.parents[candidate.origin.parent]
            state.score = candidate.score
            if candidate.origin.word != NO_WORD:
                state.used |= write_word(&step.cipher, candidate.origin.word, state.key)
                backpointers[at].word = step.cipher.family.ids[candidate.origin.word]
        self.done += 1
        return 0

    cdef int64_t extend(self, const BeamStep* step, int32_t parent) noexcept nogil:
        """Offer each way to extend one key. Returns the cost."""
        cdef const BeamState* state = &self.states[parent]
        cdef int32_t recent[LOOKBACK + 1]
        cdef int32_t at = parent
        cdef Py_ssize_t word, back
        cdef int64_t cost = 200 + step.cipher.family.size // 8
        cdef float score
        cdef Cursor cursor
        for back in range(1, step.reach + 1):
            recent[back] = self.history[(self.done - back) * self.capacity + at].word
            at = self.history[(self.done - back) * self.capacity + at].parent
        open_cursor(&cursor, &step.cipher, state.key, state.used)
        while True:
            word = next_word(&cursor)
            if word < 0:
                break
            recent[0] = step.cipher.family.ids[word]
            score = state.score + step.weight * self.scores.words[recent[0]]
            # Words come from the likeliest down, so the rest cannot pass either.
            if score + step.headroom <= self.threshold:
                break
            self.offer(score + pair_scores(self.scores, step, recent), parent, word)
            cost += 50
        score = state.score + step.weight * self.unlisted
        if score > self.threshold:
            score += self.scores.spelling(step.word, step.length, state.key)
            self.offer(score, parent, NO_WORD)
        return cost

    cdef inline void offer(self, float score, int32_t parent, int32_t word) noexcept nogil:
        if score <= self.threshold:
            return
        if self.offered < self.width:
            sift_up(self.heap, self.offered, Candidate(score, Backpointer(parent, word)))
            self.offered += 1
        else:
            sift_down(self.heap, self.offered, Candidate(score, Backpointer(parent, word)))
        self.threshold = max(self.threshold, score - self.margin)
        if self.offered == self.width:
            self.threshold = max(self.threshold, self.heap[0].score)


cdef int set_step(
    BeamStep* step, int at, bytes word, float weight, links, float headroom
) except -1:
    step.word = word
    step.length = len(word)
    step.weight = weight
    step.link_count = step.reach = step.headroom = 0
    cdef int other, steps_back
    for other, comes_first, link_weight in links:
        if step.link_count < MAX_LINKS and (other == EDGE_STEP or 0 <= at - other <= LOOKBACK):
            steps_back = EDGE_STEP if other == EDGE_STEP else at - other
            step.links[step.link_count] = Link(steps_back, comes_first, link_weight)
            step.reach = max(step.reach, steps_back)
            step.headroom += headroom * link_weight
            step.link_count += 1
    return 0


cdef float pair_scores(Scores scores, const BeamStep* step, const int32_t* recent) noexcept nogil:
    cdef const Link* link
    cdef int32_t other
    cdef float total = 0
    cdef int i
    for i in range(step.link_count):
        link = &step.links[i]
        other = SENTENCE_EDGE if link.steps_back == EDGE_STEP else recent[link.steps_back]
        if link.comes_first:
            total += link.weight * scores.pair(other, recent[0])
        else:
            total += link.weight * scores.pair(recent[0], other)
    return total


cdef enum:
    PASSES = 4
    END = 255


cdef float total_spelling(Scores scores, const uint8_t* text, const uint8_t* key) noexcept nogil:
    """The text is words, each after its length, and then END."""
    cdef float total = 0
    while text[0] != END:
        total += scores.spelling(text + 1, text[0], key)
        text += text[0] + 1
    return total


def fill_key(Scores scores not None, bytes partial not None, list words not None):
    """The whole key. The words are strings of symbols."""
    cdef uint8_t key[MAX_LETTERS]
    cdef uint64_t taken
    read_key(partial, scores.alphabet, key, &taken)
    joined = b"".join(words)
    if max(joined, default=0) >= MAX_LETTERS or max(map(len, words), default=0) >= END:
        raise ValueError("not cipher words")
    cdef bytes text = b"".join([bytes([len(word)]) + word for word in words]) + bytes([END])
    unsettled = [symbol for symbol in set(joined) if key[symbol] == OPEN]
    cdef bytes symbols = bytes(sorted(unsettled, key=joined.count, reverse=True))
    cdef const uint8_t* packed = text
    cdef const uint8_t* open_symbols = symbols
    cdef int count = len(symbols)
    cdef int _
    cdef Py_ssize_t cost = 200 * len(text)
    cdef Watch watch = Watch()
    with nogil:
        for _ in range(PASSES):
            watch.spend(count * cost)
            if not improve(scores, packed, open_symbols, count, key, taken):
                break
    return key[:MAX_LETTERS]


cdef bint improve(
    Scores scores, const uint8_t* text, const uint8_t* symbols, int count, uint8_t* key,
    uint64_t taken,
) noexcept nogil:
    """One pass over the open symbols. Returns whether any letter changed."""
    cdef int i, letter, chosen
    cdef uint8_t old
    cdef float score, best
    cdef bint changed = False
    for i in range(count):
        old = chosen = key[symbols[i]]
        best = -INFINITY if old == OPEN else total_spelling(scores, text, key)
        for letter in range(scores.alphabet):
            if (taken >> letter) & 1:
                continue
            # A symbol without a letter has none to give in exchange.
            if old == OPEN and find_symbol(symbols, count, key, letter) >= 0:
                continue
            assign(symbols, count, key, i, letter)
            score = total_spelling(scores, text, key)
            assign(symbols, count, key, i, old)
            if score > best:
                best = score
                chosen = letter
        assign(symbols, count, key, i, chosen)
        if chosen != old:
            changed = True
    return changed


cdef int find_symbol(
    const uint8_t* symbols, int count, const uint8_t* key, int letter
) noexcept nogil:
    """The position in `symbols` of the one that has a letter, or -1."""
    cdef int i
    for i in range(count):
        if key[symbols[i]] == letter:
            return i
    return -1


cdef void assign(const uint8_t* symbols, int count, uint8_t* key, int i, int letter) noexcept nogil:
    """Give symbol i a letter, and its old one to whichever open symbol had that."""
    cdef int other = -1 if letter == OPEN else find_symbol(symbols, count, key, letter)
    if other >= 0:
        key[symbols[other]] = key[symbols[i]]
    key[symbols[i]] = letter
