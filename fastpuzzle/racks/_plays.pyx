"""Makes the plays of a rack, on their own or in a row of a board, and spells them.

In a row, the words that the rack and the board's tiles could make together are found first. Each
letter has a bit for each square that takes it, so ANDing a word's letters, shifted, gives all its
starts at once. That costs O(letters of those words + plays * length). Strings are made only for
the plays that are asked for.
"""

cimport cython
from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from fastpuzzle.racks.engine._ranking cimport (
    Laying, Places, Ranker, Scored, find_places, lay, scored, scored_length, scored_points,
    scored_start, scored_word,
)
from fastpuzzle.racks.engine._search cimport Finder, WordIds
from fastpuzzle.racks.engine._selection cimport BINGO, Scorer
from fastpuzzle.runtime._bits cimport count_bits, lowest_bit, prefetch
from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_RACK_TILES, MAX_WORD_LENGTH
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.tiles._parse cimport RackParser, make_rack
from fastpuzzle.tiles._rack cimport BLANK, TILE_CODES, UNPLAYABLE, Rack
from fastpuzzle.words._packed cimport PackedWords

import numpy as np


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* thing)

cdef enum:
    MIN_PLAYS_FOR_NOGIL = 5_000  # for fewer, releasing the GIL costs more than it gains
    FACE_BYTES = 48
    LONGEST_TEXT = (MAX_WORD_LENGTH + 1) * FACE_BYTES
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


# A rack's tiles in order
cdef struct HeldTiles:
    uint8_t tiles[MAX_RACK_TILES]
    Places places
    int size, blanks, set_aside


