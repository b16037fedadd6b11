"""The language model as the searches read it.

It has scores in nats for words, for their pairs and triples, and for an unlisted word's spelling.
Pairs and triples share a hash table of four-byte entries: a fingerprint and a score. Spellings are
scored by letter trigrams counted from the words, with two more symbols: the edge of a word, and a
letter that is not yet known.

For texts without spaces, the words are also a trie. Building it is linear in their letters.
"""

cimport cython
from libc.math cimport exp, log
from libc.stdint cimport int8_t, uint16_t, uint8_t

from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.words._coded cimport CodedWords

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


# A prefix while the trie grows. Its children are a list, in the order of their letters.
cdef struct DraftNode:
    int32_t first_child, next_sibling
    int32_t words[2]
    float probability
    uint8_t letter


@cython.final
cdef class WordTrie:
    """`words` must be sorted, the likeliest first. A code from `alphabet` up is skipped."""

    def __init__(self, CodedWords words not None, const float[::1] scores not None, int alphabet):
        if words.count != scores.shape[0] or not 0 <= alphabet <= MAX_LETTERS:
            raise ValueError("each word needs a score")
        self.alphabet = alphabet
        # Pages that are never written cost no memory.
        cdef size_t most = words.starts[words.count] + 1
        cdef int32_t[::1] buffer = np.empty(most * sizeof(DraftNode) // 4, np.int32)
        cdef DraftNode* drafts = <DraftNode*>&buffer[0]
        cdef Watch watch = Watch()
        cdef Py_ssize_t count
        with nogil:
            count = grow(drafts, words, scores, alphabet, watch)
        cdef uint64_t[::1] memory = np.zeros(count * sizeof(Prefix) // 8, np.uint64)
        cdef int32_t[::1] order = np.zeros(count, np.int32)
        self.memory = memory
        self.prefixes = <Prefix*>&memory[0]
        with nogil:
            lay_out(drafts, order, <Prefix*>&memory[0], watch)


cdef Py_ssize_t grow(
    DraftNode* drafts, CodedWords words, const float[::1] scores, int alphabet, Watch watch
) except -1 nogil:
    cdef Py_ssize_t count = 1
    cdef Py_ssize_t word, i
    cdef DraftNode* at
    cdef int32_t* link
    cdef float probability
    start_draft(drafts, 0, 0)
    for word in range(words.count):
        watch.spend(300)
        at = drafts
        probability = exp(scores[word])
        for i in range(words.starts[word], words.starts[word + 1]):
            if words.codes[i] >= alphabet:
                continue
            link = &at.first_child
            while link[0] and drafts[link[0]].letter < words.codes[i]:
                link = &drafts[link[0]].next_sibling
            if not link[0] or drafts[link[0]].letter != words.codes[i]:
                start_draft(drafts + count, words.codes[i], link[0])
                link[0] = count
                count += 1
            at = drafts + link[0]
            at.probability += probability
        if at != drafts and at.words[1] == NO_WORD:
            if at.words[0] == NO_WORD:
                at.words[0] = word
            else:
                at.words[1] = word
    return count


cdef inline void start_draft(DraftNode* draft, int letter, int32_t next_sibling) noexcept nogil:
    draft.first_child = 0
    draft.next_sibling = next_sibling
    draft.probability = 0
    draft.letter = letter
    draft.words[0] = draft.words[1] = NO_WORD


cdef int lay_out(
    const DraftNode* drafts, int32_t[::1] order, Prefix* prefixes, Watch watch
) except -1 nogil:
    """Breadth first, so that each prefix's children stand together."""
    cdef Py_ssize_t count = 1
    cdef Py_ssize_t at
    cdef const DraftNode* draft
    cdef int32_t child
    for at in range(order.shape[0]):
        watch.spend(100)
        draft = drafts + order[at]
        prefixes[at].children = count
        prefixes[at].mass = log(draft.probability) if at else 0
        prefixes[at].words[0] = draft.words[0]
        prefixes[at].words[1] = draft.words[1]
        child = draft.first_child
        while child:
            prefixes[at].letters |= 1ULL << drafts[child].letter
            order[count] = child
            child = drafts[child].next_sibling
            count += 1
    return 0


def count_running_trigrams(
    CodedWords words not None, const int32_t[::1] text not None, int alphabet
):
    """The letter trigrams of some words, written one after another without spaces."""
    words.check_ids(text)
    counts = np.zeros((alphabet,) * 3)
    cdef double[:, :, ::1] view = counts
    cdef Py_ssize_t at, i
    cdef int a = 0, b = 0
    with nogil:
        for at in range(text.shape[0]):
            for i in range(words.starts[text[at]], words.starts[text[at] + 1]):
                if words.codes[i] < alphabet:
                    view[a, b, words.codes[i]] += 1
                    a, b = b, words.codes[i]
    return counts
