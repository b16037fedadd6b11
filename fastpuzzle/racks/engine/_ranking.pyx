"""Scores the words of one rack after another, and puts the best of them in order.

On a group shelf, a tile's plane marks the words that use the tile. So adding each tile's value
under its plane scores the whole shelf, a byte for each word, and only the words that may reach the
top go further. On any other route, and for tiles whose values overflow a byte, each word is laid.

Words come in lexicon order, which breaks ties, so every sort here is stable. A few plays are placed
by comparing all pairs, and more by a radix sort, which for usual values takes one pass. A rack of m
words costs O(m) beyond finding them.
"""

cimport cython
from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport INT32_MAX, uint32_t

from fastpuzzle.racks.engine._groups cimport Groups
from fastpuzzle.racks.engine._routes cimport list_words
from fastpuzzle.racks.engine._selection cimport BINGO
from fastpuzzle.runtime._bits cimport prefetch
from fastpuzzle.runtime._limits cimport MAX_BINGO_BONUS
from fastpuzzle.simd._steps cimport BLOCK_WORDS, FEW_KEYS, SMALL_TILES, steps

cdef enum:
    HIGHEST_IN_A_BYTE = 254
    DIGIT_BITS = 10
    DIGITS = 1 << DIGIT_BITS
    LOOKAHEAD = 8

# A play's key is `worst`, less these for each point, for each letter and for a bingo. Or it is
# `worst` less the word's frequency tier. The best play has the lowest key.
cdef struct Order:
    uint32_t worst, for_a_point, for_a_letter, for_a_bingo
    const int32_t* tiers


@cython.final
cdef class Ranker:
    """One thread's room to rank in. After `rank`, `plays` has a rack's `top` plays in order."""

    def __cinit__(self, Scorer scorer not None, int bonus, bint by_length, Py_ssize_t top):
        if not 0 <= bonus <= MAX_BINGO_BONUS or top < 0:
            raise ValueError("no such ranking")
        self.scorer = scorer
        self.watch = Watch()
        self.bonus = bonus
        self.by_length = by_length
        self.top = top

    def __dealloc__(self):
        PyMem_RawFree(min(self.plays, self.spare))
        PyMem_RawFree(self.listed)

    cdef int make_room_for_plays(self, Py_ssize_t count) except -1 nogil:
        """The plays that are there may be lost."""
        if count <= self.play_room:
            return 0
        count = max(count, 2 * self.play_room)
        PyMem_RawFree(min(self.plays, self.spare))
        self.plays = self.spare = NULL
        self.play_room = 0
        self.plays = <Scored*>allocate(count * (2 * sizeof(Scored) + sizeof(uint16_t)))
        self.spare = self.plays + count
        self.digits = <uint16_t*>(self.spare + count)
        self.play_room = count
        return 0

    cdef Py_ssize_t rank(
        self, const Route* route, const Rack* rack, const SmallShelf* shelf,
        const SmallShelf* later, WordFilter word_filter,
    ) except -1 nogil:
        """Rank a rack's words, and return how many plays there are. See `list_words`."""
        cdef Py_ssize_t i, count
        cdef int highest = 0
        make_room_for_a_list(self, route.room)
        for i in range(rack.size):
            highest += self.scorer.values[rack.tiles[i]]
        if route.groups and word_filter is None and highest <= HIGHEST_IN_A_BYTE:
            count = score_shelf(self, route.groups, rack, shelf, later)
        else:
            count = list_words(route, rack, shelf, later, word_filter, self.listed)
            score_listed(self, rack, count)
        return self.put_in_order(count, highest, rack.size, self.bonus)

    cdef Py_ssize_t put_in_order(
        self, Py_ssize_t count, int highest, int longest, int bonus
    ) except -1 nogil:
        """Sort the plays, add a `bonus` to the long ones, and return how many are in the top.

        None may score more than `highest`, or be longer than `longest`.
        """
        cdef Order order
        cdef Py_ssize_t i
        # A larger bonus would give the same order, with more keys.
        cdef int lift = min(bonus, highest + 1)
        if self.by_length:
            order = Order(0, 1, highest + 1, 0, NULL)
        else:
            order = Order(0, longest + 1, 1, lift * (longest + 1), NULL)
        order.worst = highest * order.for_a_point + longest * order.for_a_letter + order.for_a_bingo
        if count <= FEW_KEYS and order.worst < INT32_MAX // FEW_KEYS:
            sort_few(self, count, order)
        else:
            sort_many(self, count, order)
        if self.scorer.tiers:
            sort_many(self, count, Order(self.scorer.highest_tier, 0, 0, 0, self.scorer.tiers))
        count = min(count, self.top)
        if bonus:
            for i in range(count):
                self.plays[i] += scored(0, 0, 0, bonus * (scored_length(self.plays[i]) >= BINGO))
        return count


cdef void* allocate(size_t size) except NULL nogil:
    cdef void* memory = PyMem_RawMalloc(size)
    if not memory:
        with gil:
            raise MemoryError
    return memory


