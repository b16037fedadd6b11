"""Boards as other programs save them, and texts that only look like boards."""

import json

import numpy as np
import pytest
from board_samples import with_words

import fastpuzzle as fp
from fastpuzzle.boards.model.rules import changed

BOARD = with_words("8A PLAYINGS", "A8 (P)ReSS", "O1 QUIZ")
CELLS = [[tile.strip(".") for tile in row] for row in BOARD.rows]
EMPTY = "/".join(["15"] * 15)


def grid(marks, gap="", form="{1}", first=1):
    """`marks` has the text of an empty square that is plain, d, t, D or T."""
    shown = dict(zip(".dtDT", marks, strict=True))
    rows = (
        gap.join(tile or shown[premium] for tile, premium in zip(tiles, premiums, strict=True))
        for tiles, premiums in zip(CELLS, BOARD.rules.premiums, strict=True)
    )
    return "".join(form.format(number, row) + "\n" for number, row in enumerate(rows, first))


DOTS, NOTHING = ".....", [""] * 5
NUMBERS = ",".join(map(str, range(15)))
HEADED = "   " + " ".join("ABCDEFGHIJKLMNO") + "\n" + grid("     ", " ", "{0:2}|{1}")
FORMS = {
    "prose around it": f"Round three final\n12/27\n{grid(DOTS)}Ann to play: AEJNOSV\n",
    "a fence": f"```text\n{BOARD}\n```",
    "lines above and below": f"{'=' * 15}\n{grid(DOTS)}{'=' * 15}",
    "a panel beside it": grid(DOTS, " ", "{0:2} {1} Ann 32"),
    "a padded title": f"sep=;\nGame 12{';' * 14}\n" + grid(NOTHING, ";"),
    "notes in a further column": grid(NOTHING, ",", "{1},,note {0}"),
    "pandas": f",{NUMBERS}\n" + grid(NOTHING, ",", "{0},{1}", first=0),
    "pandas without an index": f"{NUMBERS}\n" + grid(NOTHING, ","),
    "zeros": grid("00000", " "),
    "stars": grid("*****"),
    "digits": grid("-2349"),
    "a hash for a premium": "# Monday\n" + grid(".23@#"),
    "names": grid([".", "LD", "LT", "MD", "MT"], " "),
    "names in CSV": grid(["", "2L", "3L", "2W", "3W"], ","),
    "Markdown": "|---" * 15 + "|\n" + grid("     ", " | ", "| {1} |"),
    "an engine's": grid(" '\"-=", " ", "{0:2}|{1} |   tiles: A B"),
    "an engine's, trimmed": "\n".join(map(str.rstrip, HEADED.split("\n"))),
    "tiles beside a row": HEADED.replace("Z\n", "Z    J\n").replace("U\n", "U  A A B C\n"),
    "spaces between bars": grid("     ", " ", "| {1} |"),
    "spaces after numbers": grid("     ", " ", "{0:2} {1}"),
    "close spaces after numbers": grid("     ", "", "{0:2} {1}"),
    "close headings": "   ABCDEFGHIJKLMNO\n" + grid("     ", "", "{0:2} {1}").replace("S  ", "S"),
    "one line": "".join(BOARD.rows),
    "one line of cells": ",".join(tile for row in CELLS for tile in row) + "\n",
    "a Python dict": str({"board": CELLS, "over": False}),
    "spaces": grid("     "),
    "plus signs": grid("+++++"),
    "plus signs in a frame": f"+{'-' * 13}+\n" + grid("+++-=", " "),
    "box lines": f"├{'───┼' * 14}───┤\n".join(grid("     ", " │ ", "│ {1} │").splitlines(True)),
    "box lines and numbers": grid("     ", "│", "{0:2}║{1}║"),
    "a delimiter after each cell": grid(NOTHING, ",", "{1},"),
    "empty rows below": grid(NOTHING, ",") + f"{',' * 14}\n" * 9,
    "colours": grid(DOTS, "\x1b[1;31m "),
    "JSON cells": json.dumps([[tile or None for tile in row] for row in CELLS]),
    "JSON rows": json.dumps({"scores": [1, 2], "board": BOARD.rows}, indent=1),
    "JSON in a fence": f"```json\n{json.dumps(BOARD.rows, indent=1)}\n```",
    "JSON, flat": json.dumps([tile for row in CELLS for tile in row]),
    "JSON, flat with nulls": json.dumps([tile or None for row in CELLS for tile in row]),
    "JSON with a key": json.dumps({"before": fp.Board().rows, "board": CELLS, "bag": ["A"] * 80}),
    "JSON with one board": json.dumps({"moves": ["8A PLAYINGS"] * 15, "grid": CELLS}),
    "JSON, nested": json.dumps({"before": fp.Board().rows, "board": {"rows": BOARD.rows}}),
    "Python cells": str([[tile or None for tile in row] for row in CELLS]),
    "Python rows": str(list(BOARD.rows)),
    "a Python tuple": str(BOARD.rows),
    "NumPy's str": str(np.array(CELLS)),
    "NumPy's repr": repr(np.array(CELLS)),
    "NumPy's rows": str(np.array(BOARD.rows)),
    "a shell's command": f"$ ./magpie cgp {BOARD.to_cgp()}",
    "a command with quotes": f'cgp "{BOARD.to_cgp()}" -lex CSW21',
    "CGP after a label": f"CGP: {BOARD.to_cgp()}",
    "a link above": "See https://example.org/a/b/c/d/e/f/g/h/i\n" + grid(DOTS),
    "a command": f"macondo> load cgp {BOARD.to_cgp()}",
    "CGP under a title": f"Look at this:\n`{BOARD.to_cgp()}`",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_board_is_found(form):
    assert fp.Board.parse(FORMS[form]) == BOARD


@pytest.mark.parametrize(
    "text, message",
    [
        (grid(DOTS).replace("e", "*"), "square A10: '\\*'"),
        (grid(NOTHING, ",").replace("Y", "*"), "square D8: '\\*'"),
        (grid(DOTS).replace("Y", "Ж"), "square D8: 'Ж'"),
        (grid(NOTHING, ",").replace("Y", "QU"), "square D8: 'QU'"),
        (grid(".2349").replace("9", "9.", 1).replace("..Q", ".Q"), "square E1: '2'"),
        (grid(DOTS, " ").replace("Q", "Q ."), "line 1: the row has 16"),
        (grid(DOTS).replace("Z", ""), "line 4: the row has 14"),
        (grid(DOTS) + "." * 15, "line 1 or in line 2"),
        (f"Title{',' * 14}\n{',' * 14}\n" + grid(NOTHING, ","), "line 2 or in line 3"),
        (f"{BOARD}\n{fp.Board()}", "line 3 or in line 20"),
        ("ABCDEFGHIJKLMNO\n" + grid(DOTS)[16:], "14 rows"),
        ("aardvark\nabacus\nabaft\n" * 5, "squares"),
        ("\n".join(",".join(row[1:]) for row in CELLS), "has 14 squares, but the board's have 15"),
        ('{"board": 5}', "array of rows"),
        (">ann: DINNVWY 8D WINDY +32 32", "game in GCG"),
        (f"cgp {EMPTY} / 0/0 0 -var wordsmog", "WordSmog"),
    ],
    ids=range(16),
)
def test_the_cause_is_named(text, message):
    with pytest.raises(fp.InputError, match=message):
        fp.Board.parse(text)


def sheet(cells, delimiter=","):
    return "".join(delimiter.join(row) + "\n" for row in cells)


def cells_of(board):
    return [[tile.strip(".") for tile in row] for row in board.rows]


OPENING = fp.Board().after("8D WINDY")
MIDDLE = cells_of(OPENING)
TABLES = {
    "CSV": sheet,
    "TSV": lambda cells: sheet(cells, "\t"),
    "pandas": lambda cells: sheet([str(number), *row] for number, row in enumerate(cells)),
    "Markdown": lambda cells: sheet((["", *row, ""] for row in cells), " | "),
}


@pytest.mark.parametrize("form", TABLES)
@pytest.mark.parametrize("moves", [[], ["11G WINDY"], ["A1 AT"], ["A1 AT", "16R AT"], ["11Q AT"]])
def test_a_large_board_is_not_cropped(form, moves):
    board = with_words(*moves, rules="super")
    text = TABLES[form](cells_of(board))
    assert fp.Board.parse(text) == board
    with pytest.raises(fp.InputError, match="21 by 21"):
        fp.Board.parse(text, rules="standard")


@pytest.mark.parametrize("form", TABLES)
@pytest.mark.parametrize("filler", ["", ".", "0"])
@pytest.mark.parametrize("before, after", [([], ["", "S"]), ([], ["S"]), (["."], [])])
def test_a_row_that_is_too_long_is_refused(form, filler, before, after):
    cells = [[tile or filler for tile in row] for row in MIDDLE]
    cells[7] = [*before, *cells[7], *after]
    with pytest.raises(fp.InputError, match=r"line 8: the row has 1[67] squares"):
        fp.Board.parse(TABLES[form](cells))


@pytest.mark.parametrize("form", ["CSV", "TSV", "Markdown"])
@pytest.mark.parametrize("above, left", [(1, 1), (2, 3)])
def test_a_board_with_an_empty_margin_is_not_shifted(form, above, left):
    cells = [[""] * left + row for row in [[""] * 15] * above + MIDDLE]
    with pytest.raises(fp.InputError, match="could start"):
        fp.Board.parse(TABLES[form](cells))


@pytest.mark.parametrize("form", ["CSV", "TSV", "Markdown", "pandas"])
def test_spare_cells_that_could_be_a_margin_are_refused(form):
    tables = [[[*row, ""] for row in MIDDLE], [["", *row] for row in MIDDLE]]
    if form != "pandas":
        tables.append([*MIDDLE, [""] * 15])
    for cells in tables:
        with pytest.raises(fp.InputError, match="may be a margin"):
            fp.Board.parse(TABLES[form](cells))


def test_column_letters_show_that_spare_cells_are_no_margin():
    cells = [[*row, ""] for row in [list("ABCDEFGHIJKLMNO"), *MIDDLE]]
    assert fp.Board.parse(sheet(cells)) == OPENING


@pytest.mark.parametrize("gap", ["", " "])
@pytest.mark.parametrize("padding", range(5))
@pytest.mark.parametrize("form", ["{1}{2}", "|{1}{2}{1}|", "{0:2}{1}{2}", "{0:2}|{1}{2}"])
@pytest.mark.parametrize("is_trimmed", [False, True])
def test_padding_never_moves_the_tiles(gap, padding, form, is_trimmed):
    rows = [gap.join(row.replace(".", " ")) for row in OPENING.rows]
    lines = [form.format(number, " " * padding, row) for number, row in enumerate(rows, 1)]
    try:
        assert fp.Board.parse("\n".join(map(str.rstrip, lines) if is_trimmed else lines)) == OPENING
    except fp.InputError as error:
        assert "as a dot" in str(error) and "--rules" not in str(error)


def test_a_printed_frame_of_21_columns_is_the_large_board():
    board = fp.Board(rules="super").after("11I WINDY")
    frame = pytest.importorskip("pandas").DataFrame(cells_of(board), range(1, 22))
    for columns in range(21), list("ABCDEFGHIJKLMNOPQRSTU"):
        assert fp.Board.parse(frame.set_axis(columns, axis=1).to_string()) == board


def test_a_word_with_a_capital_has_no_blank():
    text = "\n".join(OPENING.rows).replace("WINDY", "Windy")
    with pytest.raises(fp.InputError, match="in one case"):
        fp.Board.parse(text)
    assert fp.Board.parse(text.replace("Windy", "?windy")).tiles == "?indy"


@pytest.mark.parametrize("text", ["WINDY", "...WINDY\n..GALE..", "WINDY\n" * 15])
def test_short_rows_are_no_other_board(text):
    with pytest.raises(fp.InputError, match="as a dot") as refusal:
        fp.Board.parse(text)
    assert "--rules" not in str(refusal.value)


@pytest.mark.parametrize("columns", [None, list("ABCDEFGHIJKLMNO")])
@pytest.mark.parametrize("board", [BOARD, OPENING, with_words("C3 AT")], ids=range(3))
def test_a_printed_data_frame_is_read_unless_it_leaves_out_columns(board, columns):
    frame = pytest.importorskip("pandas").DataFrame(cells_of(board), columns=columns)
    dotted = frame.replace("", ".")
    for text in dotted.to_string(), frame.to_string(), frame.to_string(index=False):
        assert fp.Board.parse(text) == board
    for text in frame.to_string(max_cols=12), dotted.to_string(max_cols=12):
        with pytest.raises(fp.InputError, match="leaves out columns"):
            fp.Board.parse(text)


@pytest.mark.parametrize(
    "text, message",
    [
        ("\n".join(["CHAMPIONSHIPWIN", *OPENING.rows[1:]]), "line 1: .* may be a title"),
        ("\n".join(["Congratulations", *BOARD.rows[1:]]), "line 1: .* may be a title"),
        ("\n".join([*OPENING.rows[1:], "CHAMPIONSHIPWIN"]), "line 15: .* may be a title"),
        (grid("xxxxx"), "'x' is a tile"),
        (grid("OOOOO", ","), "'O' is a tile"),
        (grid(".dtDT"), "is a tile"),
        (grid(DOTS, "  ").replace("Z", "Z  S"), "line 4: the row has 16"),
        (TABLES["pandas"]([*MIDDLE, ["S"] * 2 + [""] * 13]), "line 16: .* has 15 rows"),
        (HEADED.replace("|", "|  ").replace("Z", "Z "), "lines up"),
        (json.dumps({"before": MIDDLE, "after": CELLS}), "'before' and 'after'"),
        (json.dumps({"bag": ["A"] * 80, "racks": ["AB", "C"]}), "no array .* board's size"),
        (json.dumps([""] * 224), "224 cells"),
        (json.dumps([{"row": 7, "col": 7, "letter": "A"}]), "objects"),
        (json.dumps([[{"letter": "A"}] * 15] * 15), "objects"),
        (grid(DOTS).replace("LAYINGS", "layings").replace("UIZ", "uiz"), "in one case"),
    ],
    ids=range(15),
)
def test_a_doubtful_board_is_refused(text, message):
    with pytest.raises(fp.InputError, match=message):
        fp.Board.parse(text)


def test_rows_that_look_like_something_else():
    board = with_words("1A OXYPHENBUTAZONE", "A1 (O)X")
    assert fp.Board.parse("\n".join(board.rows)) == board
    rules = fp.Rules(["....."] * 5)
    for rows in ["ABCDE", *["....."] * 4], ["ABCDE"] * 5, ["XXXXX"] * 5:
        board = fp.Board(rows, rules=rules)
        assert fp.Board.parse(str(board), rules=rules) == board


def test_options_are_found_around_a_quoted_position():
    for text in f'cgp "{EMPTY} AB/ 0/0 0" -lex FRA20', f"magpie -lex FRA20 cgp '{EMPTY}'":
        assert fp.Board.parse(text).rules.tile_set == fp.TileSet.named("french")


def test_capitals_are_the_blanks_if_only_they_can_be():
    with pytest.warns(fp.PuzzleWarning, match="capitals are taken for the blanks"):
        assert fp.Board.parse(grid(DOTS).swapcase()) == BOARD
    blanks = fp.Board(grid(DOTS).swapcase().split())
    assert fp.Board.parse(str(blanks)) == fp.Board.parse(blanks.to_cgp()) == blanks


@pytest.mark.parametrize(
    "options, board, tiles, bonus",
    [
        ("lex FRA20;", "standard", "french", 50),
        ("-lex OSPS49 -bb 40", "standard", "polish", 40),
        ("lex FRA20; ld dutch;", "standard", "dutch", 50),
        ("lex CSW21; bdn wordfeud; bb 35;", "wordfeud", "wordfeud", 35),
    ],
)
def test_options_name_the_rules_and_are_written_again(options, board, tiles, bonus):
    found = fp.Board.parse(f"{EMPTY} AB/ 0/0 0 {options}")
    assert found.rules == changed(fp.Rules.named(board), tile_set=tiles, bingo_bonus=bonus)
    assert fp.Board.parse(found.to_cgp()) == fp.Board.parse(str(found)) == found


def test_catalan_needs_no_brackets():
    board = fp.Board.parse(f"{EMPTY[:21]}3QUE1AnyL·L6{EMPTY[23:]} / 0/0 0 lex DISC2;")
    assert board.rows[7] == "...[QU]E.A[ny][L·L]......"
    bare = [row.replace("[", "").replace("]", "") for row in board.rows]
    assert fp.Board(bare, rules=board.rules) == board


def test_the_command_names_another_list_and_explains_exchanges(command, tmp_path):
    (tmp_path / "csw21.txt").write_text("ab\n")
    for name, is_named in ("CSW21", False), ("NWL2023", True):
        cgp = f"{EMPTY} AB/ 0/0 0 lex {name};"
        done = command("board", "moves", "-", "-d", tmp_path / "csw21.txt", stdin=cgp)
        assert (f"names the word list '{name}'" in done.err) == is_named
    assert "--vocabulary full" in command("board", "moves", "-", stdin=cgp).err
    assert "-- -QV" in command("board", "check", "empty", "-QV").err
    assert "-QV       0" in command("board", "check", "empty", "--", "-QV").out
