"""Runs one search over many racks, for the best move of each or for lists of moves.

A board that serves several racks in a row is loaded once.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcmp

from fastpuzzle.boards.leaves._table cimport LeaveTable
from fastpuzzle.boards.search._keys cimport Found
from fastpuzzle.boards.search._slots cimport ANYWHERE, Query, SlotSearch

import numpy as np

cdef enum:
    FIRST_CAPACITY = 1 << 12
    MOVES_AT_ONCE = 1 << 18


@cython.final
cdef class RackBatch:
    """A row for each rack. `boards` has one board's cells, or one's for each."""

    def __init__(
        self, CodedRules rules not None, const uint8_t[::1] boards not None,
        const uint8_t[:, ::1] racks not None,
    ):
        area = rules.height * rules.width
        self.board_step = 0 if boards.shape[0] == area else area
        rules.check_boards(boards, racks.shape[0] if self.board_step else 1)
        rules.multisets.check_racks(racks, rules.rack_size)
        if not 0 < racks.shape[1] <= rules.rack_size:
            raise ValueError("the racks are too narrow or too wide")
        self.rules = rules
        self.boards = boards
        self.racks = racks
        self.width = racks.shape[1]


def find_best(
    SlotSearch search not None, RackBatch batch not None, LeaveTable leaves,
    Found[::1] out not None, bint exchanges, int fewest_tiles,
):
    """Write each rack's first move."""
    if out.shape[0] != batch.racks.shape[0]:
        raise ValueError("each rack needs a place for its move")
    prepare(search, batch, leaves)
    search.query = Query(1, fewest_tiles, ANYWHERE, ANYWHERE, exchanges)
    cdef Py_ssize_t i
    with nogil:
        for i in range(out.shape[0]):
            search_rack(search, batch, leaves, i)
            out[i] = search.ranking.first()


def list_moves(
    SlotSearch search not None, RackBatch batch not None, LeaveTable leaves, Py_ssize_t top,
    bint exchanges, Py_ssize_t most,
):
    """The keys and scores of the moves of the first racks, and how many each of those has.

    It stops once it has many, so that the caller can add them up. One rack with more than `most`
    raises TooManyMoves.
    """
    prepare(search, batch, leaves)
    search.query = Query(top, 1, ANYWHERE, ANYWHERE, exchanges)
    search.ranking.most = most
    cdef int64_t[::1] counts = np.zeros(batch.racks.shape[0], np.int64)
    cdef uint64_t[::1] keys = np.empty(FIRST_CAPACITY, np.uint64)
    cdef int64_t[::1] scores = np.empty(FIRST_CAPACITY, np.int64)
    cdef Py_ssize_t done = 0
    cdef Py_ssize_t total = 0
    cdef Py_ssize_t i, count
    with nogil:
        while done < counts.shape[0] and total < MOVES_AT_ONCE:
            search_rack(search, batch, leaves, done)
            count = search.ranking.count
            if total + count > keys.shape[0]:
                with gil:
                    keys = enlarged(keys.base[:total], total + count + MOVES_AT_ONCE)
                    scores = enlarged(scores.base[:total], total + count + MOVES_AT_ONCE)
            for i in range(count):
                keys[total + i] = search.ranking.found[i].key
                scores[total + i] = search.ranking.found[i].score
            total += count
            counts[done] = count
            done += 1
    search.ranking.release()
    return keys.base[:total], scores.base[:total], counts.base[:done]


cdef object enlarged(object array, Py_ssize_t size):
    larger = np.empty(size, array.dtype)
    larger[:len(array)] = array
    return larger


cdef int prepare(SlotSearch search, RackBatch batch, LeaveTable leaves) except -1:
    if batch.rules is not search.rules:
        raise ValueError("the racks are of other rules")
    if leaves is not None:
        leaves.check_rules(search.rules)
    if search.rules.multisets.most_blanks(batch.racks):
        search.words.prepare_blanks()
    return 0


cdef inline int search_rack(
    SlotSearch search, RackBatch batch, LeaveTable leaves, Py_ssize_t i
) except -1 nogil:
    """The racks must come in order, from the first."""
    if i == 0 or not shares_next_board(batch, i - 1):
        if shares_next_board(batch, i):
            search.position.load(batch.board(i))
        else:
            search.position.load_for_rack(batch.board(i), batch.rack(i), batch.width)
    return search.run(search.position, batch.rack(i), batch.width, leaves)


cdef inline bint shares_next_board(RackBatch batch, Py_ssize_t i) noexcept nogil:
    if i + 1 == batch.racks.shape[0]:
        return False
    return memcmp(batch.board(i), batch.board(i + 1), batch.board_step) == 0
