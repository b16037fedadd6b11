from libc.stdint cimport int64_t, uint64_t, uint8_t

from fastpuzzle.boards.model._rules cimport MAX_RACK_SIZE

# A turn's kind is that of its move, or else END. Pickles hold these numbers and these records.
cpdef enum:
    END = 3

cdef packed struct TurnRecord:
    uint64_t move  # its key, in a placement or an exchange
    int64_t score
    uint8_t player, kind
    uint8_t rack[MAX_RACK_SIZE]
    uint8_t leave[MAX_RACK_SIZE]  # At the end it is the tiles that are counted.
