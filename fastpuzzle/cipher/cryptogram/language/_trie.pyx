"""A model's words as a trie, for texts without spaces. Building it is linear in their letters."""

cimport cython
from libc.math cimport exp, log
from libc.stdint cimport uint8_t

from fastpuzzle.cipher.cryptogram.language._scores cimport NO_WORD
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.words._coded cimport CodedWords

import numpy as np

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
