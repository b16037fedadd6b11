"""The public names, seeded results and the pickles of released formats, must keep working."""

import hashlib
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import public_names
import pytest
import samples

import fastpuzzle as fp
from fastpuzzle import stored

DATA = Path(__file__).parent / "data"
SEEDED = {
    'fp.encipher("abcdefghijklmnopqrstuvwxyz αβγ", seed=1)': "60aaed327113018d",
    "fp.Codeword.generate(seed=2)": "8bc37c56a67364d9",
    'fp.Codeword.generate(style="newspaper", seed=0)': "fd8b4430e33be5f8",
    'fp.Codeword.generate(style="newspaper", seed=1)': "756cc3e47e1a422b",
    'fp.Codeword.generate(style="newspaper", seed=2)': "ed6aa6b076801c26",
    'fp.Codeword.generate(9, grade="medium", hints=2, seed=2**70)': "c27dc3e129eeae60",
    "fp.BlockPuzzle.generate(seed=1)": "47320c97522ea9eb",
    "fp.BlockPuzzle.generate(4, seed=0)": "faa699366d2792b2",
    "fp.BlockPuzzle.generate(9, block=3, seed=7)": "ca57307ef997940f",
    "fp.BlockPuzzle.generate(12, rotated=5, seed=2**70)": "dc2938486ad748b9",
    "fp.BlockPuzzle.generate(30, seed=3)": "d0158b27c3664e6b",
    'fp.TileSet.named("english").draw(500, seed=1).tolist()': "34940f7e2087c8e7",
    'fp.TileSet.named("spanish").draw(50, size=9, seed=2**70).tolist()': "a5beb92f06b38d87",
    'fp.TileSet.named("catalan").draw(500, seed=3).tolist()': "78e8b1652a67a3db",
}


def digest_of(thing):
    return hashlib.sha256(str(thing).encode()).hexdigest()[:16]


def test_the_public_names_signatures_and_flags_are_the_promised_ones():
    """Lines may be added to the file, and options to a line. Nothing else may change."""
    assert public_names.describe() == (DATA / "public.txt").read_text().splitlines()


@pytest.mark.parametrize("call, digest", SEEDED.items())
def test_a_seed_gives_what_it_always_has(call, digest):
    assert digest_of(eval(call)) == digest


def test_a_seed_gives_the_games_that_it_always_has():
    games = fp.BoardSolver().self_play(20, players=("equity", "score"), seed=1)
    assert digest_of([str(game) for game in games]) == "cafb99ad5883ec7d"


def test_a_seed_deals_a_live_game_as_it_always_has():
    game = fp.Game.start(seed=1)
    racks = [game.racks]
    for move in "8D GLAZE", "-JC", "-":
        game = game.after(move)
        racks.append(game.racks)
    assert racks == [
        ("aeglptz", "acjlnor"),
        ("deiptuy", "acjlnor"),
        ("deiptuy", "aelnorv"),
        ("deiptuy", "aelnorv"),
    ]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_seed_gives_the_simulation_that_it_always_has(workers):
    board = fp.Board().after("8D WINDY").after("7C GALE")
    outlooks = fp.BoardSolver().simulate(
        board, "aejnosv", moves=3, lead=16, iterations=100, seed=1, workers=workers
    )
    assert [str(outlook.move) for outlook in outlooks] == [
        "E3 JAVE(LI)N",
        "E5 VA(LI)NES",
        "E3 JAVE(LI)NS",
    ]
    assert [outlook.equity for outlook in outlooks] == pytest.approx(
        [44.054, 32.744, 31.935], abs=1e-3
    )
    assert [outlook.win_chance for outlook in outlooks] == pytest.approx(
        [0.651, 0.607, 0.606], abs=1e-3
    )


@pytest.mark.parametrize("again", [False, True])
def test_format_1_opens(again):
    saved = pickle.loads((DATA / "format-1.pickle").read_bytes())
    if again:
        saved = pickle.loads(pickle.dumps(saved))
    assert all(type(thing) is getattr(fp, name) for name, thing in saved.items())
    assert list(saved["Lexicon"]) == ["año", "ocho", "oso"]
    assert saved["TileSet"] == fp.TileSet.named("spanish")
    assert saved["RackIndex"].words("o[ch].") == ["ocho"]
    assert list(saved["Matches"]) == [["ocho", "oso"], []]
    assert (saved["BestPlays"].words, saved["BestPlays"].scores.tolist()) == (
        ["ocho", None],
        [7, 0],
    )
    assert (saved["Play"].word, saved["Play"].score, saved["Play"].spelling) == ("año", 2, "AñO")
    assert saved["Codeword"] == fp.Codeword.from_grid([[1, 2, 1], [0, 0, 0]], hints={2: "s"})
    assert saved["CodewordSolver"].solve(saved["Codeword"]) == saved["CodewordSolution"]
    assert saved["CryptogramSolver"].solve("Xyx").text == saved["Decryption"].text == "Oso"
    assert saved["BlockPuzzle"].grid == (("A", "B"), ("B", "A"))
    assert saved["BlockSolution"].grid == (("B", "A"), ("A", "B"))


