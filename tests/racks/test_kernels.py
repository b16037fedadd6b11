import functools
import itertools
import pickle
import random

import numpy as np
import plain_racks
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastpuzzle as fp

LETTERS_64 = "abcdefghijklmnopqrstuvwxyzабвгдежзийклмнопрстуфхцчшщъыьэюяéñßøþÿ"
FILTERS = st.fixed_dictionaries(
    {},
    optional={
        "min_length": st.integers(0, 6),
        "max_length": st.integers(0, 9),
        "contains": st.text("ab", max_size=2),
        "without": st.text("bcé", max_size=2),
        "use_all": st.booleans(),
        "wildcards": st.booleans(),
        "pattern": st.lists(st.sampled_from([*"ab?**", "[ab]", "[!a]", "[b-d]"]), max_size=5).map(
            "".join
        ),
    },
)


pytestmark = pytest.mark.filterwarnings("ignore:min_length .* is above")


def check(lexicon, racks, **filters):
    index = fp.RackIndex(lexicon)
    expected = [plain_racks.words(lexicon, rack, **filters) for rack in racks]
    # A short list is answered by single calls, and a tuple as any batch is.
    for batch in list(racks), tuple(racks):
        assert index.count(batch, **filters).tolist() == list(map(len, expected))
        assert list(index.search(batch, **filters)) == expected
    assert list(map(sorted, index.search(tuple(racks), ordered=False, **filters))) == expected
    assert [index.words(rack, **filters) for rack in racks] == expected
    totals = dict.fromkeys(lexicon, 0)
    for weight, words in enumerate(expected):
        for word in words:
            totals[word] += weight
    weights = np.arange(len(racks))
    assert index.tally(racks, weights=weights, **filters).tolist() == list(totals.values())


def check_scores(lexicon, racks, values, bonus, **filters):
    index = fp.RackIndex(lexicon, tile_set=fp.TileSet({t: (1, v) for t, v in values.items()}))
    expected = [plain_racks.plays(lexicon, rack, values, bonus, **filters) for rack in racks]
    for by, merit in ("score", lambda play: 0), ("length", lambda play: len(play[0])):
        best = index.best(racks, by=by, bingo_bonus=bonus, **filters)
        leaders = [max(plays, key=merit, default=(None, 0, "")) for plays in expected]
        found = zip(best.words, best.scores.tolist(), best.lengths.tolist(), strict=True)
        assert list(found) == [(word, score, len(tiles)) for word, score, tiles in leaders]
    for rack, plays in zip(racks, expected, strict=True):
        found = index.plays(rack, bingo_bonus=bonus, **filters)
        assert [(play.word, play.score, play.spelling) for play in found] == plays
    for top in None, 2:
        ranked = index.rank(racks, top=top, bingo_bonus=bonus, **filters)
        found = [[(play.word, play.score, play.spelling) for play in plays] for plays in ranked]
        assert found == [plays[:top] for plays in expected]


