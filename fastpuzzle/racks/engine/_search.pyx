"""Sends racks down their routes, one at a time or a chunk at a time.

A Finder answers one rack with little overhead. A Chunk loops over many, and its `routes[shape]` is
the shelves or the table for racks of a shape.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t

from fastpuzzle._core cimport scan
from fastpuzzle.racks.engine._cells cimport RACKS_AT_ONCE, FoundCells, Table, find_cells
from fastpuzzle.racks.engine._groups cimport find_shelf, open_shelf
from fastpuzzle.racks.engine._ranking cimport Scored, scored_length, scored_points, scored_word
from fastpuzzle.racks.engine._routes cimport list_words, read_route, scan_cost
from fastpuzzle.racks.engine._selection cimport (
    Ranking, Scorer, WordFilter, length_of, score_of, word_of,
)
from fastpuzzle.runtime._bits cimport prefetch
from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_RACK_TILES
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.simd._steps cimport SmallShelf
from fastpuzzle.tiles._parse cimport SHAPES, Racks, make_rack, shape_of
from fastpuzzle.tiles._rack cimport Rack

import numpy as np

cdef enum:
    CALLS_BETWEEN_REPORTS = 256  # A shape's count of calls is one byte, which then wraps to 0.
    # In nanoseconds. Releasing the GIL can take longer than such a search.
    SHORT_SEARCH = 20_000


@cython.final
cdef class WordIds:
    """The ids of one rack's words."""

    def __dealloc__(self):
        PyMem_Free(self.ids)

    cdef bytes as_bytes(self):
        return (<char*>self.ids)[:self.count * sizeof(int32_t)]


@cython.final
cdef class Finder:
    """Parses racks, and finds their words on the routes of a cache, which is for one filter."""

    def __init__(
        self, cache, WordFilter word_filter, RackParser parser not None,
        PackedWords packed not None, bint wildcards,
    ):
        self.cache = cache
        self.entries = cache.entries_for_one
        self.word_filter = word_filter
        self.parser = parser
        self.packed = packed
        self.wildcards = wildcards

    def new_racks(self, int capacity, bint keep_going):
        return Racks(self.parser, capacity, self.wildcards, keep_going)

    def words(self, text):
        cdef WordIds listed = self.find_text(text, True)
        return self.packed.shared_strings(listed.ids, listed.count)

    def count(self, text):
        """This never pays for group shelves: an index that is prepared to count must not stall."""
        return self.find_text(text, False).count

    def search(self, text):
        """The int32 ids of a rack's words, as bytes."""
        return self.find_text(text, True).as_bytes()

    def ids(self, bytes tiles not None):
        """The int32 ids, as bytes, of the words that some tile codes make. None may be a blank."""
        if len(tiles) > MAX_RACK_TILES or max(tiles, default=0) >= MAX_LETTERS:
            raise ValueError("not tile codes")
        return self.find(Rack(tiles, len(tiles), 0), True).as_bytes()

    def tiles(self, text):
        cdef uint8_t tiles[MAX_RACK_TILES]
        cdef int size = self.read(text, tiles)
        return tiles[:size]

    cdef int read(self, text, uint8_t* tiles) except -1:
        if not isinstance(text, str):
            raise TypeError(f"a rack must be a str, not {type(text).__name__}")
        return self.parser.read_str(<str>text, tiles)

    cdef WordIds find_text(self, text, bint pays):
        cdef uint8_t tiles[MAX_RACK_TILES]
        cdef int size = self.read(text, tiles)
        return self.find(make_rack(tiles, size, self.wildcards), pays)

    cdef object choose_route(self, const Rack* rack, bint pays, Route* route, bint* is_filtered):
        """Set a rack's route, and whether its words have passed the filter. Returns its owner."""
        cdef int shape = shape_of(rack)
        self.calls[shape] += pays
        cdef bint is_due = pays and not self.calls[shape]
        entry = self.entries[shape]
        source = entry.route
        if source is None or is_due:
            # Single calls are reported now and then, so that they too can pay for group shelves.
            calls = CALLS_BETWEEN_REPORTS if is_due else 0
            entry, source = self.cache.route_for_one(shape, calls)
        is_filtered[0] = entry.is_filtered
        read_route(source, route)
        return source

    cdef WordIds find(self, Rack rack, bint pays):
        cdef Route route
        cdef SmallShelf shelf
        cdef bint is_filtered
        _owner = self.choose_route(&rack, pays, &route, &is_filtered)
        cdef WordFilter word_filter = None if is_filtered else self.word_filter
        cdef WordIds listed = WordIds.__new__(WordIds)
        listed.ids = <int32_t*>PyMem_Malloc(route.room * sizeof(int32_t))
        if not listed.ids:
            raise MemoryError
        if route.groups:
            open_shelf(route.groups, &rack, find_shelf(route.groups, &rack), &shelf)
        if route.groups or scan_cost(route.planes, &rack) < SHORT_SEARCH:
            listed.count = list_words(&route, &rack, &shelf, &shelf, word_filter, listed.ids)
        else:
            with nogil:
                listed.count = list_words(&route, &rack, &shelf, &shelf, word_filter, listed.ids)
        return listed

    cdef Py_ssize_t rank(self, Rack rack, Ranker ranker) except -1:
        """Put a rack's best plays in the ranker, and count them."""
        cdef Route route
        cdef SmallShelf shelf
        cdef bint is_filtered
        _owner = self.choose_route(&rack, True, &route, &is_filtered)
        cdef WordFilter word_filter = None if is_filtered else self.word_filter
        if route.groups:
            open_shelf(route.groups, &rack, find_shelf(route.groups, &rack), &shelf)
        if route.groups or (rack.blanks < 2 and scan_cost(route.planes, &rack) < SHORT_SEARCH):
            return ranker.rank(&route, &rack, &shelf, &shelf, word_filter)
        with nogil:
            return ranker.rank(&route, &rack, &shelf, &shelf, word_filter)


