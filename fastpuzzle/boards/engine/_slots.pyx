"""The slot search: the moves of one rack on one board, all of them or the best few.

A slot is a span of squares that a main word could fill. Its words are the anagrams of its tiles and
part of the rack, so no trie is walked. Each slot gets a bound on its equity, and they are tried
from the highest down, until none can reach the moves that are kept. A board has about a thousand
slots, and the best move needs few of them.

In a batch, a board that serves several racks in a row is loaded once.
"""

cimport cython
from libc.math cimport INFINITY, ceil
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcmp, memset

from fastpuzzle.boards.engine._anagrams cimport Threshold
from fastpuzzle.boards.engine._keys cimport NO_MOVE, Found, expand
from fastpuzzle.boards.engine._checked_board cimport Line, Slot, all_lines, has_line
from fastpuzzle.boards.engine._word_table cimport RunTable, tiles_in
from fastpuzzle.boards.model._leave_table cimport LeaveTable
from fastpuzzle.boards.model._move cimport MoveData, packed
from fastpuzzle.boards.model._rules cimport MAX_BOARD_SIDE

import numpy as np

cdef double ROUNDING = 0.01  # more than any error in a sum of a score and a leave

# An empty square of a line, with what it adds to a bound
cdef struct Gap:
    int32_t before  # the values of the tiles just before it
    int32_t in_word, crossing, word_factor
    uint8_t at, start  # its square, and that of the first of those tiles
    bint is_closed


