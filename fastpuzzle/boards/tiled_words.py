"""A list's words in the tiles of one set, which all rules with that set share."""

from fastpuzzle.boards.search._word_table import WordTable
from fastpuzzle.tiles.alphabet import Alphabet
from fastpuzzle.tiles.notation import USUAL_BLANKS
from fastpuzzle.tiles.tile_set import TileSet
from fastpuzzle.words.lexicon import Lexicon


class TiledWords:
    def __init__(self, lexicon: Lexicon, tile_set: TileSet) -> None:
        alphabet = Alphabet(lexicon, tile_set, USUAL_BLANKS, False)
        self.lexicon, self.parser = lexicon, alphabet.parser
        self.table = WordTable(alphabet.words, len(tile_set.counts))
