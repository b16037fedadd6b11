cpdef enum:
    MAX_LETTERS = 64  # different letters or tiles: one bit each in a 64-bit mask
    MAX_WORD_LENGTH = 64
    MAX_RACK_TILES = 64
    MAX_SIDE = 2_000  # cells along any grid
    # With these two, a score fits the 24 bits that a play's rank has for it.
    MAX_TILE_VALUE = 10_000
    MAX_BINGO_BONUS = 1_000_000
