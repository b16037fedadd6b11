"""The order of moves: their keys, and the ranking that keeps the best.

A key is a move in 64 bits. Searches sort by it, and large results store only it.
Of two moves with one score, that with the smaller key comes first. A key names its word by id, so
with its word list, board and rack it expands to the packed move.

A ranking keeps the best of the moves that a search offers, in order and each once.
A few are kept sorted by insertion. More are collected, and merge-sorted whenever there are twice as
many as are wanted. Either way `floor` rises as moves come in, so that the search can prune.
"""

cimport cython
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memmove

from fastpuzzle.boards.model._move cimport (
    EXCHANGE, PLACEMENT, PLAYED_THROUGH, add_exchanged, packed, square_of,
)
from fastpuzzle.boards.model._rules cimport AS_BLANK, EMPTY, MAX_RACK_SIZE, sort_rack
from fastpuzzle.runtime._bits cimport count_bits

import numpy as np

from fastpuzzle.errors import InputError

FOUND = np.dtype([("equity", np.float64), ("score", np.int64), ("key", np.uint64)])


def damaged():
    """The error for a key that does not expand, which only a pickle can bring."""
    return InputError("The saved moves are damaged: one does not fit its board and its word list.")


def expanded(
    list keys not None, CodedWords words not None, CodedRules rules not None, bytes cells not None,
    bytes rack not None,
):
    """The PackedMove of each key."""
    cdef MoveData move
    rules.check_board(cells)
    rules.check_rack(rack)
    moves = []
    for key in keys:
        if not expand(key, words, rules, cells, rack, len(rack), &move):
            raise damaged()
        moves.append(packed(&move))
    return moves


def word_ids(const uint64_t[:] keys not None):
    """The id of each key's word, or -1 if it has none."""
    cdef int32_t[::1] ids = np.empty(keys.shape[0], np.int32)
    cdef Py_ssize_t i
    with nogil:
        for i in range(keys.shape[0]):
            ids[i] = word_in(keys[i]) if field(keys[i], 0, BLANKS_AT) else -1
    return ids.base


def tile_counts(const uint64_t[:] keys not None):
    """How many tiles each key lays or exchanges."""
    cdef int32_t[::1] counts = np.empty(keys.shape[0], np.int32)
    cdef Py_ssize_t i
    with nogil:
        for i in range(keys.shape[0]):
            if keys[i] >> EXCHANGE_AT:
                counts[i] = count_bits(field(keys[i], BLANKS_AT, BLANK_COUNT_AT))
            else:
                counts[i] = field(keys[i], 0, BLANKS_AT)
    return counts.base


cdef bint expand(
    uint64_t key, CodedWords words, CodedRules rules, const uint8_t* board, const uint8_t* rack,
    int width, MoveData* move,
) noexcept nogil:
    """Returns False if the key is not of these words and rules."""
    cdef uint64_t marks = field(key, BLANKS_AT, BLANK_COUNT_AT)
    cdef uint8_t tiles[MAX_RACK_SIZE]
    cdef int at, cell
    move.down = field(key, DOWN_AT, EXCHANGE_AT)
    move.row = field(key, ROW_AT, DOWN_AT)
    move.column = field(key, COLUMN_AT, ROW_AT)
    move.length = 0
    move.tile_count = 0
    if key >> EXCHANGE_AT:
        move.kind = EXCHANGE
        for at in range(sort_rack(rack, width, tiles)):
            if (marks >> at) & 1:
                add_exchanged(move, tiles[at], rules.blank)
        return True
    move.kind = PLACEMENT
    move.length = field(key, LENGTH_AT, COLUMN_AT)
    cdef int word_id = word_in(key)
    if word_id >= words.count or words.sizes[word_id] != move.length or not move.length:
        return False
    if move.row + move.down * (move.length - 1) >= rules.height:
        return False
    if move.column + (1 - move.down) * (move.length - 1) >= rules.width:
        return False
    cdef const uint8_t* word = words.codes + words.starts[word_id]
    for at in range(move.length):
        cell = board[square_of(move, at, rules.width)]
        if cell == EMPTY:
            move.cells[at] = word[at] + AS_BLANK * ((marks >> move.tile_count) & 1)
            move.tile_count += 1
        else:
            move.cells[at] = cell + PLAYED_THROUGH
    return True


