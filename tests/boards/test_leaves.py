import gzip
import itertools
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.boards.engine import routes
from fastpuzzle.boards.games import training
from fastpuzzle.boards.model._rules import NO_TILE, Multisets
from fastpuzzle.boards.model.leave_values import MAX_RANKS
from fastpuzzle.runtime.progress import Meter
from fastpuzzle.tiles.tile_set import spellings_of

TILES = fp.TileSet({"a": (8, 1), "e": (8, 1), "t": (8, 1), "s": (4, 1), "q": (3, 1)})
RULES = fp.Rules(["." * 7] * 7, tile_set=TILES, rack_size=3, bingo_bonus=20)
WORDS = fp.Lexicon(word for word in fp.Lexicon.english("common") if set(word) <= set("aets"))
LAST, LEAVE = 1 << 22, 1 << 23


@pytest.fixture
def load(tmp_path):
    def from_content(content, name="leaves.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return fp.Leaves.from_file(tmp_path / name, **options)

    return from_content


@pytest.mark.parametrize("kinds", [2, 5])
def test_ranks_count_the_multisets_by_size_and_then_from_their_last_tile(kinds):
    every = (itertools.combinations_with_replacement(range(kinds), size) for size in range(5))
    racks = sorted(itertools.chain(*every), key=lambda rack: (len(rack), rack[::-1]))
    rows = np.array([rack + (NO_TILE,) * (4 - len(rack)) for rack in racks], np.uint8)
    assert Multisets(kinds).ranks(rows[:, ::-1].copy()).tolist() == list(range(len(racks)))
    assert np.array_equal(
        Multisets(kinds).with_ranks(np.arange(len(racks), dtype=np.int64), 4), rows
    )


@pytest.mark.parametrize(
    "text",
    [
        "?,25.5\nERS,17.25\nLEAVE,-7\n",
        "?,25.5\n,\nERS,17.25\nLEAVE,-7\n# a; b\n",
        "leave,value\r\nsre, 17.25\r\n\r\n_,25.5\r\nAEELV,-7\r\nERS,17.25",
        '\ufeff"LEAVE";"-7"\n"?";"25,5"\n"ERS";"17,25"\n',
        "# mine\n?\t25.5\t\nERS\t+17.25\t\nLEAVE\t−7\t\n",
        ",leave,value\n0,?,25.5\n1,ERS,17.25\n2,LEAVE,-7.0\n",
        ",0,1\n0,?,25.5\n1,ERS,17.25\n2,LEAVE,-7.0\n",
        ",0\n?,25.5\nERS,17.25\nLEAVE,-7.0\n",
        "0,?,25.5\n1,ERS,17.25\n2,LEAVE,-7.0\n",
        "sep=;\nLeave;Equity\n?;25,5\nERS;17,25\nLEAVE;-7\n",
        "count,value,leave,note\n9,25.5,?,\n8,17.25,ERS,good\n7,-7,LEAVE,\n",
        "?  25.5\nERS  17,25\nLEAVE  -7\n",
        ",count,value\n?,9,25.5\nERS,8,17.25\nLEAVE,7,-7\n",
        "count,value\n?,9,25.5\nERS,8,17.25\nLEAVE,7,-7\n",
        ",name,count,equity\n0,?,9,25.5\n1,ERS,8,17.25\n2,LEAVE,7,-7\n",
    ],
)
def test_csv_as_people_save_it(load, text):
    assert [load(text)[leave] for leave in ["?", "Res", "leave", "zz", ""]] == [
        25.5,
        17.25,
        -7,
        0,
        0,
    ]


@pytest.mark.parametrize("columns", [["value"], ["count", "value"], ["value", "count"]])
def test_tables_as_pandas_prints_them(load, columns):
    table = {"leave": ["?", "ERS"], "count": [9, 8], "value": [25.5, -7]}
    frame = pytest.importorskip("pandas").DataFrame(table)[["leave", *columns]]
    indexed = frame.set_index("leave")
    for form in frame, indexed, indexed.rename_axis(None):
        for text in form.to_csv(), form.to_csv(sep=" "), form.to_string():
            leaves = load(text)
            assert (leaves["?"], leaves["ers"]) == (25.5, -7), text


@pytest.mark.parametrize(
    "text, warning",
    [
        ("My leaves, 2nd run\n\nleave,value\nAB,1.5\n", "skipped 'My leaves"),
        ("My list;\nAB;1,5\n", "line 1: skipped"),
        ("Table of equity\nAB 1.5\n", "line 1: skipped"),
        ("AB,1.5\nC,49.25\nTOTAL,50.8\n", "line 3: skipped 'TOTAL'"),
        ("AB,1.5\nC,2\nMEAN,1.75\n", "line 3: skipped 'MEAN'"),
        ("AB,1.5\nC,2\nTOTAL,3.5\n", "line 3: skipped 'TOTAL'"),
    ],
)
def test_a_title_or_a_total_is_skipped(load, text, warning):
    with pytest.warns(fp.PuzzleWarning, match=warning):
        leaves = load(text)
    assert leaves["ab"] == 1.5 and leaves["total"] == leaves["mylist"] == 0


def test_a_last_leave_may_spell_total(load):
    assert load("AB,1.5\nC,2\nTOTAL,-4\n")["total"] == -4


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "no leaves"),
        ("AB,1,5\n", "line 1: 1 and 5 could both be the value"),
        ("AB,1.5,900\nC,2.0,70\n", "line 1: 1.5 and 900 could both"),
        ("leave,count,mean\nQ,300,-7.5\n", 'line 2: .*"value"'),
        ("AB,1.5\nC,2\nMean,1.9\n", "line 3: 'Mean' may sum up"),
        ("A,1\nAB,1,5\n", "line 2"),
        ("A,1\nB\n", "line 2"),
        ("leave,value\nAB,1,5\n", "line 2: 1 and 5 could both"),
        ("  leave value\n0 A 1.5\n.. ... ...\n90 Z 2.5\n", "line 3.*left out"),
        ("leave count value spread\nA 9 1.5 3\nB  2.5 4\n", "line 3"),
        ("A,1\nB,nan\n", "line 2: 'nan' is no number"),
        ("A,n/a\nB,1\n", "line 1: 'n/a' is no number"),
        ("A,1e99\n", "limit"),
        ("A,1\nŻ,2\n", "line 2.*tile_set"),
        ("AB,1\nBA,2\n", "two different values"),
        ("ABCDEFGHI,1\n", "limit of 8"),
    ],
)
def test_bad_csv(load, text, message):
    with pytest.raises(fp.InputError, match=message):
        load(text)


