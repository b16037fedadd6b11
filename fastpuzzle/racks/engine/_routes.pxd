# The step from a rack to its words, which batches and single calls share.

from libc.stdint cimport int32_t, int64_t

from fastpuzzle._core cimport Planes, Shelf, room_needed, scan
from fastpuzzle.racks.engine._cells cimport CellTable, Table
from fastpuzzle.racks.engine._groups cimport GroupShelves, Groups
from fastpuzzle.racks.engine._selection cimport WordFilter
from fastpuzzle.simd._steps cimport SLACK, SmallShelf, steps
from fastpuzzle.tiles._rack cimport Rack

# Just one of the three is set. A table has counts or best plays, and lists no words.
cdef struct Route:
    const Groups* groups
    const Planes* planes
    const Table* table
    Py_ssize_t room  # the most ids that one rack could write


cdef inline int read_route(source, Route* route) except -1:
    """Point a route at what a cache gave."""
    route[0] = Route(NULL, NULL, NULL, 1)
    if isinstance(source, GroupShelves):
        route.groups = &(<GroupShelves>source).groups
        route.room = route.groups.most_words + 2 * SLACK
    elif isinstance(source, CellTable):
        route.table = &(<CellTable>source).table
    else:
        route.planes = &(<Shelf?>source).planes
        route.room = room_needed(route.planes)
    return 0


cdef inline int64_t scan_cost(const Planes* planes, const Rack* rack) noexcept nogil:
    return 100 + planes.lanes * (rack.size + 7) // 8


cdef inline Py_ssize_t list_words(
    const Route* route, const Rack* rack, const SmallShelf* shelf, const SmallShelf* later,
    WordFilter word_filter, int32_t* out,
) noexcept nogil:
    """Write a rack's words, and count them. With groups, prefetch a `later` rack's shelf."""
    cdef Py_ssize_t i, count
    if route.groups:
        count = steps.list_small(shelf, later, out)
        if route.groups.ids:
            for i in range(count):
                out[i] = route.groups.ids[out[i]]
    else:
        count = scan(route.planes, rack, out)
    if word_filter is not None:
        count = word_filter.keep(out, count, rack.size)
    return count
