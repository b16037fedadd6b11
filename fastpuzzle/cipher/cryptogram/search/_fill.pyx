"""Gives letters to the symbols that only unlisted words have, by how those words would be spelt.

Each open symbol in turn takes the free letter, or swaps with the other open symbol, that raises
the spelling score most. A pass costs O(open symbols * free letters * letters in those words).
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint64_t

from fastpuzzle.cipher._patterns cimport OPEN, read_key
from fastpuzzle.cipher.cryptogram.language._scores cimport Scores
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch

cdef enum:
    PASSES = 4
    END = 255


cdef float total_spelling(Scores scores, const uint8_t* text, const uint8_t* key) noexcept nogil:
    """The text is words, each after its length, and then END."""
    cdef float total = 0
    while text[0] != END:
        total += scores.spelling(text + 1, text[0], key)
        text += text[0] + 1
    return total


def fill_key(Scores scores not None, bytes partial not None, list words not None):
    """The whole key. The words are strings of symbols."""
    cdef uint8_t key[MAX_LETTERS]
    cdef uint64_t taken
    read_key(partial, scores.alphabet, key, &taken)
    joined = b"".join(words)
    if max(joined, default=0) >= MAX_LETTERS or max(map(len, words), default=0) >= END:
        raise ValueError("not cipher words")
    cdef bytes text = b"".join([bytes([len(word)]) + word for word in words]) + bytes([END])
    unsettled = [symbol for symbol in set(joined) if key[symbol] == OPEN]
    cdef bytes symbols = bytes(sorted(unsettled, key=joined.count, reverse=True))
    cdef const uint8_t* packed = text
    cdef const uint8_t* open_symbols = symbols
    cdef int count = len(symbols)
    cdef int _
    cdef Py_ssize_t cost = 200 * len(text)
    cdef Watch watch = Watch()
    with nogil:
        for _ in range(PASSES):
            watch.spend(count * cost)
            if not improve(scores, packed, open_symbols, count, key, taken):
                break
    return key[:MAX_LETTERS]


cdef bint improve(
    Scores scores, const uint8_t* text, const uint8_t* symbols, int count, uint8_t* key,
    uint64_t taken,
) noexcept nogil:
    """One pass over the open symbols. Returns whether any letter changed."""
    cdef int i, letter, chosen
    cdef uint8_t old
    cdef float score, best
    cdef bint changed = False
    for i in range(count):
        old = chosen = key[symbols[i]]
        best = -INFINITY if old == OPEN else total_spelling(scores, text, key)
        for letter in range(scores.alphabet):
            if (taken >> letter) & 1:
                continue
            # A symbol without a letter has none to give in exchange.
            if old == OPEN and find_symbol(symbols, count, key, letter) >= 0:
                continue
            assign(symbols, count, key, i, letter)
            score = total_spelling(scores, text, key)
            assign(symbols, count, key, i, old)
            if score > best:
                best = score
                chosen = letter
        assign(symbols, count, key, i, chosen)
        if chosen != old:
            changed = True
    return changed


cdef int find_symbol(
    const uint8_t* symbols, int count, const uint8_t* key, int letter
) noexcept nogil:
    """The position in `symbols` of the one that has a letter, or -1."""
    cdef int i
    for i in range(count):
        if key[symbols[i]] == letter:
            return i
    return -1


cdef void assign(const uint8_t* symbols, int count, uint8_t* key, int i, int letter) noexcept nogil:
    """Give symbol i a letter, and its old one to whichever open symbol had that."""
    cdef int other = -1 if letter == OPEN else find_symbol(symbols, count, key, letter)
    if other >= 0:
        key[symbols[other]] = key[symbols[i]]
    key[symbols[i]] = letter
