"""RackIndex: the public face of the rack kernels."""

import inspect
from collections.abc import Callable
from typing import Any, Literal, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import counted
from fastpuzzle.racks._best import BINGO_TILES
from fastpuzzle.racks.batch import BadRacks, RackSource, as_batch
from fastpuzzle.racks.engine import Engine
from fastpuzzle.racks.filters import checked_filters
from fastpuzzle.racks.results import BestPlays, Matches, Play
from fastpuzzle.racks.tiles import TileSet
from fastpuzzle.runtime import options
from fastpuzzle.stored import Recent, Stored
from fastpuzzle.text.letters import upper
from fastpuzzle.words.lexicon import Lexicon, is_turkic, lexicon_or_english

_unpickled: Recent[object, Any] = Recent()

_BATCH_HELP = """
Batch arguments:
    racks: An iterable of str, or a NumPy, Arrow, polars or pandas column.
    workers: How many threads to use; -1 means all cores.
    errors: "ignore" gives a bad rack no words, and counts such racks in one warning.
"""
_FILTER_HELP = """
Filters:
    min_length, max_length: The fewest and the most tiles in a word.
    use_all: Only words that use every tile.
    wildcards: False sets the blanks aside.
    pattern: A glob for the whole word, with ?, * and sets such as [aeiou].
"""
_Method = TypeVar("_Method", bound=Callable[..., Any])


def _explain(*topics: str) -> Callable[[_Method], _Method]:
    """Add the help on shared arguments to a method's docstring."""

    def add_help(method: _Method) -> _Method:
        method.__doc__ = "\n\n".join(map(inspect.cleandoc, [method.__doc__ or "", *topics]))
        return method

    return add_help


