import json
from xml.etree import ElementTree

import pytest

import fastpuzzle as fp

GRID = [[1, 2, 3, 4], [0, 5, 0, 6], [0, 0, 0, 0], [7, 12, 0, 0]]
PUZZLE = fp.Codeword.from_grid(GRID, hints={5: "f"})


def typed(separator=" ", black="0", number="{}"):
    return "\n".join(separator.join(number.format(n) if n else black for n in row) for row in GRID)


@pytest.mark.parametrize("separator", [" ", "   ", "\t", ",", ", ", ";"])
@pytest.mark.parametrize("black", ["0", "00", "-1", "x", "X", "-", ".", "#"])
def test_separators_and_black_squares(separator, black):
    assert fp.Codeword.parse(f"# 12\n# Monday\n{typed(separator, black)}\n5=F") == PUZZLE


@pytest.mark.parametrize(
    "text",
    [
        typed(",", "") + "\n,,,\n5,F,,\n",
        typed(",").replace("\n", ",\n") + ",\n5=F",
        ",0,1,2,3\n" + "".join(f"{i},{row}\n" for i, row in enumerate(typed(",").split())) + "5->F",
        typed() + "\nHint: 5 is F",
        "5 f\n\n" + typed("\t", ""),
        "\ufeff" + typed(number="{:02}").replace("\n", " \r\n\r\n") + "\r05 = F",
        typed(",", '""', '"{}"') + '\n"5=F"',
        typed() + "  # last row\nHints: F=5",
        "// a remark\n" + typed() + "\n5: f # given",
    ],
)
def test_other_forms(text):
    assert fp.Codeword.parse(text) == PUZZLE


def test_x_as_a_hint():
    expected = fp.Codeword.from_grid(GRID, hints={5: "x", 6: "a", 7: "b"})
    assert fp.Codeword.parse(typed(black="x") + "\n5 X\n6=a and B: 7") == expected


@pytest.mark.parametrize(
    "title", ["Codeword 1234", "Source: The Times, 25/12/2020", "No. 12", "Puzzle 7: A"]
)
def test_a_title_is_skipped_by_name(title):
    with pytest.warns(fp.PuzzleWarning, match=f"line 1: skipped '{title}'"):
        assert fp.Codeword.parse(f"{title}\n{typed()}", hints={5: "F"}) == PUZZLE


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3\n3 1",
        "1 2 3 0\n3 1 0",
        "1,2,3\n3,1\n",
        "  1   2   3\n  3   1",
        "1 2 3 # 1 across\n3 1 # a pet",
    ],
)
def test_lists_of_words(text):
    assert fp.Codeword.parse(text) == fp.Codeword([[1, 2, 3], [3, 1]])


def test_layout_settles_doubt():
    assert fp.Codeword.parse("1 2\n3 4", layout="words") == fp.Codeword([[1, 2], [3, 4]])
    assert fp.Codeword.parse("1 2\n3 4", layout="grid") == fp.Codeword.from_grid([[1, 2], [3, 4]])


@pytest.mark.parametrize(
    "text, message",
    [
        ("1 2\n3 4", "layout="),
        ("1,2,3,4\n3,4,,", "layout="),
        ("1 0 2\n3 4\n5 6 7", "line 2: the row has 2 cells"),
        ("1 # 2\n# 4\n5 6 7", "line 2: the row has 2 cells"),
        ("1 0 2\n3 O 4", "line 2: 'O' is not a number"),
        ("Across: 1 2 3\n1 2", "line 1: 'Across:'"),
        ("1 2 3\n1=ab", "line 2"),
        ("1 2 3\nlevel=3", "line 2"),
        ("NaN,2,3\n0,0,4\n0,0,4", "line 1: 'NaN'"),
        ("1 2 3\n1=a\n1=b", "line 3: The hints make 1 both"),
        ("#DIV/0!,0,2\n3,4,5", "line 1: '#DIV/0!'"),
        ("1 2 3 4 5\n6 # 7 # 8\n# 13 # 1O #", "line 3: '1O'"),
        ("1 2 3 4 5\n* * 6 * *\n7 8 9 4 5", r"line 2: '\*'"),
        ("1 2 3\n4   5\n6 7 8", "line 2: if the gap is a black square"),
        ("1  2  3\n4     5\n9  10 11", "line 2: if the gap is a black square"),
        (" 1  2  3\n    4  5\n 6  7 10", "line 2: if the gap is a black square"),
        ("# nothing", "no rows"),
        ("# 1 2\n3 4 5\n6 7 8", "line 1: this may be a remark"),
        ("0,1,2,3\n4,0,5,0\n6,7,8,9", "line 1: this may number the columns"),
    ],
)
def test_faults(text, message):
    with pytest.raises(fp.InputError, match=message):
        fp.Codeword.parse(text)


