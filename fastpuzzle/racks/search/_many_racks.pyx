"""The loops over a chunk. `routes[shape]` is the table or the shelf for racks of a shape."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastpuzzle._core cimport Planes, scan
from fastpuzzle.racks.search._word_lookup cimport (
    Lookup, find_lists, list_words, read_route, scan_cost,
)
from fastpuzzle.racks.selection._best_play cimport Ranking, Scorer, length_of, score_of, word_of
from fastpuzzle.racks.selection._filter cimport WordFilter
from fastpuzzle.racks.tables._cells cimport RACKS_AT_ONCE, Table, find_cells
from fastpuzzle.runtime._bits cimport prefetch
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.tiles._parse cimport SHAPES, Racks, shape_of

import numpy as np

ctypedef fused Weight:
    int32_t
    int64_t
    double


@cython.final
cdef class Chunk:
    """Some racks with their routes. It keeps those alive, even if the cache evicts them."""

    cdef Racks racks
    cdef dict routes
    cdef WordFilter word_filter
    cdef const Table* tables[SHAPES]
    cdef const Planes* planes[SHAPES]
    cdef Py_ssize_t room  # the most ids that one rack could write
    cdef Lookup* lookup
    cdef Watch watch

    def __cinit__(self, Racks racks not None, dict routes not None, WordFilter word_filter):
        self.racks = racks
        self.routes = routes
        self.word_filter = word_filter
        self.watch = Watch()
        self.room = 1
        cdef int shape
        cdef Py_ssize_t room
        for shape in racks.shapes():
            room = read_route(routes[shape], &self.tables[shape], &self.planes[shape])
            self.room = max(self.room, room)
        self.lookup = <Lookup*>PyMem_Malloc(sizeof(Lookup))
        if not self.lookup:
            raise MemoryError

    def __dealloc__(self):
        PyMem_Free(self.lookup)

    cdef int start_lookup(self, Py_ssize_t first) except -1 nogil:
        """Fill the lookup with a few racks from `first` on, and find their cells."""
        cdef Lookup* lookup = self.lookup
        cdef int i, shape
        cdef int count = min(<Py_ssize_t>RACKS_AT_ONCE, self.racks.count - first)
        for i in range(count):
            lookup.racks[i] = self.racks.rack(first + i)
            shape = shape_of(&lookup.racks[i])
            lookup.tables[i] = self.tables[shape]
            lookup.planes[i] = self.planes[shape]
        lookup.size = find_cells(lookup.racks, lookup.tables, count, &lookup.found)
        return self.watch.spend(50 * count + 10 * lookup.found.ends[lookup.size])

    def count(self, int64_t[::1] counts not None):
        """Count each rack's words. The tables must hold counts or, if there is a filter, lists."""
        self.check_size(counts.shape[0])
        cdef bint is_filtered = self.word_filter is not None
        cdef int32_t[::1] scratch = np.empty(self.room if is_filtered else 1, np.int32)
        cdef Lookup* lookup = self.lookup
        cdef Py_ssize_t first = 0, rack, i
        cdef uint32_t total
        with nogil:
            while first < self.racks.count:
                self.start_lookup(first)
                if is_filtered:
                    find_lists(lookup)
                for rack in range(lookup.size):
                    total = 0
                    if is_filtered:
                        total = list_words(lookup, rack, False, self.word_filter, &scratch[0])
                        self.watch.spend(self.room)
                    elif lookup.tables[rack]:
                        for i in range(lookup.found.ends[rack], lookup.found.ends[rack + 1]):
                            total += lookup.found.cells[i][0]
                    else:
                        total = scan(lookup.planes[rack], &lookup.racks[rack], NULL)
                        self.watch.spend(scan_cost(lookup.planes[rack], &lookup.racks[rack]))
                    counts[first + rack] = total
                first += lookup.size

    def search(
        self, bint ordered, IdBuffer found not None, int64_t[::1] counts not None, int64_t limit
    ):
        """Append each rack's words to `found`, but stop once it holds more than `limit`."""
        self.check_size(counts.shape[0])
        cdef Lookup* lookup = self.lookup
        cdef Py_ssize_t first = 0, rack, count
        cdef int32_t* out
        with nogil:
            while first < self.racks.count and found.size <= limit:
                self.start_lookup(first)
                find_lists(lookup)
                for rack in range(lookup.size):
                    if found.size > limit:
                        break
                    if found.size + self.room > found.capacity:
                        with gil:
                            found.reserve(2 * self.room)
                    out = found.data + found.size
                    count = list_words(lookup, rack, ordered, self.word_filter, out)
                    counts[first + rack] = count
                    found.size += count
                    self.spend_on(rack, count)
                first += lookup.size

    def search_in_place(self, bint ordered, int32_t[::1] ids not None):
        """Write all the racks' words, which `count` has shown to fill `ids` exactly."""
        cdef int32_t[::1] scratch = np.empty(self.room, np.int32)
        cdef Lookup* lookup = self.lookup
        cdef Py_ssize_t first = 0, size = 0, rack, count
        with nogil:
            while first < self.racks.count:
                self.start_lookup(first)
                find_lists(lookup)
                for rack in range(lookup.size):
                    # The vector steps write past their last word, where another thread's begin.
                    if size + self.room <= ids.shape[0]:
                        count = list_words(lookup, rack, ordered, self.word_filter, &ids[size])
                    else:
                        count = list_words(lookup, rack, ordered, self.word_filter, &scratch[0])
                        if size + count > ids.shape[0]:
                            raise ValueError("the words do not fit")
                        if count:
                            memcpy(&ids[size], &scratch[0], count * sizeof(int32_t))
                    size += count
                    self.spend_on(rack, count)
                first += lookup.size

    def tally(self, const Weight[::1] weights not None, Weight[::1] totals not None):
        """Add each rack's weight to the total of each of its words. All words must have one."""
        self.check_size(weights.shape[0])
        if not totals.shape[0]:
            return
        cdef int32_t[::1] scratch = np.empty(self.room, np.int32)
        cdef Lookup* lookup = self.lookup
        cdef Py_ssize_t first = 0, rack, count
        with nogil:
            while first < self.racks.count:
                self.start_lookup(first)
                find_lists(lookup)
                for rack in range(lookup.size):
                    count = list_words(lookup, rack, False, self.word_filter, &scratch[0])
                    add_to_each(&totals[0], &scratch[0], count, weights[first + rack])
                    self.spend_on(rack, count)
                first += lookup.size

    cdef inline int spend_on(self, Py_ssize_t rack, Py_ssize_t words) except -1 nogil:
        cdef int64_t cost = 3 * words
        if self.word_filter is not None:
            cost += self.room
        if self.lookup.planes[rack]:
            cost += scan_cost(self.lookup.planes[rack], &self.lookup.racks[rack])
        return self.watch.spend(cost)

    def scanned_racks(self):
        """How many racks have no table, or have their words filtered one by one."""
        if self.word_filter is not None:
            return self.racks.count
        return sum([self.racks.of_shape[shape] for shape in range(SHAPES) if self.planes[shape]])

    def best(self, Scorer scorer not None, int bingo_bonus, bint by_length, int32_t[:, :] plays):
        """Write each rack's best word, its score and its length into `plays[0]` to `plays[2]`.

        The tables must hold best plays by the same ranking, and the shelves be clustered.
        """
        if plays.shape[0] != 3:
            raise ValueError("there must be one result for each rack")
        self.check_size(plays.shape[1])
        cdef Ranking ranking = Ranking(bingo_bonus, by_length)
        cdef const uint64_t* tabled[RACKS_AT_ONCE]
        cdef Lookup* lookup = self.lookup
        cdef Py_ssize_t first = 0, rack, i
        cdef const Table* table
        cdef uint32_t highest
        cdef uint64_t rank
        with nogil:
            while first < self.racks.count:
                self.start_lookup(first)
                for rack in range(lookup.size):
                    highest = 0
                    for i in range(lookup.found.ends[rack], lookup.found.ends[rack + 1]):
                        highest = max(highest, lookup.found.cells[i][0])
                    table = lookup.tables[rack]
                    tabled[rack] = table.ranks + highest if table else NULL
                    prefetch(tabled[rack])
                for rack in range(lookup.size):
                    if tabled[rack]:
                        rank = tabled[rack][0]
                    else:
                        rank = scorer.best_scanned(
                            lookup.planes[rack], &lookup.racks[rack], self.word_filter, ranking
                        )
                        # At worst a scan scores every word of the shelf.
                        self.watch.spend(lookup.planes[rack].words // 4 + 100)
                    plays[0, first + rack] = word_of(rank)
                    plays[1, first + rack] = score_of(rank, ranking)
                    plays[2, first + rack] = length_of(rank, ranking)
                first += lookup.size

    cdef int check_size(self, Py_ssize_t results) except -1:
        if results != self.racks.count:
            raise ValueError("there must be one result for each rack")
        return 0


cdef inline void add_to_each(
    Weight* totals, const int32_t* ids, Py_ssize_t count, Weight weight
) noexcept nogil:
    """Four at a time, which the compiler does not dare: a total might be one of the ids."""
    cdef int32_t four[4]
    cdef Py_ssize_t i
    while count >= 4:
        for i in range(4):
            four[i] = ids[i]
        for i in range(4):
            totals[four[i]] += weight
        ids += 4
        count -= 4
    for i in range(count):
        totals[ids[i]] += weight


@cython.final
cdef class IdBuffer:
    """A growing array of word ids. Pages that are never written cost no memory."""

    cdef readonly object array
    cdef int32_t* data
    cdef Py_ssize_t capacity
    cdef readonly Py_ssize_t size

    def __init__(self, Py_ssize_t capacity=0):
        self.array = np.empty(0, np.int32)
        self.reserve(max(capacity, 1))

    cdef int reserve(self, Py_ssize_t room) except -1:
        if self.size + room <= self.capacity:
            return 0
        grown = np.empty(self.size + self.size // 2 + room, np.int32)
        cdef Py_ssize_t start, end
        for start in range(0, self.size, 1 << 24):
            Watch().check()
            end = min(start + (1 << 24), self.size)
            grown[start:end] = self.array[start:end]
        cdef int32_t[::1] view = grown
        self.array = grown
        self.data = &view[0]
        self.capacity = view.shape[0]
        return 0

    def extend(self, size_t count):
        """Add `count` places for the caller to fill, and return them."""
        self.reserve(count)
        self.size += count
        return self.array[self.size - count:self.size]

    def clear(self):
        self.size = 0

    def finish(self):
        """Give up the array, cut to size. No view of it may be left."""
        array = self.array
        size = self.size
        self.array = np.empty(0, np.int32)
        self.data = NULL
        self.capacity = 0
        self.size = 0
        array.resize(size, refcheck=False)
        return array