@pytest.mark.usefixtures("each_rack_kernel")
class TestAgainstPlainTwin:
    @settings(max_examples=20)
    @given(
        st.lists(st.text("abcdé", min_size=1, max_size=10), max_size=60),
        st.lists(st.text("abcdéz?", max_size=16), max_size=8),
        FILTERS,
    )
    def test_small_alphabet_with_filters(self, words, racks, filters):
        check(fp.Lexicon(words), racks, **filters)

    @pytest.mark.parametrize("letters", ["a", "ab", LETTERS_64])
    def test_every_size_of_rack(self, letters):
        rng = random.Random(1)
        words = ["".join(rng.choices(letters, k=n)) for n in [*range(1, 65)] * 2] + list(letters)
        racks = ["?" * 64, ""]
        for word in words[:64]:
            blanks = rng.choice([0, 0, 1, rng.randint(0, len(word))])
            racks.append(word[blanks:] + "?" * blanks)
        check(fp.Lexicon(words), racks)

    def test_the_last_of_64_letters(self):
        last = "".join(sorted(LETTERS_64))[-9:]
        words = [*LETTERS_64, last, last[:8], last[:7], last[-1] * 9, "aaaaaaaab"]
        check(fp.Lexicon(words), [last, last[:8], last[-1] * 9, "aaaaaaaab", last[:7] + "aa"])

    def test_shelves_that_end_anywhere_in_a_block(self):
        anagrams = ["".join(word) for word in itertools.permutations("abcdefg")]
        for count in [*range(1, 140, 8), 32, 64, 256, 257, 512, 513, 2048, 2049, 4096, 4097]:
            lexicon = fp.Lexicon(random.Random(count).sample(anagrams, count))
            assert fp.RackIndex(lexicon).search(("gfedcba",)).ids.tolist() == list(range(count))

    @pytest.mark.parametrize("long_words", [3 * 2**16, 2**19])
    def test_short_words_whose_ids_lie_far_apart(self, long_words):
        short = ["a", "ab", "b", "ba", "c", "cab", "d", "dab", "dd"]
        index = fp.RackIndex(among_long_words(tuple(short), long_words))
        racks = ["abcd", "dd?", "c", "??", "ab"]
        assert list(index.search(racks * 2)) == [plain_racks.words(short, r) for r in racks * 2]
        assert [plays[0].word for plays in index.rank(racks, top=1)] == [
            "cab",
            "dd",
            "c",
            "ab",
            "ab",
        ]

    @settings(max_examples=20)
    @given(
        st.lists(st.text("abcde", min_size=1, max_size=9), max_size=40),
        st.lists(st.tuples(st.text("abcde", max_size=9), st.integers(0, 2)), max_size=40),
    )
    def test_the_racks_that_tables_take(self, words, racks):
        racks = [tiles + "?" * blanks for tiles, blanks in racks]
        check(fp.Lexicon(words), racks)
        check_scores(fp.Lexicon(words), racks, dict(zip("abcde", range(5), strict=True)), 3)

    def test_english(self):
        shapes = [(0, 7), (1, 7), (2, 7), (0, 9), (2, 8), (3, 15), (1, 3)]
        racks = [rack for shape in shapes for rack in plain_racks.draw(2, *shape)]
        check(fp.Lexicon(fp.Lexicon.english("common")[::9]), racks)

    @settings(max_examples=20)
    @given(
        st.lists(st.text("abcdé", min_size=1, max_size=10), max_size=60),
        st.lists(st.text("abcdé?", max_size=16), max_size=8),
        st.lists(st.integers(0, 4), min_size=5, max_size=5),
        st.sampled_from([0, 1, 50]),
        FILTERS,
    )
    def test_scores(self, words, racks, values, bonus, filters):
        check_scores(
            fp.Lexicon(words), racks, dict(zip("abcdé", values, strict=True)), bonus, **filters
        )

    def test_english_scores(self):
        values = fp.TileSet.named("english").values
        shapes = [(0, 7), (1, 7), (2, 7), (1, 8), (0, 9), (2, 9), (5, 30)]
        racks = [rack for shape in shapes for rack in plain_racks.draw(2, *shape)]
        check_scores(fp.Lexicon(fp.Lexicon.english("common")[::7]), [*racks, "qzjxv??"], values, 9)

    def test_a_shelf_of_several_strips(self, all_short_words):
        index = fp.RackIndex(all_short_words)
        for rack in ["hgfedc", "hhh?", "ab"]:
            tiles = [rack.replace("?", letter) for letter in "abcdefgh"]
            orders = (itertools.permutations(t, n) for t in tiles for n in range(1, 7))
            expected = sorted({"".join(word) for order in orders for word in order})
            assert (
                index.search([rack])[0]
                == sorted(index.search([rack], ordered=False)[0])
                == expected
            )
        assert index.best(["hgfed?", "h"]).words == ["adefgh", "h"]
        assert index.count(["??????"])[0] == len(all_short_words) > 512 * 512