@cython.final
cdef class PlayMaker:
    """Makes the plays of a rack, as instances of `play_type`.

    `faces` has three texts for each tile: in capitals, as a blank plays it, and in a rack.
    `unplayable(text)` gives the letters of a rack that no word has.
    """

    cdef Scorer scorer
    cdef PackedWords packed
    cdef RackParser parser
    cdef Face faces[MAX_LETTERS][3]
    cdef Face blank
    cdef bint has_scores
    cdef object unplayable, play_type

    def __init__(
        self, Scorer scorer not None, bint has_scores, PackedWords packed not None,
        RackParser parser not None, list faces, str blank, unplayable, play_type,
    ):
        if len(faces) > MAX_LETTERS or not issubclass(play_type, PlayFields):
            raise ValueError("not the faces of tiles")
        if packed.size != scorer.words.count:
            raise ValueError("the packed and the coded words differ")
        self.scorer = scorer
        self.has_scores = has_scores
        self.packed = packed
        self.parser = parser
        self.unplayable = unplayable
        self.play_type = play_type
        cdef int tile, form
        for tile in range(len(faces)):
            for form in range(3):
                set_face(&self.faces[tile][form], faces[tile][form])
        set_face(&self.blank, blank)

    def plays(
        self, Finder finder not None, text, Ranker ranker not None, RowMasks row, bint use_all
    ):
        """A rack's best plays, in order. With a row, `finder` must not have `use_all`."""
        cdef HeldTiles held
        self.hold(text, finder.wildcards, &held)
        cdef Py_ssize_t i, count = self.rank(finder, &held, ranker, row, use_all)
        cdef str unplayable = self.unplayable_letters(&held, text)
        plays = []
        for i in range(count):
            ranker.watch.spend(200)
            plays.append(self.spell(ranker.plays[i], &held, row, unplayable))
        return plays

    def in_row(
        self, Finder finder not None, text, Ranker ranker not None, RowMasks row not None,
        bint use_all,
    ):
        """The same as four arrays: the ids, the scores, the lengths and the starts."""
        cdef HeldTiles held
        self.hold(text, finder.wildcards, &held)
        cdef Py_ssize_t i, count = self.rank(finder, &held, ranker, row, use_all)
        arrays = np.empty((4, count), np.int32)
        cdef int32_t[:, ::1] view = arrays
        for i in range(count):
            view[0, i] = scored_word(ranker.plays[i])
            view[1, i] = scored_points(ranker.plays[i])
            view[2, i] = scored_length(ranker.plays[i])
            view[3, i] = scored_start(ranker.plays[i])
        return arrays

    def play(self, text, Py_ssize_t word, int bonus):
        """The play of the word with that id, or None."""
        cdef HeldTiles held
        self.hold(text, True, &held)
        if not 0 <= word < self.packed.size or not self.scorer.words.sizes[word]:
            return None
        cdef Laying laying = lay(self.scorer, word, 0, &held.places)
        if laying.blanks > held.blanks:
            return None
        cdef Scored play = scored(word, 0, 0, laying.score + (bonus if laying.laid >= BINGO else 0))
        return self.spell(play, &held, None, self.unplayable_letters(&held, text))

    def as_plays(self, text, const int32_t[::1] ids not None, const int32_t[::1] scores not None):
        """The plays of some of a rack's words, which have been ranked."""
        cdef HeldTiles held
        cdef Watch watch = Watch()
        cdef Py_ssize_t i
        self.scorer.words.check_ids(ids)
        self.hold(text, True, &held)
        cdef str unplayable = self.unplayable_letters(&held, text)
        plays = []
        for i in range(min(ids.shape[0], scores.shape[0])):
            watch.spend(200)
            plays.append(self.spell(scored(ids[i], 0, 0, scores[i]), &held, None, unplayable))
        return plays

    def as_texts(
        self, list racks not None, const int64_t[::1] offsets not None,
        const int32_t[::1] ids not None, const int32_t[::1] starts, RowMasks row,
    ):
        """The words, spellings and leaves of many racks' plays, each as (offsets, UTF-8)."""
        cdef TextBuffer words = TextBuffer(ids.shape[0])
        cdef TextBuffer spellings = TextBuffer(ids.shape[0])
        cdef TextBuffer leaves = TextBuffer(ids.shape[0])
        cdef HeldTiles held
        cdef Laying laying
        cdef Watch watch = Watch()
        cdef Py_ssize_t rack, i, size
        cdef bytes unplayable
        cdef char* out
        self.scorer.words.check_ids(ids)
        has_runs = len(racks) == offsets.shape[0] - 1 and offsets[0] == 0
        if not has_runs or offsets[len(racks)] != ids.shape[0] or (np.diff(offsets) < 0).any():
            raise ValueError("each rack needs a run of plays")
        if row is not None and (starts is None or starts.shape[0] != ids.shape[0]):
            raise ValueError("each play needs a start")
        for rack in range(len(racks)):
            if offsets[rack] == offsets[rack + 1]:
                continue  # It may be a bad rack.
            self.hold(racks[rack], True, &held)
            unplayable = self.unplayable_letters(&held, racks[rack]).encode()
            for i in range(offsets[rack], offsets[rack + 1]):
                watch.spend(50)
                laying = self.laying_of(ids[i], 0 if row is None else starts[i], &held, row)
                size = self.packed.starts[ids[i] + 1] - self.packed.starts[ids[i]] - 1
                memcpy(words.room(size), self.packed.data + self.packed.starts[ids[i]], size)
                words.add(size)
                spellings.add(self.put_spelling(spellings.room(LONGEST_TEXT), ids[i], laying))
                size = len(unplayable)
                out = leaves.room(size + LONGEST_TEXT)
                memcpy(out, <const char*>unplayable, size)
                leaves.add(size + self.put_leave(out + size, &held, laying))
        return words.finish(), spellings.finish(), leaves.finish()

    cdef int hold(self, text, bint wildcards, HeldTiles* held) except -1:
        """Parse a rack's text into `held`."""
        if not isinstance(text, str):
            raise TypeError(f"a rack must be a str, not {type(text).__name__}")
        cdef int size = self.parser.read_str(<str>text, held.tiles)
        cdef int i, j
        cdef Rack rack = make_rack(held.tiles, size, wildcards)
        held.size = rack.size
        held.blanks = rack.blanks
        held.set_aside = size - rack.size
        # An insertion sort that does not branch on the tiles.
        for i in range(1, held.size):
            for j in range(i):
                held.tiles[j], held.tiles[i] = (
                    min(held.tiles[j], held.tiles[i]), max(held.tiles[j], held.tiles[i])
                )
        find_places(&rack, &held.places)
        return 0

    cdef str unplayable_letters(self, const HeldTiles* held, text):
        """The rack's letters that no word has, which belong to every leave."""
        cdef bint has_any = held.size and held.tiles[held.size - 1] == UNPLAYABLE
        return self.unplayable(text) if has_any else ""

    cdef Py_ssize_t rank(
        self, Finder finder, const HeldTiles* held, Ranker ranker, RowMasks row, bint use_all
    ) except -1:
        """Put the best plays in the ranker, and count them."""
        if row is None:
            return finder.rank(Rack(&held.tiles[0], held.size, held.blanks), ranker)
        cdef uint8_t tiles[MAX_RACK_TILES]
        cdef WordIds listed = finder.find(with_board(held, row, tiles), True)
        cdef Py_ssize_t i, most_plays = 0
        for i in range(listed.count):
            most_plays += count_bits(self.starts_of(listed.ids[i], row))
        ranker.make_room_for_plays(most_plays)
        if most_plays < MIN_PLAYS_FOR_NOGIL:
            return self.rank_in_row(listed, held, ranker, row, use_all)
        with nogil:
            return self.rank_in_row(listed, held, ranker, row, use_all)

    cdef Py_ssize_t rank_in_row(
        self, WordIds listed, const HeldTiles* held, Ranker ranker, RowMasks row, bint use_all
    ) except -1 nogil:
        cdef Py_ssize_t i, count = 0
        cdef int start, score, length, highest = 0, longest = 0
        cdef uint64_t starts
        cdef int32_t word
        cdef const uint8_t* codes = self.scorer.words.codes
        cdef const uint32_t* offsets = self.scorer.words.starts
        cdef Laying laying
        for i in range(listed.count):
            word = listed.ids[i]
            prefetch(codes + offsets[listed.ids[min(i + LOOKAHEAD, listed.count - 1)]])
            length = offsets[word + 1] - offsets[word]
            starts = self.starts_of(word, row)
            while starts:
                ranker.watch.spend(20)
                start = lowest_bit(starts)
                starts &= starts - 1
                laying = lay(self.scorer, word, row.filled >> start, &held.places)
                score = laying.score + (ranker.bonus if laying.laid >= BINGO else 0)
                highest = max(highest, score)
                longest = max(longest, length)
                # No branch: a play that the rack cannot make is overwritten by the next.
                ranker.plays[count] = scored(word, start, length, score)
                count += (laying.blanks <= held.blanks) & (laying.laid == held.size or not use_all)
        return ranker.put_in_order(count, highest, longest, 0)

    cdef inline uint64_t starts_of(self, int32_t word, RowMasks row) noexcept nogil:
        cdef const uint8_t* codes = self.scorer.words.codes + self.scorer.words.starts[word]
        cdef int length = self.scorer.words.sizes[word]
        cdef int i
        cdef uint64_t starts = row.starts[length]
        for i in range(length):
            starts &= row.squares[codes[i]] >> i
        return starts

    cdef inline Laying laying_of(
        self, int32_t word, int start, const HeldTiles* held, RowMasks row
    ) noexcept:
        cdef uint64_t filled = 0 if row is None else (row.filled >> (start & 63))
        return lay(self.scorer, word, filled, &held.places)

    cdef PlayFields spell(self, Scored ranked, const HeldTiles* held, RowMasks row, str unplayable):
        cdef char text[LONGEST_TEXT]
        cdef int32_t word = scored_word(ranked)
        cdef Laying laying = self.laying_of(word, scored_start(ranked), held, row)
        cdef PlayFields play = PlayFields.__new__(self.play_type)
        # It holds only strings and numbers, so the garbage collector need not look at it.
        PyObject_GC_UnTrack(<PyObject*>play)
        play._word = self.packed.string(word)
        if self.has_scores:
            play._score = scored_points(ranked)
        if row is not None:
            play._start = scored_start(ranked)
        play._spelling = PyUnicode_DecodeUTF8(text, self.put_spelling(text, word, laying), NULL)
        play._leave = PyUnicode_DecodeUTF8(text, self.put_leave(text, held, laying), "replace")
        if unplayable:
            play._leave = unplayable + play._leave
        return play

    cdef inline int put_spelling(self, char* out, int32_t word, Laying laying) noexcept:
        """Returns the number of bytes, as `put_leave` does."""
        cdef const uint8_t* codes = self.scorer.words.codes + self.scorer.words.starts[word]
        cdef int i, size = 0
        for i in range(self.scorer.words.sizes[word]):
            size += put_face(out + size, &self.faces[codes[i]][(laying.blanked >> i) & 1])
        return size

    cdef inline int put_leave(self, char* out, const HeldTiles* held, Laying laying) noexcept:
        cdef int _, size = 0
        while laying.left:
            size += put_face(out + size, &self.faces[held.tiles[lowest_bit(laying.left)]][2])
            laying.left &= laying.left - 1
        for _ in range(held.blanks - laying.blanks + held.set_aside):
            size += put_face(out + size, &self.blank)
        return size


