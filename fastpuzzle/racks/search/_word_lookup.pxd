# The steps from racks to their words, which batches and single calls share.

from libc.stdint cimport int32_t, int64_t, uint32_t

from fastpuzzle._core cimport Planes, Shelf, room_needed, scan
from fastpuzzle.racks.selection._filter cimport WordFilter
from fastpuzzle.racks.tables._cells cimport (
    MAX_FOUND, MAX_TAGGED, RACKS_AT_ONCE, CellTable, FoundCells, Table,
)
from fastpuzzle.runtime._bits cimport prefetch
from fastpuzzle.simd._steps cimport SLACK, List, sort_ids, steps
from fastpuzzle.tiles._rack cimport Rack

# A few racks that are looked up together, so that their cache misses overlap.
cdef struct Lookup:
    int size
    Rack racks[RACKS_AT_ONCE]
    const Table* tables[RACKS_AT_ONCE]
    const Planes* planes[RACKS_AT_ONCE]
    FoundCells found
    List lists[MAX_FOUND]
    int32_t list_ends[RACKS_AT_ONCE + 1]


cdef inline int64_t scan_cost(const Planes* planes, const Rack* rack) noexcept nogil:
    return 100 + planes.lanes * (rack.size + 7) // 8


cdef inline void find_lists(Lookup* lookup) noexcept nogil:
    """Turn the lookup's cells into their lists, and start to fetch those."""
    cdef const uint32_t* cell
    cdef const uint32_t* entries
    cdef Py_ssize_t rack, i, count = 0
    lookup.list_ends[0] = 0
    for rack in range(lookup.size):
        for i in range(lookup.found.ends[rack], lookup.found.ends[rack + 1]):
            cell = lookup.found.cells[i]
            entries = lookup.tables[rack].entries + cell[0]
            prefetch(entries)
            prefetch(entries + 16)
            prefetch(entries + 31)  # A step reads 32 entries, which mostly span three lines.
            lookup.lists[count] = List(
                entries, cell[1] - cell[0], lookup.found.unused[i] & ~(1U << MAX_TAGGED)
            )
            count += cell[1] != cell[0]  # drops an empty list without a branch
        lookup.list_ends[rack + 1] = count


cdef inline void fetch_next_lists(const Lookup* lookup, Py_ssize_t rack) noexcept nogil:
    """Fetch the rest of the next rack's long lists, while this one's words are worked on."""
    cdef Py_ssize_t i, at
    if rack + 1 == lookup.size or not lookup.racks[rack + 1].blanks:
        return
    for i in range(lookup.list_ends[rack + 1], lookup.list_ends[rack + 2]):
        for at in range(48, lookup.lists[i].count + 16, 16):
            prefetch(lookup.lists[i].entries + at)


cdef inline Py_ssize_t list_words(
    const Lookup* lookup, Py_ssize_t rack, bint ordered, WordFilter word_filter, int32_t* out
) noexcept nogil:
    """Write the words of one rack of a lookup, and count them."""
    cdef int first = lookup.list_ends[rack]
    cdef Py_ssize_t count
    if lookup.tables[rack]:
        count = steps.gather(
            lookup.lists + first, lookup.list_ends[rack + 1] - first, lookup.tables[rack].blanks,
            out,
        )
    else:
        count = scan(lookup.planes[rack], &lookup.racks[rack], out)
    if word_filter is not None:
        count = word_filter.keep(out, count, lookup.racks[rack].size)
    if ordered and lookup.tables[rack]:
        fetch_next_lists(lookup, rack)
        sort_ids(out, count)
    return count


cdef inline Py_ssize_t read_route(route, const Table** table, const Planes** planes) except -1:
    """Point `table` or `planes` at the route, and return the room for ids that any rack needs."""
    table[0] = NULL
    planes[0] = NULL
    if isinstance(route, CellTable):
        table[0] = &(<CellTable>route).table
        return 2 * table[0].words + SLACK
    planes[0] = &(<Shelf?>route).planes
    return room_needed(planes[0])
