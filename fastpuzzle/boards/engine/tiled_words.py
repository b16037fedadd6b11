"""A list's words in the tiles of one set, which all rules with that set share."""

from functools import partial

from fastpuzzle.boards.engine._word_table import RunTable, WordTable
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.tiles.alphabet import Alphabet
from fastpuzzle.tiles.notation import USUAL_BLANKS
from fastpuzzle.tiles.tile_set import TileSet
from fastpuzzle.words.lexicon import Lexicon


class TiledWords:
    """Each part is built on first use, so that a pickle loads at once."""

    def __init__(self, lexicon: Lexicon, tile_set: TileSet) -> None:
        self.lexicon = lexicon
        self.alphabet = Lazy(partial(Alphabet, lexicon, tile_set, USUAL_BLANKS, False))
        self.table = Lazy(partial(_word_table, self.alphabet, len(tile_set.counts)))
        self.runs = Lazy(partial(_run_table, self.table))


def _word_table(alphabet: Lazy[Alphabet], letters: int) -> WordTable:
    return WordTable(alphabet().words, letters)


def _run_table(table: Lazy[WordTable]) -> RunTable:
    return RunTable(table())
