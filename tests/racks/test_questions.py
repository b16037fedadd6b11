"""Rows, leaves, anagrams, odds and list arithmetic, each against a plain twin."""

import csv
import io
import itertools
import json
import math
import pickle
import re
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import plain_racks
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastpuzzle as fp

VALUES = {"a": 1, "b": 3, "c": 0, "é": 7}
TILES = fp.TileSet({tile: (2, value) for tile, value in VALUES.items()})
WORDS = st.lists(st.text("abcé", min_size=1, max_size=8), max_size=30).map(fp.Lexicon)
SQUARES = st.lists(st.sampled_from([*"....._abé", "(ab)", "(c)", "()"]), max_size=12)


def plain_row_plays(lexicon, rack, squares, use_all):
    def is_tile(at):
        return 0 <= at < len(squares) and squares[at].isalpha()

    for word, start in itertools.product(lexicon, range(len(squares))):
        under, left, spelling, score = squares[start : start + len(word)], list(rack), "", 0
        if len(under) < len(word) or is_tile(start - 1) or is_tile(start + len(word)):
            continue
        for letter, square in zip(word, under, strict=True):
            tile = letter if square.isalpha() or letter in left else "?"
            if not (square in "._" or letter in square) or not (square.isalpha() or tile in left):
                break
            if not square.isalpha():
                left.remove(tile)
            spelling += letter if tile == "?" else letter.upper()
            score += VALUES.get(tile, 0)
        else:
            laid = len(rack) - len(left)
            is_anchored = set(under) - set("._") or not set(squares) - set("._")
            if laid and is_anchored and not (use_all and left):
                yield word, start, score + 50 * (laid >= 7), spelling, sorted(left)


@given(WORDS, st.text("abcé?", max_size=9), SQUARES, st.booleans(), st.integers(0, 40))
@settings(max_examples=150)
def test_rows_agree_with_trying_every_square(lexicon, rack, squares, use_all, top):
    index, options = (
        fp.RackIndex(lexicon, tile_set=TILES),
        {"row": "".join(squares), "use_all": use_all},
    )
    expected = list(plain_row_plays(lexicon, rack, squares, use_all))
    expected.sort(key=lambda play: (-play[2], -len(play[0]), *play[:2]))
    plays = index.plays(rack, bingo_bonus=50, **options)
    assert [(p.word, p.start, p.score, p.spelling, sorted(p.leave)) for p in plays] == expected
    assert index.plays(rack, bingo_bonus=50, top=top, **options) == plays[:top]
    assert index.words(rack, **options) == sorted({play[0] for play in expected})


def test_the_largest_row_and_rack():
    index = fp.RackIndex(fp.Lexicon(["a" * 64, "ab"]))
    (play,) = index.plays("a" * 64, row="a" * 63 + ".")
    assert (play.score, play.leave) == (64, "a" * 63)
    assert [play.start for play in index.plays("ab", row="." * 64)] == list(range(63))


@pytest.mark.parametrize("row", ["." * 65, ".5.", ". a", "(a", "(a?)", "[ab]"])
def test_bad_rows(english, row):
    with pytest.raises(fp.InputError, match="row"):
        english.plays("at", row=row)


def test_leaves():
    spanish = fp.RackIndex(fp.Lexicon(["oso"]), tile_set="spanish", blank_chars="_")
    assert spanish.plays("_[ch]oso_", wildcards=False)[0].leave == "[ch]__"
    index = fp.RackIndex(fp.Lexicon(["at"]))
    (play,) = pickle.loads(pickle.dumps(index.plays("tzЯa?")))
    assert (play.leave, play.start) == ("zя?", None) and play == index.plays("at")[0]


@given(WORDS, st.text("abcé", min_size=1, max_size=9), st.integers(0, 9), st.integers(1, 3))
def test_anagrams_agree_with_trying_every_set(lexicon, text, max_words, min_length):
    lexicon |= ["a", "b", "cé", "éc"]
    words = plain_racks.words(lexicon, text, min_length=min_length)

    def sets(left, words, room):
        yield from [()] * (not left)
        for at, word in enumerate(words if room else []):
            if Counter(word) <= left:
                yield from ((word, *s) for s in sets(left - Counter(word), words[at:], room - 1))

    found = list(fp.RackIndex(lexicon).anagrams(text, max_words=max_words, min_length=min_length))
    assert sorted(tuple(sorted(one)) for one in found) == sorted(
        sets(Counter(text), words, max_words)
    )
    assert list(map(len, found)) == sorted(map(len, found))


def test_anagrams_of_the_most_letters():
    letters = [chr(0x4E00 + n) for n in range(63)]
    halves = "".join(letters[:31]) + letters[0], "".join(letters[31:])
    index = fp.RackIndex(fp.Lexicon(halves))
    assert [set(words) for words in index.anagrams("".join(halves))] == [set(halves)]
    with pytest.raises(fp.InputError, match="limit"):
        index.anagrams("".join(halves) + " a")


