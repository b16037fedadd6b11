"""The line that the endgame's search is on: a node for each ply, with its board and its choices.

A move is made by copying the board to the next node, so nothing is undone. That waits until the
transposition table has failed to answer. A node's choices are a heap, as most need only a few.
"""

cimport cython

from fastpuzzle.boards.analysis.endgame._lists cimport note_changes
from fastpuzzle.boards.model._move cimport PLAYED_THROUGH, set_to_pass, square_of
from fastpuzzle.boards.search._keys cimport NO_MOVE, expand
from fastpuzzle.runtime._random cimport mix_bits


@cython.final
cdef class Node:
    def __init__(self, Side mover not None, Side other not None):
        self.mover = mover
        self.other = other
        self.position = Position(mover.rack.words, mover.rack.rules)

    cdef int name_child(self, const ListedMove* move) except -1 nogil:
        """Give the next node its racks and its hash. The move must not end the game."""
        if self.child is None:
            with gil:
                self.child = Node(self.other, self.mover)
        cdef MoveData* data = &self.child.last_move
        if move.key == NO_MOVE:
            set_to_pass(data)
        else:
            expand(
                move.key, self.position.words.coded, self.position.rules, self.position.cells,
                NULL, 0, data,
            )
        cdef uint64_t hashed = self.board_hash
        cdef int at, square
        for at in range(data.length):
            if not data.cells[at] & PLAYED_THROUGH:
                square = square_of(data, at, self.position.rules.width)
                hashed ^= mix_bits(((square + 1) << 8) | data.cells[at])
        self.child.board_hash = hashed
        self.child.own.held = self.others.held
        self.child.others.held = self.mover.less(self.own.held, move.tiles)
        self.child.follows_pass = move.key == NO_MOVE
        set_hash(self.child)
        return 0

    cdef void enter_child(self) noexcept nogil:
        """Set up the board of the node that was named last."""
        self.child.choices = self.choices + self.choice_count
        inherit(&self.child.own, &self.others)
        inherit(&self.child.others, &self.own)
        self.child.position.copy_from(self.position)
        self.child.position.changed_lines = [0, 0]
        self.child.position.checked_letters = (
            self.other.letters_of(self.child.own.held)
            | self.mover.letters_of(self.child.others.held)
        )
        if not self.child.follows_pass:
            self.child.position.lay(&self.child.last_move)
        note_changes(self.position, self.child.position, &self.child.own, &self.child.others)

    cdef void order_choices(self) noexcept nogil:
        cdef Py_ssize_t at
        for at in reversed(range(self.choice_count // 2)):
            sift_down(self.choices, self.choice_count, at, self.choices[at])

    cdef Choice next_choice(self) noexcept nogil:
        cdef Choice best = self.choices[0]
        self.choice_count -= 1
        sift_down(self.choices, self.choice_count, 0, self.choices[self.choice_count])
        return best


cdef Node first_node(Side mover, Side other, bytes cells, bytes tiles, bint follows_pass):
    """`tiles` has both racks. Its lists are empty, and every square counts as changed."""
    cdef Node node = Node(mover, other)
    cdef int down, line
    node.position.load_for_rack(cells, tiles, len(tiles))
    node.own.held = mover.whole_rack
    node.others.held = other.whole_rack
    node.follows_pass = follows_pass
    set_hash(node)
    for down in range(2):
        for line in range(node.position.line_count(down)):
            node.own.changes.lines |= 1ULL << (2 * line + down)
            node.own.changes.squares[2 * line + down] = ~0U
    node.others.changes = node.own.changes
    return node


cdef inline void inherit(Hand* hand, const Hand* earlier) noexcept nogil:
    hand.is_listed = False
    hand.moves = earlier.moves
    hand.changes = earlier.changes


cdef inline void set_hash(Node node) noexcept nogil:
    cdef uint64_t state = (node.own.held << 16) | node.others.held
    state = (state << 2) | (node.mover.moves_first << 1) | node.follows_pass
    node.hashed = (node.board_hash ^ mix_bits(~state)) | 1


cdef inline void sift_down(
    Choice* heap, Py_ssize_t count, Py_ssize_t at, Choice choice
) noexcept nogil:
    cdef Py_ssize_t child = 2 * at + 1
    while child < count:
        if child + 1 < count:
            child += heap[child + 1].priority > heap[child].priority
        if heap[child].priority <= choice.priority:
            break
        heap[at] = heap[child]
        at = child
        child = 2 * at + 1
    heap[at] = choice
