cimport cython
from libc.stdint cimport int32_t, uint64_t, uint8_t

from fastpuzzle.runtime._bits cimport lowest_bit
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.words._coded cimport CodedWords

# A key holds for each symbol a letter's code, or one of these.
cdef enum:
    FOREIGN = 64  # hinted to be a letter that no word has
    OPEN = 65
    KEY_VALUES = 66

# The words of one pattern. A place is one of the pattern's different letters, in order.
cdef struct Family:
    Py_ssize_t size, lanes, lanes_per_span
    int places, alphabet
    const int32_t* ids
    const uint8_t* letters  # [word, place]
    const uint64_t* letter_sets  # [word]
    const uint64_t* words_with  # [place, letter, lane]
    const uint64_t* spans_with  # [place, letter]
    const float* share  # [place, key value]: the fraction of the words that have it

# A cipher word: its pattern's family, and the symbol in each place.
cdef struct CipherWord:
    const Family* family
    uint8_t symbols[MAX_LETTERS]

# Iterates over the words of a family that fit a key.
cdef struct Cursor:
    const Family* family
    const uint64_t* required[MAX_LETTERS]
    int required_count
    uint64_t forbidden, spans, bits
    Py_ssize_t lane, span_end


@cython.final
cdef class PatternIndex:
    cdef CodedWords words
    cdef readonly int alphabet
    cdef dict families, by_length
    cdef object building

    cdef int describe(
        self, const uint8_t* symbols, Py_ssize_t length, CipherWord* cipher, Watch watch
    ) except -1
    cdef object build_family(self, bytes pattern)
    cdef tuple of_length(self, int length)


cdef inline void open_cursor(
    Cursor* cursor, const CipherWord* cipher, const uint8_t* key, uint64_t used
) noexcept nogil:
    """Start on the words that agree with a key and give no used letter to a second symbol."""
    cdef const Family* family = cipher.family
    cdef int place, letter, row
    cdef int count = 0
    cdef int any_word = family.places * family.alphabet  # the last bitset, which has every word
    cdef uint64_t spans = family.spans_with[any_word]
    for place in range(family.places):
        letter = key[cipher.symbols[place]]
        if letter == FOREIGN:
            spans = 0
        elif letter != OPEN:
            row = place * family.alphabet + letter
            cursor.required[count] = family.words_with + row * family.lanes
            spans &= family.spans_with[row]
            used &= ~(1ULL << letter)
            count += 1
    if not count:
        cursor.required[0] = family.words_with + any_word * family.lanes
        count = 1
    cursor.family = family
    cursor.required_count = count
    cursor.forbidden = used
    cursor.spans = spans
    cursor.bits = cursor.lane = cursor.span_end = 0


cdef inline Py_ssize_t next_word(Cursor* cursor) noexcept nogil:
    """The position in its family of the cursor's next word, or -1."""
    cdef const Family* family = cursor.family
    cdef uint64_t bits = cursor.bits
    cdef Py_ssize_t lane = cursor.lane
    cdef Py_ssize_t word
    cdef int i
    while True:
        while bits:
            word = 64 * lane + lowest_bit(bits)
            bits &= bits - 1  # clears the lowest bit
            if not (family.letter_sets[word] & cursor.forbidden):
                cursor.bits = bits
                cursor.lane = lane
                return word
        lane += 1
        if lane >= cursor.span_end:
            if not cursor.spans:
                cursor.bits = 0
                cursor.lane = lane
                return -1
            lane = lowest_bit(cursor.spans) * family.lanes_per_span
            cursor.span_end = min(lane + family.lanes_per_span, family.lanes)
            cursor.spans &= cursor.spans - 1
        bits = cursor.required[0][lane]
        for i in range(1, cursor.required_count):
            bits &= cursor.required[i][lane]


cdef inline uint64_t write_word(
    const CipherWord* cipher, Py_ssize_t word, uint8_t* key
) noexcept nogil:
    """Put a word's letters into a key, and return their set."""
    cdef const uint8_t* letters = cipher.family.letters + word * cipher.family.places
    cdef int place
    for place in range(cipher.family.places):
        key[cipher.symbols[place]] = letters[place]
    return cipher.family.letter_sets[word]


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
