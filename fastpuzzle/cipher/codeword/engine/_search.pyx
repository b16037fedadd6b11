"""Backtracking search for the keys under which all but a few cipher words are listed words.

Each step estimates, from letter frequencies, which open words have the fewest candidates. It counts
the candidates of the likeliest few, and branches on the word with the fewest. A word may instead be
left unknown while the allowance lasts. The stack is explicit, one frame for each word, so the
search can pause at a key and its memory is O(words). Its time is exponential at worst.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from fastpuzzle.cipher._patterns cimport (
    KEY_VALUES, OPEN, CipherWord, Cursor, PatternIndex, next_word, open_cursor, read_key,
    write_word,
)
from fastpuzzle.runtime._bits cimport count_bits
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch

cdef enum:
    SHORTLIST = 3
    MANY_WORDS = 64

# The state before one word is decided. `cipher` also serves as the list of words: those of the
# frames below the top are decided, and the rest are open.
cdef struct Frame:
    const CipherWord* cipher
    uint8_t key[MAX_LETTERS]
    uint64_t used
    int allowance
    bint left_unknown
    bint is_listed  # The key already spells a listed word, so leaving it unknown gains nothing.
    Cursor cursor


cdef inline bint is_spelt_out(const Frame* frame) noexcept nogil:
    """Whether the key has every letter of the frame's word, which leaves one candidate at most."""
    cdef int place
    for place in range(frame.cipher.family.places):
        if frame.key[frame.cipher.symbols[place]] == OPEN:
            return False
    return True


