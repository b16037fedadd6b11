"""Plays on from each candidate move, once for each deal of the unseen tiles.

One deal serves every candidate, and each player draws from their own end of its bag. So the other
player gets the same tiles whatever the candidate, and luck cancels out of the differences. A
rollout costs a copy of the candidate's board, and a search for each ply.

The other's first rack is also the same for every candidate. So its tables are made once, as is its
best move on the board as it stands. Then a reply needs only the lines that a candidate changes.

Once the bag is empty, a rollout ends on the endgame search's first estimate. Before that, the
chance of winning at its end takes the swing that is still to come to be normal.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from fastpuzzle.boards.analysis._endgame_search cimport EndgameSearch, Estimate
from fastpuzzle.boards.engine._gaps cimport renew_gap_lines
from fastpuzzle.boards.engine._keys cimport NO_MOVE, Found, down_in, line_in
from fastpuzzle.boards.engine._checked_board cimport Lines, CheckedBoard, all_lines, has_line
from fastpuzzle.boards.engine._slots cimport SlotSearch
from fastpuzzle.boards.games._bot cimport choose_move, move_for, numbered_stream
from fastpuzzle.boards.games._state cimport GameState
from fastpuzzle.boards.model._leave_table cimport LeaveTable
from fastpuzzle.boards.model._move cimport PLACEMENT, MoveData, PackedMove

import numpy as np

from fastpuzzle.boards.analysis._endgame_lists import StackFull


@cython.final
cdef class WinChances:
    """The arrays have that swing's mean and deviation, by the number of tiles on the board."""

    def __init__(self, const double[::1] means not None, const double[::1] deviations not None):
        if not means.shape[0] == deviations.shape[0] > 0:
            raise ValueError("not a mean and a deviation for each count")
        self.means = means
        self.deviations = deviations

    def chance(self, Py_ssize_t tiles, double lead):
        return self.at(max(tiles, 0), lead)


cpdef enum:
    BAG_TO_PLAY_OUT = 14  # With so few tiles left, playing until they are gone costs little more.

cdef struct Outcome:
    double win_chance, equity, reply_score


@cython.final
cdef class CandidateMove:
    """A move, with the board after it. Threads only read it."""

    cdef MoveData move
    cdef int64_t score
    cdef double leave_value
    cdef CheckedBoard position
    cdef Lines changed_lines


@cython.final
cdef class Simulation:
    """What all threads share. Player 0 is to move, and player 1 holds only the known tiles."""

    cdef GameState start
    cdef LeaveTable leaves  # or None, to play by score
    cdef WinChances chances
    cdef tuple candidates
    cdef int64_t lead, plies
    cdef uint64_t seed

    def __init__(
        self, GameState start not None, SlotSearch search not None, LeaveTable leaves,
        WinChances chances not None, moves, int64_t lead, int64_t plies, uint64_t seed,
    ):
        """`moves` has a PackedMove and a score for each. `search` lends its tables."""
        if start.rules is not search.rules or start.position.words is not search.words:
            raise ValueError("not a game of this search")
        if leaves is not None:
            leaves.check_rules(start.rules)
        search.words.prepare_blanks()
        start.position.runs = search.position.runs
        freeze(start.position)
        self.start = start
        self.leaves = leaves
        self.chances = chances
        self.lead = lead
        self.plies = plies
        self.seed = seed
        self.candidates = tuple([self.candidate(move, score) for move, score in moves])

    cdef CandidateMove candidate(self, PackedMove move, int64_t score):
        self.start.copy().take_turn(move, score)  # which refuses one that does not fit
        cdef CandidateMove candidate = CandidateMove()
        candidate.move = move.data
        candidate.score = score
        candidate.leave_value = leave_value(self.leaves, self.start, &move.data)
        candidate.position = (<GameState>self.start.copy()).position
        if move.data.kind == PLACEMENT:
            candidate.position.lay(&move.data)
        candidate.changed_lines.rows = candidate.position.changed_lines[0]
        candidate.changed_lines.columns = candidate.position.changed_lines[1]
        freeze(candidate.position)
        return candidate


cdef void freeze(CheckedBoard position) noexcept:
    """Leave nothing for a search to renew in it, or in each of its copies."""
    if position.runs is not None:
        renew_gap_lines(position)
    position.changed_lines = [0, 0]


