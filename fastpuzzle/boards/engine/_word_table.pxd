cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t

from fastpuzzle.boards.model._rules cimport MAX_BOARD_SIDE
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.words._coded cimport CodedWords

# Its tiles follow it in memory.
cdef struct Word:
    int32_t id
    uint32_t next  # the position of the next word with this hash, from 1; or 0

cdef struct Bucket:
    uint32_t check  # the hash's low half
    uint32_t first

# The words of one length
cdef struct Group:
    int64_t count, stride
    uint8_t* words
    Bucket* buckets
    uint64_t* presence
    uint64_t* completions
    uint64_t* planes
    uint64_t bucket_count, presence_size, completions_size


@cython.final
cdef class WordTable:
    cdef readonly int letters
    cdef readonly Py_ssize_t count
    cdef readonly CodedWords coded
    cdef list arrays
    cdef object building
    cdef bint has_completions, has_planes
    cdef uint64_t all_letters
    cdef int planes_per_tile
    cdef uint64_t hashes[MAX_LETTERS]
    # [gap][the other letters]: those that make a word of two tiles, or of three, in that place
    cdef uint64_t pairs[2][MAX_LETTERS]
    cdef uint64_t triples[3][MAX_LETTERS][MAX_LETTERS]
    cdef Group groups[MAX_BOARD_SIDE + 1]

    cdef void* zeros(self, Py_ssize_t size) except NULL
    cdef uint64_t hash_of(self, const uint8_t* tiles, int length) noexcept nogil
    cdef void add(self, int32_t word_id) noexcept nogil
    cdef const Word* find(self, const uint8_t* tiles, int length, uint64_t hashed) noexcept nogil
    cdef uint64_t fillers(self, uint8_t* tiles, int length, int gap, uint64_t wanted) noexcept nogil
    cpdef prepare_blanks(self)
    cpdef prepare_planes(self)

    cdef inline const uint8_t* tiles_of(self, int32_t word_id) noexcept nogil:
        return self.coded.codes + self.coded.starts[word_id]


cdef inline uint64_t place_of(uint64_t hashed, uint64_t size) noexcept nogil:
    """A position below `size`, from the hash's high half."""
    return ((hashed >> 32) * size) >> 32


cdef inline uint64_t rotate_right(uint64_t bits, uint64_t steps) noexcept nogil:
    return (bits >> (steps & 63)) | (bits << (-steps & 63))


cdef inline Word* word_at(const Group* group, int64_t position) noexcept nogil:
    return <Word*>(group.words + position * group.stride)


cdef inline uint8_t* tiles_in(const Word* word) noexcept nogil:
    return <uint8_t*>(word + 1)


cdef inline uint64_t* presence_at(const Group* group, uint64_t hashed) noexcept nogil:
    return group.presence + place_of(hashed, group.presence_size)


cdef inline bint may_have(const Group* group, uint64_t hashed) noexcept nogil:
    """The Bloom filter: False if no word has this multiset."""
    cdef uint64_t bits = presence_at(group, hashed)[0]
    return (bits >> (hashed & 63)) & (bits >> ((hashed >> 6) & 63)) & 1


cdef inline Bucket* bucket_of(const Group* group, uint64_t hashed) noexcept nogil:
    """The hash's bucket, or else the empty one that it would take."""
    cdef uint64_t at = place_of(hashed, group.bucket_count)
    while group.buckets[at].first and group.buckets[at].check != <uint32_t>hashed:
        at = at + 1 if at + 1 < group.bucket_count else 0
    return &group.buckets[at]


cdef inline uint64_t* completions_at(const Group* group, uint64_t hashed) noexcept nogil:
    return group.completions + place_of(hashed, group.completions_size)


cdef inline uint64_t completions_of(const Group* group, uint64_t hashed) noexcept nogil:
    """The letters that complete a multiset to an anagram of some word, and perhaps a few more."""
    cdef uint64_t bits = completions_at(group, hashed)[0]
    return (
        rotate_right(bits, hashed) & rotate_right(bits, hashed >> 6)
        & rotate_right(bits, hashed >> 12)
    )


cdef inline int64_t lanes_of(const Group* group) noexcept nogil:
    return (group.count + 63) // 64


cdef enum:
    LONGEST_RUN = 8  # Longer ones are rare on a board, but would be half of the table.
    RUN_LETTERS = 32
    MOST_BESIDE = 7  # More letters before or after a run count as this many.

cdef struct Run:
    uint64_t key  # 0 in an empty bucket
    uint64_t shapes  # bit 8 * a + b: some word has it with a letters before and b after
    uint32_t before, after  # the letters that stand next to it in any word
    uint32_t front_hooks, back_hooks  # the letters that make it a longer word


@cython.final
cdef class RunTable:
    cdef WordTable words
    cdef object memory
    cdef Run* buckets
    cdef uint64_t bucket_count

    cdef inline uint64_t home_of(self, uint64_t key) noexcept nogil:
        return place_of(hash_of(key), self.bucket_count)

    cdef inline Run* bucket_of(self, uint64_t key) noexcept nogil:
        """The key's bucket, or else the empty one that it would take."""
        cdef uint64_t at = self.home_of(key)
        while self.buckets[at].key and self.buckets[at].key != key:
            at = at + 1 if at + 1 < self.bucket_count else 0
        return &self.buckets[at]

    cdef inline const Run* find(self, const uint8_t* cells, int length) noexcept nogil:
        """NULL for a run that is no word, or is too long. Nothing is known of such a one."""
        if not 1 < length <= LONGEST_RUN:
            return NULL
        cdef const Run* run = self.bucket_of(run_key(cells, length))
        return run if run.key else NULL


cdef inline uint64_t hash_of(uint64_t key) noexcept nogil:
    return key * 0x9E3779B97F4A7C15ULL


cdef inline uint64_t run_key(const uint8_t* cells, int length) noexcept nogil:
    """Five bits a letter, under a bit that marks the length."""
    cdef uint64_t key = 1
    cdef int i
    for i in range(length):
        key = key * RUN_LETTERS + cells[i] % RUN_LETTERS
    return key
