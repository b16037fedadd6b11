from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t


# A gap is an empty square, and a run is a string of tiles in a line. A slot's class is what it has
# of the board's tiles: 0 for none, 1 + L for just the letter L, and CLASSES - 1 for several.
# A slot of that last class is crowded. Letters 30 and 31 have no class, and count as several.
cdef extern from "simd/board_steps.h" nogil:
    enum:
        GAP_LANES  # the most squares in a line
        PADDED_LANES  # so that a vector can be loaded from any of the first few gaps
        VECTOR_LINES  # the rows, and from GAP_LANES on the columns
        VECTOR_TILES  # the most in a rack
        CLASSES
        PADDED_PARTS
        BOUND_OFFSET  # added to every bound, so that 0 can mean that a slot has no move
        # A run's code is 0 for none, RUN_OF_A_LETTER + L, or RUN_OF_SEVERAL. A slot's class is
        # the sum of its runs' codes less RUN_OF_A_LETTER - 1, clamped to the classes.
        RUN_OF_A_LETTER
        RUN_OF_SEVERAL
        WORD_HEADER  # bytes before a word's tiles, after which 16 bytes must be readable

    # A line by its gaps, with one more for its end. Past that, `end_bit` is 0.
    ctypedef struct GapLine:
        uint16_t before[PADDED_LANES]  # the value of the run before the gap
        uint16_t word_factor[PADDED_LANES]
        uint16_t end_bit[PADDED_LANES]  # the bit of the square before the gap
        uint16_t letter_extra[GAP_LANES]  # the letter factor, less 1
        # A cross word scores cross_base + cross_factor * the tile's value.
        uint16_t cross_base[GAP_LANES]
        uint16_t cross_factor[GAP_LANES]
        uint16_t ends[GAP_LANES]  # the last squares of the slots that may start with this gap
        uint16_t allowed[2][GAP_LANES]  # the low and the high half of the letters that it takes
        uint8_t run[PADDED_LANES]  # the code of the run before it
        uint8_t square[PADDED_LANES]
        uint32_t square_letters[GAP_LANES]  # by square: the letters that a word may have there
        uint32_t restricted  # the squares of the gaps that do not take every letter

    ctypedef struct RackTables:
        # [size - 1][class]: among the parts that may make a word, the highest value, and the
        # highest value plus leave plus BOUND_OFFSET, which is 0 if there is no such part
        uint8_t values[VECTOR_TILES][CLASSES]
        uint8_t totals[VECTOR_TILES][CLASSES]
        uint16_t bonus[VECTOR_TILES]  # by size - 1
        uint16_t letters[VECTOR_TILES]  # the distinct ones
        uint16_t letter_values[VECTOR_TILES]
        int size, letter_count, has_blank

    # A rack's parts, in the order of their sizes
    ctypedef struct PartArrays:
        uint32_t classes[PADDED_PARTS]  # a bit for each class in which it may make a word
        uint32_t letters[PADDED_PARTS]  # those that it can lay
        float value[PADDED_PARTS]
        float highest[PADDED_PARTS]  # the value of its best tile
        float second[PADDED_PARTS]
        float leave[PADDED_PARTS]
        uint8_t value_byte[PADDED_PARTS]  # as RackTables has them
        uint8_t total_byte[PADDED_PARTS]

    ctypedef struct SlotBounds:
        # A crowded slot has its bound in `crowded` and 0 in `slots`; any other, the reverse.
        uint16_t slots[VECTOR_LINES][VECTOR_TILES][GAP_LANES]  # [line][size - 1][first gap]
        uint16_t lines[VECTOR_LINES]  # the highest of each in `slots`
        uint16_t crowded[VECTOR_TILES][VECTOR_LINES][GAP_LANES]
        # By gap: the most that its tile and the run after it add to a main word, beyond the
        # tile's value; the most that its cross word scores; and all ones if the rack can fill it
        uint16_t in_word[VECTOR_LINES][PADDED_LANES]
        uint16_t crossing[VECTOR_LINES][PADDED_LANES]
        uint16_t is_open[VECTOR_LINES][PADDED_LANES]

    # A slot by its first gap and its number of gaps. Only pop_slot sets `bound`.
    ctypedef struct GapSlot:
        int line, first, size, bound

    # A part passes if it has the class, a letter of each set, and a bound of `least` or more:
    # word_factor * value + leave + min(top_extra * highest + other_extra * second, most_extra)
    ctypedef struct PartTest:
        uint32_t class_bit, first_letters, last_letters
        float word_factor, top_extra, other_extra, most_extra, least

    # The same layout as an Anagram of the search
    ctypedef struct Candidate:
        const uint8_t* word
        const void* part

    ctypedef struct BoardSteps:
        void (*tabulate)(const PartArrays*, int, int, uint8_t*, uint8_t*) noexcept nogil
        void (*bound_lines)(const GapLine*, uint32_t, const RackTables*, SlotBounds*) noexcept nogil
        GapSlot (*pop_slot)(SlotBounds*, int) noexcept nogil
        void (*mark_crowded)(const SlotBounds*, uint32_t, int, uint16_t, uint16_t*) noexcept nogil
        uint64_t (*test_parts)(const PartArrays*, int, int, const PartTest*) noexcept nogil
        int (*fit_words)(const Candidate*, int, const uint32_t*, int, Candidate*) noexcept nogil


cdef BoardSteps board_steps