@cython.final
cdef class SlotSearch:
    """Scratch space for one thread."""

    def __init__(self, WordTable words not None, CodedRules rules not None):
        self.words = words
        self.rules = rules
        self.position = CheckedBoard(words, rules)
        self.watch = Watch()
        self.rack = Anagrams(words, rules, self.watch)
        self.ranking = Ranking(self.watch)
        self.scorer = MoveScorer(self.rack, self.ranking)

    def use_vectors(self, RunTable runs not None):
        """Let the vector search answer the queries that it can."""
        if runs.words is not self.words:
            raise ValueError("not the runs of these words")
        self.words.prepare_blanks()
        self.vectors = VectorSearch(self.scorer)
        self.position.runs = runs

    @property
    def has_vectors(self):
        return self.vectors is not None

    def set_watch(self, Watch watch not None):
        """Let later searches end at that watch's timeout."""
        self.watch = watch
        self.rack.watch = watch
        self.ranking.watch = watch

    def moves(
        self, bytes cells not None, bytes rack not None, LeaveTable leaves, Py_ssize_t top,
        tuple through, bint exchanges,
    ):
        """The first moves as PackedMoves, and their scores. `top` is 0 for all."""
        self.rules.check_board(cells)
        self.rules.check_rack(rack)
        if leaves is not None:
            leaves.check_rules(self.rules)
        if self.rules.blank in rack:
            self.words.prepare_blanks()
        row, column = through or (ANYWHERE, ANYWHERE)
        self.query = Query(top, 1, row, column, exchanges)
        cdef const uint8_t* board = cells
        cdef const uint8_t* tiles = rack
        cdef int size = len(rack)
        with nogil:
            self.position.load_for_rack(board, tiles, size)
            self.run(self.position, tiles, size, leaves)
        cdef MoveData move
        cdef Found found
        cdef Py_ssize_t i
        moves = []
        scores = []
        for i in range(self.ranking.count):
            self.watch.spend(100)
            found = self.ranking.found[i]
            expand(found.key, self.words.coded, self.rules, board, tiles, size, &move)
            moves.append(packed(&move))
            scores.append(found.score)
        self.ranking.release()
        return moves, scores

    cdef int find_best(
        self, CheckedBoard position, const uint8_t* rack, LeaveTable leaves, bint exchanges,
        Found* best,
    ) except -1 nogil:
        """The first move of a rack that is padded to the full size, or NO_MOVE."""
        self.query = Query(1, 1, ANYWHERE, ANYWHERE, exchanges)
        self.run(position, rack, self.rules.rack_size, leaves)
        best[0] = self.ranking.first()
        return 0

    cdef int run(
        self, CheckedBoard position, const uint8_t* rack, int width, LeaveTable leaves
    ) except -1 nogil:
        """Answer the query in `ranking`. A rack with a blank needs the words' `prepare_blanks`."""
        self.take_rack(position, rack, width, leaves)
        return self.run_again(position, all_lines(), Found(0, 0, NO_MOVE))

    cdef void take_rack(
        self, CheckedBoard position, const uint8_t* rack, int width, LeaveTable leaves
    ) noexcept nogil:
        self.rack.set_rack(rack, width, position.leaves_of(leaves, rack, width))
        if goes_by_vectors(self):
            self.vectors.take_rack()

    cdef int run_again(self, CheckedBoard position, Lines lines, Found known) except -1 nogil:
        """As `run`, for the last rack and query. The leaves must be worth the same here.

        Only some lines are searched. `known` stands for all the others, and may be NO_MOVE.
        """
        cdef bint is_anywhere = self.query.through_row == ANYWHERE
        self.watch.spend(10_000)
        self.ranking.start(self.query.top)
        if known.key != NO_MOVE:
            self.ranking.add(known)
        if not (goes_by_vectors(self) and self.vectors.run(position, lines)):
            self.try_queued_slots(position, lines)
        if self.query.exchanges and is_anywhere:
            self.scorer.offer_exchanges(self.rules.most_exchanged(position.in_bag()))
        return self.ranking.finish()

    cdef int try_queued_slots(self, CheckedBoard position, Lines lines) except -1 nogil:
        cdef int down, line, queue, at
        self.rack.clear_cache()
        note_best_parts(self)
        self.queued_count = 0
        memset(self.queues, -1, sizeof(self.queues))
        for down in range(2):
            for line in range(position.line_count(down)):
                if has_line(lines, down, line):
                    self.queue_line(position, down, line)
        # The last queue also holds every higher bound.
        for queue in reversed(range(QUEUES)):
            if queue < self.ranking.floor and queue < QUEUES - 1:
                break
            at = self.queues[queue]
            while at >= 0:
                self.try_slot(position, &self.queued[at])
                at = self.queued[at].next
        return 0

    cdef void queue_line(self, CheckedBoard position, int down, int line) noexcept nogil:
        cdef uint32_t anchors = position.anchors(down, line)
        if not anchors:
            return
        cdef Gap gaps[MAX_BOARD_SIDE + 1]
        cdef int count = find_gaps(self, position, down, line, gaps)
        cdef int size = self.rack.size
        cdef int to_anchor = size  # the gaps from the first to the next anchor
        cdef int added = self.queued_count
        cdef int first, last, empties, queue
        cdef int64_t in_word, crossing, word_factor, rest, bound
        for first in reversed(range(count)):
            to_anchor = 0 if (anchors >> gaps[first].at) & 1 else to_anchor + 1
            if to_anchor >= size:
                continue
            in_word = gaps[first].before
            crossing = 0
            word_factor = 1
            for last in range(first, min(first + size, count)):
                if gaps[last].is_closed:
                    break
                in_word += gaps[last].in_word + gaps[last + 1].before
                crossing += gaps[last].crossing
                word_factor *= gaps[last].word_factor
                empties = last - first + 1
                if empties <= to_anchor:
                    continue
                rest = in_word * word_factor + crossing
                rest += self.rules.bonus if empties == self.rules.rack_size else 0
                bound = rest + word_factor * self.top_values[empties] + self.top_leaves[empties]
                queue = min(max(bound, 0), QUEUES - 1)
                self.queued[added] = QueuedSlot(
                    rest, word_factor, self.queues[queue], 2 * line + down, gaps[first].start,
                    gaps[last + 1].at, empties,
                )
                self.queues[queue] = added
                added += 1
        self.queued_count = added

    cdef int try_slot(self, CheckedBoard position, const QueuedSlot* queued) except -1 nogil:
        cdef int down = queued.line_id % 2
        cdef int line = queued.line_id // 2
        cdef int size = queued.empties
        cdef int start = queued.start
        cdef int end = queued.end
        cdef int blanks
        cdef const AnagramList* anagrams
        cdef bint is_filled = False
        if size < self.query.fewest_tiles or not covers(&self.query, down, line, start, end):
            return 0
        if size == 1 and not position.lists_one_tile(down, line, start, end):
            return 0
        for blanks in range(min(self.rack.blanks, size) + 1):
            if self.ranking.floor > bound_of(
                queued, self.rack.top_values[size][blanks], self.rack.top_leaves[size][blanks]
            ):
                continue
            anagrams = self.rack.list_for(
                &position.lines[down][line], queued.line_id, start, end, size, blanks,
                Threshold(queued.word_factor, self.ranking.floor - queued.rest - ROUNDING),
            )
            if anagrams.start == anagrams.stop:
                continue
            if bound_of(queued, anagrams.value, anagrams.leave) >= self.ranking.floor:
                if not is_filled:
                    position.fill_slot(&self.scorer.slot, down, line, start, end)
                    is_filled = True
                self.try_words(anagrams)
        return 0

    cdef int try_words(self, const AnagramList* anagrams) except -1 nogil:
        cdef const Slot* slot = &self.scorer.slot
        # The first check turns most words away, so it is kept at hand.
        cdef int first_place = slot.checked_places[0] if slot.checks else 0
        cdef uint64_t first_allowed = slot.allowed[0] if slot.checks else ~0ULL
        cdef const Anagram* anagram
        cdef const uint8_t* tiles
        cdef int64_t at
        cdef uint64_t fits
        cdef int i
        self.watch.spend(3 * (anagrams.stop - anagrams.start))
        for at in range(anagrams.start, anagrams.stop):
            anagram = &self.rack.found[at]
            tiles = tiles_in(anagram.word)
            fits = (first_allowed >> tiles[first_place]) & 1
            if not fits:
                continue
            for i in range(1, slot.checks):
                fits &= slot.allowed[i] >> tiles[slot.checked_places[i]]
            if fits:
                self.scorer.offer(anagram)
        return 0


