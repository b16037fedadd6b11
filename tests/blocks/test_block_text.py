import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import fastpuzzle as fp

PUBLISHED = Path(__file__).parents[2] / "examples" / "blocks.txt"
TURNS = [[1, 0, 0, 1, 2], [1, 3, 0, 3, 0], [1, 3, 1, 2, 0], [0, 2, 3, 0, 2], [0, 0, 2, 3, 2]]
PUZZLE = fp.BlockPuzzle.from_file(PUBLISHED)
QUESTION = "Each row and column should hold the letters A to J.\nWhich 16 blocks are turned?"


def typed(separator):
    return "\n".join(separator.join(row) for row in PUZZLE.grid)


@pytest.mark.parametrize(
    "before, after", [("", ""), ("Block Positions\n", QUESTION), ("BLOCKPOSIT", ""), ("```", "```")]
)
@pytest.mark.parametrize(
    "text",
    [
        PUBLISHED.read_text(),
        PUBLISHED.read_text().replace("|", "│").replace("-", "─").replace("+", "┼"),
        typed(""),
        typed(" ").lower(),
        typed("\t").replace("\n", "\r\n\r\n"),
        typed(", "),
        typed(" | "),
        "\n".join(" ".join(map(str.__add__, row[::2], row[1::2])) for row in PUZZLE.grid),
    ],
    ids=lambda text: text[:8],
)
def test_forms(text, before, after):
    assert fp.BlockPuzzle.parse(f"{before}\n{text}\n{after}") == PUZZLE


@pytest.mark.parametrize("gap", [" ", "|"])
@pytest.mark.parametrize("size, block", [(4, 2), (6, 2), (6, 3), (8, 2)])
def test_gaps_only_between_blocks(size, block, gap):
    for seed in range(10):
        puzzle = fp.BlockPuzzle.generate(size, block=block, seed=seed)
        groups = [[row[at : at + block] for at in range(0, size, block)] for row in puzzle.grid]
        for inside, between in ("", gap), (" ", f" {gap} "):
            text = "\n".join(between.join(map(inside.join, row)) for row in groups)
            assert fp.BlockPuzzle.parse(text) == puzzle


