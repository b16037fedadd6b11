"""Answers one rack at a time, with as little as possible around the search."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc

from fastpuzzle._core cimport Planes
from fastpuzzle.racks.search._word_lookup cimport (
    Lookup, find_lists, list_words, read_route, scan_cost,
)
from fastpuzzle.racks.tables._cells cimport Table, find_cells
from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_RACK_TILES
from fastpuzzle.tiles._parse cimport make_rack, shape_of

cdef enum:
    CALLS_BETWEEN_REPORTS = 256  # A shape's count of calls is one byte, which then wraps to 0.
    # In nanoseconds. Releasing the GIL can take longer than such a search.
    SHORT_SEARCH = 20_000


@cython.final
cdef class WordIds:
    """The ids of one rack's words."""

    def __dealloc__(self):
        PyMem_Free(self.memory)


@cython.final
cdef class Finder:
    """Searches a TableCache, and keeps the words that pass `word_filter`, if there is one.

    It calls `on_calls(shape, calls)` now and then, so that single calls can pay for a table.
    """

    def __init__(
        self, cache, WordFilter word_filter, RackParser parser not None,
        PackedWords packed not None, bint wildcards, on_calls,
    ):
        self.cache = cache
        self.tables = cache.sorted_lists
        self.shelves = cache.shelves
        self.word_filter = word_filter
        self.parser = parser
        self.packed = packed
        self.wildcards = wildcards
        self.on_calls = on_calls

    def words(self, text):
        cdef uint8_t tiles[MAX_RACK_TILES]
        cdef int size = self.read(text, tiles)
        cdef Rack rack = make_rack(tiles, size, self.wildcards)
        cdef WordIds listed = self.find(rack, True)
        return self.packed.strings(listed.ids, listed.count)

    def ids(self, bytes tiles not None):
        """The int32 ids, as bytes, of the words that some tile codes make. None may be a blank."""
        if len(tiles) > MAX_RACK_TILES or max(tiles, default=0) >= MAX_LETTERS:
            raise ValueError("not tile codes")
        cdef WordIds listed = self.find(Rack(tiles, len(tiles), 0), True)
        return (<char*>listed.ids)[:listed.count * sizeof(int32_t)]

    def tiles(self, text):
        cdef uint8_t tiles[MAX_RACK_TILES]
        cdef int size = self.read(text, tiles)
        return tiles[:size]

    cdef int read(self, text, uint8_t* tiles) except -1:
        if not isinstance(text, str):
            raise TypeError(f"a rack must be a str, not {type(text).__name__}")
        return self.parser.read_str(<str>text, tiles)

    cdef WordIds find(self, Rack rack, bint ordered):
        cdef int shape = shape_of(&rack)
        self.calls[shape] += 1
        if not self.calls[shape]:
            self.on_calls(shape, CALLS_BETWEEN_REPORTS)
        route = self.tables[shape].route
        if route is None:
            route = self.shelves[shape].route
        if route is None:
            route = self.cache.shelf(shape)
        cdef const Table* table
        cdef const Planes* planes
        cdef Py_ssize_t room = read_route(route, &table, &planes)
        cdef WordIds listed = WordIds.__new__(WordIds)
        listed.memory = PyMem_Malloc(sizeof(Lookup) + room * sizeof(int32_t))
        if not listed.memory:
            raise MemoryError
        cdef Lookup* lookup = <Lookup*>listed.memory
        listed.ids = <int32_t*>(lookup + 1)
        lookup.size = 1
        lookup.racks[0] = rack
        lookup.tables[0] = table
        lookup.planes[0] = planes
        lookup.found.ends[0] = 0
        lookup.found.ends[1] = 0
        if table:
            find_cells(lookup.racks, lookup.tables, 1, &lookup.found)
        find_lists(lookup)
        if table or scan_cost(planes, &rack) < SHORT_SEARCH:
            listed.count = list_words(lookup, 0, ordered, self.word_filter, listed.ids)
        else:
            with nogil:
                listed.count = list_words(lookup, 0, ordered, self.word_filter, listed.ids)
        return listed