@cython.final
cdef class KeySearch:
    """`words` are distinct strings of symbols, and `hints` has a key value for each symbol."""

    cdef PatternIndex index
    cdef tuple words
    cdef CipherWord* ciphers
    cdef Frame* frames
    cdef Py_ssize_t size, depth
    cdef uint64_t symbols_in_words

    def __cinit__(
        self, PatternIndex index not None, tuple words not None, bytes hints not None,
        Watch watch not None,
    ):
        cdef bytes word
        cdef Py_ssize_t i, place
        self.index = index
        self.words = words
        self.size = len(words)
        self.depth = -1
        self.ciphers = <CipherWord*>PyMem_Malloc(self.size * sizeof(CipherWord))
        self.frames = <Frame*>PyMem_Malloc((self.size + 1) * sizeof(Frame))
        if not self.ciphers or not self.frames:
            raise MemoryError
        if not self.size:
            raise ValueError("no words")
        for i, word in enumerate(words):
            index.describe(word, len(word), &self.ciphers[i], watch)
            for place in range(self.ciphers[i].family.places):
                self.symbols_in_words |= 1ULL << self.ciphers[i].symbols[place]
        read_key(hints, index.alphabet, self.frames[0].key, &self.frames[0].used)

    def __dealloc__(self):
        PyMem_Free(self.ciphers)
        PyMem_Free(self.frames)

    def start(self, int max_unknown):
        """Go back to before the first key, allowing `max_unknown` unknown words."""
        cdef Py_ssize_t i
        for i in range(self.size):
            self.frames[i].cipher = &self.ciphers[i]
        self.frames[0].allowance = max_unknown
        self.depth = 0
        self.choose_word()
        # More symbols than letters leave some word unknown, which a search is slow to prove.
        if not max_unknown and count_bits(self.symbols_in_words) > self.index.alphabet:
            self.depth = -1

    def advance(self, int64_t keys, Watch watch not None):
        """Advance by up to `keys` keys, and return how many there were."""
        cdef int64_t found = 0
        with nogil:
            while found < keys and self.next_key(watch):
                found += 1
        return found

    def current(self):
        """The key just found, and the words that it leaves unknown."""
        cdef Py_ssize_t i
        if self.depth != self.size - 1:
            raise ValueError("the search is not at a key")
        unknown = set()
        for i in range(self.size):
            if self.frames[i].left_unknown:
                unknown.add(self.words[self.frames[i].cipher - self.ciphers])
        return self.frames[self.size].key[:MAX_LETTERS], unknown

    def survey(self, Py_ssize_t number, bytes values not None, Py_ssize_t most):
        """A word's candidates under some key values: their number, and the ids of up to `most`.

        Also, for each of its symbols, a bit for each letter that some candidate gives it.
        """
        if not 0 <= number < self.size:
            raise IndexError("no such word")
        cdef const CipherWord* cipher = &self.ciphers[number]
        cdef uint8_t key[MAX_LETTERS]
        cdef uint64_t letters[MAX_LETTERS]
        cdef uint64_t used
        cdef Cursor cursor
        cdef Py_ssize_t count = 0
        cdef Py_ssize_t word
        cdef int places = cipher.family.places
        cdef int place
        read_key(values, self.index.alphabet, key, &used)
        memset(letters, 0, sizeof(letters))
        open_cursor(&cursor, cipher, key, used)
        ids = []
        while True:
            word = next_word(&cursor)
            if word < 0:
                break
            for place in range(places):
                letters[place] |= 1ULL << cipher.family.letters[word * places + place]
            if count < most:
                ids.append(cipher.family.ids[word])
            count += 1
        return count, ids, {cipher.symbols[place]: letters[place] for place in range(places)}

    cdef int next_key(self, Watch watch) except -1 nogil:
        cdef Frame* frame
        cdef Frame* child
        cdef Py_ssize_t word
        while self.depth >= 0:
            frame = &self.frames[self.depth]
            child = frame + 1
            word = next_word(&frame.cursor)
            if word < 0 and (frame.left_unknown or frame.allowance <= 0 or frame.is_listed):
                self.depth -= 1
                continue
            memcpy(child.key, frame.key, MAX_LETTERS)
            frame.left_unknown = word < 0
            child.allowance = frame.allowance - frame.left_unknown  # less 1 or 0, without a branch
            child.used = frame.used
            if word >= 0:
                child.used |= write_word(frame.cipher, word, child.key)
            if self.depth == self.size - 1:
                watch.spend(20)
                return True
            self.depth += 1
            watch.spend(self.choose_word())
        return False

    cdef int64_t choose_word(self) noexcept nogil:
        """Move the open word with the fewest candidates to the top frame. Returns the cost."""
        cdef Frame* frame = &self.frames[self.depth]
        cdef Py_ssize_t shortlist[SHORTLIST]
        cdef Py_ssize_t listed = self.list_likeliest(shortlist)
        cdef Py_ssize_t best = shortlist[0]
        cdef Py_ssize_t i, count
        cdef Py_ssize_t fewest = 1 << 30
        cdef int64_t cost = 20 * (self.size - self.depth)
        for i in range(listed):
            open_cursor(&frame.cursor, self.frames[shortlist[i]].cipher, frame.key, frame.used)
            count = 0
            while count < fewest and next_word(&frame.cursor) >= 0:
                count += 1
            cost += 100 + frame.cursor.family.size // 4
            if count < fewest:
                best = shortlist[i]
                fewest = count
            if fewest <= 1:
                break
        frame.cipher, self.frames[best].cipher = self.frames[best].cipher, frame.cipher
        frame.left_unknown = False
        frame.is_listed = fewest == 1 and is_spelt_out(frame)
        open_cursor(&frame.cursor, frame.cipher, frame.key, frame.used)
        if not fewest:
            frame.cursor.spans = 0
        return cost

    cdef Py_ssize_t list_likeliest(self, Py_ssize_t* shortlist) noexcept nogil:
        """The frames of the open words that probably have the fewest candidates."""
        cdef const Frame* frame = &self.frames[self.depth]
        cdef float guesses[SHORTLIST]
        cdef float guess
        cdef float unused = 1 - count_bits(frame.used) / <float>(self.index.alphabet + 1)
        cdef const float* share
        cdef const CipherWord* cipher
        cdef Py_ssize_t listed = 0
        cdef Py_ssize_t i, at
        cdef int place, value
        # Ranking all the words at each step would make a long puzzle cost their square.
        if self.size - self.depth > MANY_WORDS and is_spelt_out(frame):
            shortlist[0] = self.depth
            return 1
        for i in range(self.depth, self.size):
            cipher = self.frames[i].cipher
            guess = cipher.family.size
            share = cipher.family.share
            for place in range(cipher.family.places):
                value = frame.key[cipher.symbols[place]]
                guess *= unused if value == OPEN else share[place * KEY_VALUES + value]
            if listed == SHORTLIST and guess >= guesses[SHORTLIST - 1]:
                continue
            # Insert it in order. A full list drops its last entry.
            listed = min(listed + 1, <Py_ssize_t>SHORTLIST)
            at = listed - 1
            while at and guess < guesses[at - 1]:
                guesses[at] = guesses[at - 1]
                shortlist[at] = shortlist[at - 1]
                at -= 1
            guesses[at] = guess
            shortlist[at] = i
        return listed
