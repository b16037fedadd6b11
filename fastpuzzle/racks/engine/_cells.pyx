"""Finds a short rack's count or best play in a few cells of a table, with or without blanks.

A few letters are called common and the rest rare. The table has a bucket for each multiset of rare
letters that some word needs, and in it a column for each multiset of common letters. A cell sums
up the words that need just the bucket's rare letters, and no more common ones than the column's. A
rack has one column, and a bucket for each part of its rare tiles: O(2 ** rare tiles) cells,
whatever the size of the word list.

Racks are taken several at a time, so that their cache misses overlap and one sorting network
serves them all.

A table is for racks with one number b of blanks.
A word is entered once for each way to cover up to b of its letters with blanks, under the letters
that remain. A rack then meets a word once for each remainder that it holds, and each kind of table
copes with that in its own way:

- Counts: the ways have weights that add up to 1, by inclusion and exclusion.
- Best plays: the highest score wins, which is that of the way with the fewest blanks.

A way goes into one cell, and then spreads to the columns that hold more, by running sums or maxima:
O(ways + cells).
"""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from fastpuzzle.racks.engine._selection cimport Ranking, Scorer, rank_of
from fastpuzzle.runtime._bits cimport prefetch
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.tiles._rack cimport TILE_CODES
from fastpuzzle.words._coded cimport CodedWords

import math

import numpy as np

# The pairs of positions that a sorting network for nine tiles compares.
cdef const char* NETWORK = b"03172548072438560213457814365701243568234567123456"


class TableTooLarge(Exception):
    """A table, or some group shelves, would not fit in the bytes that they are allowed."""


@cython.final
cdef class CellTable:
    """Made by Builder."""


cdef inline void order_pairs(uint8_t* low, uint8_t* high) noexcept nogil:
    # Local results cannot overlap the inputs, which frees the compiler to vectorise.
    cdef uint8_t smaller[RACKS_AT_ONCE]
    cdef uint8_t larger[RACKS_AT_ONCE]
    cdef int i
    for i in range(RACKS_AT_ONCE):
        smaller[i] = min(low[i], high[i])
        larger[i] = max(low[i], high[i])
    for i in range(RACKS_AT_ONCE):
        low[i] = smaller[i]
    for i in range(RACKS_AT_ONCE):
        high[i] = larger[i]


cdef int find_cells(
    const Rack* racks, const Table** tables, int count, FoundCells* found
) noexcept nogil:
    """Find the cells of as many of the racks as fit, and say how many. A table may be NULL."""
    cdef uint8_t letters[TABLE_TILES + 1][RACKS_AT_ONCE]
    cdef const uint8_t* tiles
    cdef const uint8_t* letter_of
    cdef int rack, i, end = 0
    memset(letters, NO_LETTER, sizeof(letters))
    for rack in range(count):
        if tables[rack]:
            tiles = racks[rack].tiles
            letter_of = &tables[rack].letter_of[0]
            for i in range(racks[rack].size):
                letters[i][rack] = letter_of[tiles[i]]
    for i in range(25):
        order_pairs(letters[NETWORK[2 * i] - c'0'], letters[NETWORK[2 * i + 1] - c'0'])
    found.ends[0] = 0
    for rack in range(count):
        if end + (1 << TABLE_TILES) >= MAX_FOUND:
            return rack
        if tables[rack]:
            end = walk_buckets(tables[rack], &letters[0][rack], found, end)
        found.ends[rack + 1] = end
    return count


cdef inline int walk_buckets(
    const Table* table, const uint8_t* letters, FoundCells* found, int first
) noexcept nogil:
    """Add a rack's cells after `first`. Its sorted letters stand RACKS_AT_ONCE apart."""
    cdef const uint32_t* column = table.cells
    cdef const Node* nodes
    cdef Node node
    cdef Py_ssize_t i, stop, at = 0
    cdef Py_ssize_t start = first
    cdef Py_ssize_t end = first + 1
    cdef uint32_t letter
    cdef uint32_t common = table.common
    cdef bint repeats
    for i in range(TABLE_TILES):
        letter = letters[i * RACKS_AT_ONCE]
        column += table.column_step[i][letter]
        at += letter < common  # skips the common letters without a branch
    found.cells[first] = column + table.root.bucket
    found.children[first] = table.root.children
    prefetch(column + table.root.bucket)
    letter = letters[at * RACKS_AT_ONCE]
    while letter != NO_LETTER:
        at += 1
        nodes = table.nodes + letter
        stop = end
        repeats = letters[at * RACKS_AT_ONCE] == letter
        for i in range(start, stop):
            node = nodes[found.children[i]]
            found.cells[end] = column + node.bucket
            found.children[end] = node.children
            prefetch(column + node.bucket)
            end += (node.children | node.bucket) != 0  # drops an empty node without a branch
        # A letter's next copy only extends the parts that took this one.
        start = stop if repeats else first
        letter = letters[at * RACKS_AT_ONCE]
    return end


