"""The nodes of the endgame's search: which moves each must try, and in which order.

An out is a move that lays the whole rack. It keeps its score unless a tile goes on one of its own
squares, or just beyond one of its words. An out that survives a move bounds that move's value, so
most moves are never played.

The line that is being searched has a node for each ply, with its board and its choices. Those are
the moves whose value only a search can tell.
A move is made by copying the board to the next node, so nothing is undone. That waits until the
transposition table has failed to answer. A node's choices are a heap, as most need only a few.

A leave's prospect is a guess at what it will gain, to order moves and to end a shallow search.
It takes the board to stay as it is, and the other side's outs to be blocked. Then each part has a
best score, and the rest of the game is a race. No proof depends on these guesses.

A move that ends the game has an exact value. Most others have a ceiling, from an out of the other
side that survives them, and are dropped if that is too low to matter.
"""

cimport cython
from libc.stdint cimport uint16_t
from libc.string cimport memset

from fastpuzzle.boards.analysis._endgame_lists cimport ListedMove, note_changes
from fastpuzzle.boards.engine._anagrams cimport MAX_PARTS
from fastpuzzle.boards.engine._keys cimport NO_MOVE, expand
from fastpuzzle.boards.engine._checked_board cimport span
from fastpuzzle.boards.model._move cimport PLAYED_THROUGH, set_to_pass, square_of
from fastpuzzle.boards.model._rules cimport GOING_OUT_FACTOR
from fastpuzzle.runtime._bits cimport count_bits, highest_bit, lowest_bit
from fastpuzzle.runtime._random cimport mix_bits


cdef void choose_outs(Outs* outs, CheckedBoard position, MoveList moves) noexcept nogil:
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
    uint32_t* spoilers, CheckedBoard position, const ListedMove* out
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


@cython.final
cdef class Node:
    def __init__(self, Side mover not None, Side other not None):
        self.mover = mover
        self.other = other
        self.position = CheckedBoard(mover.rack.words, mover.rack.rules)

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
        self.child.pass_ends_game = move.key == NO_MOVE or self.position.rules.pass_limit == 1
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
        if self.child.last_move.length:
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


cdef void start_at(Node node, bint pass_ends_game) noexcept nogil:
    """Make a node the first. Its lists are empty, and every square counts as changed."""
    cdef int down, line
    memset(&node.own, 0, sizeof(Hand))
    node.own.moves = MoveList(node.mover.stack.start, node.mover.stack.start)
    for down in range(2):
        for line in range(node.position.line_count(down)):
            node.own.changes.lines |= 1ULL << (2 * line + down)
            node.own.changes.squares[2 * line + down] = ~0U
    node.others = node.own
    node.own.held = node.mover.whole_rack
    node.others.held = node.other.whole_rack
    node.pass_ends_game = pass_ends_game or node.position.rules.pass_limit == 1
    set_hash(node)


cdef inline void inherit(Hand* hand, const Hand* earlier) noexcept nogil:
    hand.is_listed = False
    hand.moves = earlier.moves
    hand.changes = earlier.changes


cdef inline void set_hash(Node node) noexcept nogil:
    cdef uint64_t state = (node.own.held << 16) | node.others.held
    state = (state << 2) | (node.mover.moves_first << 1) | node.pass_ends_game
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


cdef int64_t UNPLAYABLE = -(1LL << 60)

# The parts of what a side holds, each after all of its own parts
cdef struct Parts:
    int count
    uint16_t listed[MAX_PARTS]
    int64_t best_scores[MAX_PARTS]  # by part


cdef void estimate_leaves(
    int64_t* prospects, Side mover, int held, MoveList moves, Side other, int other_held,
    MoveList other_moves,
) noexcept nogil:
    """For each leave of the mover, write its gain from the other's next turn to the end."""
    cdef Parts own, others
    cdef int64_t gains[MAX_PARTS]
    cdef int64_t last_turn = -GOING_OUT_FACTOR * other.face_value(other_held)
    cdef int64_t two_turns = UNPLAYABLE
    cdef int part, rest
    list_parts(&own, mover, held, moves)
    list_parts(&others, other, other_held, other_moves)
    others.best_scores[other_held] = UNPLAYABLE
    for part in others.listed[1:others.count - 1]:
        rest = other.less(other_held, part)
        two_turns = max(two_turns, others.best_scores[part] + others.best_scores[rest])
        last_turn = max(
            last_turn, others.best_scores[part] - GOING_OUT_FACTOR * other.face_value(rest)
        )
    cdef int64_t other_gain = two_turns
    if two_turns >= 0:
        gains_in_one_turn(gains, &own, mover)
    else:
        gains_in_many_turns(gains, &others, other)
        other_gain = gains[other_held]
        gains_in_many_turns(gains, &own, mover)
    for part in own.listed[1:own.count]:
        prospects[part] = max(gains[part] - other_gain, own.best_scores[part] - last_turn)


