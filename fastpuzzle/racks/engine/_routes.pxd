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


cdef inline Py_ssize_t read_route(source, Route* route) except -1:
    """Point a route at what a cache gave, and return the room for ids that any rack needs."""
    route[0] = Route(NULL, NULL, NULL)
    if isinstance(source, GroupShelves):
        route.groups = &(<GroupShelves>source).groups
        return route.groups.most_words + SLACK
    if isinstance(source, CellTable):
        route.table = &(<CellTable>source).table
        return 1
    route.planes = &(<Shelf?>source).planes
    return room_needed(route.planes)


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