def plain_klv(content):
    """The leaves of a KLV2 file, by a recursive walk."""
    (count,) = struct.unpack_from("<I", content)
    nodes = struct.unpack_from(f"<{count}I", content, 4)

    def walk(at, prefix):
        while at:
            leave = prefix + "?abcdefghijklmnopqrstuvwxyz"[nodes[at] >> 24]
            yield from [leave] * bool(nodes[at] & LEAVE)
            yield from walk(nodes[at] % LAST, leave)
            at = 0 if nodes[at] & LAST else at + 1

    values = np.frombuffer(content, "<f4", offset=8 + 4 * count).tolist()
    return dict(zip(walk(nodes[0] % LAST, ""), values, strict=True))


@given(
    st.dictionaries(
        st.text("?abz", min_size=1, max_size=6).map(sorted).map("".join),
        st.integers(1, 99),
        min_size=1,
    )
)
def test_saved_leaves_come_back(tmp_path_factory, values):
    folder = tmp_path_factory.mktemp("leaves")
    (folder / "in").write_text("".join(f"{leave},{value}\n" for leave, value in values.items()))
    leaves = fp.Leaves.from_file(folder / "in")
    for name in "a.csv.gz", "a.klv2":
        leaves.save(folder / name)
        assert fp.Leaves.from_file(folder / name) == leaves
    starts = {leave[:size]: 0 for leave in values for size in range(1, len(leave))}
    assert plain_klv((folder / "a.klv2").read_bytes()) == starts | values