@pytest.fixture
def codeword(command, tmp_path):
    (tmp_path / "words.txt").write_text("cat\ncot\ntoo\n")
    return lambda text, *flags: command(
        "codeword", "-", "-d", tmp_path / "words.txt", *flags, stdin=text
    )


def test_the_command_prints_and_draws_the_grid(codeword, tmp_path):
    done = codeword("1 2 3\n0 0 4\n0 0 4\n", "--svg", tmp_path / "out.svg")
    assert done == (0, "C A T\n# # O\n# # O\n\n1=C 2=A 3=T 4=O\n\nThe key is unique.\n", "")
    texts = [node.text for node in ElementTree.parse(tmp_path / "out.svg").iterfind("{*}text")]
    assert "".join(texts) == "1C2A3T4O4O" + "1C2A3T4O"


def test_the_command_names_unknown_words(codeword):
    assert "Not in the word list: OTTO?\n" in codeword("3 4 4\n4 3 3 4 5\n").out
    assert codeword("3 4 4\n4 3 3 4 5\n", "--max-unknown", 0).status == 1
    assert codeword("1 1 1").status == 1


def test_several_hints_may_come_before_the_file(command):
    done = command("codeword", "--hint", "1=O", "2=X", "3=E", "4=N", "-", stdin="1 2 3 4")
    assert done.out.startswith("OXEN\n")


def test_the_command_doubts_a_hint_for_no_cell(codeword):
    assert "number 31" in codeword("1 2 3", "--hint", "31=A").err


def test_the_command_never_draws_over_its_input(codeword, tmp_path):
    assert codeword("1 2 3", "--svg", tmp_path / "words.txt").status == 2
    assert (tmp_path / "words.txt").read_text() == "cat\ncot\ntoo\n"


def test_the_command_with_several_keys(codeword):
    assert json.loads(codeword("1 2 3", "--format", "json").out)["unique"] is False
    assert json.loads(codeword("1 2 3", "--hint", "2=O", "--format", "json").out)["words"] == [
        "cot"
    ]
    done = codeword("1 2 3", "--all", "--limit", 1, "--format", "json")
    assert len(json.loads(done.out)["solutions"]) == 1 and "limit of 1 solution" in done.err
    assert codeword("1 2 3", "--all").out.count("Solution") == 2
    assert codeword("1 2 3", "--timeout", 0).status == 3
    assert codeword("1 2 3", "--hint", "A=1").status == 2


WORDS = fp.Codeword([[1, 2, 3], [3, 1]], hints={1: "a"})


