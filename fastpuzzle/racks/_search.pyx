"""The loops over racks. Each rack goes to a sub-rack table if one can take it, else to a scan."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from fastpuzzle._core cimport Planes, Rack, Shelf, room_needed, scan
from fastpuzzle.racks._best cimport Rules, Scorer, length_of, score_of, word_of
from fastpuzzle.racks._filter cimport WordFilter
from fastpuzzle.racks._parse cimport RackParser, Racks, make_rack
from fastpuzzle.racks._table cimport SubrackTable, Table, look_up
from fastpuzzle.runtime._limits cimport MAX_RACK_TILES
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.simd._steps cimport MAX_SORTED, steps
from fastpuzzle.words._packed cimport PackedWords

import numpy as np

# Where the words for one size of rack are. The catalog keeps both alive.
cdef struct Route:
    const Planes* planes
    const Table* table


cdef inline Py_ssize_t find_words(
    Route route, const Rack* rack, bint ordered, int32_t* out
) noexcept nogil:
    """Count a rack's words and, given `out`, write them there."""
    cdef Py_ssize_t count = look_up(route.table, rack, out, False) if route.table else -1
    if count < 0 or (ordered and count > MAX_SORTED):
        return scan(route.planes, rack, out)
    if ordered:
        steps.sort(out, count)
    return count


cdef inline int64_t cost(Route route, const Rack* rack, Py_ssize_t found) noexcept nogil:
    if route.table and not rack.blanks:
        return 300 + found
    return 100 + found + route.planes.lanes * (rack.size + 7) // 8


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
        self.array, self.data, self.capacity = grown, &view[0], view.shape[0]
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
        array, size = self.array, self.size
        self.array, self.data, self.capacity, self.size = np.empty(0, np.int32), NULL, 0, 0
        array.resize(size, refcheck=False)
        return array


