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
    CALLS_BETWEEN_REPORTS = 256  # after which a byte is back at 0
    # In nanoseconds. Releasing the GIL can take longer than such a search.
    SHORT_SEARCH = 20_000


@cython.final
cdef class Listed:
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
        self.cache, self.tables, self.shelves = cache, cache.sorted_lists, cache.shelves
        self.word_filter, self.parser, self.on_calls = word_filter, parser, on_calls
        self.packed, self.wildcards = packed, wildcards

    def words(self, text):
        cdef uint8_t tiles[MAX_RACK_TILES]
        cdef Rack rack = make_rack(tiles, self.read(text, tiles), self.wildcards)
        cdef Listed listed = self.find(rack, True)
        return self.packed.strings(listed.ids, listed.count)

    def ids(self, bytes tiles not None):
        """The words of some tile codes, without blanks, as the bytes of their ids."""
        if len(tiles) > MAX_RACK_TILES or max(tiles, default=0) >= MAX_LETTERS:
            raise ValueError("not tile codes")
        cdef Listed listed = self.find(Rack(tiles, len(tiles), 0), True)
        return (<char*>listed.ids)[:listed.count * sizeof(int32_t)]

    def tiles(self, text):
        cdef uint8_t tiles[MAX_RACK_TILES]
        cdef int size = self.read(text, tiles)
        return tiles[:size]

    cdef int read(self, text, uint8_t* tiles) except -1:
        if not isinstance(text, str):
            raise TypeError(f"a rack must be a str, not {type(text).__name__}")
        return self.parser.read_str(<str>text, tiles)

    cdef Listed find(self, Rack rack, bint ordered):
        cdef int shape = shape_of(&rack)
        self.calls[shape] += 1
        if not self.calls[shape]:
            self.on_calls(shape, CALLS_BETWEEN_REPORTS)
        route = self.tables[shape].route or self.shelves[shape].route or self.cache.shelf(shape)
        cdef const Table* table
        cdef const Planes* planes
        cdef Py_ssize_t room = read_route(route, &table, &planes)
        cdef Listed listed = Listed.__new__(Listed)
        listed.memory = PyMem_Malloc(sizeof(Lookup) + room * sizeof(int32_t))
        if not listed.memory:
            raise MemoryError
        cdef Lookup* lookup = <Lookup*>listed.memory
        listed.ids = <int32_t*>(lookup + 1)
        lookup.racks[0], lookup.tables[0], lookup.planes[0] = rack, table, planes
        lookup.size, lookup.found.ends[0], lookup.found.ends[1] = 1, 0, 0
        if table:
            find_cells(lookup.racks, lookup.tables, 1, &lookup.found)
        find_lists(lookup)
        if table or scan_cost(planes, &rack) < SHORT_SEARCH:
            listed.count = list_words(lookup, 0, ordered, self.word_filter, listed.ids)
        else:
            with nogil:
                listed.count = list_words(lookup, 0, ordered, self.word_filter, listed.ids)
        return listed