def test_anagram_options(english):
    index = fp.RackIndex(fp.Lexicon(["old", "west", "stew"]))
    assert list(index.anagrams("Clint Eastwood!", include="action West")) == [
        ("action", "west", "old")
    ]
    assert list(index.anagrams("west", include="wets")) == [("wets",)]
    assert list(index.anagrams("westя")) == []
    for text, include in ("12", ""), ("west", "old"):
        with pytest.raises(fp.InputError):
            index.anagrams(text, include=include)
    with pytest.raises(fp.SearchTimeout):
        list(english.anagrams("the quick brown fox jumps over the lazy dog", timeout=0.05))


@given(st.lists(st.text("abcéx", max_size=5), max_size=5), st.sampled_from([None, 0, 1, 9]))
def test_ways_agree_with_trying_every_draw(words, blanks):
    def ways(word):
        draws = ("".join(draw) for draw in itertools.combinations("aabbccéé??", len(word)))
        allowed = (draw for draw in draws if blanks is None or draw.count("?") <= blanks)
        return sum(bool(plain_racks.words([word], draw)) for draw in allowed) * ("x" not in word)

    assert TILES.ways(words, blanks=blanks).tolist() == list(map(ways, words))


def test_ways_never_wrap():
    with pytest.raises(fp.InputError, match="limit"):
        fp.TileSet({"a": (9_000, 1)}).ways(["a" * 9])
    assert fp.TileSet({"a": (9_000, 1), "b": (0, 1)}, blanks=0).ways(["a" * 9 + "b"])[0] == 0


def test_a_census_with_kept_and_seen_tiles_agrees_with_every_draw():
    lexicon = fp.Lexicon(["ab", "abc", "é", "cab"])
    index = fp.RackIndex(lexicon, tile_set=TILES, blank_chars=".")
    census = pickle.loads(pickle.dumps(index.census(size=3, keep="A", seen="é, .")))
    racks = ["a" + "".join(draw) for draw in itertools.combinations("abbccé?", 2)]
    found = [plain_racks.words(lexicon, rack) for rack in racks]
    assert (census.draws, census.mean_words) == (21, sum(map(len, found)) / 21)
    assert census.bingo_draws == sum("abc" in words for words in found)
    assert census.wordless_draws == found.count([])
    assert "Bingo" in "".join(ElementTree.fromstring(census._repr_svg_()).itertext())
    assert {rack[0] for rack in TILES.draw(50, size=3, keep="?", seen="aa")} == {"?"}
    for options in {"keep": "aa", "seen": "a"}, {"keep": "abc", "size": 2}, {"seen": "z"}:
        with pytest.raises(fp.InputError):
            TILES.all_racks(**options)


@given(WORDS, st.lists(st.text("abAB", min_size=1, max_size=2)))
def test_list_arithmetic_agrees_with_sets(lexicon, others):
    mine, theirs = set(lexicon), set(map(str.lower, others))
    assert list(lexicon - others) == sorted(mine - theirs)
    assert list(lexicon & iter(others)) == sorted(mine & theirs)
    assert list(lexicon | fp.Lexicon(others)) == sorted(mine | theirs)


def test_the_list_for_games():
    clean, whole = fp.Lexicon.english(offensive=False), fp.Lexicon.english()
    assert {"shit", "shittiest", "whores"} <= set(whole - clean)
    assert {"gay", "breast", "cooled", "darker", "whites", "spices", "titter"} <= set(clean)
    assert {"aa", "hm", "bot", "max", "cafe", "nee"} <= set(clean)


def test_results_speak_the_arrow_protocol(english):
    pa, pl = map(pytest.importorskip, ["pyarrow", "polars"])
    matches, best = english.search(["qi", ""]), english.best(["qi", ""])
    assert pa.array(matches).to_pylist() == pl.Series(matches).to_list() == [["qi"], []]
    assert pa.table(matches)["words"].to_pylist() == [["qi"], []]
    assert pl.DataFrame(best).rows() == [("qi", 11, 2), (None, 0, 0)]


@pytest.mark.parametrize(
    "text, message",
    [
        ("a = [1, 1]", "'a' has no meaning"),
        ("[tiles]\na = 1", "'a' needs a count and a value"),
        ("[tiles]\na = [1, 1.5]", "'a' needs"),
        ("[tiles]\nblanks = 2", "above the line"),
        ("[tiles]\na = [1, -1]", "value of 'a'"),
        ("[tiles]\na: 1", "line 2"),
        ("[tiles]\na = [1, 1]\n[fold]\né = 'e'", "cannot spell"),
        pytest.param("a = " + "[" * 9_999, "Write each tile", id="deep"),
    ],
)
def test_bad_tile_files(tmp_path, text, message):
    (tmp_path / "t.toml").write_text(text, encoding="utf-8")
    with pytest.raises(fp.InputError, match=f"t.toml: .*{message}"):
        fp.TileSet.from_file(tmp_path / "t.toml")