def klv(nodes, values, form="f"):
    return struct.pack(
        f"<{len(nodes) + 2}I{len(values)}{form}", len(nodes), *nodes, len(values), *values
    )


def test_klv_with_shared_nodes(load):
    nodes = [1 | LAST, 3 | LEAVE, 1 << 24 | 3 | LAST, 19 << 24 | LEAVE | LAST]
    leaves = load(klv(nodes, [256, 640, -128], "h"), "a.klv")
    assert [leaves[leave] for leave in ["?", "?s", "as", "a"]] == [1, 2.5, -0.5, 0]


@pytest.mark.parametrize(
    "content, message",
    [
        (b"", "counts"),
        (klv([1, LEAVE, 1 << 24 | LAST | LEAVE], [1, 2])[:-4], "cut short"),
        (b"\xff" * 99, "counts"),
        (klv([1, 1 | LAST | LEAVE], [1] * 99), "cycle"),
        (klv([1, LAST | LEAVE], [float("nan")]), "no number"),
        (klv([5, LAST | LEAVE], [1]), "past the end"),
        (klv([1, LAST | LEAVE], [1, 2]), "1 leaves and 2 values"),
        (klv([1, 27 << 24 | LAST | LEAVE], [1]), "26 letters"),
        (klv([1, *[1] * 50_000, LAST | LEAVE], [1] * 50_000), "cycle"),
    ],
    ids=range(9),
)
def test_damaged_klv(load, content, message):
    with pytest.raises(fp.InputError, match=message):
        load(content, "a.klv2")


def test_the_name_of_a_file_gives_its_tiles(load, command, tmp_path):
    fourth = klv([1, 4 << 24 | LAST | LEAVE], [1.5])
    assert load(fourth, "DISC2.klv2")["ç"] == load(fourth, "discord.klv2")["d"] == 1.5
    done = command("board", "moves", "empty", "tea", "--leaves", tmp_path / "DISC2.klv2")
    assert done.status == 2 and "--tile-set catalan" in done.err
    with pytest.raises(fp.InputError, match="catalan"):
        load("A,1\n").save(tmp_path / "DISC2.klv2")


