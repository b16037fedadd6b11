"""The public names, and the pickles of released formats, must keep working."""

import pickle
from pathlib import Path

import pytest

import fastpuzzle as fp
from fastpuzzle import stored

ERRORS = {"InputError", "NoSolutionError", "PuzzleError", "PuzzleWarning", "SearchTimeout"}
MEMBERS = {
    "BestPlays": "ids lengths scores to_arrow words",
    "BlockPuzzle": "count from_file generate grid parse solutions solve",
    "BlockSolution": "grid rotated turns",
    "Codeword": "from_file from_grid parse",
    "CodewordSolution": "key unknown words",
    "CodewordSolver": "count solutions solve solve_many",
    "CryptogramSolver": "rank solve",
    "Decryption": "key score text",
    "Lexicon": "count english from_file index",
    "Matches": "counts ids lexicon offsets to_arrow",
    "Play": "score spelling word",
    "RackIndex": "best count lexicon plays search words",
    "TileSet": "all_racks draw named",
    "parse_contest": "",
}


def public(thing):
    return [name for name in dir(thing) if not name.startswith("_")]


def test_only_the_promised_names_are_public():
    assert public(fp) == sorted(fp.__all__) == sorted(ERRORS.union(MEMBERS))
    assert {name: " ".join(public(getattr(fp, name))) for name in MEMBERS} == MEMBERS


@pytest.mark.parametrize("again", [False, True])
def test_format_1_opens(again):
    saved = pickle.loads((Path(__file__).parent / "data" / "format-1.pickle").read_bytes())
    if again:
        saved = pickle.loads(pickle.dumps(saved))
    assert set(saved) == set(MEMBERS) - {"parse_contest"}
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


def test_a_later_format_is_refused():
    with pytest.raises(fp.InputError, match="Upgrade"):
        stored.restore("Lexicon", stored.FORMAT_VERSION + 1, b"")
