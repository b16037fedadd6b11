import itertools
import json
import math
import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.racks.engine.filters import checked_filters


def words(name, lexicon, rack):
    index = fp.RackIndex(fp.Lexicon(lexicon), tile_set=name)
    assert index.search(np.array([rack]))[0] == index.words(rack)
    return index.words(rack)


def test_c_and_h_do_not_stand_in_for_ch():
    assert words("spanish", ["ocho"], "ocho") == []
    assert words("spanish", ["ocho"], "O[Ch]O") == words("spanish", ["ocho"], "o o ?") == ["ocho"]


def test_catalan_double_l_is_one_tile():
    index = fp.RackIndex(fp.Lexicon(["col·la", "colla"]), tile_set="catalan")
    assert index.words("co[L·L]a", use_all=True) == index.words("coa?") == ["col·la"]
    assert [(p.score, p.spelling) for p in index.plays("co[ŀl]?")] == [(13, "COL·La")]
    with pytest.raises(fp.InputError, match=r"\[l·l\]"):
        index.words("co·la")


def test_catalan_racks_need_no_brackets():
    index = fp.RackIndex(fp.Lexicon(["que", "eu", "any"]), tile_set="catalan")
    racks = ["QUE", "QE", "[QU]UE", "ANY"]
    assert list(index.search(racks)) == [["que"], ["que"], ["eu", "que"], ["any"]]


def test_marked_letters_with_their_own_tile_are_not_folded():
    assert words("german", ["für", "fur"], "fur") == ["fur"]
    assert words("spanish", ["año", "ano"], "AÑO") == ["año"]
    assert words("spanish", ["pingüino", "canción"], "pinguinó") == ["pingüino"]


def test_sharp_s_is_played_as_two_tiles():
    assert words("german", ["Maße", "Masse"], "masse") == ["masse", "maße"]
    assert words("german", ["Maße"], "maße") == words("german", ["Maße"], "mase?") == ["maße"]
    assert words("german", ["Maße"], "mae?") == []


def test_a_blank_can_repeat_a_letter_of_the_rack():
    (play,) = fp.RackIndex(fp.Lexicon(["pizza"])).plays("piza?")
    assert (play.word, play.score, play.spelling) == ("pizza", 15, "PIZzA")
    assert pickle.loads(pickle.dumps(play)) == play


def test_words_are_split_by_longest_match_from_the_left():
    tiles = fp.TileSet({"a": (1, 1), "aa": (1, 2), "aaaab": (1, 9), "b": (1, 3)})
    assert words(tiles, ["aaa", "aaaab"], "a[aa]") == ["aaa"]
    assert words(tiles, ["aaa", "aaaab"], "[aaaab]") == ["aaaab"]


@given(st.text("[]chlLñÑák ?\0", max_size=9))
def test_compiled_parser_agrees_on_brackets(text):
    index = fp.RackIndex(fp.Lexicon(["a"]), tile_set="spanish")
    try:
        codes = index._searcher.alphabet.notation.spell_out(text)
    except fp.InputError:
        with pytest.raises(fp.InputError):
            index.words(text)
    else:
        assert index._searcher.filtered(checked_filters()).tiles(text) == codes


@pytest.mark.parametrize("name", ["french", "german", "spanish", "polish", "catalan", "dutch"])
def test_drawn_racks_never_need_the_python_parser(name, monkeypatch):
    from fastpuzzle.tiles.notation import Notation

    monkeypatch.setattr(Notation, "spell_out", None)
    racks = fp.TileSet.named(name).draw(3_000, seed=0)
    index = fp.RackIndex(fp.Lexicon(["a"]), tile_set=name)
    assert 0 < index.count(racks).sum() == index.count(np.char.upper(racks).tolist()).sum()


def test_words_that_cannot_be_spelt_are_counted():
    with pytest.warns(fp.PuzzleWarning, match="2 words.*'kilo'"):
        index = fp.RackIndex(fp.Lexicon(["kilo", "sol", "wau"]), tile_set="spanish")
    assert index.words("????") == ["sol"]


def test_scores_need_values():
    index = fp.RackIndex(fp.Lexicon(["żal", "żurawie"]))
    with pytest.raises(fp.InputError, match="tile_set="):
        index.plays("żal")
    best = pickle.loads(
        pickle.dumps(index.best(["żal", "", "żurawi?"], by="length", bingo_bonus=9))
    )
    assert (best.words, best.ids.tolist()) == (["żal", None, "żurawie"], [0, -1, 1])
    assert (best.scores.tolist(), best.lengths.tolist()) == ([0, 0, 0], [3, 0, 7])


@given(st.lists(st.integers(0, 3), min_size=4, max_size=4), st.integers(0, 5))
def test_all_racks_agrees_with_every_draw(counts, size):
    spellings = ["a", "[ch]", "ñ", "?"]
    bag = [tile for tile, count in zip(spellings, counts, strict=True) for _ in range(count)]
    size = min(size, len(bag))
    tiles = {"a": (counts[0], 1), "ch": (counts[1], 1), "ñ": (counts[2], 1)}
    racks, ways = fp.TileSet(tiles, blanks=counts[3]).all_racks(size=size)
    expected = Counter(map("".join, itertools.combinations(bag, size)))
    assert sorted(zip(racks.tolist(), ways.tolist(), strict=True)) == sorted(expected.items())


