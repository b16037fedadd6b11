"""Lists the paths of the graph in a KWG word list or a KLV leave file.

A node is 32 bits: 0 to 21 are the position of its first child, or 0 for none; 22 says that it is
the last of its siblings, which lie side by side; 23 that a path ends here; and 24 to 31 are its
tile. Node 0 only points to the first tiles.

Siblings and tails are shared, so a small file can hold billions of paths, and a damaged one a
cycle. The paths are therefore counted first, which visits each list of siblings once.
"""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint8_t
from libc.string cimport memcpy

from fastpuzzle.runtime._limits cimport MAX_WORD_LENGTH
from fastpuzzle.runtime._watch cimport Watch

import numpy as np


cpdef enum:
    IS_LAST = 1 << 22
    ENDS_A_PATH = 1 << 23
    TILE_AT = 24
    PAST_THE_END = 255  # pads a short path

cdef enum:
    CHILD = IS_LAST - 1
    NOT_COUNTED = -1


def list_paths(const uint32_t[::1] nodes not None, int top_tile, int longest, int64_t most):
    """Each path's tiles as a row, in depth-first order. A ValueError says what is wrong."""
    if not (0 <= top_tile < PAST_THE_END and 0 < longest <= MAX_WORD_LENGTH):
        raise ValueError("no graph has such tiles or paths")
    if not nodes.shape[0]:
        raise ValueError("it has no nodes")
    cdef Graph graph = Graph(nodes, top_tile, longest, most)
    cdef uint32_t root = nodes[0] & CHILD
    with nogil:
        graph.count_paths(root, 0)
    result = np.full((graph.counts[root], graph.heights[root]), PAST_THE_END, np.uint8)
    graph.rows = result
    with nogil:
        graph.write_paths(root, 0)
    return result


@cython.final
@cython.internal
cdef class Graph:
    cdef const uint32_t[::1] nodes
    cdef int top_tile, longest
    cdef int64_t most
    cdef Watch watch
    # For a list of siblings, by its first node: its paths, and the length of the longest
    cdef int64_t[::1] counts
    cdef uint8_t[::1] heights
    cdef uint8_t[:, ::1] rows
    cdef Py_ssize_t written
    cdef uint8_t path[MAX_WORD_LENGTH]

    def __init__(self, nodes, int top_tile, int longest, int64_t most):
        self.nodes = nodes
        self.top_tile = top_tile
        self.longest = longest
        self.most = most
        self.watch = Watch()
        self.counts = np.full(len(nodes), NOT_COUNTED, np.int64)
        self.heights = np.zeros(len(nodes), np.uint8)
        self.counts[0] = 0

    cdef int count_paths(self, uint32_t first, int depth) except -1 nogil:
        if first >= self.nodes.shape[0]:
            raise ValueError("a node points past the end")
        if self.counts[first] == NOT_COUNTED and depth < self.longest:
            self.count_siblings(first, depth)
        if self.counts[first] == NOT_COUNTED or depth + self.heights[first] > self.longest:
            with gil:
                raise ValueError(f"it has a cycle, or more than {self.longest} tiles in a row")
        return 0

    cdef int count_siblings(self, uint32_t first, int depth) except -1 nogil:
        cdef int64_t count = 0
        cdef int height = 0
        cdef int previous_tile = -1
        cdef uint32_t node = 0
        cdef Py_ssize_t at = first
        while not node & IS_LAST:
            if at == self.nodes.shape[0]:
                raise ValueError("a node points past the end")
            node = self.nodes[at]
            if not previous_tile < <int>(node >> TILE_AT) <= self.top_tile:
                with gil:
                    raise ValueError(f"its tiles are not among {self.top_tile} letters, in order")
            previous_tile = node >> TILE_AT
            self.watch.spend(20)
            self.count_paths(node & CHILD, depth + 1)
            count += self.counts[node & CHILD] + ((node & ENDS_A_PATH) != 0)
            height = max(height, self.heights[node & CHILD] + 1)
            if count > self.most:
                with gil:
                    raise ValueError(f"it has more entries than the limit of {self.most:,}")
            at += 1
        self.counts[first] = count
        self.heights[first] = height
        return 0

    cdef int write_paths(self, uint32_t first, int depth) except -1 nogil:
        cdef uint32_t node = 0
        cdef Py_ssize_t at = first
        if not self.counts[first]:
            return 0
        while not node & IS_LAST:
            node = self.nodes[at]
            self.path[depth] = node >> TILE_AT
            if node & ENDS_A_PATH:
                memcpy(&self.rows[self.written, 0], self.path, depth + 1)
                self.written += 1
            self.watch.spend(20)
            self.write_paths(node & CHILD, depth + 1)
            at += 1
        return 0