def test_the_formats_of_release_1_1_open():
    saved = pickle.loads((DATA / "format-2.pickle").read_bytes())
    assert all(type(thing) is getattr(fp, name) for name, thing in saved.items())
    fresh = samples.of_release_1_1()
    assert saved.pop("RackIndex").words("ano") == fresh.pop("RackIndex").words("ano") == ["año"]
    assert saved == fresh
    assert (saved["Play"].leave, saved["Play"].start) == ("z", 1)
    assert saved["BlockPuzzle"].to_svg() == fresh["BlockPuzzle"].to_svg()


def test_the_formats_of_release_1_2_open():
    saved, fresh = pickle.loads((DATA / "format-3.pickle").read_bytes()), samples.of_release_1_2()
    assert all(type(thing) is getattr(fp, name) for name, thing in saved.items())
    assert saved.pop("RackIndex")._inputs() == fresh["RackIndex"]._inputs()
    assert saved["Lexicon"].frequencies.tolist() == [0.25, 0.75]
    assert saved.pop("CryptogramSolver").solve("xyz").text == "que"
    assert saved["Decryption"].doubtful == ("x",)
    [move] = saved.pop("BoardSolver").moves(saved["Board"], "a?o", top=1)
    assert move._inputs() == fresh["Move"]._inputs()
    assert saved["Move"].to_dict() == move.to_dict()
    for name in "BestMoves", "Games":
        assert list(saved.pop(name)) == list(fresh[name])
    assert saved.items() <= fresh.items()


def test_the_formats_of_release_1_3_open():
    saved, fresh = pickle.loads((DATA / "format-4.pickle").read_bytes()), samples.of_release_1_3()
    assert all(type(thing) is getattr(fp, name) for name, thing in saved.items())
    assert list(saved["Lexicon"]) == ["the", "zoo"]
    assert saved["Game"].after("-A").racks == fresh["Game"].after("-A").racks
    for name in "MoveLists", "Games":
        assert list(saved.pop(name)) == list(fresh[name])
    # A chance comes from erfc, whose last digits depend on the platform.
    outlook, verdict = saved.pop("Outlook"), saved.pop("Verdict")
    assert (outlook.move, outlook.equity) == (fresh["Outlook"].move, fresh["Outlook"].equity)
    assert (verdict.turn, verdict.best) == (fresh["Verdict"].turn, fresh["Verdict"].best)
    assert verdict.win_chance == pytest.approx(fresh["Verdict"].win_chance)
    assert saved.items() <= fresh.items()


def test_the_full_list_that_pickles_refer_to_stays_as_it_is():
    digest = hashlib.sha256(fp.Lexicon.english()._packed.text).hexdigest()[:16]
    assert digest == "73ba46220b404dec"


def test_a_part_of_the_bundled_list_comes_back_with_its_frequencies():
    for words in fp.Lexicon.english("common") - ["the"], fp.Lexicon.english() & []:
        again = pickle.loads(pickle.dumps(words))
        assert again == words and np.array_equal(again.frequencies, words.frequencies)


def test_only_a_later_format_asks_for_an_upgrade():
    with pytest.raises(fp.InputError, match="Upgrade"):
        stored.restore("Lexicon", 99, b"")
    with pytest.raises(fp.InputError, match="damaged"):
        stored.restore("Lexicon", 0, b"")


def test_each_class_is_stored_under_its_public_name():
    for name in fp.__all__:
        kind = getattr(fp, name)
        if isinstance(kind, type) and not issubclass(kind, Exception):
            assert kind._stored_as[0] == name


def test_a_subclass_is_stored_as_the_public_class():
    class Mine(fp.Lexicon):
        pass

    assert pickle.loads(pickle.dumps(Mine(["a"]))) == fp.Lexicon(["a"])


def test_a_cipher_loads_no_rack_kernel():
    code = "import sys, fastpuzzle as fp; fp.CodewordSolver, fp.CryptogramSolver; "
    code += "print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert "fastpuzzle.cipher" in loaded
    assert not re.search(r"fastpuzzle\.(racks|simd|_core|blocks)", loaded)