class RackIndex(Stored):
    """Finds the words that racks of tiles make.

    Args:
        lexicon: The words; by default the bundled English list.
        tile_set: A TileSet or a bundled set's name, for the tiles and their values. Without one,
            each letter of the lexicon is a tile.
        blank_chars: The signs that stand for a blank, which plays as any one tile.
        ignore_accents: Play a letter with marks as its plain letter, unless it is a tile.

    Raises:
        InputError: The lexicon has too many different letters, or an option has no meaning.

    >>> index = RackIndex(Lexicon(["at", "eat", "tea", "tee"]))
    >>> index.words("te?")
    ['at', 'eat', 'tea', 'tee']
    """

    __slots__ = ("__weakref__", "_engine")
    _stored_as = "RackIndex", 2

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        *,
        tile_set: TileSet | str | None = None,
        blank_chars: str = "?_*",
        ignore_accents: bool = False,
    ) -> None:
        if isinstance(tile_set, str):
            tile_set = TileSet.named(tile_set)
        elif tile_set is not None:
            options.instance("tile_set", tile_set, TileSet)
        blank_chars = options.instance("blank_chars", blank_chars, str)
        ignore_accents = options.flag("ignore_accents", ignore_accents)
        self._engine = Engine(lexicon_or_english(lexicon), tile_set, blank_chars, ignore_accents)

    def _inputs(self) -> tuple[Any, ...]:
        return self._engine.lexicon, {
            "tile_set": self._engine.alphabet.tile_set,
            "blank_chars": self._engine.alphabet.blank_chars,
            "ignore_accents": self._engine.alphabet.ignore_accents,
        }

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        lexicon, keywords = inputs
        key = lexicon, is_turkic(lexicon), keywords
        index: Self = _unpickled.get(key, lambda: cls(lexicon, **keywords))
        return index

    @property
    def lexicon(self) -> Lexicon:
        """What word ids refer to."""
        return self._engine.lexicon

    @_explain(_FILTER_HELP)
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
        """List the words of one rack.

        Args:
            rack: Its tiles, such as "retain?".

        Returns:
            The words, in lexicon order.

        Raises:
            InputError: The rack or a filter is malformed.

        >>> RackIndex(Lexicon(["at", "eat", "tea"])).words("tea", pattern="*t")
        ['at', 'eat']
        """
        filters = checked_filters(min_length, max_length, use_all, wildcards, pattern)
        query = self._engine.query(filters)
        return query.finder.words(rack)

    @_explain(_FILTER_HELP)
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
        """Score the words of one rack.

        Args:
            rack: Its tiles, such as "retain?".
            bingo_bonus: Points for laying seven tiles or more.

        Returns:
            A Play for each word: by score, then by length, then in lexicon order.

        Raises:
            InputError: The rack or a filter is malformed, or the tiles have no values.

        >>> RackIndex(Lexicon(["pizza", "zip"])).plays("piza?")[0]
        Play(word='pizza', score=15, spelling='PIZzA')
        """
        filters = checked_filters(min_length, max_length, use_all, wildcards, pattern)
        bonus = self._engine.scoring("score", bingo_bonus).bingo_bonus
        scorer = self._engine.alphabet.scorer()
        query = self._engine.query(filters)
        ids, held = query.finder.ids_and_tiles(rack)
        faces = [
            (upper(tile, self._engine.alphabet.turkic), tile)
            for tile in self._engine.alphabet.tiles
        ]
        ranked = []
        for word_id in ids:
            score, laid = scorer.lay(word_id, held)
            score += bonus * (len(laid) >= BINGO_TILES)
            spelling = "".join([faces[tile][is_blank] for tile, is_blank in laid])
            ranked.append((-score, -len(laid), word_id, spelling))
        word = self._engine.packed.word
        return [Play(word(i), -score, spelling) for score, _, i, spelling in sorted(ranked)]

    @_explain(_BATCH_HELP, _FILTER_HELP)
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
        """List the words of many racks.

        Args:
            ordered: False is faster, and leaves each rack's words in no promised order.
            max_matches: The most words in all, as a guard against filling the memory.

        Returns:
            Matches, which holds word ids and makes strings on demand.

        Raises:
            InputError: A rack or a filter is malformed, or there are over `max_matches` words.

        >>> list(RackIndex(Lexicon(["at", "tea"])).search(["eat", "ox"]))
        [['at', 'tea'], []]
        """
        filters = checked_filters(min_length, max_length, use_all, wildcards, pattern)
        most = options.whole_number("max_matches", max_matches)
        ordered = options.flag("ordered", ordered)
        with BadRacks(errors) as bad:
            return self._engine.search(as_batch(racks), filters, workers, bad, ordered, most)

    @_explain(_BATCH_HELP, _FILTER_HELP)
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
        """Count the words of many racks, without listing them.

        Returns:
            An int64 array, with a count for each rack.

        Raises:
            InputError: A rack or a filter is malformed.

        >>> RackIndex(Lexicon(["at", "tea"])).count(["eat", "ox"]).tolist()
        [2, 0]
        """
        filters = checked_filters(min_length, max_length, use_all, wildcards, pattern)
        with BadRacks(errors) as bad:
            return self._engine.count(as_batch(racks), filters, workers, bad)

    @_explain(_BATCH_HELP, _FILTER_HELP)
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
        """Find the best play of each of many racks.

        Args:
            by: "score" or "length". Ties go to the other measure, then to the earlier word.
            bingo_bonus: Points for laying seven tiles or more.

        Returns:
            BestPlays, with a word, a score and a length for each rack.

        Raises:
            InputError: A rack or a filter is malformed, or scores are asked for without values.

        >>> RackIndex(Lexicon(["pizza", "zip"])).best(["piza?", "vvv"]).words
        ['pizza', None]
        """
        filters = checked_filters(min_length, max_length, use_all, wildcards, pattern)
        scoring = self._engine.scoring(by, bingo_bonus)
        with BadRacks(errors) as bad:
            return self._engine.best(as_batch(racks), filters, workers, bad, scoring)

    def __repr__(self) -> str:
        tiles = counted(len(self._engine.alphabet.tiles), "tile")
        return f"<RackIndex of {counted(len(self.lexicon), 'word')} over {tiles}>"


def engine_of(index: RackIndex) -> Engine:
    return index._engine  # noqa: SLF001
