"""RackIndex: the public face of the rack kernels."""

from functools import lru_cache, partial
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from fastpuzzle import options
from fastpuzzle.errors import counted
from fastpuzzle.lexicon import Lexicon, lexicon_or_english
from fastpuzzle.racks._filter import WordFilter
from fastpuzzle.racks._parse import MAX_RACK_TILES
from fastpuzzle.racks.alphabet import Alphabet
from fastpuzzle.racks.batch import BadRacks, RackSource, as_batch
from fastpuzzle.racks.catalog import Catalog
from fastpuzzle.racks.pattern import compile_pattern
from fastpuzzle.racks.query import Query, Run
from fastpuzzle.racks.results import Matches
from fastpuzzle.stored import Stored, frozen

_QUERIES_KEPT = 8


class RackIndex(Stored):
    """Finds the words that racks make. A blank, any of `blank_chars`, stands for any one tile.

    Every method takes the same filters:

    - `min_length`, `max_length`: in tiles.
    - `use_all`: only words that use every tile not set aside.
    - `wildcards`: False sets the blanks aside.
    - `pattern`: a glob over the whole word, with `?`, `*` and `[aeiou]`.

    The batch methods also take `workers` (-1: all cores) and `errors` ("ignore": a bad rack has no
    words, and one warning counts them).
    """

    __slots__ = ("__weakref__", "_alphabet", "_lexicon", "_query")

    def __init__(self, lexicon: Lexicon | None = None, *, blank_chars: str = "?_*") -> None:
        self._lexicon = lexicon_or_english(lexicon)
        self._alphabet = Alphabet(self._lexicon, options.instance("blank_chars", blank_chars, str))
        words = self._alphabet.words
        every_word = WordFilter(self._lexicon._packed, words, 1, MAX_RACK_TILES, False, None)
        new_query = partial(_new_query, self._lexicon, self._alphabet, Catalog(words, every_word))
        self._query = lru_cache(_QUERIES_KEPT, typed=True)(new_query)

    def _inputs(self) -> tuple[Any, ...]:
        return self._lexicon, {"blank_chars": self._alphabet.blank_chars}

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