cdef enum:
    MOST_INSERTED = 32
    FIRST_RUN = 4  # moves that the merge sort first orders by insertion
    MERGED_AT_ONCE = 1 << 16
    LASTING_CAPACITY = 1 << 16


class TooManyMoves(Exception):
    pass


@cython.final
cdef class Ranking:
    """`found` has room for `capacity` moves, and half as many again for the sort."""

    def __init__(self, Watch watch not None):
        self.watch = watch
        self.most = PY_SSIZE_T_MAX

    def __dealloc__(self):
        free(self.found)

    cdef void start(self, Py_ssize_t top) noexcept nogil:
        self.top = top
        self.count = 0
        self.floor = -INFINITY

    cdef int add(self, Found move) except -1 nogil:
        if move.equity < self.floor:
            return 0
        if self.count == self.capacity:
            grow(self)
        if 0 < self.top <= MOST_INSERTED:
            insert(self, move)
            return 0
        self.found[self.count] = move
        self.count += 1
        if self.top != ALL_MOVES and self.count >= 2 * self.top:
            self.finish()
        return 0

    cdef int finish(self) except -1 nogil:
        """Leave just the wanted moves in `found`, in order."""
        if 0 < self.top <= MOST_INSERTED or not self.count:
            return 0
        merge_sort(self.found, self.found + self.capacity, self.count, self.watch)
        cdef Py_ssize_t kept = 1
        cdef Py_ssize_t i
        for i in range(1, self.count):
            self.found[kept] = self.found[i]
            kept += self.found[kept].key != self.found[kept - 1].key
        self.count = kept
        cut_to_top(self)
        return 0

    cdef void release(self) noexcept nogil:
        """Give a large buffer back, as a pooled search lives long. `most` is lifted too."""
        self.most = PY_SSIZE_T_MAX
        if self.capacity > LASTING_CAPACITY:
            free(self.found)
            self.found = NULL
            self.capacity = 0
            self.count = 0


cdef int grow(Ranking ranking) except -1 nogil:
    if ranking.count > ranking.most:
        ranking.finish()  # which drops any repeats
        if ranking.count > ranking.most:
            raise TooManyMoves
    cdef Py_ssize_t capacity = ranking.capacity + ranking.capacity // 2 + 256
    cdef void* larger = realloc(ranking.found, (capacity + capacity // 2) * sizeof(Found))
    if not larger:
        raise MemoryError
    ranking.found = <Found*>larger
    ranking.capacity = capacity
    return 0


cdef inline void insert(Ranking ranking, Found move) noexcept nogil:
    cdef Found* found = ranking.found
    cdef Py_ssize_t at = ranking.count
    while at > 0 and goes_before(&move, &found[at - 1]):
        at -= 1
    if at > 0 and found[at - 1].key == move.key:
        return
    memmove(found + at + 1, found + at, (ranking.count - at) * sizeof(Found))
    found[at] = move
    ranking.count += 1
    cut_to_top(ranking)


cdef inline void cut_to_top(Ranking ranking) noexcept nogil:
    if 0 < ranking.top <= ranking.count:
        ranking.count = ranking.top
        ranking.floor = ranking.found[ranking.count - 1].equity


cdef int merge_sort(Found* moves, Found* scratch, Py_ssize_t count, Watch watch) except -1 nogil:
    cdef Py_ssize_t i, at
    cdef Found move
    if count <= FIRST_RUN:
        for i in range(1, count):
            move = moves[i]
            at = i
            while at > 0 and goes_before(&move, &moves[at - 1]):
                moves[at] = moves[at - 1]
                at -= 1
            moves[at] = move
        return 0
    cdef Py_ssize_t half = count // 2
    merge_sort(moves, scratch, half, watch)
    merge_sort(moves + half, scratch, count - half, watch)
    if count > MERGED_AT_ONCE:
        watch.spend(100 * count)
    memcpy(scratch, moves, half * sizeof(Found))
    cdef const Found* left = scratch
    cdef const Found* right = moves + half
    cdef Found* out = moves
    cdef bint takes_right
    # The comparisons cannot be predicted, so they move pointers and do not branch.
    while left < scratch + half and right < moves + count:
        takes_right = goes_before(right, left)
        out[0] = (right if takes_right else left)[0]
        out += 1
        right += takes_right
        left += 1 - takes_right
    memcpy(out, left, (scratch + half - left) * sizeof(Found))
    return 0