cdef inline int make_room_for_a_list(Ranker ranker, Py_ssize_t room) except -1 nogil:
    if room > ranker.list_room:
        PyMem_RawFree(ranker.listed)
        ranker.listed = NULL
        ranker.list_room = 0
        ranker.listed = <int32_t*>allocate(room * (sizeof(int32_t) + 1))
        ranker.slot_scores = <uint8_t*>(ranker.listed + room)
        ranker.list_room = room
    return 0


cdef inline Py_ssize_t score_shelf(
    Ranker ranker, const Groups* groups, const Rack* rack, const SmallShelf* shelf,
    const SmallShelf* later,
) except -1 nogil:
    """Fill the plays with those words of a group shelf that may be in the top, and count them."""
    cdef uint8_t values[SMALL_TILES + 1]
    cdef Py_ssize_t i, tiles = 0
    memset(values, 0, sizeof(values))
    for i in range(rack.size):  # in the order of `open_shelf`
        if groups.letters[rack.tiles[i]].group_size:
            values[tiles] = ranker.scorer.values[rack.tiles[i]]
            tiles += 1
    # A bingo of a whole rack has the highest score anyway. One of a longer rack may not.
    cdef bint bonus_reorders = ranker.bonus and rack.size > BINGO
    cdef Py_ssize_t top = PY_SSIZE_T_MAX if ranker.by_length or bonus_reorders else ranker.top
    cdef const int32_t* slots = ranker.listed
    cdef const uint8_t* scores = ranker.slot_scores
    cdef Py_ssize_t count = steps.score_small(
        shelf, later, values, top, ranker.slot_scores, ranker.listed
    )
    ranker.make_room_for_plays(count)
    cdef Scored* plays = ranker.plays
    cdef const uint8_t* lengths = ranker.scorer.words.sizes
    cdef const int32_t* bases = shelf.bases
    cdef const uint16_t* offsets = shelf.offsets
    cdef const int32_t* ids = groups.ids
    cdef size_t slot, word
    for i in range(count):
        slot = slots[i]
        word = bases[slot // BLOCK_WORDS] + offsets[slot]
        if ids:
            word = ids[word]
        plays[i] = scored(word, 0, lengths[word], scores[slot] - 1)
    return count


cdef int score_listed(Ranker ranker, const Rack* rack, Py_ssize_t count) except -1 nogil:
    """Fill the plays with the words that are listed."""
    cdef const int32_t* ids = ranker.listed
    cdef const uint32_t* starts = ranker.scorer.words.starts
    cdef Places places
    cdef Laying laying
    cdef Py_ssize_t i
    ranker.make_room_for_plays(count)
    find_places(rack, &places)
    for i in range(count):
        ranker.watch.spend(20)
        prefetch(ranker.scorer.words.codes + starts[ids[min(i + LOOKAHEAD, count - 1)]])
        laying = lay(ranker.scorer, ids[i], 0, &places)
        ranker.plays[i] = scored(ids[i], 0, laying.laid, laying.score)
    return 0


cdef inline uint32_t key_of(Scored play, Order order) noexcept nogil:
    if order.tiers:
        return order.worst - order.tiers[scored_word(play)]
    cdef int32_t length = scored_length(play)
    cdef uint32_t merit = scored_points(play) * order.for_a_point + length * order.for_a_letter
    return order.worst - merit - (order.for_a_bingo if length >= BINGO else 0)


cdef inline void sort_few(Ranker ranker, int count, Order order) noexcept nogil:
    cdef int32_t keys[FEW_KEYS]
    cdef int32_t places[FEW_KEYS]
    cdef Scored* plays = ranker.plays
    cdef Scored* in_order = ranker.spare
    cdef int i
    for i in range(count):
        keys[i] = key_of(plays[i], order) * FEW_KEYS + i
    steps.place_few(keys, count, places)
    for i in range(count):
        in_order[places[i]] = plays[i]
    ranker.plays, ranker.spare = in_order, plays


cdef inline int sort_many(Ranker ranker, Py_ssize_t count, Order order) except -1 nogil:
    """A radix sort, from the lowest digit of the keys up."""
    cdef uint32_t places[DIGITS]
    cdef uint16_t* digits = ranker.digits
    cdef Scored* plays
    cdef Scored* in_order
    cdef uint32_t place, highest_digit
    cdef Py_ssize_t i
    cdef int shift = 0
    while order.worst >> shift:
        plays, in_order = ranker.plays, ranker.spare
        highest_digit = min(order.worst >> shift, <uint32_t>DIGITS - 1)
        memset(places, 0, (highest_digit + 1) * sizeof(uint32_t))
        for i in range(count):
            digits[i] = (key_of(plays[i], order) >> shift) % DIGITS
        for i in range(count):
            places[digits[i]] += 1
        place = 0
        for i in range(highest_digit + 1):
            places[i], place = place, place + places[i]
        for i in range(count):
            in_order[places[digits[i]]] = plays[i]
            places[digits[i]] += 1
        ranker.plays, ranker.spare = in_order, plays
        ranker.watch.spend(4 * count)
        shift += DIGIT_BITS
    return 0
