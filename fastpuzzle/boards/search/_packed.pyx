"""How the kernels hold cells, racks and moves. The constants are in _packed.pxd."""

import numpy as np

FOUND = np.dtype([("equity", np.float64), ("score", np.int64), ("move", np.uint64)])


def unpack(uint64_t move):
    """Whether it runs down, its row, column and length, its word's id, and its blanks' bits."""
    return (
        field(move, DOWN_AT, EXCHANGE_AT), field(move, ROW_AT, DOWN_AT),
        field(move, COLUMN_AT, ROW_AT), field(move, LENGTH_AT, COLUMN_AT),
        field(move, WORD_AT, LENGTH_AT), field(move, BLANKS_AT, BLANK_COUNT_AT),
    )