cdef inline void list_parts(Parts* parts, Side side, int held, MoveList moves) noexcept nogil:
    cdef int number, part
    parts.count = 0
    for number in range(side.numbers[held] + 1):
        part = side.rack.parts[number].tiles
        parts.best_scores[part] = UNPLAYABLE
        parts.listed[parts.count] = part
        parts.count += (part & ~held) == 0
    cdef const ListedMove* move = moves.start
    while move < moves.stop:
        parts.best_scores[move.tiles] = max(parts.best_scores[move.tiles], move.score)
        move += 1


cdef inline void gains_in_one_turn(int64_t* gains, Parts* parts, Side side) noexcept nogil:
    """Each part's best score in one turn, less what the other gains from the tiles that stay."""
    cdef int part, tiles, single
    cdef int64_t gain
    gains[0] = 0
    for part in parts.listed[1:parts.count]:
        gain = parts.best_scores[part]
        # A tile is a part by itself only as its first copy.
        tiles = part
        while tiles:
            single = 1 << lowest_bit(tiles)
            tiles &= tiles - 1
            if side.numbers[single]:
                gain = max(
                    gain,
                    gains[side.less(part, single)] - GOING_OUT_FACTOR * side.face_value(single),
                )
        gains[part] = gain


cdef inline void gains_in_many_turns(int64_t* gains, Parts* parts, Side side) noexcept nogil:
    """The same, for any number of turns."""
    cdef uint16_t playable[MAX_PARTS]
    cdef int playable_count = 0
    cdef int part, laid
    cdef int64_t gain
    gains[0] = 0
    for part in parts.listed[1:parts.count]:
        playable[playable_count] = part
        playable_count += parts.best_scores[part] >= 0
        gain = -GOING_OUT_FACTOR * side.face_value(part)
        for laid in playable[:playable_count]:
            if not laid & ~part:
                gain = max(gain, parts.best_scores[laid] + gains[side.less(part, laid)])
        gains[part] = gain


INFINITE = 1LL << 60
PASS_MOVE = ListedMove(NO_MOVE, 0, 0, 0, 0)


cdef void try_endings(Node node, Value* value) noexcept nogil:
    """The moves that end the game: the outs, and perhaps a pass."""
    cdef int64_t gain = after_two_passes(node)
    if node.pass_ends_game:
        note_move(node, value, Value(gain, gain, gain), &PASS_MOVE)
    cdef int64_t bonus = going_out_gain(node)
    cdef const ListedMove* move = node.own.outs.start
    while move < node.own.outs.stop:
        gain = move.score + bonus
        note_move(node, value, Value(gain, gain, gain), move)
        move += 1


cdef void gather_choices(Node node, const Tried* tried, int64_t floor, Value* value) noexcept nogil:
    """Keep each move that may beat the floor, unless it ends the game or has been tried."""
    cdef const ListedMove* move = node.own.outs.stop
    while move < node.own.moves.stop:
        if not is_among(tried, move.key):
            add_choice(node, move, floor, value)
        move += 1
    if not node.pass_ends_game:
        add_choice(node, &PASS_MOVE, floor, value)


cdef inline void add_choice(
    Node node, const ListedMove* move, int64_t floor, Value* value
) noexcept nogil:
    cdef int64_t ceiling = ceiling_of(node, move)
    if ceiling <= floor:
        note_ceiling(value, ceiling)
    else:
        node.choices[node.choice_count] = Choice(0, ceiling, move)
        node.choice_count += 1


cdef void estimate_choices(Node node, const int64_t* prospects, int for_a_tile) noexcept nogil:
    cdef Choice* choice
    cdef int leave
    for choice in node.choices[:node.choice_count]:
        leave = node.mover.less(node.own.held, choice.move.tiles)
        choice.priority = min(choice.move.score + prospects[leave], choice.ceiling)
        choice.priority += for_a_tile * count_bits(choice.move.tiles)


cdef void settle_for_estimates(Node node, Value* value) noexcept nogil:
    cdef Choice* choice
    for choice in node.choices[:node.choice_count]:
        note_move(node, value, Value(choice.priority, -INFINITE, choice.ceiling), choice.move)