def test_other_tiles_and_longer_leaves(load, tmp_path):
    spanish = load("[CH]Ñ,2.5\n", tile_set="spanish")
    spanish.save(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text("utf-8") == "[CH]Ñ,2.5\n"
    spanish.save(tmp_path / "a.klv2")
    assert fp.Leaves.from_file(tmp_path / "a.klv2", tile_set="spanish") == spanish
    # Other engines number ch 4 and ñ 16, which the plain reader takes for d and p.
    assert plain_klv((tmp_path / "a.klv2").read_bytes()) == {"d": 0, "dp": 2.5}
    for name, message in ("a.klv2", "a to z"), ("a.xlsx", "must end"):
        with pytest.raises(fp.InputError, match=message):
            load("Ω,1\n", tile_set="greek").save(tmp_path / name)
    assert load("QU,2\nNYU,3\n", tile_set="catalan")["[qu]"] == 2
    assert "racks of 8" in repr(load("A,1\nRETAINS,5\n"))
    assert fp.BoardSolver(WORDS, leaves=spanish).moves(fp.Board(), "at")[0].equity is None


def test_a_leave_is_worth_the_mean_of_the_racks_that_it_may_become():
    trainer, (racks, _) = (
        training._Trainer(WORDS, RULES, 1, Meter(None, "boards")),
        TILES.all_racks(size=3),
    )
    worths = np.random.default_rng(0).normal(size=len(racks)).astype(np.float32)
    worth = {"".join(sorted(rack)): w for rack, w in zip(racks, worths, strict=True)}
    leaves = fp.Leaves(TILES, 3, trainer.leave_values(worths))

    def mean(keep):
        racks, ways = TILES.all_racks(size=3, keep=keep)
        return np.average([worth["".join(sorted(rack))] for rack in racks], weights=ways)

    for keep in map(
        "".join, itertools.combinations_with_replacement(["", *spellings_of(TILES)], 2)
    ):
        assert leaves[keep] == pytest.approx(mean(keep) - mean(""), abs=1e-5)


def test_a_rack_is_worth_its_best_equity_with_exchanges_above_the_mean_on_each_board():
    values = np.random.default_rng(0).normal(size=Multisets(6).up_to(2)).astype(np.float32)
    leaves, (racks, ways) = fp.Leaves(TILES, 3, 10 * values), TILES.all_racks(size=3)
    solver, empty = fp.BoardSolver(WORDS, leaves=leaves), fp.Board(rules=RULES)
    boards, expected = [empty, empty.after("4D EAT")], 0
    for board in boards:
        firsts = [solver.moves(board, rack, by="equity", exchanges=True)[0] for rack in racks]
        equities = np.array([move.equity for move in firsts])
        assert any(move.word is None for move in firsts)
        expected += (equities - np.average(equities, weights=ways)) / 2
    trainer = training._Trainer(WORDS, RULES, 1, Meter(None, "boards"))
    found = trainer.rack_equities([board._cells for board in boards], leaves._table())
    assert found == pytest.approx(expected, abs=1e-4)


def test_empty_lines_count_towards_the_limit(load):
    with pytest.raises(fp.InputError, match="limit of 25,000,000 lines"):
        load(gzip.compress(b"\n" * 30_000_000, 1), "leaves.csv.gz")


def test_a_kind_past_the_blank_is_refused():
    with pytest.raises(ValueError, match="not racks"):
        Multisets(3).ranks(np.array([[3]], np.uint8))


def test_training_gives_the_same_values_on_each_route_and_with_any_workers(monkeypatch):
    monkeypatch.setattr(training, "ROUNDS", (16, 32))
    monkeypatch.setattr(training, "_RACKS_IN_A_SLICE", 20)
    results = []
    for sheet, workers in (True, 1), (False, 2):
        monkeypatch.setattr(routes, "sheet_pays", lambda *_, sheet=sheet: sheet)
        results.append(fp.Leaves.train(WORDS, rules=RULES, seed=1, workers=workers))
    assert results[0] == results[1] != fp.Leaves.train(WORDS, rules=RULES, seed=2)
    assert results[0]["?"] > results[0]["t"] > results[0]["q"]


@pytest.mark.parametrize(
    "rules, message",
    [
        (fp.Rules(["."], rack_size=9), "limit"),
        (fp.Rules(["."], tile_set=fp.TileSet({"a": (5, 1)})), "three"),
    ],
)
def test_rules_that_cannot_be_trained(rules, message):
    with pytest.raises(fp.InputError, match=message):
        fp.Leaves.train(WORDS, rules=rules)


def test_every_bundled_tile_set_is_within_the_limit():
    sizes = (len(fp.TileSet.named(name).counts) for name in fp.data.names("tile-sets"))
    assert Multisets(max(sizes) + 1).up_to(7) <= MAX_RANKS


def test_the_bundled_leaves():
    leaves = fp.Leaves.english()
    assert leaves["?"] > 20 > leaves["s"] > 5 > -3 > leaves["q"] > leaves["vvww"]
    assert np.count_nonzero(leaves._values) > 900_000


def test_the_command_trains_leaves_that_it_can_use(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(training, "ROUNDS", (8,))
    (tmp_path / "words").write_text("\n".join(WORDS))
    (tmp_path / "r.toml").write_text(f"premiums = {['.' * 5] * 5}\nrack_size = 3\n")
    game = "--rules", "r.toml", "-d", "words"
    assert command("board", "train", "-o", "l.klv2", "--seed", 1, *game) == (0, "", "")
    done = command("board", "moves", "empty", "at?", "--by", "equity", "--leaves", "l.klv2", *game)
    assert "Equity" in done.out
    assert "train" in command("board", "play", *game).err


@pytest.mark.parametrize("leave, is_short", [("AE", True), ("AEINRT", False)])
def test_the_command_notes_leaves_for_smaller_racks(command, tmp_path, leave, is_short):
    (path := tmp_path / "leaves.csv").write_text(f"{leave},1\n")
    done = command("board", "moves", "empty", "tea", "--leaves", path)
    assert done.status == 0 and ("smaller racks" in done.err) == is_short