@cython.final
cdef class Finder:
    """Searches a catalog's words, and keeps those that pass `word_filter`, if there is one."""

    cdef readonly object catalog
    cdef list shelves, clusters, tables
    cdef WordFilter word_filter
    cdef RackParser parser
    cdef PackedWords packed
    cdef bint wildcards

    def __init__(
        self, catalog, WordFilter word_filter, RackParser parser not None,
        PackedWords packed not None, bint wildcards,
    ):
        self.catalog, self.tables = catalog, catalog.tables.by_size
        self.shelves, self.clusters = catalog.shelves.by_size, catalog.clusters.by_size
        self.word_filter, self.parser = word_filter, parser
        self.packed, self.wildcards = packed, wildcards

    cdef int find_route(self, int size, bint ordered, Route* route) except -1:
        cdef Shelf shelf = self.shelves[size]
        if not ordered and self.clusters[size] is not None:
            shelf = self.clusters[size]
        cdef SubrackTable table = self.tables[size]
        if shelf is None:
            shelf = self.catalog.shelves.build(size)
        route.planes = &shelf.planes
        route.table = NULL if table is None else &table.table
        return 0

    cdef Py_ssize_t find_routes(self, Racks racks, bint ordered, Route* routes) except -1:
        """Returns the room that the words of any one of the racks could need."""
        cdef Py_ssize_t room = 1
        cdef int size
        for size in range(MAX_RACK_TILES + 1):
            if racks.of_size[size]:
                self.find_route(size, ordered, &routes[size])
                room = max(room, room_needed(routes[size].planes))
        return room

    cdef inline Py_ssize_t find(
        self, Route route, const Rack* rack, bint ordered, int32_t* out
    ) noexcept nogil:
        cdef Py_ssize_t count = find_words(route, rack, ordered, out)
        return count if self.word_filter is None else self.word_filter.keep(out, count, rack.size)

    def words(self, text):
        return self.find_one(text, True)

    def ids_and_tiles(self, text):
        return self.find_one(text, False)

    cdef object find_one(self, text, bint as_strings):
        if not isinstance(text, str):
            raise TypeError(f"a rack must be a str, not {type(text).__name__}")
        cdef uint8_t tiles[MAX_RACK_TILES]
        cdef Rack rack = make_rack(tiles, self.parser.read_str(<str>text, tiles), self.wildcards)
        cdef Route route
        cdef Py_ssize_t count
        self.find_route(rack.size, True, &route)
        cdef int32_t* ids = <int32_t*>PyMem_Malloc(room_needed(route.planes) * sizeof(int32_t))
        if not ids:
            raise MemoryError
        try:
            # Handing over the GIL can take longer than a short search.
            if cost(route, &rack, 0) < 20_000:
                count = self.find(route, &rack, True, ids)
            else:
                with nogil:
                    count = self.find(route, &rack, True, ids)
            if as_strings:
                return self.packed.strings(ids, count)
            return [word for word in ids[:count]], tiles[:rack.size]
        finally:
            PyMem_Free(ids)

    def count(self, Racks racks not None, int64_t[::1] counts not None):
        cdef Route routes[MAX_RACK_TILES + 1]
        cdef Py_ssize_t room = self.find_routes(racks, False, routes), i, unfiltered
        cdef int32_t[::1] scratch = np.empty(1 if self.word_filter is None else room, np.int32)
        cdef Watch watch = Watch()
        cdef Route route
        cdef Rack rack
        check_shape(racks, counts.shape[0])
        with nogil:
            for i in range(racks.count):
                rack = racks.rack(i)
                route = routes[rack.size]
                if self.word_filter is None:
                    counts[i], unfiltered = find_words(route, &rack, False, NULL), 0
                else:
                    unfiltered = find_words(route, &rack, False, &scratch[0])
                    counts[i] = self.word_filter.keep(&scratch[0], unfiltered, rack.size)
                watch.spend(cost(route, &rack, 20 * unfiltered))

    def search(
        self, Racks racks not None, bint ordered, IdBuffer found not None,
        int64_t[::1] counts not None, int64_t most,
    ):
        """Append each rack's words to `found`, but stop once it holds more than `most`."""
        cdef Route routes[MAX_RACK_TILES + 1]
        cdef Py_ssize_t room = self.find_routes(racks, ordered, routes), i, count, unfiltered
        cdef Watch watch = Watch()
        cdef int32_t* out
        cdef Rack rack
        check_shape(racks, counts.shape[0])
        with nogil:
            for i in range(racks.count):
                if found.size > most:
                    break
                if found.size + room > found.capacity:
                    with gil:
                        found.reserve(2 * room)
                rack, out = racks.rack(i), found.data + found.size
                count = find_words(routes[rack.size], &rack, ordered, out)
                unfiltered = 0
                if self.word_filter is not None:
                    unfiltered, count = count, self.word_filter.keep(out, count, rack.size)
                counts[i] = count
                found.size += count
                watch.spend(cost(routes[rack.size], &rack, count + 20 * unfiltered))

    def best(
        self, Racks racks not None, Scorer scorer not None, int bingo_bonus, bint by_length,
        int32_t[:, :] plays not None,
    ):
        """Write each rack's best word, its score and its length into the rows of `plays`."""
        for size, _, _ in racks.sizes():
            self.catalog.clusters.build(size)
        cdef Route routes[MAX_RACK_TILES + 1]
        cdef Py_ssize_t room = self.find_routes(racks, False, routes), i, count
        cdef int32_t[::1] scratch = np.empty(room, np.int32)
        cdef Rules rules = Rules(bingo_bonus, by_length)
        cdef Watch watch = Watch()
        cdef uint64_t rank
        # Anagrams tie, so the first wins, unless a filter drops it.
        cdef bint leaders = self.word_filter is None
        cdef Route route
        cdef Rack rack
        check_shape(racks, plays.shape[1] if plays.shape[0] == 3 else -1)
        with nogil:
            for i in range(racks.count):
                rack = racks.rack(i)
                route = routes[rack.size]
                count = look_up(route.table, &rack, &scratch[0], leaders) if route.table else -1
                if count < 0:
                    rank = scorer.best_scanned(route.planes, &rack, self.word_filter, rules)
                else:
                    if self.word_filter is not None:
                        count = self.word_filter.keep(&scratch[0], count, rack.size)
                    rank = scorer.best_listed(&scratch[0], count, rules)
                plays[0, i] = word_of(rank)
                plays[1, i], plays[2, i] = score_of(rank, rules), length_of(rank, rules)
                # At worst a scan scores every word of the shelf.
                watch.spend(cost(route, &rack, route.planes.words // 4 if count < 0 else count))


cdef int check_shape(Racks racks, Py_ssize_t results) except -1:
    if results != racks.count:
        raise ValueError("there must be one result for each rack")
    return 0