@pytest.mark.parametrize(
    "name, tiles, distinct",
    [
        ("english", 100, 3_199_724),
        ("french", 102, 2_954_029),
        ("german", 102, 5_360_443),
        ("spanish", 100, 4_167_929),
        ("polish", 100, 11_268_199),
        ("catalan", 100, 2_628_679),
        ("dutch", 102, 3_493_425),
    ],
)
def test_published_sets(name, tiles, distinct, monkeypatch):
    assert fp.TileSet.named(name).all_racks(size=3)[1].sum() == math.comb(tiles, 3)
    monkeypatch.setattr("fastpuzzle.tiles.tile_set.MAX_DISTINCT_RACKS", 0)
    with pytest.raises(fp.InputError, match=f"{distinct:,} distinct"):
        fp.TileSet.named(name).all_racks()


def test_draws_follow_the_exact_odds():
    tiles = fp.TileSet({"a": (3, 1), "b": (2, 1), "c": (1, 1)}, blanks=1)
    racks, ways = tiles.all_racks(size=3)
    drawn = Counter(
        "".join(sorted(rack, key="abc?".index)) for rack in tiles.draw(35_000, size=3, seed=1)
    )
    assert set(drawn) == set(racks)
    assert [drawn[rack] / 1000 for rack in racks] == pytest.approx(ways.tolist(), abs=0.25)
    assert tiles.draw(9, size=3, seed=1).tolist() == tiles.draw(9, size=3, seed=1).tolist()
    assert tiles.draw(99, size=3).tolist() != tiles.draw(99, size=3).tolist()


@pytest.mark.parametrize(
    "make",
    [
        lambda: fp.TileSet({}),
        lambda: fp.TileSet({"a": (1, 1), "A": (1, 1)}),
        lambda: fp.TileSet({"?": (1, 1)}),
        lambda: fp.TileSet({"a": (1, 2**31)}),
        lambda: fp.TileSet({"a": (1, 1)}, fold={"é": "e"}),
        lambda: fp.TileSet({"a": (1, 1), "b": (1, 1)}, fold={"a": "b"}),
        lambda: fp.TileSet({"a": (1, 1)}).draw(1, size=4),
        lambda: fp.TileSet({"a": (9_000, 1), "b": (9_000, 1)}).all_racks(size=9),
        lambda: fp.TileSet.named("english").draw(10**9),
    ],
)
def test_faults(make):
    with pytest.raises(fp.InputError):
        make()


def test_census(command, tmp_path):
    (tmp_path / "words.txt").write_text("qi\nzz\n")
    arguments = "census", "-d", tmp_path / "words.txt", "--size", 2
    census = json.loads(command(*arguments, "--format", "json").out)
    # qi comes in 9 ways, q? in 2, i? in 18, z? in 2, and ?? in 1, which makes both words.
    assert (census["racks"], census["draws"], census["bingo_draws"]) == (373, 4950, 32)
    assert (census["wordless_racks"], census["mean_words"]) == (368, 33 / 4950)
    assert census["mean_best_score"] == (9 * 11 + 2 * 10 + 18 + 2 * 10) / 4950
    assert census["richest"][0] == {"rack": "??", "words": 2}
    assert [row["draws"] for row in census["histogram"]] == [4918, 31, 1]
    assert "Chance of a bingo   0.646%" in command(*arguments).out


@pytest.mark.parametrize(
    "name, tiles",
    {
        "words-with-friends": 104,
        "swedish": 100,
        "norwegian": 100,
        "italian": 120,
        "portuguese": 120,
        "turkish": 100,
        "greek": 104,
        "russian": 104,
        "hebrew": 104,
    }.items(),
)
def test_the_further_published_sets(name, tiles):
    tile_set = fp.TileSet.named(name)
    assert sum(tile_set.counts.values()) + tile_set.blanks == tiles


@pytest.mark.parametrize("name, letters", [("swedish", "æü"), ("norwegian", "äöü")])
def test_letters_that_only_a_blank_plays(name, letters):
    assert fp.RackIndex(fp.Lexicon(list(letters)), tile_set=name).words("?") == list(letters)


def test_the_kernel_reads_tiles_of_any_length(monkeypatch):
    tiles = fp.TileSet({"a": (1, 1), "sch": (1, 1), "schz": (1, 1), "abcdefgh": (1, 1)})
    index = fp.RackIndex(fp.Lexicon(["scha", "schza", "abcdefgh"]), tile_set=tiles)
    monkeypatch.delattr("fastpuzzle.tiles.notation.Notation.spell_out")
    assert list(index.search(["a[schz]", "[SCH]a", "[abcdefgh]"])) == [
        ["schza"],
        ["scha"],
        ["abcdefgh"],
    ]


def test_the_limit_on_dotted_keys(tmp_path):
    (tmp_path / "tiles.toml").write_text("[tiles]\n" + "a." * 1_001 + "a = 1\n")
    with pytest.raises(fp.InputError, match=r"line 2.*dots"):
        fp.TileSet.from_file(tmp_path / "tiles.toml")
