"""A move's key: 64 bits by which the searches order moves, and in which they keep millions.

Of two moves with one score, that with the smaller key comes first. A key names its word by id, so
with its word list, board and rack it expands to the packed move.
"""

from libc.stdint cimport int32_t

from fastpuzzle.boards.model._codes cimport AS_BLANK, EMPTY, MAX_RACK_SIZE, sort_rack
from fastpuzzle.boards.model._move cimport (
    EXCHANGE, PLACEMENT, PLAYED_THROUGH, add_exchanged, packed, square_of,
)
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