cdef inline bint goes_by_vectors(SlotSearch search) noexcept nogil:
    return (
        search.vectors is not None
        and 0 < search.query.top <= MOST_BY_VECTORS
        and search.query.through_row == ANYWHERE
        and search.query.fewest_tiles == 1
    )


cdef inline double bound_of(const QueuedSlot* slot, int64_t value, float leave) noexcept nogil:
    return <double>(slot.rest + slot.word_factor * value) + leave


cdef inline bint covers(const Query* query, int down, int line, int start, int end) noexcept nogil:
    if query.through_row == ANYWHERE:
        return True
    if down:
        return line == query.through_column and start <= query.through_row < end
    return line == query.through_row and start <= query.through_column < end


cdef void note_best_parts(SlotSearch search) noexcept nogil:
    cdef int size, blanks
    cdef int32_t value
    cdef float leave
    for size in range(1, search.rack.size + 1):
        value = 0
        leave = -INFINITY
        for blanks in range(search.rack.blanks + 1):
            value = max(value, search.rack.top_values[size][blanks])
            leave = max(leave, search.rack.top_leaves[size][blanks])
        search.top_values[size] = value
        search.top_leaves[size] = <int64_t>min(max(ceil(leave), -1e15), 1e15)


cdef inline int find_gaps(
    SlotSearch search, CheckedBoard position, int down, int line, Gap* gaps
) noexcept nogil:
    """Describe a line's empty squares, and count them. One more stands for the line's end."""
    cdef const Line* along = &position.lines[down][line]
    cdef const uint8_t* letter_factors = search.rules.letter_factors[down][line]
    cdef const uint8_t* word_factors = search.rules.word_factors[down][line]
    cdef int length = position.line_length(down)
    cdef int letter_count = search.rack.size - search.rack.blanks
    cdef uint64_t playable = ~0ULL if search.rack.blanks else search.rack.letters
    cdef int at, i, tile, value, is_allowed
    cdef Gap* gap = gaps
    gap.before = 0
    gap.start = 0
    for at in range(length):
        if (along.filled >> at) & 1:
            gap.before += search.rules.values[along.cells[at]]
            continue
        value = search.top_values[1]
        gap.crossing = 0
        gap.is_closed = False
        if (along.crossed >> at) & 1:
            gap.is_closed = not along.allowed[at] & playable
            value = 0
            for i in range(letter_count):
                tile = search.rack.tiles[i]
                is_allowed = (along.allowed[at] >> tile) & 1
                value = max(value, search.rack.values[tile] * is_allowed)
            gap.crossing = (along.cross_sums[at] + value * letter_factors[at]) * word_factors[at]
        gap.at = at
        gap.word_factor = word_factors[at]
        gap.in_word = value * (letter_factors[at] - 1)
        gap += 1
        gap.before = 0
        gap.start = at + 1
    gap.at = length
    return gap - gaps