cdef enum:
    # While one rack's words are written, the shelf of a later one is opened and prefetched. So is
    # the header of one that is later still.
    RACKS_AHEAD = 3
    HEADERS_AHEAD = 8
    OPEN_SHELVES = RACKS_AHEAD + 1

ctypedef fused Weight:
    uint16_t
    uint32_t
    int64_t
    double

# A few racks that are looked up in tables together, so that their cache misses overlap.
cdef struct Lookup:
    int size
    Rack racks[RACKS_AT_ONCE]
    const Table* tables[RACKS_AT_ONCE]
    FoundCells found


@cython.final
cdef class Chunk:
    """Some racks with their routes. It keeps those alive, even if the cache evicts them."""

    cdef Racks racks
    cdef dict sources
    cdef WordFilter word_filter
    cdef Route routes[SHAPES]
    cdef Py_ssize_t room  # the most ids that one rack could write
    cdef bint has_tables, has_groups
    cdef const uint8_t** shelves  # each rack's group shelf, or NULL
    cdef SmallShelf opened[OPEN_SHELVES]  # a ring
    cdef size_t next_to_open
    cdef Lookup* lookup
    cdef Watch watch

    def __cinit__(self, Racks racks not None, dict routes not None, WordFilter word_filter):
        self.racks = racks
        self.sources = routes
        self.word_filter = word_filter
        self.watch = Watch()
        self.room = 1
        cdef int shape
        for shape in racks.shapes():
            read_route(routes[shape], &self.routes[shape])
            self.room = max(self.room, self.routes[shape].room)
            self.has_tables |= self.routes[shape].table != NULL
            self.has_groups |= self.routes[shape].groups != NULL
        if self.has_tables and (self.has_groups or word_filter is not None):
            raise ValueError("a table lists no words")
        self.lookup = <Lookup*>PyMem_Malloc(sizeof(Lookup))
        self.shelves = <const uint8_t**>PyMem_Calloc(racks.count + HEADERS_AHEAD, sizeof(void*))
        if not self.lookup or not self.shelves:
            raise MemoryError
        if self.has_groups:
            with nogil:
                self.find_shelves()

    def __dealloc__(self):
        PyMem_Free(self.lookup)
        PyMem_Free(self.shelves)

    def __len__(self):
        return self.racks.count

    cdef void find_shelves(self) noexcept nogil:
        cdef Py_ssize_t i
        cdef Rack rack
        cdef const Route* route
        for i in range(self.racks.count):
            rack = self.racks.rack(i)
            route = &self.routes[shape_of(&rack)]
            if route.groups:
                self.shelves[i] = find_shelf(route.groups, &rack)

    cdef inline void open_shelves(self, size_t position) noexcept nogil:
        """Have the shelves open of the rack at a position, and of a few after it."""
        cdef SmallShelf* small
        cdef Rack rack
        cdef size_t at = self.next_to_open
        if at != position + RACKS_AHEAD:
            at = position
        prefetch(self.shelves[position + HEADERS_AHEAD])
        while at <= position + RACKS_AHEAD:
            small = &self.opened[at % OPEN_SHELVES]
            if self.shelves[at]:
                rack = self.racks.rack(at)
                open_shelf(self.routes[shape_of(&rack)].groups, &rack, self.shelves[at], small)
            else:
                small.blocks = 0
            at += 1
        self.next_to_open = at

    cdef inline Py_ssize_t list_rack(
        self, size_t position, int32_t* out, Ranker ranker
    ) except -1 nogil:
        """Write a rack's words, or else rank them, and count them. There must be no tables."""
        cdef Rack rack = self.racks.rack(position)
        cdef const Route* route = &self.routes[shape_of(&rack)]
        self.open_shelves(position)
        cdef const SmallShelf* shelf = &self.opened[position % OPEN_SHELVES]
        cdef const SmallShelf* later = &self.opened[(position + RACKS_AHEAD) % OPEN_SHELVES]
        cdef Py_ssize_t count
        if ranker is None:
            count = list_words(route, &rack, shelf, later, self.word_filter, out)
        else:
            count = ranker.rank(route, &rack, shelf, later, self.word_filter)
        cdef int64_t cost = 50 + count + (shelf.blocks << 2)
        if self.word_filter is not None:
            cost += self.room
        if route.planes:
            cost += scan_cost(route.planes, &rack)
        self.watch.spend(cost)
        return count

    cdef int start_lookup(self, Py_ssize_t first) except -1 nogil:
        """Fill the lookup with a few racks from `first` on, and find their cells."""
        cdef Lookup* lookup = self.lookup
        cdef int i
        cdef int count = min(<Py_ssize_t>RACKS_AT_ONCE, self.racks.count - first)
        for i in range(count):
            lookup.racks[i] = self.racks.rack(first + i)
            lookup.tables[i] = self.routes[shape_of(&lookup.racks[i])].table
        lookup.size = find_cells(lookup.racks, lookup.tables, count, &lookup.found)
        return self.watch.spend(50 * count + 10 * lookup.found.ends[lookup.size])

    def count(self, int64_t[::1] counts not None):
        """Count each rack's words. Any tables must hold counts."""
        self.check_size(counts.shape[0])
        cdef Lookup* lookup = self.lookup
        cdef Py_ssize_t first = 0, rack, i
        cdef const Route* route
        cdef uint32_t total
        cdef int32_t[::1] scratch
        if self.has_groups or self.word_filter is not None:
            scratch = np.empty(self.room, np.int32)
            with nogil:
                for rack in range(self.racks.count):
                    counts[rack] = self.list_rack(rack, &scratch[0], None)
            return
        with nogil:
            while first < self.racks.count:
                self.start_lookup(first)
                for rack in range(lookup.size):
                    total = 0
                    if lookup.tables[rack]:
                        for i in range(lookup.found.ends[rack], lookup.found.ends[rack + 1]):
                            total += lookup.found.cells[i][0]
                    else:
                        route = &self.routes[shape_of(&lookup.racks[rack])]
                        total = scan(route.planes, &lookup.racks[rack], NULL)
                        self.watch.spend(scan_cost(route.planes, &lookup.racks[rack]))
                    counts[first + rack] = total
                first += lookup.size

    def search(
        self, found, int64_t[::1] counts not None, size_t first, int64_t limit, Ranker ranker=None
    ):
        """Append the words of the racks from `first` on, until `found` has more than `limit`.

        With a ranker, they are each rack's best, and `found` has columns for scores and lengths.
        Returns the position of the first rack that is left.
        """
        self.check_lists(counts.shape[0])
        cdef Py_ssize_t room = self.room if ranker is None else min(self.room, ranker.top)
        cdef Py_ssize_t count, last_start, size = found.size
        cdef int32_t[::1] ids, scores, lengths
        while first < <size_t>self.racks.count and size <= limit:
            found.reserve(2 * room + 1)
            if ranker is None:
                (ids,) = found.columns
            else:
                ids, scores, lengths = found.columns
            last_start = min(limit, min(map(len, found.columns)) - room - 1)
            with nogil:
                while first < <size_t>self.racks.count and size <= last_start:
                    count = self.list_rack(first, &ids[size], ranker)
                    if ranker is not None:
                        unpack(ranker.plays, count, &ids[size], &scores[size], &lengths[size])
                    counts[first] = count
                    size += count
                    first += 1
            found.size = size
        return first

    def tally(self, const Weight[::1] weights not None, Weight[::1] totals not None):
        """Add each rack's weight to the total of each of its words. All words must have one."""
        self.check_lists(weights.shape[0])
        if not totals.shape[0]:
            return
        cdef int32_t[::1] scratch = np.empty(self.room, np.int32)
        cdef Py_ssize_t rack, count
        with nogil:
            for rack in range(self.racks.count):
                count = self.list_rack(rack, &scratch[0], None)
                add_to_each(&totals[0], &scratch[0], count, weights[rack])

    def best(self, Scorer scorer not None, int bingo_bonus, bint by_length, int32_t[:, :] plays):
        """Write each rack's best word, its score and its length into `plays[0]` to `plays[2]`.

        The tables must hold best plays by the same ranking, and the shelves be clustered.
        """
        if plays.shape[0] != 3 or self.has_groups:
            raise ValueError("best plays need three rows, and tables or whole shelves")
        self.check_size(plays.shape[1])
        cdef Ranking ranking = Ranking(bingo_bonus, by_length)
        cdef const uint64_t* tabled[RACKS_AT_ONCE]
        cdef Lookup* lookup = self.lookup
        cdef Py_ssize_t first = 0, rack, i
        cdef const Table* table
        cdef const Route* route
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
                        route = &self.routes[shape_of(&lookup.racks[rack])]
                        rank = scorer.best_scanned(
                            route.planes, &lookup.racks[rack], self.word_filter, ranking
                        )
                        # At worst a scan scores every word of the shelf.
                        self.watch.spend(route.planes.words // 4 + 100)
                    plays[0, first + rack] = word_of(rank)
                    plays[1, first + rack] = score_of(rank, ranking)
                    plays[2, first + rack] = length_of(rank, ranking)
                first += lookup.size

    cdef int check_lists(self, Py_ssize_t results) except -1:
        if self.has_tables:
            raise ValueError("a table lists no words")
        return self.check_size(results)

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


cdef inline void unpack(
    const Scored* plays, Py_ssize_t count, int32_t* ids, int32_t* scores, int32_t* lengths
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        ids[i] = scored_word(plays[i])
        scores[i] = scored_points(plays[i])
        lengths[i] = scored_length(plays[i])
