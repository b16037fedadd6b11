cimport cython
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t

from fastpuzzle.boards.engine._checked_board cimport Line
from fastpuzzle.boards.engine._word_table cimport Group, Word, WordTable
from fastpuzzle.boards.model._leave_table cimport RackLeaves
from fastpuzzle.boards.model._rules cimport MAX_RACK_SIZE, CodedRules
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch


cdef enum:
    MAX_PARTS = 512
    SIZES = 10  # of a part, from 0 to MAX_RACK_SIZE
    MAX_PROBES = 256
    CACHED_LISTS = 1024

# Some of a rack's tiles
cdef struct Part:
    uint64_t hashed  # of its letters, without its blanks
    uint64_t counts  # four bits for each kind of tile on the rack
    int64_t rank
    uint64_t letters  # a bit for each
    int32_t value
    uint16_t highest, second  # the values of its two best tiles
    float leave  # the value of the rest
    uint16_t tiles  # a bit for each tile of the sorted rack
    uint8_t size, blanks
    uint16_t place  # among the parts of its size and blanks

cdef struct Probe:
    uint64_t hashed
    const Part* part

cdef struct Anagram:
    const Word* word
    const Part* part

# A part reaches it if `factor * value + leave` is `least` or more.
cdef struct Threshold:
    double factor, least

# A stretch of `Anagrams.found`, with the highest value and leave among its parts
cdef struct AnagramList:
    uint64_t key, epoch
    int64_t start, stop
    int32_t value
    float leave
    Threshold threshold


@cython.final
cdef class Anagrams:
    cdef WordTable words
    cdef CodedRules rules
    cdef Watch watch
    cdef int size, blanks, part_count
    cdef uint64_t letters
    cdef uint8_t tiles[MAX_RACK_SIZE]
    cdef uint8_t shifts[MAX_LETTERS + 1]  # of each tile's four bits in `Part.counts`
    cdef int32_t values[MAX_LETTERS]  # 0 for a letter that only a blank could play
    cdef Part parts[MAX_PARTS]
    cdef Probe sorted_parts[MAX_PARTS]
    # By size and blanks
    cdef uint16_t first_parts[SIZES][SIZES]
    cdef uint16_t part_counts[SIZES][SIZES]
    cdef int32_t top_values[SIZES][SIZES]
    cdef float top_leaves[SIZES][SIZES]
    # The words in which a list is being looked up, and the hashes that have passed its filter
    cdef const Group* group
    cdef Probe probes[MAX_PROBES]
    cdef int probe_count
    cdef Anagram* found
    cdef int64_t count, capacity
    cdef uint64_t epoch  # A cached list of another epoch is stale.
    cdef AnagramList lists[CACHED_LISTS]

    cdef void set_rack(self, const uint8_t* rack, int width, RackLeaves leaves) noexcept nogil
    cdef const AnagramList* list_for(
        self, const Line* line, int line_id, int start, int end, int size, int blanks,
        Threshold threshold,
    ) except NULL nogil
    cdef int look_up(
        self, uint64_t hashed, int length, int size, int blanks, Threshold threshold
    ) except -1 nogil
    cdef int add_with_blanks(
        self, const Part* part, uint64_t hashed, int length, uint64_t letters
    ) except -1 nogil
    cdef int complete(
        self, const Part* part, uint64_t hashed, int blanks, uint64_t letters
    ) except -1 nogil
    cdef int add_probed(self) except -1 nogil
    cdef int add_by_scan(self, const Group* group, const Part* part, int length) except -1 nogil
    cdef int add(self, const Word* word, const Part* part) except -1 nogil

    cdef inline int parts_of_size(self, int size) noexcept nogil:
        cdef int end = self.first_parts[size][self.blanks] + self.part_counts[size][self.blanks]
        return end - self.first_parts[size][0]

    cdef inline void start_list(self, const Group* group) noexcept nogil:
        """Begin a list that is not cached, at the start of `found`."""
        self.group = group
        self.probe_count = 0
        self.clear_cache()

    cdef inline void clear_cache(self) noexcept nogil:
        self.count = 0
        self.epoch += 1