@functools.cache
def among_long_words(short, count):
    """Half of the long words stand before "b", and half before "d"."""
    endings = itertools.islice(itertools.product("abcd", repeat=10), count // 2)
    return fp.Lexicon([*short, *(start + "".join(end) for end in endings for start in "ac")])


@pytest.fixture(scope="module")
def all_short_words():
    sizes = (itertools.product("abcdefgh", repeat=n) for n in range(1, 7))
    return fp.Lexicon(map("".join, itertools.chain(*sizes)))


def test_unpickling_reuses_an_equal_index_but_keeps_only_a_few():
    saved = [pickle.dumps(fp.RackIndex(fp.Lexicon(["a" * n]))) for n in range(1, 9)]
    first = pickle.loads(saved[0])
    assert pickle.loads(saved[0]) is first
    other = pickle.dumps(fp.RackIndex(first.lexicon, blank_chars="."))
    assert pickle.loads(other).words(".") == ["a"]
    assert [pickle.loads(one).lexicon[0] for one in saved] == ["a" * n for n in range(1, 9)]
    assert pickle.loads(saved[0]) is not first


@pytest.mark.parametrize("workers", [2, 5, -1])
def test_workers_change_nothing(english, workers):
    racks = plain_racks.draw(20_000) + plain_racks.draw(1_500, 2) + plain_racks.draw(3_000, 1)
    one, many = english.search(racks), english.search(racks, workers=workers)
    assert np.array_equal(one.ids, many.ids) and np.array_equal(one.offsets, many.offsets)
    assert np.array_equal(english.count(racks, workers=workers), one.counts)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_batch_with_far_more_words_than_its_sample(english, workers):
    racks = ["q"] * 5_000
    racks[:40] = racks[-40:] = ["???????"] * 40
    matches = english.search(racks, workers=workers)
    assert matches[0] == matches[-1] == [word for word in english.lexicon if len(word) <= 7]
    assert len(matches.ids) == 80 * len(matches[0])
    with pytest.raises(fp.InputError, match="count"):
        english.search(racks, workers=workers, max_matches=len(matches.ids) - 1)


@pytest.mark.parametrize("size", [10, 4_000])
def test_max_matches_is_exact(english, size):
    racks = plain_racks.draw(size)
    total = int(english.count(racks).sum())
    assert len(english.search(racks, max_matches=total).ids) == total
    with pytest.raises(fp.InputError, match="max_matches"):
        english.search(racks, max_matches=total - 1)


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("options", [{}, {"min_length": 3}])
def test_threads_write_what_one_does(each_rack_kernel, ordered, options):
    index = fp.RackIndex(["a", "at", "eat", "tea", "seat", "stare", "oration"])
    racks = [rack for blanks in (0, 2, 1) for rack in plain_racks.draw(400, blanks)] + [""] * 600
    expected, found = (
        index.search(racks, **options),
        index.search(racks, ordered=ordered, workers=3, **options),
    )
    assert [words if ordered else sorted(words) for words in found] == list(expected)


def test_a_tally_of_floats_does_not_depend_on_the_workers(english):
    racks = fp.TileSet.named("english").draw(150_000, size=4, seed=1)
    weights = np.random.default_rng(0).random(len(racks))
    found = english.search(racks)
    totals = english.tally(racks, weights=weights)
    assert totals.dtype == np.float64 and not totals.flags.writeable
    assert np.array_equal(totals, english.tally(racks, weights=weights, workers=3))
    words = len(english.lexicon)
    assert np.allclose(totals, np.bincount(found.ids, np.repeat(weights, found.counts), words))
    assert np.array_equal(english.tally(racks, workers=2), np.bincount(found.ids, minlength=words))


@pytest.mark.parametrize("weight", [np.inf, -np.inf])
def test_an_infinite_weight_is_refused_with_its_position(weight):
    with pytest.raises(fp.InputError, match=rf"weights\[1\] is {weight}"):
        fp.RackIndex(["at"]).tally(["at", "ta"], weights=[1.0, weight])


def test_a_tally_cannot_overflow():
    index = fp.RackIndex(["at"])
    assert index.tally(["at", "ta"], weights=[2**62, 2**62 - 1]).tolist() == [2**63 - 1]
    for weights in [2**62, 2**62], np.array([2**63, 0], np.uint64), [1.0, np.nan], [1]:
        with pytest.raises(fp.InputError):
            index.tally(["at", "ta"], weights=weights)
    with pytest.raises(TypeError):
        index.tally(["at", "ta"], weights=["1", "2"])