@pytest.mark.parametrize("cell", ["{}", "{:>2}", "{:<2}"])
@pytest.mark.parametrize(
    "inside, between, block",
    [(" ", "  ", 3), (" ", "\t", 4), ("  ", "    ", 3), (",", " | ", 3), (" ", " ", 2)],
)
def test_wider_gaps_between_blocks_of_numbers(cell, inside, between, block):
    puzzle = fp.BlockPuzzle(np.add.outer(np.arange(12), np.arange(12)) % 12 + 1, block=block)
    form = between.join([inside.join([cell] * block)] * (12 // block))
    assert fp.BlockPuzzle.parse("\n".join(form.format(*row) for row in puzzle.grid)) == puzzle


def test_a_sudoku_drawing():
    puzzle = fp.BlockPuzzle((np.add.outer(np.arange(9), np.arange(9)) % 9 + 1), block=3)
    form = "{} {} {} | {} {} {} | {} {} {}\n"
    bands = ["".join(form.format(*row) for row in puzzle.grid[at : at + 3]) for at in (0, 3, 6)]
    assert fp.BlockPuzzle.parse("------+-------+------\n".join(bands)) == puzzle


@pytest.mark.parametrize("side, block", [(1, 1), (2, 2), (3, 1), (4, 4), (12, 3), (30, 2)])
@pytest.mark.parametrize(
    "name", [int, lambda n: n * 7 - 20, lambda n: chr(0x430 + n), "s{}".format]
)
def test_the_drawing_reads_back(side, block, name):
    rows = [[name((r + c) % side) for c in range(side)] for r in range(side)]
    puzzle = fp.BlockPuzzle(rows, block=block)
    assert fp.BlockPuzzle.parse(str(puzzle)) == puzzle


def test_the_published_drawing_is_ours():
    assert str(PUZZLE) == PUBLISHED.read_text().strip()


@pytest.mark.parametrize(
    "text, message",
    [
        ("ABCD\nCDA\nBADC\nDCBA", "line 2 has 3 cells"),
        ("Title\nABC\nCDAB\nBADC\nDCBA", "line 2 has 3 cells"),
        ("ABCD\nCDAB\nBADC", "square.*line 1 to line 3"),
        ("ABCD\nCDAB\nBAXC\nDCBA", "'X', first at line 3, cell 3"),
        ("ABCD\nCDAB\nsee the other page\nBADC\nDCBA", "line 3"),
        ("ABC\nBCA\nCAB", "block="),
        ("+--+\n", "no grid"),
        pytest.param("AB" * 1001, "limit", id="wide"),
    ],
)
def test_faults(text, message):
    with pytest.raises(fp.InputError, match=message):
        fp.BlockPuzzle.parse(text)


@pytest.mark.parametrize("rows", ["AB\nBA", np.eye(2), [[None, 1], [1, None]], [1, 2]])
def test_wrong_types(rows):
    with pytest.raises(TypeError):
        fp.BlockPuzzle(rows)


def test_symbols_stay_text_in_a_picture():
    picture = ElementTree.fromstring(fp.BlockPuzzle([["<B>", "&"], ["&", "<B>"]])._repr_svg_())
    assert [node.text for node in picture.iterfind("{*}text")][:4] == ["<B>", "&", "&", "<B>"]
    with pytest.raises(fp.InputError, match="cannot be a symbol"):
        fp.BlockPuzzle([["\x1b", "a"], ["a", "\x1b"]])


def test_solve_command(command, tmp_path):
    done = command("blocks", "solve", PUBLISHED, "--svg", tmp_path / "answer.svg")
    assert "| B | C | | I | H |" in done.out and "block  7: 90° anticlockwise" in done.out
    arrows = len(ElementTree.parse(tmp_path / "answer.svg").findall("{*}polygon"))
    assert arrows == sum(turn % 2 for row in TURNS for turn in row)
    assert (
        json.loads(command("blocks", "solve", PUBLISHED, "--format", "json").out)["turns"] == TURNS
    )
    every = json.loads(command("blocks", "solve", PUBLISHED, "--all", "--format", "json").out)
    assert [solution["rotated"] for solution in every["solutions"]] == [16, 17, 18, 19]
    assert command("blocks", "solve", PUBLISHED, "--count") == (0, "4\n", "")
    assert command("blocks", "solve", PUBLISHED, "--rotated", 15).status == 1


def test_generate_command(command):
    made = command("blocks", "generate", "--size", 6, "--block", 3, "--rotated", 2, "--seed", 4)
    assert "Turn 2 blocks" in command("blocks", "solve", "-", stdin=made.out).out


def test_comments_and_floats():
    expected = fp.BlockPuzzle([[1, 2], [2, 1]])
    assert fp.BlockPuzzle.parse("# 1 2\n#1\n1.0 2\n2.00 1.000000000000000000e+00") == expected
    assert fp.BlockPuzzle.parse("1 2 # row 1\n2 1 # row 2") == expected
    assert fp.BlockPuzzle.parse("# A\nA #").grid == (("#", "A"), ("A", "#"))


def test_a_grid_that_is_too_wide_is_refused_at_its_first_rows():
    with pytest.raises(fp.InputError, match="line 3 is past the limit of 2,000"):
        fp.BlockPuzzle.parse(("1 " * 5_000 + "\n") * 50)


def test_plain_rows_with_larger_blocks_name_the_option(command):
    rows = "\n".join(map("".join, fp.BlockPuzzle.generate(6, block=3, seed=1).grid))
    done = command("blocks", "solve", "-", stdin=rows)
    assert done.status == 1 and "--block 3" in done.err and "typo" not in done.err
    mistyped = rows[1] + rows[1:]
    assert "--block" in command("blocks", "solve", "-", stdin=mistyped).err