@pytest.mark.parametrize(
    "text, expected",
    [
        (f"# 25 12 2026\n# 1 2 3\n{typed()}\n5=F", PUZZLE),
        (f"# 4 x 4\n{typed(black='#')}\n5=F", PUZZLE),
        (f"0,1,2,3\n{typed(',')}\n5=F", PUZZLE),
        (typed(",", "0.0", "{:.18e}") + "\n5=F", PUZZLE),
        ("# e.g. 1,6,17\n1,2,3 # e.g. 4,5\n3,1\n1=a", WORDS),
        ("0 1 2\n3 0 4\n5 6 0", fp.Codeword.from_grid([[0, 1, 2], [3, 0, 4], [5, 6, 0]])),
        (json.dumps({"title": "No. 1", "grid": GRID, "hints": {"5": "F", "6": ""}}), PUZZLE),
        (f"grid = np.array({GRID})  # it's [1]\nknown = {{'F': 5}}".replace(" 0", " None"), PUZZLE),
        ("[1, 2, 3]\n[3, 1]\n1=A", WORDS),
        ('{"w": [[1, 2, 3], [3, 1]], "hints": [{"number": 1, "letter": "A"}]}', WORDS),
        ('{"w": [[1, 2, 3], [3, 1]], "hints": "1=A"}', WORDS),
        (
            "/* 7\n 8 9 */ w: list[list[int]] = [[1, 2, 3], [3, 1]]\nhints = dict(a=1)\nf(g(w))",
            WORDS,
        ),
        ("first = (1, 2, 3)\nsecond = (3, 1)\nhints = [(1, 'a')]", WORDS),
        ("; Monday\n(defvar *words* '((1 2 3)\n  (3 1)))\n(setq given '((1 . #\\a)))", WORDS),
        (json.dumps({"words": [[1, 2]], "hints": {1: "é"}}), fp.Codeword([[1, 2]], hints={1: "é"})),
        ("words = [[1, 2], [3, 4]]", fp.Codeword([[1, 2], [3, 4]])),
    ],
)
def test_puzzles_as_people_keep_them(text, expected):
    assert fp.Codeword.parse(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "2026\n1 2 3\n3 1\n1=a",
        "1 2 3\n3 1\n25 12 2026\n1=a",
        "0,1,2\n1,2,3\n3,1\n3,1\n1=a",
        "words = [[1, 2, 3], [3, 1]]\nhints = {1: 'a'}\nsolution = {1: 'a', 2: 'c', 3: 't'}",
    ],
)
def test_what_is_not_the_puzzle_is_skipped_with_a_warning(text):
    with pytest.warns(fp.PuzzleWarning, match="skipped"):
        puzzle = fp.Codeword.parse(text)
    assert set(puzzle.words) == set(WORDS.words) and puzzle.hints == WORDS.hints


@pytest.mark.parametrize(
    "text, message",
    [
        ("a = [[1, 2], [3]]\nb = [[4, 5], [6]]", "several lists"),
        ("grid = [1, 2, 0, 3]", "one list"),
        ("[[1, 2],\n [3, 4, 5]", "line 1: a list is never closed"),
        ("[[1, 2],\n [3, 4O, 5]]", "line 2: '4O'"),
        pytest.param("[" * 9_999 + "1]", "limit", id="deep"),
    ],
)
def test_faults_in_brackets(text, message):
    with pytest.raises(fp.InputError, match=message):
        fp.Codeword.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "| 1| 2| 3|\n|  |  | 4|\n",
        "| 1  2  3 |\n| #  #  4 |\n|_________|\n",
        "1 | 2 | 3\n# | # | 4\n",
        "+--+--+--+\n| 1| 2| 3|\n+--+--+--+\n|##|##| 4|\n+--+--+--+\n",
        "| 1 | 2 | 3 |\n|---|---|---|\n|   |   | 4 |\n",
        "┌─┬─┬─┐\n│1│2│3│\n├─┼─┼─┤\n│█│█│4│\n└─┴─┴─┘\n",
    ],
)
def test_a_grid_drawn_with_bars(text):
    expected = fp.Codeword.from_grid([[1, 2, 3], [0, 0, 4]], hints={1: "p", 2: "a"})
    assert fp.Codeword.parse(text + "1=P, 2=A") == expected


def test_a_hint_without_which_every_word_is_listed_is_an_error(codeword):
    puzzle = "# layout: words\n1 2 3\n3 4 4\n2=U\n"
    done = codeword(puzzle)
    assert (done.status, done.out) == (1, "") and "2=U may be wrong" in done.err
    done = codeword(puzzle, "--max-unknown", 1)
    assert done.status == 0 and "2=U may be wrong" in done.err
