# The steps from racks to their words, which batches and single calls share.

from libc.stdint cimport int32_t, int64_t, uint32_t

from fastpuzzle._core cimport Planes, Rack, Shelf, room_needed, scan
from fastpuzzle.racks._cells cimport MAX_FOUND, MAX_TAGGED, RACKS_AT_ONCE, CellTable, Found, Table
from fastpuzzle.racks._filter cimport WordFilter
from fastpuzzle.runtime._bits cimport prefetch
from fastpuzzle.simd._steps cimport SLACK, List, sort_ids, steps

# The racks that are being answered together, and where their words are.
cdef struct Lot:
    int size
    Rack racks[RACKS_AT_ONCE]
    const Table* tables[RACKS_AT_ONCE]
    const Planes* planes[RACKS_AT_ONCE]
    Found found
    List lists[MAX_FOUND]
    int32_t list_ends[RACKS_AT_ONCE + 1]


cdef inline int64_t scan_cost(const Planes* planes, const Rack* rack) noexcept nogil:
    return 100 + planes.lanes * (rack.size + 7) // 8


cdef inline void find_lists(Lot* lot) noexcept nogil:
    """Turn the lot's cells into their lists, and start to fetch those."""
    cdef const uint32_t* cell
    cdef const uint32_t* entries
    cdef Py_ssize_t rack, i, count = 0
    lot.list_ends[0] = 0
    for rack in range(lot.size):
        for i in range(lot.found.ends[rack], lot.found.ends[rack + 1]):
            cell = lot.found.cells[i]
            entries = lot.tables[rack].entries + cell[0]
            prefetch(entries)
            prefetch(entries + 16)
            lot.lists[count] = List(
                entries, cell[1] - cell[0], lot.found.unused[i] & ~(1U << MAX_TAGGED)
            )
            count += cell[1] != cell[0]
        lot.list_ends[rack + 1] = count


cdef inline Py_ssize_t list_words(
    const Lot* lot, Py_ssize_t rack, bint ordered, WordFilter word_filter, int32_t* out
) noexcept nogil:
    """Write the words of one rack of a lot, and count them."""
    cdef int first = lot.list_ends[rack]
    cdef Py_ssize_t count
    if lot.tables[rack]:
        count = steps.gather(
            lot.lists + first, lot.list_ends[rack + 1] - first, lot.tables[rack].blanks, out
        )
    else:
        count = scan(lot.planes[rack], &lot.racks[rack], out)
    if word_filter is not None:
        count = word_filter.keep(out, count, lot.racks[rack].size)
    if ordered and lot.tables[rack]:
        sort_ids(out, count)
    return count


cdef inline Py_ssize_t read_route(route, const Table** table, const Planes** planes) except -1:
    """Returns the room that the words of any one rack could need."""
    table[0], planes[0] = NULL, NULL
    if isinstance(route, CellTable):
        table[0] = &(<CellTable>route).table
        return 2 * table[0].words + SLACK
    planes[0] = &(<Shelf?>route).planes
    return room_needed(planes[0])