cdef enum Stage:
    COUNTING
    RANKING

# One way to cover some of a word's letters: `kept` remain, `different` of them distinct.
cdef struct Covering:
    int32_t word
    int length, kept, different
    uint32_t bucket, column


@cython.final
cdef class Builder:
    """Makes one table, for racks of up to `size` tiles, `blanks` included.

    `letters` has the words' tile codes from the commonest down, and `common` of them are common.
    """

    cdef CellTable made
    cdef Table* table
    cdef CodedWords words
    cdef const int32_t[::1] ids
    cdef Watch watch
    cdef int tiles, letters
    cdef Py_ssize_t most_bytes
    cdef Py_ssize_t widths[TABLE_TILES + 1]  # a bucket's cells, by the tiles left
    cdef uint32_t[:, ::1] grown  # [letter, column]: the column with that letter more
    cdef uint32_t[::1] cells
    cdef uint8_t[::1] bucket_tiles
    cdef uint64_t[::1] nodes, ranks
    cdef Py_ssize_t cell_count, node_count, bucket_count, entry_count
    cdef Ranking ranking
    cdef Scorer scorer
    cdef int32_t values[NO_LETTER + 1]

    def __init__(
        self, CodedWords words not None, const int32_t[::1] ids not None, bytes letters not None,
        int common, int size, int blanks, Py_ssize_t most_bytes,
    ):
        shape_fits = 0 <= blanks <= min(size, <int>TABLE_BLANKS) and size <= TABLE_TILES
        common_fits = 0 <= common <= min(len(letters), <int>MAX_COMMON)
        letters_fit = len(letters) == len(set(letters)) and max(letters, default=0) < MAX_LETTERS
        if not (shape_fits and common_fits and letters_fit and most_bytes < 2**32):
            raise ValueError("no such table")
        words.check_ids(ids)
        self.words = words
        self.ids = ids
        self.tiles = size - blanks
        self.letters = len(letters)
        self.most_bytes = most_bytes
        self.watch = Watch()
        self.made = CellTable()
        self.table = &self.made.table
        self.table.common = common
        self.table.blanks = blanks
        memset(self.table.letter_of, NO_LETTER, TILE_CODES)
        # With the rarest first, a node deep in the trie has few letters left for its children.
        for letter, tile in enumerate(letters[:common] + letters[common:][::-1]):
            self.table.letter_of[tile] = letter
        self.number_columns()
        self.cells = np.zeros(most_bytes // 4 + 2, np.uint32)
        self.bucket_tiles = np.empty(most_bytes // 4 + 1, np.uint8)
        self.nodes = np.zeros(max(1 << 12, 4 * ids.shape[0]), np.uint64)
        self.cell_count = self.widths[self.tiles]
        self.node_count = MAX_LETTERS + 1
        self.check_room()

    cdef int number_columns(self) except -1:
        """Columns go by size, so that a bucket with fewer tiles left just ends earlier."""
        cdef int common = self.table.common
        cdef int size, letter, i
        for size in range(self.tiles + 1):
            self.widths[size] = math.comb(common + size, size)
        for size in range(self.tiles):
            for letter in range(common):
                smaller = math.comb(common + size - 1, size)
                self.table.column_step[size][letter] = smaller + math.comb(letter + size, size + 1)
        cdef Py_ssize_t at
        # The columns that have room for one more letter.
        cdef Py_ssize_t growing = self.widths[self.tiles - 1] if self.tiles else 0
        cdef uint8_t[:, ::1] columns = np.zeros((self.widths[self.tiles], TABLE_TILES), np.uint8)
        cdef uint8_t more[TABLE_TILES]
        cdef uint32_t place
        self.grown = np.empty((common, growing), np.uint32)
        size = 0
        for at in range(growing):
            size += at == self.widths[size]
            for letter in range(common):
                memcpy(more, &columns[at, 0], TABLE_TILES)
                insert(more, size, letter)
                place = 0
                for i in range(size + 1):
                    place += self.table.column_step[i][more[i]]
                self.grown[letter, at] = place
                memcpy(&columns[place, 0], more, TABLE_TILES)
        return 0

    def counts(self):
        with nogil:
            self.enter_words(COUNTING)
            self.spread(COUNTING)
        return self.finish(None)

    def best_plays(self, Scorer scorer not None, int bingo_bonus, bint by_length):
        cdef Py_ssize_t i
        for i in range(MAX_LETTERS):
            if self.table.letter_of[i] != NO_LETTER:
                self.values[self.table.letter_of[i]] = scorer.values[i]
        self.scorer = scorer
        self.ranking = Ranking(bingo_bonus, by_length)
        self.entry_count = 1  # Entry 0 stands for no play.
        self.ranks = np.zeros(self.cells.shape[0], np.uint64)
        with nogil:
            self.enter_words(RANKING)
        # A rank takes 64 bits, so a cell holds its position among them all.
        ranks, order = np.unique(self.ranks[:self.entry_count], return_inverse=True)
        if scorer.tiers:
            ids = ~ranks.astype(np.uint32).view(np.int32)
            tiers = np.asarray(scorer.tier_array)[ids]
            by_tier = np.argsort(tiers, kind="stable")  # No play, with the id -1, stays first.
            ranks = ranks[by_tier]
            order = np.argsort(by_tier)[order]
        cdef const Py_ssize_t[::1] positions = order
        self.ranks = ranks
        self.table.ranks = &self.ranks[0]
        with nogil:
            for i in range(self.cell_count):
                self.cells[i] = positions[self.cells[i]]
            self.spread(RANKING)
        return self.finish(ranks)

    cdef CellTable finish(self, contents):
        cells = np.array(self.cells[:self.cell_count + 1])
        nodes = np.array(self.nodes[:self.node_count])
        self.cells = cells
        self.nodes = nodes
        self.table.cells = &self.cells[0]
        self.table.nodes = <Node*>&self.nodes[0]
        self.made.arrays = cells, nodes, contents
        self.made.nbytes = sum([array.nbytes for array in self.made.arrays if array is not None])
        return self.made

    cdef int check_room(self) except -1 nogil:
        if 4 * (self.cell_count + self.entry_count) + 8 * self.node_count > self.most_bytes:
            with gil:
                raise TableTooLarge
        return 0

    cdef int enter_words(self, Stage stage) except -1 nogil:
        cdef uint8_t letters[TABLE_TILES]
        cdef const uint8_t* codes
        cdef Py_ssize_t at
        cdef int blanks = self.table.blanks
        cdef int i, j
        cdef Covering way
        for at in range(self.ids.shape[0]):
            way.word = self.ids[at]
            codes = self.words.codes + self.words.starts[way.word]
            way.length = self.words.sizes[way.word]
            if way.length > self.tiles + blanks:
                continue
            for i in range(way.length):
                insert(letters, i, self.table.letter_of[codes[i]])
            if letters[way.length - 1] == NO_LETTER:
                with gil:
                    raise ValueError("a word has a letter that is not listed")
            self.enter(stage, &way, letters, -1, -1)
            if not blanks:
                continue
            # Of equal letters only the first are covered, so that each way comes once.
            for i in range(way.length):
                if i and letters[i] == letters[i - 1]:
                    continue
                self.enter(stage, &way, letters, i, -1)
                if blanks == 1:
                    continue
                for j in range(i + 1, way.length):
                    if j == i + 1 or letters[j] != letters[j - 1]:
                        self.enter(stage, &way, letters, i, j)
        return 0

    cdef inline int enter(
        self, Stage stage, Covering* way, const uint8_t* letters, int first, int second
    ) except -1 nogil:
        """Enter a word with blanks on two of its sorted letters; -1 stands for no blank."""
        cdef uint8_t kept[TABLE_TILES + 1]
        cdef int i, count = 0
        cdef int32_t score = 0
        cdef uint32_t* cell
        way.kept = way.length - (first >= 0) - (second >= 0)
        if way.kept > self.tiles:
            return 0
        for i in range(way.length):
            kept[count] = letters[i]
            count += (i != first) & (i != second)  # drops a covered letter without a branch
        self.place(way, kept)
        cell = &self.cells[way.bucket + way.column]
        if stage == COUNTING:
            cell[0] += weight(self.table.blanks - (way.length - way.kept), way.different)
        else:
            for i in range(way.kept):
                score += self.values[kept[i]]
            if not cell[0]:
                cell[0] = self.entry_count
                self.entry_count += 1
            if self.scorer.beats(
                rank_of(score, way.length, way.word, self.ranking), self.ranks[cell[0]]
            ):
                self.ranks[cell[0]] = rank_of(score, way.length, way.word, self.ranking)
        return self.watch.spend(30)

    cdef inline int place(self, Covering* way, const uint8_t* kept) except -1 nogil:
        """Find the bucket and the column of some sorted letters. A new bucket is added."""
        if self.node_count + TABLE_TILES * MAX_LETTERS > self.nodes.shape[0]:
            with gil:
                self.nodes = np.concatenate([self.nodes, np.zeros_like(self.nodes)])
        cdef Node* nodes = <Node*>&self.nodes[0]
        cdef Node* node = &self.table.root
        cdef int i, tiles_left, common = 0
        cdef int lowest = self.table.common
        way.column = way.different = 0
        for i in range(way.kept):
            way.column += self.table.column_step[i][kept[i]]
            way.different += (i == 0 or kept[i] != kept[i - 1])
            common += kept[i] < lowest
        for i in range(common, way.kept):
            if not node.children:
                node.children = self.node_count - lowest
                self.node_count += self.letters - lowest
            node = nodes + node.children + kept[i]
            lowest = kept[i]
        if not node.bucket:
            tiles_left = self.tiles - (way.kept - common)
            node.bucket = self.cell_count
            self.cell_count += self.widths[tiles_left]
            self.check_room()
            self.bucket_tiles[self.bucket_count] = tiles_left
            self.bucket_count += 1
        way.bucket = node.bucket
        return 0

    cdef int spread(self, Stage stage) except -1 nogil:
        """Carry each cell's count or best play into the columns that have more letters."""
        cdef uint32_t* bucket = &self.cells[self.widths[self.tiles]]
        cdef const uint32_t* grown
        cdef Py_ssize_t at, column, growing
        cdef int letter
        for at in range(self.bucket_count):
            # The columns that have room for one more letter.
            growing = self.widths[self.bucket_tiles[at] - 1] if self.bucket_tiles[at] else 0
            if growing:
                for letter in range(self.table.common):
                    grown = &self.grown[letter, 0]
                    if stage == COUNTING:
                        for column in range(growing):
                            bucket[grown[column]] += bucket[column]
                    else:
                        for column in range(growing):
                            bucket[grown[column]] = max(bucket[grown[column]], bucket[column])
            bucket += self.widths[self.bucket_tiles[at]]
            self.watch.spend(10 + growing * self.table.common)
        return 0


cdef inline void insert(uint8_t* letters, int count, uint8_t letter) noexcept nogil:
    """Insert a letter among `count` sorted ones, without a branch on their values."""
    cdef int i
    for i in range(count):
        letters[i], letter = min(letters[i], letter), max(letters[i], letter)
    letters[count] = letter


cdef inline int32_t weight(int spare_blanks, int different) noexcept nogil:
    """(-1) ** s * binomial(d - 1, s), for s spare blanks and d different letters that remain."""
    if spare_blanks == 2:
        return (different - 1) * (different - 2) // 2
    if spare_blanks:
        return 1 - different
    return 1


def survey(CodedWords words not None, const int32_t[::1] ids not None, Py_ssize_t step):
    """Returns the words' letters from the commonest down, how often each occurs, and `with_rare`.

    `with_rare[c][r]` is about how many words have r rare letters if c letters are common. It is
    estimated from every `step`th word.
    """
    uses = words.letter_uses(ids)
    with_rare = np.zeros((MAX_COMMON + 1, TABLE_TILES + 1))
    cdef double[:, ::1] rare_view = with_rare
    cdef Py_ssize_t at, i, sample
    cdef int common, rare
    order = np.argsort(-uses, kind="stable")
    cdef const Py_ssize_t[::1] place = np.argsort(order)
    for sample in range((ids.shape[0] + step - 1) // step):
        at = ids[sample * step]
        for common in range(MAX_COMMON + 1):
            rare = 0
            for i in range(words.starts[at], words.starts[at + 1]):
                rare += place[words.codes[i]] >= common
            rare_view[common, min(rare, <int>TABLE_TILES)] += step
    order = order[:np.count_nonzero(uses)]
    return bytes(order.tolist()), uses[order].tolist(), with_rare.tolist()
