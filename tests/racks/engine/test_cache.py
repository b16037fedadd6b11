import pickle
import types
import weakref

import numpy as np
import plain_racks
import pytest

import fastpuzzle as fp
from fastpuzzle._core import Shelf
from fastpuzzle.racks.engine import budget, cache, planning
from fastpuzzle.racks.engine._cells import CellTable, TableTooLarge
from fastpuzzle.racks.engine._groups import GroupShelves
from fastpuzzle.racks.engine.filters import checked_filters

COMMON = fp.Lexicon.english("common")


def cache_of(index):
    return index._searcher.filtered(checked_filters()).cache


def tables_of(index, kind=CellTable):
    held = cache_of(index).budget._sizes
    return [entry.route for entry in held if isinstance(entry.route, kind)]


def test_tables_are_built_only_when_they_pay():
    index, racks = fp.RackIndex(), plain_racks.draw(300)
    index.count(racks + plain_racks.draw(300, 1))
    assert not tables_of(index)
    for _ in range(100):
        index.count(racks)
    assert len(tables_of(index)) == 1


def test_single_calls_pay_for_group_shelves():
    index, racks = fp.RackIndex(), plain_racks.draw(300)
    expected = list(map(index.words, racks))
    assert not tables_of(index, GroupShelves)
    assert all(list(map(index.words, racks)) == expected for _ in range(100))
    assert tables_of(index, GroupShelves)


