"""`rank` against a plain twin, and what its results and Matches offer."""

import itertools
import pickle
import random

import numpy as np
import plain_racks
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastpuzzle as fp

LETTERS = "abcde"
VALUES = st.lists(st.sampled_from([0, 1, 2, 5, 36, 37, 255, 10_000]), min_size=5, max_size=5)


def plain_ranked(counts, rack, values, by, bonus):
    plays = plain_racks.plays(sorted(counts), rack, values, bonus)
    if by != "score":
        plays.sort(key=lambda play: -len(play[0]))
    if by == "frequency":
        plays.sort(key=lambda play: -counts[play[0]])
    return plays


def check(counts, racks, values, by, bonus, top):
    tiles = fp.TileSet({tile: (1, value) for tile, value in values.items()})
    index = fp.RackIndex(fp.Lexicon(counts).with_frequencies(counts), tile_set=tiles)
    expected = [plain_ranked(counts, rack, values, by, bonus)[:top] for rack in racks]
    options = {"top": top, "by": by, "bingo_bonus": bonus}
    ranked = index.rank(racks, **options)
    assert [[(p.word, p.score, p.spelling) for p in plays] for plays in ranked] == expected
    assert ranked.lengths.tolist() == [len(word) for plays in expected for word, _, _ in plays]
    assert [index.plays(rack, **options) for rack in racks] == list(ranked)


@pytest.mark.usefixtures("each_rack_kernel")
class TestAgainstPlainTwin:
    @settings(max_examples=25)
    @given(
        st.dictionaries(st.text(LETTERS, min_size=1, max_size=9), st.integers(1, 4), min_size=1),
        st.lists(st.tuples(st.text(LETTERS, max_size=9), st.integers(0, 3)), max_size=6),
        VALUES,
        st.sampled_from(["score", "length", "frequency"]),
        st.sampled_from([0, 1, 50, 1_000_000]),
        st.sampled_from([None, 0, 1, 3]),
    )
    def test_any_values_and_order(self, counts, racks, values, by, bonus, top):
        racks = [tiles + "?" * blanks for tiles, blanks in racks]
        check(counts, racks, dict(zip(LETTERS, values, strict=True)), by, bonus, top)

    @pytest.mark.parametrize(
        "by, bonus, top",
        [
            ("score", 0, 10),
            ("score", 50, 64),
            ("score", 3, 65),
            ("length", 0, 5),
            ("frequency", 9, None),
        ],
    )
    def test_shelves_of_many_blocks(self, by, bonus, top):
        rng = random.Random(0)
        words = ["".join(rng.choices(LETTERS, k=rng.randint(1, 9))) for _ in range(4_000)]
        counts = {word: rng.randint(1, 3_000) for word in sorted(words)}
        values = dict(zip(LETTERS, [1, 0, 3, 10, 2], strict=True))
        check(counts, ["abcde??", "aabbcdde?", "aabbccde"], values, by, bonus, top)

    @pytest.mark.parametrize("value", [36, 37, 38])
    def test_scores_around_the_most_that_a_byte_holds(self, value):
        counts = {"a" * size + "b" * extra: 1 for size in range(1, 8) for extra in (0, 1)}
        check(counts, ["aaaaaaab", "aaaaaab"], {"a": 36, "b": value - 35}, "score", 0, 3)

    def test_a_cheap_bingo_of_a_long_rack_leads(self):
        counts = dict.fromkeys(["aaaaaaa", *map("".join, itertools.permutations("abc"))], 1)
        check(counts, ["aaaaaaabc"], {"a": 1, "b": 10, "c": 10}, "score", 50, 1)


def test_a_row_takes_each_order(english):
    plays = english.plays("quiet?s", row="..a......")
    by_length = english.plays("quiet?s", row="..a......", by="length")
    assert by_length == sorted(plays, key=lambda play: -len(play.word))
    shares = english.lexicon.frequencies
    assert english.plays("quiet?s", row="..a......", by="frequency") == sorted(
        by_length, key=lambda play: -shares[english.lexicon.index(play.word)]
    )


