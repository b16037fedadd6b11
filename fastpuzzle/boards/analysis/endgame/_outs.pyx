"""Tells which of the other side's outs a move leaves alone, without playing it.

An out is a move that lays the whole rack. It keeps its score unless a tile goes on one of its own
squares, or just beyond one of its words. An out that survives a move bounds that move's value, so
most moves are never played.
"""

from libc.string cimport memset

from fastpuzzle.boards.search._position cimport span
from fastpuzzle.runtime._bits cimport highest_bit, lowest_bit


cdef void choose_outs(Outs* outs, Position position, MoveList moves) noexcept nogil:
    cdef const ListedMove* best[MOST_OUTS]
    cdef const ListedMove* move = moves.start
    cdef int i
    outs.count = 0
    while move < moves.stop:
        if outs.count < MOST_OUTS or move.score > best[MOST_OUTS - 1].score:
            outs.count = insert(best, outs.count, move)
        move += 1
    memset(outs.spoilers, 0, outs.count * sizeof(outs.spoilers[0]))
    for i in range(outs.count):
        outs.scores[i] = best[i].score
        mark_spoilers(outs.spoilers[i], position, best[i])


cdef inline int insert(const ListedMove** best, int count, const ListedMove* move) noexcept nogil:
    """Keep the best move of each slot, in order. Returns the new count."""
    cdef int at = 0
    while at < count and (best[at].line_id != move.line_id or best[at].squares != move.squares):
        at += 1
    if at == count:
        count = min(count + 1, MOST_OUTS)
        at = count - 1
    elif best[at].score >= move.score:
        return count
    while at > 0 and best[at - 1].score < move.score:
        best[at] = best[at - 1]
        at -= 1
    best[at] = move
    return count


cdef void mark_spoilers(
    uint32_t* spoilers, Position position, const ListedMove* out
) noexcept nogil:
    cdef int down = out.line_id % 2
    cdef int line = out.line_id // 2
    cdef uint32_t empty = span(0, position.line_length(down)) & ~position.lines[down][line].filled
    mark(spoilers, down, line, empty & (out.squares | (out.squares << 1) | (out.squares >> 1)))
    cdef uint32_t laid = empty & out.squares
    cdef uint32_t before, after
    cdef int at
    while laid:
        at = lowest_bit(laid)
        laid &= laid - 1
        empty = span(0, position.line_length(1 - down)) & ~position.lines[1 - down][at].filled
        before = empty & span(0, line)
        after = empty & ~span(0, line + 1)
        if before:
            mark(spoilers, 1 - down, at, 1U << highest_bit(before))
        if after:
            mark(spoilers, 1 - down, at, 1U << lowest_bit(after))


cdef inline void mark(uint32_t* spoilers, int down, int line, uint32_t squares) noexcept nogil:
    """Mark some squares of a line, both in it and in the lines that cross it there."""
    spoilers[2 * line + down] |= squares
    while squares:
        spoilers[2 * lowest_bit(squares) + 1 - down] |= 1U << line
        squares &= squares - 1
