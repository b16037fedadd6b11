"""Answers one rack at a time, with as little as possible around the search."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc

from fastpuzzle._core cimport Planes
from fastpuzzle.racks._cells cimport Table, find_cells
from fastpuzzle.racks._lots cimport Lot, find_lists, list_words, read_route, scan_cost
from fastpuzzle.racks._parse cimport make_rack, shape_of
from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_RACK_TILES

cdef enum:
    CALLS_BETWEEN_REPORTS = 256  # after which a byte is back at 0
    # Handing over the GIL can take longer than a search of so many nanoseconds.
    SHORT_SEARCH = 20_000


@cython.final
cdef class Listed:
    """The ids of one rack's words."""

    def __dealloc__(self):
        PyMem_Free(self.memory)


@cython.final
cdef class Finder:
    """Searches a catalog, and keeps the words that pass `word_filter`, if there is one.

    Now and then it tells `report` how many calls a shape of rack has had.
    """

    def __init__(
        self, catalog, WordFilter word_filter, RackParser parser not None,
        PackedWords packed not None, bint wildcards, report,
    ):
        self.catalog, self.tables, self.shelves = catalog, catalog.sorted_lists, catalog.shelves
        self.word_filter, self.parser, self.report = word_filter, parser, report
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
            self.report(shape, CALLS_BETWEEN_REPORTS)
        route = self.tables[shape] or self.shelves[shape] or self.catalog.shelf(shape)
        cdef const Table* table
        cdef const Planes* planes
        cdef Py_ssize_t room = read_route(route, &table, &planes)
        cdef Listed listed = Listed.__new__(Listed)
        listed.memory = PyMem_Malloc(sizeof(Lot) + room * sizeof(int32_t))
        if not listed.memory:
            raise MemoryError
        cdef Lot* lot = <Lot*>listed.memory
        listed.ids = <int32_t*>(lot + 1)
        lot.racks[0], lot.tables[0], lot.planes[0] = rack, table, planes
        lot.size, lot.found.ends[0], lot.found.ends[1] = 1, 0, 0
        if table:
            find_cells(lot.racks, lot.tables, 1, &lot.found)
        find_lists(lot)
        if table or scan_cost(planes, &rack) < SHORT_SEARCH:
            listed.count = list_words(lot, 0, ordered, self.word_filter, listed.ids)
        else:
            with nogil:
                listed.count = list_words(lot, 0, ordered, self.word_filter, listed.ids)
        return listed