@cython.final
cdef class Rollouts:
    """Some iterations of the `chosen` candidates, for one thread.

    The first `done` are complete, even after a timeout.
    """

    cdef Simulation simulation
    cdef SlotSearch search
    cdef SlotSearch replier  # keeps the tables of the other's first rack
    cdef EndgameSearch estimator  # or None, if the bag cannot run out
    cdef bint plays_on  # whether this deal's endgames have too many moves to estimate
    cdef const Py_ssize_t[::1] chosen
    cdef Found first_reply  # its best placement before any candidate
    cdef GameState deal, state
    cdef double[:, :, ::1] outcomes  # [iteration][candidate]: an Outcome
    cdef readonly Py_ssize_t done

    def __init__(self, Simulation simulation not None, chosen, Py_ssize_t count):
        self.simulation = simulation
        self.chosen = np.arange(len(simulation.candidates), dtype=np.intp)[chosen]
        self.deal = GameState(simulation.start.rules)
        self.state = simulation.start.copy()
        self.outcomes = np.zeros((count, len(chosen), 3))

    def run(
        self, SlotSearch search not None, SlotSearch replier not None, EndgameSearch estimator,
        uint64_t first,
    ):
        """Play the iterations that are numbered from `first`."""
        cdef CheckedBoard board = self.state.position
        if search.rules is not board.rules or replier.rules is not board.rules:
            raise ValueError("not a search of this game")
        if estimator is not None and estimator.first.position.rules is not board.rules:
            raise ValueError("not a search of this game")
        self.search = search
        self.replier = replier
        self.estimator = estimator
        cdef size_t[::1] addresses = np.array(
            [id(self.simulation.candidates[at]) for at in self.chosen], np.uintp
        )
        while self.done < self.outcomes.shape[0]:
            try:
                with nogil:
                    self.play_deals(first, addresses)
            except StackFull:
                self.plays_on = True

    cdef int play_deals(self, uint64_t first, size_t[::1] candidates) except -1 nogil:
        cdef Py_ssize_t i
        while self.done < self.outcomes.shape[0]:
            self.deal_tiles(first + self.done)
            for i in range(candidates.shape[0]):
                self.roll_out(
                    <CandidateMove><void*>candidates[i], <Outcome*>&self.outcomes[self.done, i, 0]
                )
            self.done += 1
            self.plays_on = False
        return 0

    cdef inline int deal_tiles(self, uint64_t number) except -1 nogil:
        self.search.watch.spend(10 * self.simulation.start.now.in_bag)
        self.deal.copy_tiles_from(self.simulation.start)
        self.deal.shuffle(numbered_stream(self.simulation.seed, number))
        self.deal.draw(1)
        self.state.position.copy_from(self.simulation.start.position)
        self.replier.find_best(
            self.state.position, self.deal.now.racks[1], self.simulation.leaves, False,
            &self.first_reply,
        )
        self.replier.query.exchanges = self.simulation.leaves is not None
        return 0

    cdef int roll_out(self, CandidateMove candidate, Outcome* outcome) except -1 nogil:
        cdef bint plays_out = self.deal.now.in_bag <= BAG_TO_PLAY_OUT
        cdef double[2] leave_values = [candidate.leave_value, 0]
        cdef int64_t ply = 0
        cdef MoveData move
        cdef Found best
        self.state.position.copy_from(candidate.position)
        self.state.copy_tiles_from(self.deal)
        self.state.finish_turn(&candidate.move, candidate.score)
        while not self.state.now.is_over:
            if not self.state.now.in_bag and self.estimator is not None and not self.plays_on:
                return self.estimate_endgame(ply, outcome)
            if not plays_out and ply >= self.simulation.plies:
                break
            # With an empty bag, the rack's leaves depend on the candidate.
            if ply == 0 and self.state.position.in_bag() > 0:
                self.choose_reply(candidate.changed_lines, &best, &move)
            else:
                choose_move(self.search, self.state, self.simulation.leaves, &best, &move)
            if ply == 0:
                outcome.reply_score = best.score
            leave_values[self.state.now.player] = leave_value(
                self.simulation.leaves, self.state, &move
            )
            self.state.play(&move, best.score)
            ply += 1
        outcome.equity = self.state.now.scores[0] - self.state.now.scores[1]
        if not self.state.now.is_over:
            outcome.equity += leave_values[0] - leave_values[1]
        outcome.win_chance = self.win_chance(self.simulation.lead + outcome.equity)
        return 0

    cdef inline int estimate_endgame(self, int64_t ply, Outcome* outcome) except -1 nogil:
        cdef int player = self.state.now.player
        cdef Estimate estimate
        self.estimator.estimate_of(
            self.state.position, self.state.now.racks[player], self.state.now.racks[1 - player],
            self.state.pass_ends_game(), &estimate,
        )
        if ply == 0:
            outcome.reply_score = estimate.score
        outcome.equity = self.state.now.scores[0] - self.state.now.scores[1]
        outcome.equity += -estimate.gain if player else estimate.gain
        outcome.win_chance = result_of(self.simulation.lead + outcome.equity)
        return 0

    cdef inline int choose_reply(self, Lines changed, Found* best, MoveData* move) except -1 nogil:
        cdef uint64_t key = self.first_reply.key
        if key != NO_MOVE and has_line(changed, down_in(key), line_in(key)):
            self.replier.run_again(self.state.position, all_lines(), Found(0, 0, NO_MOVE))
        else:
            self.replier.run_again(self.state.position, changed, self.first_reply)
        best[0] = self.replier.ranking.first()
        move_for(self.replier, self.state, best, move)
        return 0

    cdef inline double win_chance(self, double lead) noexcept nogil:
        """That of player 0."""
        if self.state.now.is_over:
            return result_of(lead)
        if self.state.now.player == 0:
            return self.simulation.chances.at(self.state.position.tiles, lead)
        return 1 - self.simulation.chances.at(self.state.position.tiles, -lead)