@pytest.mark.parametrize(
    "call, racks, size, blanks, options, route",
    [
        ("search", 500, 7, 0, {}, Shelf),
        ("search", 40_000, 7, 0, {}, GroupShelves),
        ("search", 40_000, 7, 0, {"ordered": False}, GroupShelves),
        ("search", 40_000, 7, 0, {"workers": 2}, GroupShelves),
        ("search", 40_000, 7, 0, {"pattern": "*s"}, GroupShelves),
        ("search", 40_000, 9, 0, {}, GroupShelves),
        ("search", 40_000, 5, 2, {}, GroupShelves),
        ("search", 10_000, 10, 0, {}, Shelf),
        ("search", 10_000, 4, 3, {}, Shelf),
        ("tally", 40_000, 7, 1, {}, GroupShelves),
        ("count", 500, 7, 1, {}, Shelf),
        ("count", 100_000, 7, 1, {}, CellTable),
        ("best", 100_000, 7, 1, {}, CellTable),
    ],
)
def test_the_route_that_a_batch_takes(monkeypatch, call, racks, size, blanks, options, route):
    taken, routes = [], cache.RouteCache.routes

    def spy(self, *arguments):
        found = routes(self, *arguments)
        taken.extend(map(type, found[0].values()))
        return found

    monkeypatch.setattr(cache.RouteCache, "routes", spy)
    getattr(fp.RackIndex(), call)(plain_racks.draw(100, blanks, size) * (racks // 100), **options)
    # The first may be for the sample, by which a search guesses its size.
    assert set(taken[1:] or taken) == {route}


def test_an_index_keeps_to_its_budget(monkeypatch, english):
    monkeypatch.setattr(budget, "LEAST_BYTES", 6_000_000)
    monkeypatch.setattr(budget, "BYTES_PER_WORD", 0)
    index, racks = fp.RackIndex(), plain_racks.draw(20_000) + plain_racks.draw(100, 1, size=12)
    held = cache_of(index).budget._sizes
    for shortest in 1, 2, 3, 4, 1:
        found = index.count(racks, min_length=shortest), index.best(racks, bingo_bonus=shortest).ids
        assert np.array_equal(found[0], english.count(racks, min_length=shortest))
        assert np.array_equal(found[1], english.best(racks, bingo_bonus=shortest).ids)
        assert 0 < sum(entry.route.nbytes for entry in held) <= 6_000_000


def test_a_dropped_index_frees_its_tables_at_once():
    index = fp.RackIndex()
    index.count(plain_racks.draw(10))
    reference = weakref.ref(cache_of(index))
    del index
    assert reference() is None


def test_more_racks_get_more_groups_as_far_as_the_room_allows():
    index = fp.RackIndex(COMMON)
    words = index._searcher.alphabet.words
    planner = planning.Planner(words, np.flatnonzero(words.lengths <= 7).astype(np.int32))

    def groups(racks, room):
        return planner.worthwhile("lists", 7, 0, racks, None, room)[0].fineness

    assert groups(50_000, 10**8) < groups(10**7, 10**8) > groups(10**7, 10**6)


def test_a_table_that_turns_out_too_large_gives_way_to_a_smaller_one(monkeypatch):
    racks, commons, builder = plain_racks.draw(300) * 200, [], cache.Builder
    expected = fp.RackIndex(COMMON).count(racks[:300]).tolist() * 200

    def too_large_at_first(words, ids, letters, common, *others):
        commons.append(common)
        if len(commons) == 1:
            raise TableTooLarge
        return builder(words, ids, letters, common, *others)

    monkeypatch.setattr(cache, "Builder", too_large_at_first)
    index = fp.RackIndex(COMMON)
    assert index.count(racks).tolist() == expected
    assert tables_of(index) and commons[1] < commons[0]


def test_only_a_few_ways_of_scoring_stay_cached():
    index = fp.RackIndex(fp.Lexicon(["at"]))
    for bonus in range(100):
        index.best(["at"], bingo_bonus=bonus)
    assert len(cache_of(index)._entries) < 20


def stored(limits, nbytes, entry=None):
    entry = entry or budget.Entry(7)
    limits.store(entry, types.SimpleNamespace(nbytes=nbytes))
    return entry


def test_the_least_recently_used_is_evicted():
    limits = budget.Budget(0)
    limits.expect(10**9)
    entries = [stored(limits, limits.limit // 3) for _ in range(3)]
    limits.touch(entries[0])
    entries.append(stored(limits, limits.limit // 3))
    assert [entry.route is not None for entry in entries] == [True, False, True, True]


def test_small_jobs_get_a_share_of_the_budget_which_rises_after_a_rebuild():
    limits = budget.Budget(0)
    entries = [stored(limits, limits.limit // 10) for _ in range(3)]
    assert [entry.route is not None for entry in entries] == [False, True, True]
    stored(limits, limits.limit // 10, entries[0])
    assert all(entry.route for entry in entries)


def test_an_evicted_filter_leaves_nothing_in_the_budget():
    index, racks = fp.RackIndex(fp.Lexicon(["at", "tea"])), ["tea"] * 2_000
    for length in range(100):
        index.count(racks, pattern="*" + "a" * length)
    assert len(cache_of(index).budget._sizes) < 30


@pytest.mark.parametrize("max_memory", [None, 2_000_000, 1])
def test_a_prepared_index_builds_nothing_more(monkeypatch, max_memory):
    index = pickle.loads(pickle.dumps(fp.RackIndex(COMMON, max_memory=max_memory, blank_chars="?")))
    racks = [rack for blanks in range(3) for rack in plain_racks.draw(100, blanks)]
    expected = fp.RackIndex(COMMON).search(racks)
    index.prepare()
    assert max_memory == 1 or cache_of(index).budget.pinned_bytes <= (max_memory or 120_000_000)
    for length in range(2, 7):
        index.count(racks * 30, min_length=length)
    for bonus in range(1, 20):
        index.best(racks, bingo_bonus=bonus)
    monkeypatch.delattr(budget.Budget, "store")
    assert np.array_equal(index.count(racks * 300)[-300:], expected.counts)
    assert [index.words(rack) for rack in racks * 10][-300:] == list(expected)
    assert index.best(racks * 300).ids[0] in expected.ids
    for ordered in True, False:
        assert len(index.search(racks * 20, ordered=ordered, workers=2).ids) == 20 * len(
            expected.ids
        )


def test_small_counts_and_refused_searches_build_nothing_once_prepared(monkeypatch):
    counting, searching, racks = fp.RackIndex(), fp.RackIndex(), plain_racks.draw(5)
    counting.prepare("count")
    searching.prepare("search")
    monkeypatch.delattr(budget.Budget, "store")
    assert len({tuple(counting.count(racks)) for _ in range(10_000)}) == 1
    with pytest.raises(fp.InputError, match="max_matches"):
        searching.search(racks * 20_000, max_matches=1_000)


def test_a_tight_budget_rebuilds_no_shelf(monkeypatch):
    index, racks = fp.RackIndex(COMMON, max_memory=1), ["retain?", "cat", "retainers?"]
    expected = list(map(index.words, racks))
    monkeypatch.delattr(budget.Budget, "store")
    assert list(map(index.words, racks)) == expected


def test_preparing_a_used_index_keeps_to_its_share():
    index = fp.RackIndex(COMMON, max_memory=8_000_000)
    racks = fp.TileSet.named("english").draw(300_000, seed=0)
    index.count(racks), index.best(racks), index.search(racks[:50_000], ordered=False)
    index.prepare()
    assert cache_of(index).budget.pinned_bytes <= 6_000_000


def test_preparing_some_calls():
    index = fp.RackIndex(COMMON)
    index.prepare("count", size=5)
    assert len(tables_of(index)) == 3
    with pytest.raises(fp.InputError, match="'words'"):
        index.prepare("plays")