@pytest.mark.parametrize("top", [None, 4])
def test_threads_and_a_poor_estimate_change_nothing(english, top):
    racks = ["vv"] * 3_000
    racks[:150] = plain_racks.draw(150, 2)  # where no sample is taken
    racks[-150:] = plain_racks.draw(150, 2, seed=1)
    one, two = (english.rank(racks, top=top, workers=workers) for workers in (1, 2))
    for name in "ids", "scores", "lengths", "offsets":
        assert np.array_equal(getattr(one, name), getattr(two, name))
        assert not getattr(two, name).flags.writeable
    assert two[-1] == english.plays(racks[-1], top=top)


@pytest.mark.parametrize("racks", [10, 100_000])
def test_max_matches_counts_only_the_plays_that_are_kept(english, racks):
    assert len(english.rank(["retain?"] * racks, top=2, max_matches=2 * racks).ids) == 2 * racks
    with pytest.raises(fp.InputError, match="max_matches"):
        english.rank(["retain?"] * racks, top=2, max_matches=2 * racks - 1)


@pytest.mark.parametrize("container", [list, np.array, lambda racks: np.array(racks, "S"), iter])
def test_the_lists_keep_their_racks(container):
    index = fp.RackIndex(["at", "tea"], blank_chars="_")
    racks = container(["T e z _", "5", "ta_"])
    with pytest.warns(fp.PuzzleWarning, match="1 bad rack"):
        ranked = index.rank(racks, errors="ignore", top=1)
    if hasattr(racks, "__setitem__"):
        racks[0] = "q"
    for lists in ranked, pickle.loads(pickle.dumps(ranked)):
        assert [[(p.spelling, p.leave) for p in plays] for plays in lists] == [
            [("TEa", "z")],
            [],
            [("TeA", "")],
        ]
    assert index.rank(["ta_"], wildcards=False)[0][0].leave == "_"


def test_tiles_without_values_have_null_scores():
    index = fp.RackIndex(["да", "дар"])
    ranked = index.rank(["рад"], by="length", bingo_bonus=5)
    assert ranked.scores.tolist() == [0, 0] and ranked[0][0].score == 0
    assert ranked[0][0].to_dict()["score"] is None
    with pytest.raises(fp.InputError, match="length"):
        index.rank(["рад"])
    pytest.importorskip("pyarrow")
    assert ranked.to_arrow()["score"].to_pylist() == [None, None]


@given(st.lists(st.text("aet?", max_size=4)), st.sampled_from([[1, -2, 2**60], [0.5, 2, -1]]))
def test_sums(racks, values):
    matches = fp.RackIndex(["at", "tea", "tee"]).search(racks)
    by_word = dict(zip(matches.lexicon, values, strict=True))
    assert matches.sum(values).tolist() == [sum(map(by_word.get, words)) for words in matches]


@pytest.mark.parametrize("values", [[1], [1, np.nan], [2**62, 2**62]])
def test_values_that_cannot_be_summed(values):
    with pytest.raises(fp.InputError, match="value"):
        fp.RackIndex(["at", "tea"]).search(["tea"]).sum(values)


def test_ids():
    lexicon = fp.Lexicon(["café", "tea", "kır", "sır"])
    words = ["TEA ", "CAFE\u0301", "KIR", None, np.nan, "", "t\nea"]
    for column in words, iter(words), np.array(words, object):
        assert lexicon.ids(column).tolist() == [3, 0, 1, -1, -1, -1, -1]
    for wrong in "tea", [1], [b"tea"]:
        with pytest.raises(TypeError):
            lexicon.ids(wrong)


def test_a_notebook_shows_the_first_rows_as_text():
    index = fp.RackIndex(blank_chars="<")
    racks = ["vvv", "piza<<"] * 20
    for result in index.search(racks), index.best(racks), index.rank(racks, top=40):
        page = result._repr_html_()
        assert page.count("<tr") == 11 and "40 racks" in page
    assert "pizza" in page and "&lt;" in page
    assert "0 racks" in index.rank([])._repr_html_() + index.search([])._repr_html_()


@pytest.mark.parametrize("by", ["score", "length"])
def test_the_highest_values_on_the_longest_rack_keep_their_order(by):
    tiles = fp.TileSet({"a": (64, 10_000)}, blanks=0)
    index = fp.RackIndex(fp.Lexicon(["a" * size for size in range(1, 31)]), tile_set=tiles)
    ranked = index.rank(["a" * 64], by=by, bingo_bonus=10**6)
    assert ranked.lengths.tolist() == list(range(30, 0, -1))
