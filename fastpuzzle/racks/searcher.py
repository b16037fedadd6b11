"""What a RackIndex does, behind its keyword arguments. Streams and the census use it too."""

from collections.abc import Collection
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import InputError, placed, warn
from fastpuzzle.racks.engine._ranking import Ranker
from fastpuzzle.racks.engine._search import Finder
from fastpuzzle.racks.engine._selection import Scorer, WordFilter
from fastpuzzle.racks.engine.batch_search import BatchSearch, Ranked, check_total
from fastpuzzle.racks.engine.budget import Budget
from fastpuzzle.racks.engine.cache import LISTS_IN_ORDER, Need, RouteCache, Scoring
from fastpuzzle.racks.engine.filters import Filters, checked_filters
from fastpuzzle.racks.engine.pattern import compile_pattern
from fastpuzzle.racks.play_lists import new_play_maker
from fastpuzzle.racks.results import BestPlays, Matches, Play
from fastpuzzle.racks.row import read_row
from fastpuzzle.racks.weights import checked_weights
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_BINGO_BONUS, MAX_RACK_TILES
from fastpuzzle.runtime.arrays import frozen
from fastpuzzle.runtime.caching import Lazy, cached_check
from fastpuzzle.text.letters import normalize
from fastpuzzle.tiles.alphabet import Alphabet
from fastpuzzle.tiles.batch import BadRacks, Batch
from fastpuzzle.tiles.notation import BLANK
from fastpuzzle.tiles.tile_set import TileSet
from fastpuzzle.words._packed import PackedWords
from fastpuzzle.words.lexicon import Lexicon, required_frequencies

NO_LIMIT = 2**60
_CACHED_FILTERS = 8
_FEW_RACKS = 8
_ID_BYTES = 4
_CACHED_ROWS = 64