cdef inline double result_of(double lead) noexcept nogil:
    return 0.5 if lead == 0 else <double>(lead > 0)


cdef inline double leave_value(
    LeaveTable leaves, GameState state, const MoveData* move
) noexcept nogil:
    if leaves is None:
        return 0
    return leaves.equity_of(
        state.rules, &state.position.off_board, state.position.in_bag(),
        state.now.racks[state.now.player], state.rules.rack_size, move, 0,
    )


@cython.final
cdef class RolloutTotals:
    """Sums over iterations. They are added one by one, so no figure depends on the threads.

    The *worth* of an outcome is its win chance, plus `for_a_point` times its equity.
    """

    cdef double for_a_point
    cdef int64_t[::1] counts
    cdef double[:, ::1] sums  # [candidate]: an Outcome
    # [i][j][the sum; that of squares][win chance; equity; worth], of the differences between i and
    # a lower j, in the deals that both have played. For j = i it is of i's own figures.
    cdef double[:, :, :, ::1] gaps

    def __init__(self, Py_ssize_t candidates, double for_a_point):
        self.for_a_point = for_a_point
        self.counts = np.zeros(candidates, np.int64)
        self.sums = np.zeros((candidates, 3))
        self.gaps = np.zeros((candidates, candidates, 2, 3))

    def add(self, Rollouts rollouts not None):
        cdef const Py_ssize_t[::1] chosen = rollouts.chosen
        cdef const Outcome* outcomes
        cdef Py_ssize_t iteration, i, j
        if len(rollouts.simulation.candidates) != len(self.counts) or np.any(np.diff(chosen) < 1):
            raise ValueError("not rollouts of these candidates, in order")
        with nogil:
            for iteration in range(rollouts.done if chosen.shape[0] else 0):
                outcomes = <const Outcome*>&rollouts.outcomes[iteration, 0, 0]
                for i in range(chosen.shape[0]):
                    self.counts[chosen[i]] += 1
                    for j in range(3):
                        self.sums[chosen[i], j] += rollouts.outcomes[iteration, i, j]
                    for j in range(i):
                        self.add_gap(chosen[i], chosen[j], outcomes[i], outcomes[j])
                    self.add_gap(chosen[i], chosen[i], outcomes[i], Outcome(0, 0, 0))

    cdef inline void add_gap(
        self, Py_ssize_t i, Py_ssize_t j, Outcome own, Outcome other
    ) noexcept nogil:
        cdef double gaps[3]
        cdef int figure
        gaps[0] = own.win_chance - other.win_chance
        gaps[1] = own.equity - other.equity
        gaps[2] = gaps[0] + self.for_a_point * gaps[1]
        for figure in range(3):
            self.gaps[i, j, 0, figure] += gaps[figure]
            self.gaps[i, j, 1, figure] += gaps[figure] * gaps[figure]

    def arrays(self):
        """The counts, the sums and the gaps, which `add` goes on changing."""
        return self.counts.base, self.sums.base, self.gaps.base
