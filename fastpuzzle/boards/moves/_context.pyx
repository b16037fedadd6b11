"""The context of a move that a solver gives, which adds the list's spellings and the equity."""

cimport cython
from libc.stdint cimport int64_t, uint8_t

from fastpuzzle.boards.leaves._table cimport LeaveTable
from fastpuzzle.boards.model._codes cimport AS_BLANK, MAX_BOARD_SIDE
from fastpuzzle.boards.model._view cimport MoveContext
from fastpuzzle.boards.model._move cimport PackedMove
from fastpuzzle.boards.model._rules cimport OffBoard
from fastpuzzle.boards.search._word_table cimport Word, WordTable
from fastpuzzle.words._packed cimport PackedWords


@cython.final
cdef class FinderContext(MoveContext):
    cdef object finder
    cdef PackedWords spellings
    cdef int64_t in_bag
    # The finder builds these on first use.
    cdef WordTable table
    cdef LeaveTable leaves

    def __init__(self, finder, bytes cells not None, bytes rack):
        MoveContext.__init__(self, finder.rules, cells, rack)
        self.finder = finder
        self.spellings = finder.lexicon._packed
        self.in_bag = self.rules.in_bag(cells)

    cdef object equity(self, PackedMove move, object score):
        if self.rack is None:
            return None
        cdef LeaveTable leaves = self.leaves
        if leaves is None:
            leaves = self.finder.leave_table_if_any()
            if leaves is None:
                return None
            leaves.check_rules(self.rules)
            with cython.critical_section(self):
                if self.leaves is None:
                    self.leaves = leaves
        cdef OffBoard off_board  # Only the endgame reads it.
        if self.in_bag <= 0:
            self.rules.count_off_board(self.cells, &off_board)
        return leaves.equity_of(
            self.rules, &off_board, self.in_bag, self.rack, len(self.rack), &move.data, score
        )

    cdef str spell(self, const uint8_t* cells, int length):
        cdef WordTable table = self.table
        if table is None:
            table = self.finder.words.table()
            with cython.critical_section(self):
                if self.table is None:
                    self.table = table
        cdef uint8_t codes[MAX_BOARD_SIDE]
        cdef int i
        for i in range(length):
            codes[i] = cells[i] % AS_BLANK
        cdef const Word* word = table.find(codes, length, table.hash_of(codes, length))
        if word == NULL:
            return MoveContext.spell(self, cells, length)
        return self.spellings.string(word.id)
