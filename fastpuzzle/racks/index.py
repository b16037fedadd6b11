"""RackIndex: the public face of the rack kernels."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastpuzzle.errors import InputError, counted
from fastpuzzle.racks.engine.filters import checked_filters
from fastpuzzle.racks.play_lists import PlayLists
from fastpuzzle.racks.results import BestPlays, Matches, Play
from fastpuzzle.racks.searcher import NO_LIMIT, Searcher, are_few, checked_top
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_RACK_TILES
from fastpuzzle.runtime.caching import RecentCache
from fastpuzzle.runtime.progress import Meter, Progress
from fastpuzzle.stored import Stored
from fastpuzzle.tiles.batch import BadRacks, RackSource, as_batch
from fastpuzzle.tiles.tile_set import TileSet, as_tile_set
from fastpuzzle.words.lexicon import Lexicon, lexicon_or_english

if TYPE_CHECKING:
    from fastpuzzle.racks.census import Census

Order: TypeAlias = Literal["score", "length", "frequency"]

_unpickled: RecentCache[Any] = RecentCache()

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
    contains: Only words with at least these tiles, such as "ee".
    without: Only words with none of these tiles.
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
        lexicon: A Lexicon, or a plain list of words; by default the bundled English list.
        tile_set: A TileSet or a bundled set's name, for the tiles and their values; by default
            the lexicon's. Without one, each letter of the lexicon is a tile.
        blank_chars: The signs that stand for a blank, which plays as any one tile.
        ignore_accents: Play a letter with marks as its plain letter, unless it is a tile.
        max_memory: The bytes for shelves and tables; by default 120 million, or 100 for each word.

    Raises:
        InputError: The lexicon has too many different letters, or an option has no meaning.

    >>> index = RackIndex(Lexicon(["at", "eat", "tea", "tee"]))
    >>> index.words("te?")
    ['at', 'eat', 'tea', 'tee']
    """

    __slots__ = ("__weakref__", "_searcher")
    _stored_as = "RackIndex", 3

    def __init__(
        self,
        lexicon: Lexicon | Iterable[str] | None = None,
        *,
        tile_set: TileSet | str | None = None,
        blank_chars: str = "?_*",
        ignore_accents: bool = False,
        max_memory: int | None = None,
    ) -> None:
        if max_memory is not None:
            max_memory = options.whole_number("max_memory", max_memory, 1)
        if not isinstance(lexicon, Lexicon | None):
            lexicon = Lexicon(lexicon)
        lexicon = lexicon_or_english(lexicon)
        tile_set = lexicon.tile_set if tile_set is None else as_tile_set(tile_set)
        blank_chars = options.instance("blank_chars", blank_chars, str)
        ignore_accents = options.flag("ignore_accents", ignore_accents)
        self._searcher = Searcher(lexicon, tile_set, blank_chars, ignore_accents, max_memory)

    def _inputs(self) -> tuple[Any, ...]:
        return self._searcher.lexicon, {
            "tile_set": self._searcher.alphabet.tile_set,
            "blank_chars": self._searcher.alphabet.notation.blank_chars,
            "ignore_accents": self._searcher.alphabet.notation.ignore_accents,
            "max_memory": self._searcher.max_memory,
        }

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        lexicon, keywords = inputs
        key = lexicon._inputs(), keywords
        index: Self = _unpickled.get(key, lambda: cls(lexicon, **keywords))
        return index

    @property
    def lexicon(self) -> Lexicon:
        """The lexicon that word ids refer to."""
        return self._searcher.lexicon

    @property
    def tile_set(self) -> TileSet | None:
        """The tile set that was given, or else the lexicon's, or None."""
        return self._searcher.alphabet.tile_set

    def prepare(self, *calls: Literal["words", "search", "count", "best"], size: int = 7) -> None:
        """Build tables now, so that later calls never stall and forked workers share them.

        Those calls then build nothing more, for unfiltered racks of that size with up to two
        blanks. If `max_memory` cannot hold it all, the tables are smaller.

        Args:
            calls: Any of "words", "search", "count" and "best", which is by score with no bonus.
                With no names, all four.
            size: The tiles in a rack.

        Returns:
            None.

        Raises:
            InputError: There is no such call, or `size` is past the limit.
        """
        self._searcher.prepare(calls, options.whole_number("size", size, 0, MAX_RACK_TILES))

    def play(self, rack: str, word: str, *, bingo_bonus: int = 0) -> Play | None:
        """Find whether a rack makes one word, without listing its others.

        Args:
            rack: Its tiles, such as "retain?".
            word: A word in any case, as the list or the tiles spell it. It is never a pattern.
            bingo_bonus: Points for laying seven tiles or more.

        Returns:
            The Play, or None if the list lacks the word or the rack cannot make it.

        Raises:
            InputError: The rack is malformed, or the tiles have no values.

        >>> RackIndex(["pizza", "zip"]).play("piza?", "Pizza")
        Play(word='pizza', score=15, spelling='PIZzA')
        """
        bonus = self._searcher.scoring("score", bingo_bonus).bingo_bonus
        return self._searcher.play(rack, options.instance("word", word, str), bonus)

    @_explain(_FILTER_HELP)
    def words(
        self,
        rack: str,
        *,
        row: str | None = None,
        min_length: int = 1,
        max_length: int | None = None,
        use_all: bool = False,
        wildcards: bool = True,
        pattern: str | None = None,
        contains: str = "",
        without: str = "",
    ) -> list[str]:
        """List the words of one rack.

        Args:
            rack: Its tiles, such as "retain?".
            row: A line of a board, such as "..a..t...", through which the word must go.

        Returns:
            The words, in lexicon order.

        Raises:
            InputError: The rack or a filter is malformed.

        >>> RackIndex(Lexicon(["at", "eat", "tea"])).words("tea", pattern="*t")
        ['at', 'eat']
        """
        filters = checked_filters(
            min_length, max_length, use_all, wildcards, pattern, contains, without
        )
        if row is not None:
            return self._searcher.words_in_row(rack, filters, options.instance("row", row, str))
        return self._searcher.filtered(filters).words(rack)

    @_explain(_FILTER_HELP)
    def plays(
        self,
        rack: str,
        *,
        row: str | None = None,
        top: int | None = None,
        by: Order = "score",
        bingo_bonus: int = 0,
        min_length: int = 1,
        max_length: int | None = None,
        use_all: bool = False,
        wildcards: bool = True,
        pattern: str | None = None,
        contains: str = "",
        without: str = "",
    ) -> list[Play]:
        """Score the words of one rack.

        Args:
            rack: Its tiles, such as "retain?".
            row: A line of a board, such as "..a..t...", through which the word must go.
            top: How many of the best to give; by default all.
            by: "score", "length" or "frequency", with the ties of `best`.
            bingo_bonus: Points for laying seven tiles or more.

        Returns:
            A Play for each word, best first.

        Raises:
            InputError: The rack or a filter is malformed, or scores are asked for without values.

        >>> RackIndex(Lexicon(["pizza", "zip"])).plays("piza?")[0]
        Play(word='pizza', score=15, spelling='PIZzA')
        """
        filters = checked_filters(
            min_length, max_length, use_all, wildcards, pattern, contains, without
        )
        ranker = self._searcher.ranker(self._searcher.scoring(by, bingo_bonus), checked_top(top))
        if row is not None:
            row = options.instance("row", row, str)
        return self._searcher.plays(rack, filters, row, ranker)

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
        contains: str = "",
        without: str = "",
    ) -> Matches:
        """List the words of many racks.

        Args:
            ordered: False promises no order for a rack's words, which is faster for long racks.
            max_matches: The most words in all, as a guard against filling the memory.

        Returns:
            Matches, which holds word ids and makes strings on demand.

        Raises:
            InputError: A rack or a filter is malformed, or there are over `max_matches` words.

        >>> list(RackIndex(Lexicon(["at", "tea"])).search(["eat", "ox"]))
        [['at', 'tea'], []]
        """
        filters = checked_filters(
            min_length, max_length, use_all, wildcards, pattern, contains, without
        )
        limit = options.whole_number("max_matches", max_matches)
        ordered = options.flag("ordered", ordered)
        if are_few(racks, workers, errors):
            with suppress(InputError):  # The route for batches also says which rack is bad.
                return self._searcher.search_few(racks, filters, limit)
        with BadRacks(errors) as bad:
            return self._searcher.search(as_batch(racks), filters, workers, bad, ordered, limit)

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
        contains: str = "",
        without: str = "",
    ) -> NDArray[np.int64]:
        """Count the words of many racks, without listing them.

        Returns:
            An int64 array, with a count for each rack.

        Raises:
            InputError: A rack or a filter is malformed.

        >>> RackIndex(Lexicon(["at", "tea"])).count(["eat", "ox"]).tolist()
        [2, 0]
        """
        filters = checked_filters(
            min_length, max_length, use_all, wildcards, pattern, contains, without
        )
        if are_few(racks, workers, errors):
            with suppress(InputError):  # The route for batches also says which rack is bad.
                return self._searcher.count_few(racks, filters)
        with BadRacks(errors) as bad:
            return self._searcher.count(as_batch(racks), filters, workers, bad)

    @_explain(_BATCH_HELP, _FILTER_HELP)
    def tally(
        self,
        racks: RackSource,
        *,
        weights: ArrayLike | None = None,
        workers: int = 1,
        errors: Literal["raise", "ignore"] = "raise",
        min_length: int = 1,
        max_length: int | None = None,
        use_all: bool = False,
        wildcards: bool = True,
        pattern: str | None = None,
        contains: str = "",
        without: str = "",
    ) -> NDArray[Any]:
        """Count how many of the racks make each word. Memory does not grow with the words found.

        Args:
            weights: What each rack counts for; by default 1. A masked weight is 0.

        Returns:
            An array with a total for each word id: int64, or float64 for weights that are floats.

        Raises:
            InputError: A rack or a filter is malformed, or the weights do not match the racks.

        >>> RackIndex(Lexicon(["at", "tea"])).tally(["eat", "cat"]).tolist()
        [2, 1]
        """
        filters = checked_filters(
            min_length, max_length, use_all, wildcards, pattern, contains, without
        )
        with BadRacks(errors) as bad:
            return self._searcher.tally(as_batch(racks), filters, workers, bad, weights)

    @_explain(_BATCH_HELP, _FILTER_HELP)
    def best(
        self,
        racks: RackSource,
        *,
        by: Order = "score",
        bingo_bonus: int = 0,
        workers: int = 1,
        errors: Literal["raise", "ignore"] = "raise",
        min_length: int = 1,
        max_length: int | None = None,
        use_all: bool = False,
        wildcards: bool = True,
        pattern: str | None = None,
        contains: str = "",
        without: str = "",
    ) -> BestPlays:
        """Find the best play of each of many racks.

        Args:
            by: "score" or "length", with ties to the other measure and then to the earlier word;
                or "frequency", for the commonest word, with ties as by length.
            bingo_bonus: Points for laying seven tiles or more.

        Returns:
            BestPlays, with a word, a score and a length for each rack.

        Raises:
            InputError: A rack or a filter is malformed, or scores are asked for without values.

        >>> RackIndex(Lexicon(["pizza", "zip"])).best(["piza?", "vvv"]).words
        ['pizza', None]
        """
        filters = checked_filters(
            min_length, max_length, use_all, wildcards, pattern, contains, without
        )
        scoring = self._searcher.scoring(by, bingo_bonus)
        with BadRacks(errors) as bad:
            return self._searcher.best(as_batch(racks), filters, workers, bad, scoring)

    @_explain(_BATCH_HELP, _FILTER_HELP)
    def rank(
        self,
        racks: RackSource,
        *,
        top: int | None = None,
        by: Order = "score",
        bingo_bonus: int = 0,
        max_matches: int = 500_000_000,
        workers: int = 1,
        errors: Literal["raise", "ignore"] = "raise",
        min_length: int = 1,
        max_length: int | None = None,
        use_all: bool = False,
        wildcards: bool = True,
        pattern: str | None = None,
        contains: str = "",
        without: str = "",
    ) -> PlayLists:
        """Score the words of many racks, and put each rack's in order.

        Args:
            top: How many of each rack's best to give; by default all.
            by: "score", "length" or "frequency", with the ties of `best`.
            bingo_bonus: Points for laying seven tiles or more.
            max_matches: The most plays in all, as a guard against filling the memory.

        Returns:
            PlayLists, which holds flat arrays and makes each Play on demand.

        Raises:
            InputError: A rack or a filter is malformed, scores are asked for without values, or
                there are over `max_matches` plays.

        >>> RackIndex(["pi", "pizza", "zip"]).rank(["piza?", "pie"], top=2).scores.tolist()
        [15, 14, 4]
        """
        filters = checked_filters(
            min_length, max_length, use_all, wildcards, pattern, contains, without
        )
        searcher = self._searcher
        scoring = searcher.scoring(by, bingo_bonus)
        limit = options.whole_number("max_matches", max_matches)
        batch = as_batch(racks)
        with BadRacks(errors) as bad:
            ranked = searcher.rank(batch, filters, workers, bad, scoring, checked_top(top), limit)
        return PlayLists(
            self.lexicon, searcher.alphabet, searcher.play_maker(), batch.kept(), ranked
        )

    def stream(
        self,
        table: Any,
        *,
        column: str = "rack",
        result: Literal["words", "count", "best", "plays"] = "words",
        **options: Any,
    ) -> Any:
        """Answer a table of racks lazily, in bounded memory.

        Args:
            table: A polars or pandas frame, a DuckDB relation, an Arrow table or reader, or
                anything else with `__arrow_c_stream__`.
            column: The racks' column.
            result: "words" or "count" adds a column of that name. "best" adds "word" and "score",
                and "plays" gives a row with those two for each play.
            options: Those of `search`, `count`, `best` or `rank`. `max_matches` bounds the whole
                stream, and has no default here.

        Returns:
            A pyarrow RecordBatchReader of the table's columns and the new ones.

        Raises:
            ImportError: pyarrow is not installed.
            InputError: `column` is missing, a new column's name is taken, or an option is wrong.
                The reader raises it for a bad rack.
        """
        from fastpuzzle.racks.streaming import stream_answers

        return stream_answers(self, table, column, result, options)

    def anagrams(
        self,
        text: str,
        *,
        max_words: int | None = None,
        min_length: int = 1,
        max_length: int | None = None,
        include: str = "",
        timeout: float | None = None,
    ) -> Iterator[tuple[str, ...]]:
        """Find the sets of words that together use each letter of a text once.

        Args:
            text: A name or a phrase. All but its letters are ignored.
            max_words: The most words in a set, counting those to include.
            min_length, max_length: The fewest and the most tiles in a word.
            include: Words that each set must hold. They need not be in the lexicon.
            timeout: The most seconds to search, not counting the time between results.

        Returns:
            A lazy iterator of tuples of words, each set once, and those of fewer words first.

        Raises:
            InputError: The text has no letters or over 64, or lacks those of `include`.
            SearchTimeout: The time ran out.

        >>> list(RackIndex(Lexicon(["dirty", "dormitory", "room"])).anagrams("Dormitory"))
        [('dormitory',), ('dirty', 'room')]
        """
        from fastpuzzle.racks.anagrams import find_anagrams

        return find_anagrams(
            self._searcher,
            options.instance("text", text, str),
            options.instance("include", include, str),
            NO_LIMIT if max_words is None else options.whole_number("max_words", max_words),
            checked_filters(min_length, max_length),
            options.seconds(timeout),
        )

    @_explain(_FILTER_HELP)
    def census(
        self,
        *,
        size: int = 7,
        keep: str = "",
        seen: str = "",
        bingo_bonus: int = 0,
        workers: int = 1,
        progress: Progress = None,
        min_length: int = 1,
        max_length: int | None = None,
        use_all: bool = False,
        wildcards: bool = True,
        pattern: str | None = None,
        contains: str = "",
        without: str = "",
    ) -> "Census":
        """Work out exact odds over every rack of the index's tile set, or else the English one.

        Args:
            size: The tiles in a rack, counting those that are kept.
            keep: Tiles that are already on the rack.
            seen: Other tiles that are out of the bag.
            bingo_bonus: Points for laying seven tiles or more.
            workers: How many threads to use; -1 means all cores.
            progress: True shows a bar. A callable gets `(done, total)`, in racks.

        Returns:
            A Census, in which each rack counts as often as it is drawn.

        Raises:
            InputError: The bag cannot supply those tiles, or there are too many racks.

        >>> RackIndex(Lexicon(["qi"])).census(size=2, keep="q").bingo_draws
        11
        """
        from fastpuzzle.racks.census import CensusTaker

        filters = checked_filters(
            min_length, max_length, use_all, wildcards, pattern, contains, without
        )
        taker = CensusTaker(self._searcher, size, keep, seen)
        with Meter(progress, "racks", len(taker.racks)) as meter:
            return taker.take(filters, bingo_bonus, workers, meter)

    def __repr__(self) -> str:
        tiles = counted(len(self._searcher.alphabet.notation.tiles), "tile")
        return f"<RackIndex of {counted(len(self.lexicon), 'word')} over {tiles}>"
