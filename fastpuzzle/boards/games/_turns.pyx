"""The turns of self-play as flat records, and their text for Arrow.

A record has its move's key, which means nothing without the board. So the text comes from laying
each game's moves again, which costs a few copies for each.
"""

from libc.string cimport memset

from fastpuzzle.boards.model._codes cimport EMPTY, MAX_SQUARES, NO_TILE
from fastpuzzle.boards.model._move cimport EXCHANGE, PLACEMENT, MoveData, lay_tiles
from fastpuzzle.boards.model._rules cimport CodedRules
from fastpuzzle.boards.model._writer cimport MoveWriter, TextColumn
from fastpuzzle.boards.search._keys cimport expand
from fastpuzzle.words._coded cimport CodedWords

import numpy as np

from fastpuzzle.boards.search._keys import damaged

TURN_RECORD = np.dtype([
    ("move", np.uint64), ("score", np.int64), ("player", np.uint8), ("kind", np.uint8),
    ("rack", np.uint8, MAX_RACK_SIZE), ("leave", np.uint8, MAX_RACK_SIZE),
])


def turn_texts(
    CodedWords words not None, CodedRules rules not None, MoveWriter writer not None,
    const TurnRecord[::1] turns not None, const int64_t[::1] lengths not None,
):
    """The rack, move and leave of each turn of some games, which have these numbers of turns."""
    if np.min(lengths, initial=0) < 0 or np.sum(lengths) != turns.shape[0]:
        raise damaged()
    cdef TextColumn racks = TextColumn(turns.shape[0])
    cdef TextColumn moves = TextColumn(turns.shape[0])
    cdef TextColumn leaves = TextColumn(turns.shape[0])
    cdef const TurnRecord* turn = &turns[0] if turns.shape[0] else NULL
    cdef uint8_t board[MAX_SQUARES]
    cdef int size = rules.rack_size
    cdef MoveData move
    cdef Py_ssize_t game
    with nogil:
        for game in range(lengths.shape[0]):
            memset(board, EMPTY, rules.height * rules.width)
            for _ in range(lengths[game]):
                if turn.rack[0] == NO_TILE:
                    racks.add_null()
                else:
                    racks.end_text(writer.write_rack(turn.rack, size, racks.next_text()))
                if turn.kind == PLACEMENT or turn.kind == EXCHANGE:
                    if not expand(turn.move, words, rules, board, turn.rack, size, &move):
                        with gil:
                            raise damaged()
                    moves.end_text(writer.write_move(&move, moves.next_text()))
                    lay_tiles(&move, rules.width, board)
                else:
                    moves.add_null()
                if turn.kind == END:
                    leaves.add_null()
                else:
                    leaves.end_text(writer.write_rack(turn.leave, size, leaves.next_text()))
                turn += 1
    return {"rack": racks.to_arrow(), "move": moves.to_arrow(), "leave": leaves.to_arrow()}
