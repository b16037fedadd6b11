cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from fastpuzzle._bits cimport lowest_bit
from fastpuzzle._core cimport MAX_LETTERS, CodedWords
from fastpuzzle._watch cimport Watch

# A key holds for each symbol a letter's code, or one of these.
cdef enum:
    FOREIGN = 64  # hinted to be a letter that no word has
    OPEN = 65
    KEY_VALUES = 66

# The words of one pattern. A place is one of the pattern's different letters, in order.
cdef struct Group:
    Py_ssize_t size, lanes, lanes_per_chunk
    int places, alphabet
    const int32_t* ids
    const uint8_t* letters  # [word, place]
    const uint64_t* letter_sets  # [word]
    const uint64_t* words_with  # [place, letter, lane]
    const uint64_t* chunks_with  # [place, letter]
    const float* share  # [place, key value]: the fraction of the words that have it

# A cipher word: its pattern's group, and the symbol in each place.
cdef struct Slot:
    const Group* group
    uint8_t symbols[MAX_LETTERS]

cdef struct Cursor:
    const Group* group
    const uint64_t* required[MAX_LETTERS]
    int required_count
    uint64_t forbidden, chunks, bits
    Py_ssize_t lane, chunk_end


@cython.final
cdef class PatternIndex:
    cdef CodedWords words
    cdef readonly int alphabet
    cdef dict groups, by_length

    cdef int fill_slot(
        self, const uint8_t* symbols, Py_ssize_t length, Slot* slot, Watch watch
    ) except -1
    cdef object build_group(self, bytes pattern)
    cdef tuple of_length(self, int length)


cdef inline void open_cursor(
    Cursor* cursor, const Slot* slot, const uint8_t* key, uint64_t used
) noexcept nogil:
    """Start on the words that agree with a key and give no used letter to a second symbol."""
    cdef const Group* group = slot.group
    cdef int place, letter, row, count = 0, any_word = group.places * group.alphabet
    cdef uint64_t chunks = group.chunks_with[any_word]
    for place in range(group.places):
        letter = key[slot.symbols[place]]
        if letter == FOREIGN:
            chunks = 0
        elif letter != OPEN:
            row = place * group.alphabet + letter
            cursor.required[count] = group.words_with + row * group.lanes
            chunks &= group.chunks_with[row]
            used &= ~(1ULL << letter)
            count += 1
    if not count:
        cursor.required[0], count = group.words_with + any_word * group.lanes, 1
    cursor.group, cursor.required_count = group, count
    cursor.forbidden, cursor.chunks = used, chunks
    cursor.bits = cursor.lane = cursor.chunk_end = 0


cdef inline Py_ssize_t next_word(Cursor* cursor) noexcept nogil:
    """The next such word's position in its group, or -1."""
    cdef const Group* group = cursor.group
    cdef uint64_t bits = cursor.bits
    cdef Py_ssize_t word, lane = cursor.lane
    cdef int i
    while True:
        while bits:
            word = 64 * lane + lowest_bit(bits)
            bits &= bits - 1
            if not group.letter_sets[word] & cursor.forbidden:
                cursor.bits, cursor.lane = bits, lane
                return word
        lane += 1
        if lane >= cursor.chunk_end:
            if not cursor.chunks:
                cursor.bits, cursor.lane = 0, lane
                return -1
            lane = lowest_bit(cursor.chunks) * group.lanes_per_chunk
            cursor.chunk_end = min(lane + group.lanes_per_chunk, group.lanes)
            cursor.chunks &= cursor.chunks - 1
        bits = cursor.required[0][lane]
        for i in range(1, cursor.required_count):
            bits &= cursor.required[i][lane]


cdef inline uint64_t write_word(const Slot* slot, Py_ssize_t word, uint8_t* key) noexcept nogil:
    """Put a word's letters into a key, and return their set."""
    cdef const uint8_t* letters = slot.group.letters + word * slot.group.places
    cdef int place
    for place in range(slot.group.places):
        key[slot.symbols[place]] = letters[place]
    return slot.group.letter_sets[word]


cdef inline int read_key(bytes hints, int alphabet, uint8_t* key, uint64_t* used) except -1:
    """Start a key from the hinted value of each symbol."""
    cdef int symbol
    used[0] = 0
    for symbol in range(MAX_LETTERS):
        key[symbol] = hints[symbol] if symbol < len(hints) else OPEN
        if key[symbol] < alphabet:
            used[0] |= 1ULL << key[symbol]
        elif key[symbol] != OPEN and key[symbol] != FOREIGN:
            raise ValueError("a hint has a wrong code")
    return 0
