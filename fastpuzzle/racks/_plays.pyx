"""Places, scores, ranks and spells the words of one rack, on their own or in a row of a board.

In a row, the words that the rack and the board's tiles could make together are found first. Each
letter has a bit for each square that takes it, so ANDing a word's letters, shifted, gives all its
starts at once. A play is ranked as one number, and strings are made only for those asked for.
The cost is O(letters of those words + plays * length), and O(plays * log(plays)) for all of them.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_FromStringAndSize, PyByteArray_Resize
from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from fastpuzzle.racks.engine._search cimport Finder, WordIds
from fastpuzzle.racks.engine._selection cimport BINGO, Scorer
from fastpuzzle.runtime._bits cimport count_bits, lowest_bit, prefetch
from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_RACK_TILES, MAX_WORD_LENGTH
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.tiles._parse cimport make_rack
from fastpuzzle.tiles._rack cimport BLANK, TILE_CODES, UNPLAYABLE, Rack

import numpy as np


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* thing)

cdef enum:
    MIN_PLAYS_FOR_NOGIL = 5_000  # for fewer, releasing the GIL costs more than it gains
    FACE_BYTES = 48
    FEW_PLAYS = 32
    LOOKAHEAD = 8

# A tile's text, in UTF-8.
cdef struct Face:
    char text[FACE_BYTES]
    int size


cdef class PlayFields:
    """What a Play holds. Filling these is several times as fast as filling Python's slots."""

    cdef readonly str _word, _spelling
    cdef readonly object _score, _leave, _start

    def __init__(self, word, score, spelling, leave=None, start=None):
        self._word = word
        self._score = score
        self._spelling = spelling
        self._leave = leave
        self._start = start


@cython.final
cdef class RowMasks:
    """A row of a board, as masks with a bit for each square.

    `squares[tile]` marks the squares that take the tile, `starts[length]` those at which a word of
    that length may start, and `filled` those that already hold `tiles`.
    """

    cdef uint64_t squares[MAX_LETTERS]
    cdef uint64_t starts[MAX_WORD_LENGTH + 1]
    cdef uint64_t filled
    cdef bytes tiles

    def __init__(self, list squares, list starts, uint64_t filled, bytes tiles not None):
        if max(tiles, default=0) >= TILE_CODES:
            raise ValueError("not tile codes")
        self.squares = squares
        self.starts = starts
        self.filled = filled
        self.tiles = tiles


# A rack's tiles in order. `places[tile]` has a bit for each position that holds the tile.
cdef struct HeldTiles:
    uint8_t tiles[MAX_RACK_TILES]
    uint64_t places[MAX_LETTERS]
    uint64_t lettered  # the positions of all the tiles that a word could have
    int size, blanks, set_aside

# How a rack lays one word.
cdef struct Laying:
    int score, laid, blanks
    uint64_t blanked  # a bit for each letter that a blank stands for
    uint64_t left  # a bit for each position of the rack that is not used


cdef inline Laying lay(
    Scorer scorer, int32_t word, uint64_t filled, const HeldTiles* held
) noexcept nogil:
    """Lay a word over the filled squares, with as many blanks as that takes."""
    cdef const uint8_t* codes = scorer.words.codes + scorer.words.starts[word]
    cdef int length = scorer.words.starts[word + 1] - scorer.words.starts[word]
    cdef int i
    cdef Laying laying = Laying(0, 0, 0, 0, held.lettered)
    cdef uint64_t is_laid, is_missing, copies
    # Branches here would be unpredictable. For a flag of 0 or 1, `x & -flag` keeps x only if the
    # flag is set, and `x & (flag - 1)` only if it is not.
    for i in range(length):
        is_laid = (~filled >> i) & 1
        copies = held.places[codes[i]] & laying.left & -is_laid
        is_missing = is_laid & (copies == 0)
        laying.left ^= copies & -copies  # takes the first copy off the rack
        laying.score += scorer.values[codes[i]] & (is_missing - 1)
        laying.blanked |= is_missing << i
        laying.laid += is_laid
        laying.blanks += is_missing
    return laying


