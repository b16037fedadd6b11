"""Answers one rack at a time, with as little as possible around the search."""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc

from fastpuzzle.racks.search._routes cimport Route, list_words, read_route, scan_cost
from fastpuzzle.racks.tables._groups cimport find_shelf, open_shelf
from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_RACK_TILES
from fastpuzzle.simd._steps cimport SmallShelf
from fastpuzzle.tiles._parse cimport Racks, make_rack, shape_of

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

    cdef WordIds find(self, Rack rack, bint pays):
        cdef int shape = shape_of(&rack)
        self.calls[shape] += pays
        cdef bint is_due = pays and not self.calls[shape]
        entry = self.entries[shape]
        source = entry.route
        if source is None or is_due:
            # Single calls are reported now and then, so that they too can pay for group shelves.
            calls = CALLS_BETWEEN_REPORTS if is_due else 0
            entry, source = self.cache.route_for_one(shape, calls)
        cdef WordFilter word_filter = None if entry.is_filtered else self.word_filter
        cdef Route route
        cdef SmallShelf shelf
        cdef Py_ssize_t room = read_route(source, &route)
        cdef WordIds listed = WordIds.__new__(WordIds)
        listed.ids = <int32_t*>PyMem_Malloc(room * sizeof(int32_t))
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