@cython.final
cdef class TextBuffer:
    """A known number of texts, end to end. Write each at `room`, and then `add` its size."""

    cdef int64_t[::1] offsets
    cdef uint8_t[::1] data
    cdef Py_ssize_t count

    def __init__(self, Py_ssize_t texts):
        self.offsets = np.zeros(texts + 1, np.int64)
        self.data = np.empty(8 * texts + LONGEST_TEXT, np.uint8)

    cdef inline char* room(self, Py_ssize_t size) except NULL:
        cdef Py_ssize_t used = self.offsets[self.count]
        if used + size >= self.data.shape[0]:
            self.data = np.resize(self.data, 2 * (used + size))
        return <char*>&self.data[used]

    cdef inline void add(self, Py_ssize_t size) noexcept:
        self.offsets[self.count + 1] = self.offsets[self.count] + size
        self.count += 1

    cdef tuple finish(self):
        return np.asarray(self.offsets), np.asarray(self.data)[:self.offsets[self.count]]


cdef Rack with_board(const HeldTiles* held, RowMasks row, uint8_t* tiles):
    """A rack that makes every word that the held tiles and those in the row can."""
    if held.size + len(row.tiles) > MAX_RACK_TILES:
        memset(tiles, BLANK, MAX_RACK_TILES)
        return Rack(tiles, MAX_RACK_TILES, MAX_RACK_TILES)
    memcpy(tiles, held.tiles, held.size)
    memcpy(tiles + held.size, <const char*>row.tiles, len(row.tiles))
    return Rack(tiles, held.size + len(row.tiles), held.blanks)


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
