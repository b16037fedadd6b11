"""RackIndex: the public face of the rack kernels."""

from functools import lru_cache, partial
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from fastpuzzle import options
from fastpuzzle.errors import InputError, counted
from fastpuzzle.letters import upper
from fastpuzzle.lexicon import Lexicon, lexicon_or_english
from fastpuzzle.racks._best import BINGO_TILES, MAX_BINGO_BONUS, Scorer
from fastpuzzle.racks._filter import WordFilter
from fastpuzzle.racks._parse import MAX_RACK_TILES
from fastpuzzle.racks.alphabet import Alphabet
from fastpuzzle.racks.batch import BadRacks, RackSource, as_batch
from fastpuzzle.racks.catalog import Catalog
from fastpuzzle.racks.pattern import compile_pattern
from fastpuzzle.racks.query import Query, Run
from fastpuzzle.racks.results import BestPlays, Matches, Play
from fastpuzzle.racks.tiles import TileSet
from fastpuzzle.stored import Stored, frozen

_QUERIES_KEPT = 8


class RackIndex(Stored):
    """Finds the words that racks make. A blank, any of `blank_chars`, stands for any one tile.

    `tile_set` gives the tiles and their values. Without one each letter of the lexicon is a tile.

    Every method takes the same filters:

    - `min_length`, `max_length`: in tiles.
    - `use_all`: only words that use every tile not set aside.
    - `wildcards`: False sets the blanks aside.
    - `pattern`: a glob over the whole word, with `?`, `*` and `[aeiou]`.

    The batch methods also take `workers` (-1: all cores) and `errors` ("ignore": a bad rack has no
    words, and one warning counts them).
    """

    __slots__ = ("__weakref__", "_alphabet", "_lexicon", "_query")

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        *,
        tile_set: TileSet | str | None = None,
        blank_chars: str = "?_*",
    ) -> None:
        if isinstance(tile_set, str):
            tile_set = TileSet.named(tile_set)
        elif tile_set is not None:
            options.instance("tile_set", tile_set, TileSet)
        self._lexicon = lexicon_or_english(lexicon)
        self._alphabet = Alphabet(
            self._lexicon, tile_set, options.instance("blank_chars", blank_chars, str)
        )
        words = self._alphabet.words
        every_word = WordFilter(self._lexicon._packed, words, 1, MAX_RACK_TILES, False, None)
        new_query = partial(_new_query, self._lexicon, self._alphabet, Catalog(words, every_word))
        self._query = lru_cache(_QUERIES_KEPT, typed=True)(new_query)

    def _inputs(self) -> tuple[Any, ...]:
        return self._lexicon, {
            "tile_set": self._alphabet.tile_set,
            "blank_chars": self._alphabet.blank_chars,
        }

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        lexicon, keywords = inputs
        return cls(lexicon, **keywords)

    @property
    def lexicon(self) -> Lexicon:
        """What word ids refer to."""
        return self._lexicon

    def words(
        self,
        rack: str,
        *,
        min_length: int = 1,
        max_length: int | None = None,
        use_all: bool = False,
        wildcards: bool = True,
        pattern: str | None = None,
    ) -> list[str]:
        """The words that one rack makes, in lexicon order."""
        return self._query(min_length, max_length, use_all, wildcards, pattern).finder.words(rack)

    def plays(
        self,
        rack: str,
        *,
        bingo_bonus: int = 0,
        min_length: int = 1,
        max_length: int | None = None,
        use_all: bool = False,
        wildcards: bool = True,
        pattern: str | None = None,
    ) -> list[Play]:
        """The words that one rack makes, by score, then length, then lexicon order."""
        query = self._query(min_length, max_length, use_all, wildcards, pattern)
        scorer, bonus, _ = self._scoring("score", bingo_bonus)
        ids, held = query.finder.ids_and_tiles(rack)
        faces = [(upper(tile), tile) for tile in self._alphabet.tiles]
        ranked = []
        for word_id in ids:
            score, laid = scorer.lay(word_id, held)
            score += bonus * (len(laid) >= BINGO_TILES)
            spelling = "".join([faces[tile][is_blank] for tile, is_blank in laid])
            ranked.append((-score, -len(laid), word_id, spelling))
        word = self._lexicon._packed.word
        return [Play(word(i), -score, spelling) for score, _, i, spelling in sorted(ranked)]

    def search(
        self,
        racks: RackSource,
        *,
        ordered: bool = True,
        max_matches: int = 500_000_000,
        workers: int = 1,
        errors: Literal["raise", "ignore"] = "raise",
        min_length: int = 1,
        max_length: int | None = None,
        use_all: bool = False,
        wildcards: bool = True,
        pattern: str | None = None,
    ) -> Matches:
        """The words of each rack. `ordered=False` is faster, and promises no order in a rack."""
        query = self._query(min_length, max_length, use_all, wildcards, pattern)
        most = min(options.whole_number("max_matches", max_matches), 2**60)
        ordered = options.flag("ordered", ordered)
        with BadRacks(errors) as bad:
            found = Run(query, as_batch(racks), workers, bad).search(ordered, most)
        return Matches(self._lexicon, *found)

    def count(
        self,
        racks: RackSource,
        *,
        workers: int = 1,
        errors: Literal["raise", "ignore"] = "raise",
        min_length: int = 1,
        max_length: int | None = None,
        use_all: bool = False,
        wildcards: bool = True,
        pattern: str | None = None,
    ) -> NDArray[np.int64]:
        """How many words each rack makes, without listing them."""
        query = self._query(min_length, max_length, use_all, wildcards, pattern)
        with BadRacks(errors) as bad:
            return frozen(Run(query, as_batch(racks), workers, bad).count())

    def best(
        self,
        racks: RackSource,
        *,
        by: Literal["score", "length"] = "score",
        bingo_bonus: int = 0,
        workers: int = 1,
        errors: Literal["raise", "ignore"] = "raise",
        min_length: int = 1,
        max_length: int | None = None,
        use_all: bool = False,
        wildcards: bool = True,
        pattern: str | None = None,
    ) -> BestPlays:
        """Each rack's best play. Ties go to the other measure, then to the earlier word."""
        query = self._query(min_length, max_length, use_all, wildcards, pattern)
        scoring = self._scoring(by, bingo_bonus)
        with BadRacks(errors) as bad:
            plays = Run(query, as_batch(racks), workers, bad).best(*scoring)
        return BestPlays(self._lexicon, *frozen(plays))

    def _scoring(self, by: str, bingo_bonus: int) -> tuple[Scorer, int, bool]:
        """The scorer, the bonus, and whether length comes before score."""
        by_length = options.one_of("by", by, ("score", "length")) == "length"
        bonus = options.whole_number("bingo_bonus", bingo_bonus, 0, MAX_BINGO_BONUS)
        if not self._alphabet.has_values and not by_length:
            raise InputError(
                "Scores need tile values, and the word list has letters beyond a to z. "
                'Pass tile_set= (--tile-set), or ask for the best by="length".'
            )
        return self._alphabet.scorer(), bonus if self._alphabet.has_values else 0, by_length

    def __repr__(self) -> str:
        tiles = counted(len(self._alphabet.tiles), "tile")
        return f"<RackIndex of {counted(len(self._lexicon), 'word')} over {tiles}>"


def _new_query(
    lexicon: Lexicon,
    alphabet: Alphabet,
    catalog: Catalog,
    min_length: int,
    max_length: int | None,
    use_all: bool,
    wildcards: bool,
    pattern: str | None,
) -> Query:
    shortest = options.whole_number("min_length", min_length)
    longest = MAX_RACK_TILES
    if max_length is not None:
        longest = min(options.whole_number("max_length", max_length), longest)
    glob = None
    if pattern is not None:
        glob = compile_pattern(options.instance("pattern", pattern, str), alphabet.characters)
    word_filter = None
    if options.flag("use_all", use_all) or shortest > 1 or longest < MAX_RACK_TILES or glob:
        shortest = min(shortest, MAX_RACK_TILES + 1)
        word_filter = WordFilter(lexicon._packed, alphabet.words, shortest, longest, use_all, glob)
    wildcards = options.flag("wildcards", wildcards)
    return Query(alphabet, lexicon._packed, catalog, word_filter, wildcards)
