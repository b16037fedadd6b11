import json
import pickle
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle import data
from fastpuzzle.words.engine_lists import TILE_ORDERS

LAST, WORD = 1 << 22, 1 << 23


def plain_kwg(words):
    """Words of tile numbers as a graph in which equal tails are shared."""
    nodes, known = [0, LAST], {(): 0}

    def siblings(tails):
        row = []
        for tile in sorted({tail[0] for tail in tails if tail}):
            rests = [tail[1:] for tail in tails if tail[:1] == (tile,)]
            row.append((tile << 24) | (WORD if () in rests else 0) | siblings(rests))
        if tuple(row) not in known:
            known[tuple(row)] = len(nodes)
            nodes.extend([*row[:-1], row[-1] | LAST])
        return known[tuple(row)]

    nodes[0] = LAST | siblings(words)
    return packed(nodes)


def packed(nodes):
    return struct.pack(f"<{len(nodes)}I", *nodes)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kwg")

    def from_content(name, content, **options):
        (folder / name).write_bytes(content)
        return list(fp.Lexicon.from_file(folder / name, **options))

    return from_content


@given(st.lists(st.lists(st.integers(1, 4), min_size=1, max_size=6).map(tuple), min_size=1))
def test_every_word_is_read(load, words):
    words = [*words, (2, 1)]
    expected = {"".join(" aäbc"[tile] for tile in word) for word in words}
    assert load("rd28.kwg", plain_kwg(words)) == sorted(expected)


def test_each_order_has_the_tiles_of_its_set():
    assert TILE_ORDERS.keys() <= set(data.names("tile-sets"))
    for name, order in TILE_ORDERS.items():
        assert sorted(order) == list(fp.TileSet.named(name).counts)


def test_the_name_gives_the_tiles(load):
    assert load("DISC2.kwg", plain_kwg([(1, 16), (19, 6)])) == ["any", "que"]
    with pytest.raises(fp.InputError, match="named like a list with catalan tiles"):
        load("DISC2.kwg", plain_kwg([(1, 16)]), tile_set="english")


@pytest.mark.parametrize("name", ["mine.kwg", "file.kwg", "frank.kwg", "discord_bot.kwg"])
def test_any_other_name_needs_a_tile_set(load, name):
    with pytest.raises(fp.InputError, match="tile_set="):
        load(name, plain_kwg([(1, 16)]))
    assert load(name, plain_kwg([(1, 16)]), tile_set="english") == ["ap"]
    assert load(name, plain_kwg([(1, 16)]), tile_set="catalan") == ["any"]


def test_a_list_is_scored_with_its_own_tiles(command, tmp_path):
    (tmp_path / "FRA20.kwg").write_bytes(plain_kwg([(11, 9, 23, 9)]))
    (tmp_path / "more.txt").write_text("wok\n")
    french = fp.Lexicon.from_file(tmp_path / "FRA20.kwg")
    derived = [french - ["a"], french | ["a"], french.with_frequencies({"kiwi": 1})]
    for lexicon in french, pickle.loads(pickle.dumps(french)), *derived:
        assert fp.RackIndex(lexicon).best(["kiwi"]).scores.tolist() == [22]
    assert fp.RackIndex(french, tile_set="english").best(["kiwi"]).scores.tolist() == [11]
    lists = "-d", tmp_path / "more.txt", "-d", tmp_path / "FRA20.kwg"
    assert command("racks", "kiwi", "wok", "--best", *lists).out == "kiwi\tkiwi\t22\nwok\twok\t21\n"
    moves = json.loads(command("board", "moves", "empty", "kiwi", *lists, "--format", "json").out)
    assert moves["moves"][0]["score"] == 44


def test_a_small_file_with_billions_of_paths_is_refused(load):
    nodes = [2 | LAST, LAST]
    for level in range(1, 41):
        child = 2 + 2 * level if level < 40 else WORD
        nodes += [(1 << 24) | child, (2 << 24) | LAST | child]
    with pytest.raises(fp.InputError, match="limit of 10,000,000"):
        load("CSW.kwg", packed(nodes))


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("CSW.kwg", b"", "no nodes"),
        ("CSW.kwg", b"cat\nact\n1", "cut short"),
        ("CSW.kwg", packed([2, 0, (1 << 24) | WORD | LAST | 2]), "cycle"),
        ("CSW.kwg", packed([2, 0, (1 << 24) | WORD]), "past the end"),
        ("CSW.kwg", packed([2, 0, WORD | LAST]), "blank"),
        ("CSW.kwg", plain_kwg([(30, 1)]), "26 letters"),
        ("CSW.kwg", plain_kwg([(1, tile) for tile in range(1, 27)]), "alphagrams"),
        ("CSW.kbwg", b"\0\0\0\0", "only .kwg"),
    ],
    ids=range(8),
)
def test_what_is_no_word_graph(load, name, content, message):
    with pytest.raises(fp.InputError, match=message):
        load(name, content)