class Searcher:
    """`filtered(filters)` gives the Finder for one choice of filters, from an LRU cache."""

    def __init__(
        self,
        lexicon: Lexicon,
        tile_set: TileSet | None,
        blank_chars: str,
        ignore_accents: bool,
        max_memory: int | None = None,
    ) -> None:
        self.lexicon = lexicon
        self.packed = lexicon._packed
        self.max_memory = max_memory
        self.alphabet = Alphabet(lexicon, tile_set, blank_chars, ignore_accents)
        words = self.alphabet.words
        every_word = WordFilter(self.packed, words, 1, MAX_RACK_TILES, False, None)
        # Bound methods here would make a cycle, which keeps a dropped index's tables in memory.
        plain_scorer = Lazy(partial(_new_scorer, self.alphabet, None))
        frequency_scorer = Lazy(partial(_new_scorer, self.alphabet, lexicon))
        self._scorer = partial(_scorer_for, plain_scorer, frequency_scorer)
        budget = Budget(len(lexicon), max_memory)
        self._cache = RouteCache(words, self._scorer, every_word, budget)
        new_finder = partial(_new_finder, self.packed, self.alphabet, self._cache)
        self.filtered = lru_cache(_CACHED_FILTERS)(new_finder)
        self.row = lru_cache(_CACHED_ROWS)(partial(read_row, notation=self.alphabet.notation))
        self.scoring = cached_check(partial(_scoring, self.alphabet.has_values))
        self.play_maker = Lazy(partial(new_play_maker, lexicon, self.alphabet))
        self._has_accents = not self.packed.text.isascii()
        self._unfiltered = self.filtered(checked_filters())

    def prepare(self, calls: Collection[str], size: int) -> None:
        scoring = Scoring(0, by_length=not self.alphabet.has_values)
        needs = {
            "words": [LISTS_IN_ORDER],
            "search": [LISTS_IN_ORDER, Need("lists")],
            "count": [Need("counts")],
            "best": [Need("best", scoring=scoring)],
        }
        wanted: list[Need] = []
        for call in calls or needs:
            wanted += needs[options.one_of("A call", call, needs)]
        self._cache.prepare(size, wanted)
        self.play_maker()
        self._scorer(scoring)

    def play(self, rack: str, word: str, bonus: int) -> Play | None:
        word_id = self.lexicon._find(word)
        if word_id < 0 and self._has_accents and word.strip().isalpha():
            word_id = self._with_same_tiles(rack, word.strip())
        return self.play_maker().play(rack, word_id, bonus)

    def _with_same_tiles(self, rack: str, word: str) -> int:
        """The id of the rack's first word that is laid like this one, as été is like ETE; or -1."""
        notation = self.alphabet.notation

        def as_laid(text: str) -> str:
            return "".join(map(notation.played, normalize(text, notation.turkic)))

        wanted = as_laid(word)
        for other in self._unfiltered.words(rack):
            if as_laid(other) == wanted:
                return self.lexicon._find(other)
        return -1

    def ranker(self, scoring: Scoring, top: int) -> Ranker:
        return Ranker(self._scorer(scoring), scoring.bingo_bonus, scoring.by_length, top)

    def plays(self, rack: str, filters: Filters, row: str | None, ranker: Ranker) -> list[Play]:
        if row is None:
            return self.play_maker().plays(self.filtered(filters), rack, ranker, None, False)
        finder = self.filtered(filters._replace(use_all=False))
        return self.play_maker().plays(finder, rack, ranker, self.row(row), filters.use_all)

    def in_row(self, rack: str, filters: Filters, row: str, ranker: Ranker) -> NDArray[np.int32]:
        """Four arrays: the ids of the rack's plays, their scores, lengths and starts."""
        finder = self.filtered(filters._replace(use_all=False))
        return self.play_maker().in_row(finder, rack, ranker, self.row(row), filters.use_all)

    def words_in_row(self, rack: str, filters: Filters, row: str) -> list[str]:
        ids = self.in_row(rack, filters, row, self.ranker(Scoring(0, False), NO_LIMIT))[0]
        return self.packed.take(np.unique(ids))

    def rank(
        self,
        batch: Batch,
        filters: Filters,
        workers: int,
        bad: BadRacks,
        scoring: Scoring,
        top: int,
        limit: int,
    ) -> Ranked:
        run = BatchSearch(self.filtered(filters), batch, workers, bad)
        return run.rank(partial(self.ranker, scoring, top), min(limit, NO_LIMIT))

    def search(
        self, batch: Batch, filters: Filters, workers: int, bad: BadRacks, ordered: bool, limit: int
    ) -> Matches:
        run = BatchSearch(self.filtered(filters), batch, workers, bad)
        ids, offsets = run.search(ordered, min(limit, NO_LIMIT))
        return Matches(self.lexicon, ids, offsets)

    def search_few(self, racks: list[str], filters: Filters, limit: int) -> Matches:
        found = list(map(self.filtered(filters).search, racks))
        offsets = np.array([0, *accumulate(len(ids) // _ID_BYTES for ids in found)], np.int64)
        check_total(offsets[-1], limit)
        return Matches(self.lexicon, np.frombuffer(b"".join(found), np.int32), offsets)

    def count_few(self, racks: list[str], filters: Filters) -> NDArray[np.int64]:
        return frozen(np.array(list(map(self.filtered(filters).count, racks)), np.int64))

    def count(
        self, batch: Batch, filters: Filters, workers: int, bad: BadRacks
    ) -> NDArray[np.int64]:
        return frozen(BatchSearch(self.filtered(filters), batch, workers, bad).count())

    def tally(
        self, batch: Batch, filters: Filters, workers: int, bad: BadRacks, weights: Any
    ) -> NDArray[Any]:
        checked = (
            None if weights is None else checked_weights(weights, batch.size, "weight", "rack")
        )
        run = BatchSearch(self.filtered(filters), batch, workers, bad)
        return frozen(run.tally(checked, len(self.lexicon)))

    def best(
        self, batch: Batch, filters: Filters, workers: int, bad: BadRacks, scoring: Scoring
    ) -> BestPlays:
        run = BatchSearch(self.filtered(filters), batch, workers, bad)
        ids, scores, lengths = frozen(run.best(self._scorer(scoring), scoring))
        return BestPlays(self.lexicon, ids, scores, lengths, self.alphabet.has_values)


def are_few(racks: object, workers: object, errors: object) -> TypeGuard[list[str]]:
    """Whether a batch is so small that single calls beat setting up a chunk."""
    if type(racks) is not list or len(racks) > _FEW_RACKS:
        return False
    is_plain = type(workers) is int and workers == 1 and type(errors) is str
    return is_plain and errors == "raise" and all(type(rack) is str for rack in racks)


def checked_top(top: int | None) -> int:
    return NO_LIMIT if top is None else min(options.whole_number("top", top), NO_LIMIT)


def _scoring(has_values: bool, by: str, bingo_bonus: int) -> Scoring:
    by_length = options.one_of("by", by, ("score", "length", "frequency")) != "score"
    bonus = options.whole_number("bingo_bonus", bingo_bonus, 0, MAX_BINGO_BONUS)
    if not has_values and not by_length:
        raise InputError(
            "Scores need tile values, and the word list has letters beyond a to z. "
            "Pass tile_set= (--tile-set) or ignore_accents=True (--ignore-accents), "
            'or order the words by="length" (--by length).'
        )
    return Scoring(bonus if has_values else 0, by_length, by == "frequency")


def _scorer_for(plain: Lazy[Scorer], by_frequency: Lazy[Scorer], scoring: Scoring) -> Scorer:
    return by_frequency() if scoring.by_frequency else plain()


def _new_scorer(alphabet: Alphabet, frequencies_from: Lexicon | None) -> Scorer:
    if frequencies_from is None:
        return Scorer(alphabet.words, alphabet.values())
    _, tiers = np.unique(required_frequencies(frequencies_from), return_inverse=True)
    return Scorer(alphabet.words, alphabet.values(), tiers)


def _tiles_for(name: str, text: str, alphabet: Alphabet) -> bytes:
    if not text:
        return b""
    with placed(f"{name} (--{name})"):
        tiles = alphabet.notation.spell_out(text)
        if BLANK in tiles:
            raise InputError("a word has no blanks, so name only letters.")
    return tiles


def _new_finder(
    packed: PackedWords, alphabet: Alphabet, cache: RouteCache, filters: Filters
) -> Finder:
    if filters.max_length < min(filters.min_length, MAX_RACK_TILES):
        warn("min_length (--min-length) is above max_length (--max-length), so no word passes.")
    glob = None
    if filters.pattern is not None:
        glob = compile_pattern(filters.pattern, alphabet)
    contains = _tiles_for("contains", filters.contains, alphabet)
    without = _tiles_for("without", filters.without, alphabet)
    shortest, longest = filters.min_length, filters.max_length
    use_all = filters.use_all
    word_filter = None
    if use_all or shortest > 1 or longest < MAX_RACK_TILES or glob or contains or without:
        word_filter = WordFilter(
            packed, alphabet.words, shortest, longest, use_all, glob, contains, without
        )
        cache = cache.only(word_filter)
    return Finder(cache, word_filter, alphabet.parser, packed, filters.wildcards)
