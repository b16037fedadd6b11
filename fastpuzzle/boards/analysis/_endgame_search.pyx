"""Searches an endgame to some depth, by a fail-soft principal variation search.

A node's value is what its mover gains from there to the end. Each search gives an estimate, and the
bounds that it has proved, so the endgame is solved when those meet at the root. A node costs the
update of both sides' lists of moves, which is a few microseconds.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memset

from fastpuzzle.boards.analysis._endgame_lists cimport Hand, Hint, ListedMove, MoveStack, Side
from fastpuzzle.boards.analysis._endgame_nodes cimport (
    HINTS, INFINITE, PASS_MOVE, Choice, Node, Tried, after_two_passes, ceiling_of, choose_outs,
    estimate_choices, estimate_leaves, gather_choices, going_out_gain, is_among, note_ceiling,
    note_move, settle_for_estimates, start_at, try_endings,
)
from fastpuzzle.boards.analysis._transpositions cimport NO_HINT, Entry, Transpositions, Value
from fastpuzzle.boards.engine._keys cimport NO_MOVE
from fastpuzzle.boards.engine._word_table cimport WordTable
from fastpuzzle.boards.model._rules cimport MAX_RACK_SIZE, CodedRules
from fastpuzzle.runtime._bits cimport count_bits, highest_bit
from fastpuzzle.runtime._watch cimport Watch

import numpy as np

cdef enum:
    NODES_IN_A_REPORT = 10_000
    TILE_PRIORITY = 3  # for each tile that a move lays, as fewer tiles leave less to prove

cpdef enum:
    FULL_DEPTH = 2 * MAX_RACK_SIZE  # A pass does not count as a ply of depth.


class OutOfNodes(Exception):
    pass


@cython.final
cdef class EndgameSearch:
    """Room to search one endgame after another, on one thread.

    `pose` sets the first position. The search stands on the root, which `advance` moves down a line
    of play from there.
    """

    def __init__(self, WordTable words not None, CodedRules rules not None, size_t most_moves):
        self.watch = Watch()
        self.stack = MoveStack(most_moves)
        self.table = Transpositions(self.watch)
        self.first = Node(
            Side(words, rules, True, self.stack, self.watch),
            Side(words, rules, False, self.stack, self.watch),
        )
        # Each move on the stack may be a choice, and so may a pass at each ply.
        cdef Py_ssize_t most_choices = most_moves + 2 * FULL_DEPTH + 2
        cdef uint8_t[::1] memory = np.empty(most_choices * sizeof(Choice), np.uint8)
        self.choice_memory = memory
        self.first.choices = <Choice*>&memory[0]

    def pose(
        self, bytes cells not None, bytes rack not None, bytes other not None, bint pass_ends_game,
        Py_ssize_t most_buckets=1,
    ):
        """Start on an endgame. The killers of earlier ones stay, as they often refute it too."""
        cdef CheckedBoard board = self.first.position
        board.rules.check_board(cells)
        board.rules.check_rack(rack)
        board.rules.check_rack(other)
        if not (rack and other):
            raise ValueError("not an endgame")
        cdef bytes both = rack + other
        if board.rules.blank in both:
            board.words.prepare_blanks()
        self.table.clear(most_buckets)
        self.last_node = INFINITE
        cdef const uint8_t* squares = cells
        cdef const uint8_t* tiles = both
        cdef int own = len(rack), count = len(both)
        with nogil:
            board.load_for_rack(squares, tiles, count)
            self.first.mover.take_rack(tiles, own)
            self.first.other.take_rack(tiles + own, count - own)
            start_at(self.first, pass_ends_game)
        self.is_posed = True
        self.first_bottom = self.stack.start
        self.rewind()

    def forget(self):
        """Drop all that has been learnt, and its memory, so that no later result depends on it."""
        cdef Node node = self.first
        while node is not None:
            memset(node.killers, 0, sizeof(node.killers))
            node = node.child
        self.table.clear(1)
        self.last_node = INFINITE
        self.is_posed = False

    def estimate(self):
        """What the first position's mover gains, without searching, and their move's score."""
        cdef Estimate estimate
        self.check_posed()
        self.rewind()
        with nogil:
            self.estimate_first(&estimate)
        return estimate.gain, estimate.score

    cdef int estimate_of(
        self, CheckedBoard board, const uint8_t* rack, const uint8_t* other, bint pass_ends_game,
        Estimate* estimate,
    ) except -1 nogil:
        """`pose` and `estimate` for a kernel. The racks are padded, and the blanks prepared."""
        self.is_posed = False
        self.first.position.copy_from(board)
        self.first.mover.take_rack(rack, board.rules.rack_size)
        self.first.other.take_rack(other, board.rules.rack_size)
        self.first.pass_ends_game = pass_ends_game
        return self.estimate_first(estimate)

    cdef int estimate_first(self, Estimate* estimate) except -1 nogil:
        cdef Value value = Value(-INFINITE, -INFINITE, -INFINITE)
        unlist_first(self)
        self.try_moves(self.first, 0, Window(-INFINITE, INFINITE), Hint(NO_HINT, 0), &value)
        unlist_first(self)
        estimate[0] = Estimate(value.estimate, self.first.best_score)
        return 0

    def reaches(self, int64_t goal):
        """Prove whether the first position's mover gains `goal` or more. Returns their bounds.

        Unlike `search`, it lists no more moves than it needs.
        """
        cdef Value value
        self.check_posed()
        self.rewind()
        try:
            with nogil:
                self.stack.top = self.first_bottom
                self.visit(self.first, FULL_DEPTH, Window(goal - 1, goal), &value)
        finally:
            unlist_first(self)
        return bounds_of(value)

    cdef int check_posed(self) except -1:
        if not self.is_posed:
            raise ValueError("no endgame has been posed")
        return 0

    def rewind(self):
        """Go back to the first position."""
        self.root = self.first
        self.bottom = self.first_bottom

    def set_watch(self, Watch watch not None):
        self.watch.take_deadline(watch)

    def allow_nodes(self, count):
        """Let later searches raise OutOfNodes after this many in all. None lifts the limit."""
        self.last_node = INFINITE if count is None else self.nodes + count

    def search(self, int depth, window=None):
        """The root's estimated value, its proved bounds, and the key of its best move."""
        cdef Value value
        cdef Window limits = Window(-INFINITE, INFINITE)
        if window is not None:
            limits.alpha, limits.beta = window
        self.list_root()
        with nogil:
            self.visit(self.root, min(max(depth, 0), FULL_DEPTH), limits, &value)
        return value.estimate, *bounds_of(value), self.root.best.key

    def likeliest_key(self):
        """The root's move in the transposition table, or else the one that looks best."""
        self.check_posed()
        cdef Entry known = self.recall(self.root)
        cdef Value value = Value(-INFINITE, -INFINITE, -INFINITE)
        if known.best_key != NO_HINT:
            return known.best_key
        self.list_root()
        self.try_moves(self.root, 0, Window(-INFINITE, INFINITE), Hint(NO_HINT, 0), &value)
        return self.root.best.key

    def passing_out(self):
        """How many passes end the game from the first position, and what its mover then gains."""
        self.check_posed()
        return 1 if self.first.pass_ends_game else 2, after_two_passes(self.first)

    cdef int list_root(self) except -1:
        """Every search needs the root's lists, so they stay at the bottom of the stack."""
        self.check_posed()
        self.list_at_bottom(self.root.mover, &self.root.own)
        self.list_at_bottom(self.root.other, &self.root.others)
        return 0

    cdef int list_at_bottom(self, Side side, Hand* hand) except -1:
        self.stack.top = self.bottom
        with nogil:
            side.list_outs(self.root.position, hand)
            side.list_moves(self.root.position, hand)
        self.bottom = self.stack.top
        if self.root is self.first:
            self.first_bottom = self.bottom
        return 0

    def advance(self, uint64_t key):
        """Make a move of the root. Returns its score and, if it ends the game, the mover's gain."""
        cdef Node node = self.root
        self.list_root()
        cdef const ListedMove* move = node.own.moves.start
        while move < node.own.moves.stop and move.key != key:
            move += 1
        if move == node.own.moves.stop:
            move = &PASS_MOVE
        if move.key != key:
            raise ValueError("not a move of this position")
        if move.tiles == node.own.held:
            return move.score, going_out_gain(node)
        if key == NO_MOVE and node.pass_ends_game:
            return 0, after_two_passes(node)
        node.choice_count = 0
        node.name_child(move)
        node.enter_child()
        self.root = node.child
        return move.score, None

    cdef inline Entry recall(self, Node node) noexcept nogil:
        cdef const Entry* known = self.table.find(node.hashed)
        if known != NULL:
            return known[0]
        cdef Entry blank
        memset(&blank, 0, sizeof(Entry))
        blank.hashed = node.hashed
        blank.value = Value(0, -INFINITE, INFINITE)
        blank.best_key = NO_HINT
        return blank

    cdef inline int count_node(self) except -1 nogil:
        if self.nodes >= self.last_node:
            with gil:
                raise OutOfNodes
        self.nodes += 1
        if self.nodes % NODES_IN_A_REPORT == 0 and self.on_progress is not None:
            with gil:
                self.on_progress(NODES_IN_A_REPORT)
        return self.watch.spend(2_000)

    cdef int visit(self, Node node, int depth, Window window, Value* value) except -1 nogil:
        """Search a node that has been entered, and store what is found."""
        cdef ListedMove* top = self.stack.top
        cdef int64_t nodes_before = self.nodes
        cdef Entry entry = self.recall(node)
        self.count_node()
        value[0] = Value(-INFINITE, -INFINITE, -INFINITE)
        self.try_moves(node, depth, window, Hint(entry.best_key, entry.best_tiles), value)
        self.stack.top = top
        value.lowest = max(value.lowest, entry.value.lowest)
        value.highest = min(value.highest, entry.value.highest)
        value.estimate = min(max(value.estimate, value.lowest), value.highest)
        entry.value = value[0]
        if value.estimate > window.alpha and depth:
            entry.best_key = node.best.key
            entry.best_tiles = node.best.tiles
        entry.depth = depth
        entry.failed_low = value.estimate <= window.alpha
        entry.failed_high = value.estimate >= window.beta
        entry.work = max(entry.work, 1 + highest_bit(self.nodes - nodes_before))
        return self.table.store(&entry)

    cdef inline int try_moves(
        self, Node node, int depth, Window window, Hint remembered, Value* value
    ) except -1 nogil:
        """Each stage lists only the moves that it needs, as it may be the last."""
        node.choice_count = 0
        node.mover.list_outs(node.position, &node.own)
        try_endings(node, value)
        # With one tile, every move ends the game but a first pass. That is never better than an
        # out, since the other may pass too.
        if count_bits(node.own.held) == 1 and value.estimate > -INFINITE:
            return 0
        if value.estimate >= window.beta:
            value.highest = INFINITE
            return 0
        node.other.list_outs(node.position, &node.others)
        choose_outs(&node.outs, node.position, node.others.outs)
        cdef Hint[HINTS] hints = [remembered, node.killers[0], node.killers[1]]
        cdef Hint hint
        cdef Tried tried
        tried.count = 0
        if depth:
            for hint in hints:
                self.try_hint(node, hint, depth, window, &tried, value)
                if value.estimate >= window.beta:
                    value.highest = INFINITE
                    return 0
        node.mover.list_moves(node.position, &node.own)
        gather_choices(node, &tried, max(window.alpha, value.estimate), value)
        if not node.choice_count:
            return 0
        node.other.list_moves(node.position, &node.others)
        estimate_leaves(
            self.prospects, node.mover, node.own.held, node.own.moves, node.other,
            node.others.held, node.others.moves,
        )
        estimate_choices(node, self.prospects, TILE_PRIORITY if depth else 0)
        if not depth:
            settle_for_estimates(node, value)
            return 0
        node.order_choices()
        while node.choice_count and value.estimate < window.beta:
            self.consider(node, node.next_choice(), depth, window, value)
        if node.choice_count:
            value.highest = INFINITE
        return 0

    cdef inline int try_hint(
        self, Node node, Hint hint, int depth, Window window, Tried* tried, Value* value
    ) except -1 nogil:
        cdef const ListedMove* move
        if hint.key == NO_HINT or hint.tiles == node.own.held or is_among(tried, hint.key):
            return 0
        if node.mover.find(node.position, node.own.held, hint, &move):
            tried.keys[tried.count] = hint.key
            tried.count += 1
            self.consider(node, Choice(0, ceiling_of(node, move), move), depth, window, value)
        return 0

    cdef int consider(
        self, Node node, Choice choice, int depth, Window window, Value* value
    ) except -1 nogil:
        """Search a move if it may be the best, and add it to the node's value."""
        cdef bint has_a_best = value.estimate > window.alpha
        cdef Value found
        window.alpha = max(window.alpha, value.estimate)
        if choice.ceiling <= window.alpha:
            note_ceiling(value, choice.ceiling)
            return 0
        node.name_child(choice.move)
        if has_a_best:
            self.try_choice(node, choice, depth, Window(window.alpha, window.alpha + 1), &found)
        if not has_a_best or window.alpha < found.estimate < window.beta:
            self.try_choice(node, choice, depth, window, &found)
        note_move(node, value, found, choice.move)
        if value.estimate >= window.beta and node.best.key != node.killers[0].key:
            node.killers[1] = node.killers[0]
            node.killers[0] = node.best
        return 0

    cdef inline int try_choice(
        self, Node node, Choice choice, int depth, Window window, Value* value
    ) except -1 nogil:
        """The value of the move whose node has been named."""
        cdef int64_t score = choice.move.score
        cdef Window after = Window(score - window.beta, score - window.alpha)
        cdef Value reply
        depth -= choice.move.key != NO_MOVE
        if not answers(self.table.find(node.child.hashed), depth, after, &reply):
            node.enter_child()
            self.visit(node.child, depth, after, &reply)
        value.lowest = score - reply.highest
        value.highest = min(score - reply.lowest, choice.ceiling)
        value.estimate = min(score - reply.estimate, choice.ceiling)
        return 0


cdef inline void unlist_first(EndgameSearch search) noexcept nogil:
    """Empty the stack, and so the first position's lists. The root must be that position."""
    search.stack.top = search.bottom = search.first_bottom = search.stack.start
    start_at(search.first, search.first.pass_ends_game)


cdef tuple bounds_of(Value value):
    lowest = value.lowest if value.lowest > -INFINITE // 2 else -np.inf
    highest = value.highest if value.highest < INFINITE // 2 else np.inf
    return lowest, highest


cdef inline bint answers(const Entry* known, int depth, Window window, Value* value) noexcept nogil:
    """Whether an entry is as good as a search. If so, this sets the value."""
    if known == NULL:
        return False
    value[0] = known.value
    if value.lowest >= window.beta or value.lowest == value.highest:
        value.estimate = value.lowest
        return True
    if value.highest <= window.alpha:
        value.estimate = value.highest
        return True
    if known.depth < depth:
        return False
    if known.failed_low:
        return value.estimate <= window.alpha
    return value.estimate >= window.beta or not known.failed_high