def test_the_commands(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "w").write_text("año\nat\nta\ntit\n", encoding="utf-8")
    (tmp_path / "x").write_text("ta\n")
    tiles = "\ufeffblanks = 1\r\n[tiles]\r\n" + "".join(f"{t} = [2, 3]\r\n" for t in "aiñot")
    (tmp_path / "t.toml").write_text(tiles, encoding="utf-8", newline="")
    words = "-d", "w", "--tile-set", "t.toml", "--exclude", "x", "--no-offensive"
    assert command("racks", "tit?", "--scores", *words).out == "aT  3  it\n"
    lines = command("racks", "-i", "-", "--row", ".ñ.", *words, stdin="o?\nt\n").out
    assert lines == "o?\taÑO\t6\t\t0\nt\n"
    (row,) = json.loads(command("racks", "at", "--top", 1, "--format", "jsonl", *words).out)[
        "plays"
    ]
    assert row == {"word": "at", "score": 6, "spelling": "AT", "leave": "", "start": None}
    table = command("racks", "at", "5", "--top=1", "--format=csv", "--errors=ignore", *words).out
    assert [row["word"] for row in csv.DictReader(io.StringIO(table))] == ["at", ""]
    assert command("anagrams", "a tañ-o", *words).out.split() in (["año", "at"], ["at", "año"])
    assert command("anagrams", "tata", "-d", "w", "--count").out == "3\n"
    assert "limit" in command("anagrams", "tata", "-d", "w", "--limit", 2).err
    assert command("anagrams", "q", "-d", "w").status == 1
    done = command("census", "--size", 2, "--keep", "a", "--seen", "t", "--svg", "c.svg", *words)
    assert re.search(r"bingo +22.222%", done.out) and (tmp_path / "c.svg").exists()


def test_plays_in_parquet(command, tmp_path):
    pq = pytest.importorskip("pyarrow.parquet")
    assert command("racks", "qi", "v", "--top", 1, "-o", tmp_path / "a.parquet").status == 0
    plays = pq.read_table(tmp_path / "a.parquet")["plays"].to_pylist()
    assert [[play["score"] for play in found] for found in plays] == [[11], []]


def test_a_census_whose_sums_do_not_fit_64_bits():
    tiles = fp.TileSet({"a": (10_000, 10_000), "b": (10_000, 1)}, blanks=0)
    census = fp.RackIndex(fp.Lexicon(["a"]), tile_set=tiles).census(size=4)
    with_an_a = 1 - math.comb(10_000, 4) / math.comb(20_000, 4)
    assert census.draws * 10_000 > 2**64
    assert census.mean_best_score == pytest.approx(10_000 * with_an_a)


def test_plays_of_words_with_large_ids():
    lexicon = fp.Lexicon([*map("".join, itertools.product("abcdefgh", repeat=6)), "zo"])
    index = fp.RackIndex(lexicon)
    assert lexicon.index("zo") == 2**18
    assert [play.word for play in index.plays("oz")] == index.words("o", row=".z.") == ["zo"]


def test_blanks_that_are_set_aside_make_no_bingo():
    tiles = fp.TileSet({"a": (3, 1), "t": (1, 1)}, blanks=1)
    index = fp.RackIndex(fp.Lexicon(["a", "at"]), tile_set=tiles)
    assert [index.census(size=2, wildcards=w).bingo_draws for w in (False, True)] == [3, 7]


@given(st.lists(st.text("abz", min_size=1, max_size=8)), st.text("abzq?", max_size=9))
def test_one_play_is_the_one_among_all_plays(words, rack):
    index = fp.RackIndex(words)
    plays = {play.word: play._inputs() for play in index.plays(rack, bingo_bonus=9)}
    for word in [*words, "*", "", "a?"]:
        play = index.play(rack, word.upper(), bingo_bonus=9)
        assert (play and play._inputs()) == plays.get(word)


def test_one_play_in_other_tiles():
    index = fp.RackIndex(["Chacón"], tile_set="spanish")
    assert index.tile_set == fp.TileSet.named("spanish") and fp.RackIndex([]).tile_set is None
    assert index.play("[ch]ocan", " CHACÓN").score == 11 and not index.play("chocan", "chacón")
    assert index.play("[ch]ocan", "CHACON").word == "chacón"
    assert fp.RackIndex(["ılık", "kır", "kir"], tile_set="turkish").play("k?r", "KIR").word == "kır"


def test_a_masked_weight_counts_for_nothing_and_a_huge_one_is_refused():
    index = fp.RackIndex(["at"])
    for kind in int, float:
        weights = np.ma.array([5, 7], kind, mask=[False, True])
        assert index.tally(["at", "at"], weights=weights).tolist() == [5]
    for weights in [2**63, 1], [2**63, -1], [2**64, 1]:
        with pytest.raises(fp.InputError, match="2\\*\\*63"):
            index.tally(["at", "at"], weights=weights)