cdef enum:
    FIRST_CAPACITY = 1 << 12
    MOVES_AT_ONCE = 1 << 18


@cython.final
cdef class RackBatch:
    """A row for each rack. `boards` has one board's cells, or one's for each."""

    def __init__(
        self, CodedRules rules not None, const uint8_t[::1] boards not None,
        const uint8_t[:, ::1] racks not None,
    ):
        area = rules.height * rules.width
        self.board_step = 0 if boards.shape[0] == area else area
        rules.check_boards(boards, racks.shape[0] if self.board_step else 1)
        rules.multisets.check_racks(racks, rules.rack_size)
        if not 0 < racks.shape[1] <= rules.rack_size:
            raise ValueError("the racks are too narrow or too wide")
        self.rules = rules
        self.boards = boards
        self.racks = racks
        self.width = racks.shape[1]


def find_best(
    SlotSearch search not None, RackBatch batch not None, LeaveTable leaves,
    Found[::1] out not None, bint exchanges, int fewest_tiles,
):
    """Write each rack's first move."""
    if out.shape[0] != batch.racks.shape[0]:
        raise ValueError("each rack needs a place for its move")
    prepare(search, batch, leaves)
    search.query = Query(1, fewest_tiles, ANYWHERE, ANYWHERE, exchanges)
    cdef Py_ssize_t i
    with nogil:
        for i in range(out.shape[0]):
            search_rack(search, batch, leaves, i)
            out[i] = search.ranking.first()


def list_moves(
    SlotSearch search not None, RackBatch batch not None, LeaveTable leaves, Py_ssize_t top,
    bint exchanges, Py_ssize_t most,
):
    """The keys and scores of the moves of the first racks, and how many each of those has.

    It stops once it has many, so that the caller can add them up. One rack with more than `most`
    raises TooManyMoves.
    """
    prepare(search, batch, leaves)
    search.query = Query(top, 1, ANYWHERE, ANYWHERE, exchanges)
    search.ranking.most = most
    cdef int64_t[::1] counts = np.zeros(batch.racks.shape[0], np.int64)
    cdef uint64_t[::1] keys = np.empty(FIRST_CAPACITY, np.uint64)
    cdef int64_t[::1] scores = np.empty(FIRST_CAPACITY, np.int64)
    cdef Py_ssize_t done = 0
    cdef Py_ssize_t total = 0
    cdef Py_ssize_t i, count
    with nogil:
        while done < counts.shape[0] and total < MOVES_AT_ONCE:
            search_rack(search, batch, leaves, done)
            count = search.ranking.count
            if total + count > keys.shape[0]:
                with gil:
                    keys = enlarged(keys.base[:total], total + count + MOVES_AT_ONCE)
                    scores = enlarged(scores.base[:total], total + count + MOVES_AT_ONCE)
            for i in range(count):
                keys[total + i] = search.ranking.found[i].key
                scores[total + i] = search.ranking.found[i].score
            total += count
            counts[done] = count
            done += 1
    search.ranking.release()
    return keys.base[:total], scores.base[:total], counts.base[:done]


cdef object enlarged(object array, Py_ssize_t size):
    larger = np.empty(size, array.dtype)
    larger[:len(array)] = array
    return larger


cdef int prepare(SlotSearch search, RackBatch batch, LeaveTable leaves) except -1:
    if batch.rules is not search.rules:
        raise ValueError("the racks are of other rules")
    if leaves is not None:
        leaves.check_rules(search.rules)
    if search.rules.multisets.most_blanks(batch.racks):
        search.words.prepare_blanks()
    return 0


cdef inline int search_rack(
    SlotSearch search, RackBatch batch, LeaveTable leaves, Py_ssize_t i
) except -1 nogil:
    """The racks must come in order, from the first."""
    if i == 0 or not shares_next_board(batch, i - 1):
        if shares_next_board(batch, i):
            search.position.load(batch.board(i))
        else:
            search.position.load_for_rack(batch.board(i), batch.rack(i), batch.width)
    return search.run(search.position, batch.rack(i), batch.width, leaves)


cdef inline bint shares_next_board(RackBatch batch, Py_ssize_t i) noexcept nogil:
    if i + 1 == batch.racks.shape[0]:
        return False
    return memcmp(batch.board(i), batch.board(i + 1), batch.board_step) == 0