@cython.final
cdef class PlayMaker:
    """Makes the plays of a rack, as instances of `play_type`.

    `faces` has three texts for each tile: in capitals, as a blank plays it, and in a rack.
    `unplayable(text)` gives the letters of a rack that no word has.
    """

    cdef Scorer scorer
    cdef Face faces[MAX_LETTERS][3]
    cdef Face blank
    cdef object unplayable, play_type

    def __init__(self, Scorer scorer not None, list faces, str blank, unplayable, play_type):
        if len(faces) > MAX_LETTERS or not issubclass(play_type, PlayFields):
            raise ValueError("not the faces of tiles")
        self.scorer = scorer
        self.unplayable = unplayable
        self.play_type = play_type
        cdef int tile, form
        for tile in range(len(faces)):
            for form in range(3):
                set_face(&self.faces[tile][form], faces[tile][form])
        set_face(&self.blank, blank)

    def plays(
        self, Finder finder not None, text, RowMasks row, bint use_all, int bonus, Py_ssize_t top
    ):
        """The best `top` plays, the best first. With a row, `finder` must not have `use_all`."""
        cdef HeldTiles held
        read_rack(finder, text, &held)
        cdef bytearray ranks = self.rank(finder, &held, row, use_all, bonus)
        cdef uint64_t* view = <uint64_t*><char*>ranks
        cdef Py_ssize_t count = min(top, len(ranks) // 8)
        cdef Py_ssize_t i
        if count > FEW_PLAYS:
            np.frombuffer(ranks, np.uint64).sort()
        elif count:
            sort_first(view, len(ranks) // 8, count)
        cdef str unplayable = self.unplayable_letters(&held, text)
        cdef Watch watch = Watch()
        plays = []
        for i in range(count):
            watch.spend(200)
            plays.append(self.spell(finder, view[i], &held, row, unplayable))
        return plays

    def play(self, Finder finder not None, text, Py_ssize_t word, int bonus):
        """The play of the word with that id, or None."""
        cdef HeldTiles held
        read_rack(finder, text, &held)
        if not 0 <= word < self.scorer.words.count or not self.scorer.words.sizes[word]:
            return None
        cdef Laying laying = lay(self.scorer, word, 0, &held)
        if laying.blanks > held.blanks:
            return None
        cdef uint64_t score = laying.score + (bonus if laying.laid >= BINGO else 0)
        cdef uint64_t rank = (~score << 40) | (word << 8)
        return self.spell(finder, rank, &held, None, self.unplayable_letters(&held, text))

    cdef str unplayable_letters(self, const HeldTiles* held, text):
        """The rack's letters that no word has, which belong to every leave."""
        cdef bint has_any = held.size and held.tiles[held.size - 1] == UNPLAYABLE
        return self.unplayable(text) if has_any else ""

    def words(self, Finder finder not None, text, RowMasks row not None, bint use_all):
        """The words that can be played in a row, in order."""
        cdef HeldTiles held
        read_rack(finder, text, &held)
        ranks = np.frombuffer(self.rank(finder, &held, row, use_all, 0), np.uint64)
        ids = np.unique(ranks.astype(np.uint32) >> 8)
        return finder.packed.take(ids.astype(np.int32))

    cdef bytearray rank(
        self, Finder finder, const HeldTiles* held, RowMasks row, bint use_all, int bonus
    ):
        """A 64-bit rank for each play. The best play has the lowest.

        From the top: inverted score (24 bits), inverted length (8), word id (24), start (8).
        """
        cdef uint8_t tiles[MAX_RACK_TILES]
        cdef Rack rack = with_board(held, row, tiles)
        cdef WordIds listed = finder.find(rack, True)
        cdef Py_ssize_t i, count
        cdef Py_ssize_t max_plays = listed.count
        if row is not None:
            max_plays = 0
            for i in range(listed.count):
                max_plays += count_bits(self.starts_of(listed.ids[i], row))
        # An array and its view would take as long as the rest of a short call.
        cdef bytearray ranks = PyByteArray_FromStringAndSize(NULL, 8 * max_plays)
        cdef uint64_t* view = <uint64_t*><char*>ranks
        cdef Watch watch = Watch()
        if max_plays < MIN_PLAYS_FOR_NOGIL:
            count = self.rank_into(view, listed, held, row, use_all, bonus, watch)
        else:
            with nogil:
                count = self.rank_into(view, listed, held, row, use_all, bonus, watch)
        if PyByteArray_Resize(ranks, 8 * count):
            raise MemoryError
        return ranks

    cdef Py_ssize_t rank_into(
        self, uint64_t* view, WordIds listed, const HeldTiles* held, RowMasks row, bint use_all,
        int bonus, Watch watch,
    ) except -1 nogil:
        cdef Py_ssize_t i, count = 0
        cdef int start
        cdef uint64_t starts, merit
        cdef uint64_t filled = 0 if row is None else row.filled
        cdef int32_t word
        cdef const uint8_t* codes = self.scorer.words.codes
        cdef const uint32_t* offsets = self.scorer.words.starts
        cdef Laying laying
        for i in range(listed.count):
            word = listed.ids[i]
            prefetch(codes + offsets[listed.ids[min(i + LOOKAHEAD, listed.count - 1)]])
            starts = 1 if row is None else self.starts_of(word, row)
            while starts:
                watch.spend(20)
                start = lowest_bit(starts)
                starts &= starts - 1
                # With a constant 0, the compiler drops all that is about the board.
                if filled:
                    laying = lay(self.scorer, word, filled >> start, held)
                else:
                    laying = lay(self.scorer, word, 0, held)
                merit = laying.score + (bonus if laying.laid >= BINGO else 0)
                merit = (merit << 8) | (offsets[word + 1] - offsets[word])
                # No branch: a play that the rack cannot make is overwritten by the next.
                view[count] = (~merit << 32) | (<uint64_t>word << 8) | start
                count += (laying.blanks <= held.blanks) & (laying.laid == held.size or not use_all)
        return count

    cdef inline uint64_t starts_of(self, int32_t word, RowMasks row) noexcept nogil:
        cdef const uint8_t* codes = self.scorer.words.codes + self.scorer.words.starts[word]
        cdef int length = self.scorer.words.sizes[word]
        cdef int i
        cdef uint64_t starts = row.starts[length]
        for i in range(length):
            starts &= row.squares[codes[i]] >> i
        return starts

    cdef PlayFields spell(
        self, Finder finder, uint64_t rank, const HeldTiles* held, RowMasks row, str unplayable
    ):
        """The play that a rank stands for, with its strings."""
        cdef char text[(MAX_WORD_LENGTH + 1) * FACE_BYTES]
        cdef int32_t word = (rank >> 8) & 0xFFFFFF
        cdef const uint8_t* codes = self.scorer.words.codes + self.scorer.words.starts[word]
        cdef int _, i, size = 0
        cdef int start = rank & 255
        cdef uint64_t filled = 0 if row is None else (row.filled >> start)
        cdef Laying laying = lay(self.scorer, word, filled, held)
        cdef PlayFields play = PlayFields.__new__(self.play_type)
        # It holds only strings and numbers, so the garbage collector need not look at it.
        PyObject_GC_UnTrack(<PyObject*>play)
        play._word = finder.packed.string(word)
        play._score = <uint32_t>(~rank >> 40)
        if row is not None:
            play._start = start
        for i in range(self.scorer.words.sizes[word]):
            size += put_face(text + size, &self.faces[codes[i]][(laying.blanked >> i) & 1])
        play._spelling = PyUnicode_DecodeUTF8(text, size, NULL)
        size = 0
        while laying.left:
            size += put_face(text + size, &self.faces[held.tiles[lowest_bit(laying.left)]][2])
            laying.left &= laying.left - 1
        for _ in range(held.blanks - laying.blanks + held.set_aside):
            size += put_face(text + size, &self.blank)
        play._leave = PyUnicode_DecodeUTF8(text, size, "replace")
        if unplayable:
            play._leave = unplayable + play._leave
        return play


cdef int read_rack(Finder finder, text, HeldTiles* held) except -1:
    """Parse a rack's text into `held`, with its tiles sorted."""
    cdef int size = finder.read(text, held.tiles)
    cdef int i, j
    cdef Rack rack = make_rack(held.tiles, size, finder.wildcards)
    held.size = rack.size
    held.blanks = rack.blanks
    held.set_aside = size - rack.size
    # An insertion sort that does not branch on the tiles.
    for i in range(1, held.size):
        for j in range(i):
            held.tiles[j], held.tiles[i] = (
                min(held.tiles[j], held.tiles[i]), max(held.tiles[j], held.tiles[i])
            )
    memset(held.places, 0, sizeof(held.places))
    held.lettered = 0
    for i in range(held.size):
        if held.tiles[i] < MAX_LETTERS:
            held.places[held.tiles[i]] |= 1ULL << i
            held.lettered |= 1ULL << i
    return 0


cdef Rack with_board(const HeldTiles* held, RowMasks row, uint8_t* tiles):
    """A rack that makes every word that the held tiles and those in the row can."""
    cdef bytes board = b"" if row is None else row.tiles
    if held.size + len(board) > MAX_RACK_TILES:
        memset(tiles, BLANK, MAX_RACK_TILES)
        return Rack(tiles, MAX_RACK_TILES, MAX_RACK_TILES)
    memcpy(tiles, held.tiles, held.size)
    memcpy(tiles + held.size, <const char*>board, len(board))
    return Rack(tiles, held.size + len(board), held.blanks)


cdef void sort_first(uint64_t* ranks, Py_ssize_t size, Py_ssize_t count) noexcept nogil:
    """Put the lowest `count` at the front, in order. The others may be lost."""
    cdef Py_ssize_t i, at
    cdef uint64_t rank
    for i in range(1, size):
        rank = ranks[i]
        at = min(i, count - 1)
        if i < count or rank < ranks[at]:
            while at and ranks[at - 1] > rank:
                ranks[at] = ranks[at - 1]
                at -= 1
            ranks[at] = rank


cdef int set_face(Face* face, str text) except -1:
    cdef bytes encoded = text.encode(errors="replace")
    if len(encoded) > FACE_BYTES:
        raise ValueError("the tile is too long")
    face.size = len(encoded)
    memcpy(face.text, <const char*>encoded, face.size)
    return 0


cdef inline int put_face(char* out, const Face* face) noexcept nogil:
    memcpy(out, face.text, FACE_BYTES)
    return face.size
