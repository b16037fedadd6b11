# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False
"""The usual compiled method, as a yardstick: walk a trie, and spend a blank when a letter is gone.

A node's edges lie side by side. The racks come ready as bytes, and the output is ready too.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

import itertools

import numpy as np

cdef enum:
    BLANK = 26
    IS_WORD = 1 << 5
    IS_LAST = 1 << 6
    CHILD_SHIFT = 7

cdef struct Walk:
    const uint32_t* edges
    const int32_t* words
    int32_t* out
    int held[BLANK + 1]


def build(lexicon, longest=7):
    """The edges of the words that are short enough, and the id of the word that each ends."""
    edges, ids = [0], [0]

    def add(entries, depth):
        longer = (entry for entry in entries if len(entry[1]) > depth)
        groups = [list(group) for _, group in itertools.groupby(longer, lambda e: e[1][depth])]
        first = len(edges)
        edges.extend([0] * len(groups))
        ids.extend([group[0][0] for group in groups])
        for at, group in enumerate(groups, first):
            word = group[0][1]
            is_last = at == first + len(groups) - 1
            flags = IS_WORD * (len(word) == depth + 1) + IS_LAST * is_last
            edges[at] = add(group, depth + 1) << CHILD_SHIFT | flags | ord(word[depth]) - ord("a")
        return first if groups else 0

    add([entry for entry in enumerate(lexicon) if len(entry[1]) <= longest], 0)
    return np.array(edges, np.uint32), np.array(ids, np.int32)


cdef void descend(Walk* walk, uint32_t at) noexcept nogil:
    cdef uint32_t edge = 0, tile
    while not edge & IS_LAST:
        edge = walk.edges[at]
        tile = edge & 31 if walk.held[edge & 31] else BLANK
        if walk.held[tile]:
            if edge & IS_WORD:
                walk.out[0] = walk.words[at]
                walk.out += 1
            if edge >> CHILD_SHIFT:
                walk.held[tile] -= 1
                descend(walk, edge >> CHILD_SHIFT)
                walk.held[tile] += 1
        at += 1


def search(
    const uint32_t[::1] edges, const int32_t[::1] words, const uint8_t[:, ::1] racks,
    int32_t[::1] ids, int64_t[::1] offsets,
):
    cdef Walk walk
    cdef Py_ssize_t rack, i
    walk.edges, walk.words, walk.out = &edges[0], &words[0], &ids[0]
    for rack in range(racks.shape[0]):
        for i in range(BLANK + 1):
            walk.held[i] = 0
        for i in range(racks.shape[1]):
            walk.held[BLANK if racks[rack, i] == c'?' else racks[rack, i] - c'a'] += 1
        descend(&walk, 1)
        offsets[rack + 1] = walk.out - &ids[0]


def job(lexicon, racks, total):
    """A call that gives the ids and the offsets for racks of seven, which make `total` words."""
    ids, offsets = np.zeros(total + 1, np.int32), np.zeros(len(racks) + 1, np.int64)
    arrays = *build(lexicon), np.array(racks, "S7").view(np.uint8).reshape(-1, 7), ids, offsets
    return lambda: search(*arrays) or (ids[:total], offsets)
