cimport cython
from libc.stdint cimport int32_t, uint16_t, uint64_t, uint8_t
from libc.string cimport memset

from fastpuzzle.racks.engine._routes cimport Route
from fastpuzzle.racks.engine._selection cimport Scorer, WordFilter
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.simd._steps cimport SmallShelf
from fastpuzzle.tiles._rack cimport Rack

# From the top bit down: score (24 bits), length (8), start in a row of a board (8), word id (24)
ctypedef uint64_t Scored


cdef inline Scored scored(
    uint64_t word, uint64_t start, uint64_t length, uint64_t score
) noexcept nogil:
    return (score << 40) | (length << 32) | (start << 24) | word


cdef inline int32_t scored_word(Scored play) noexcept nogil:
    return play & 0xFFFFFF


cdef inline int32_t scored_start(Scored play) noexcept nogil:
    return (play >> 24) & 255


cdef inline int32_t scored_length(Scored play) noexcept nogil:
    return (play >> 32) & 255


cdef inline int32_t scored_points(Scored play) noexcept nogil:
    return play >> 40


@cython.final
cdef class Ranker:
    cdef Scorer scorer
    cdef Watch watch
    cdef readonly int bonus
    cdef bint by_length
    cdef readonly Py_ssize_t top
    cdef Scored* plays
    cdef Scored* spare
    cdef uint16_t* digits
    cdef int32_t* listed
    cdef uint8_t* slot_scores
    cdef Py_ssize_t play_room, list_room

    cdef int make_room_for_plays(self, Py_ssize_t count) except -1 nogil
    cdef Py_ssize_t rank(
        self, const Route* route, const Rack* rack, const SmallShelf* shelf,
        const SmallShelf* later, WordFilter word_filter,
    ) except -1 nogil
    cdef Py_ssize_t put_in_order(
        self, Py_ssize_t count, int highest, int longest, int bonus
    ) except -1 nogil


# Where a rack has each tile, as a bit for each position
cdef struct Places:
    uint64_t of_tile[MAX_LETTERS]
    uint64_t lettered  # the positions of all the tiles that a word could have

# How a rack lays one word
cdef struct Laying:
    int score, laid, blanks
    uint64_t blanked  # a bit for each letter that a blank stands for
    uint64_t left  # a bit for each position of the rack that is not used


cdef inline void find_places(const Rack* rack, Places* places) noexcept nogil:
    cdef int i
    memset(places, 0, sizeof(Places))
    for i in range(rack.size):
        if rack.tiles[i] < MAX_LETTERS:
            places.of_tile[rack.tiles[i]] |= 1ULL << i
            places.lettered |= 1ULL << i


cdef inline Laying lay(
    Scorer scorer, int32_t word, uint64_t filled, const Places* places
) noexcept nogil:
    """Lay a word over the filled squares, with as many blanks as that takes."""
    cdef const uint8_t* codes = scorer.words.codes + scorer.words.starts[word]
    cdef int length = scorer.words.starts[word + 1] - scorer.words.starts[word]
    cdef int i
    cdef Laying laying = Laying(0, 0, 0, 0, places.lettered)
    cdef uint64_t is_laid, is_missing, copies
    # Branches here would be unpredictable. For a flag of 0 or 1, `x & -flag` keeps x only if the
    # flag is set, and `x & (flag - 1)` only if it is not.
    for i in range(length):
        is_laid = (~filled >> i) & 1
        copies = places.of_tile[codes[i]] & laying.left & -is_laid
        is_missing = is_laid & (copies == 0)
        laying.left ^= copies & -copies  # takes the first copy off the rack
        laying.score += scorer.values[codes[i]] & (is_missing - 1)
        laying.blanked |= is_missing << i
        laying.laid += is_laid
        laying.blanks += is_missing
    return laying
