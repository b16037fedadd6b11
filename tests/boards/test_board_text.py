import json
import sys
from xml.etree import ElementTree

import pytest
from board_samples import with_words

import fastpuzzle as fp

BOARD = fp.Board().after("8D WINDY").after("E8 (I)dEA")
ROWS, CGP = list(BOARD.rows), "15/15/15/15/15/15/15/3WINDY7/4d10/4E10/4A10/15/15/15/15"
LETTERS = "ABCDEFGHIJKLMNO"
SOLVER = fp.BoardSolver(fp.Lexicon(["windy", "idea", "gale", "aw", "li", "en", "javelin", "pizza"]))
GALE = fp.Board().after("8D WINDY").after("7C GALE")


def lines(form, gap="", empty="."):
    rows = (gap.join(row).replace(".", empty) for row in ROWS)
    return "".join(form.format(number, row) for number, row in enumerate(rows, 1))


@pytest.mark.parametrize(
    "text",
    [
        str(BOARD),
        BOARD.to_cgp(),
        CGP,
        f"cgp {CGP} ADEEGIL/ 0/32 0 lex NWL2023;\n",
        "# Monday\n\n" + lines("{1}\r\n"),
        lines("{1}\n", " ", "-"),
        lines("{1}\n", "", "_").replace("d", "?D"),
        lines("{1}\n", ",", ""),
        lines("{1}\n", "\t", ""),
        lines('"{1}"\n', '";"', ""),
        f",{','.join(LETTERS)}\n" + lines("{0},{1}\n", ",", ""),
        f"{LETTERS.lower()}\n" + lines("{1}\n"),
        f"   {' '.join(LETTERS)}\n   {'-' * 30}\n" + lines("{0:2}|{1}|\n", " ") + "-" * 30,
        lines("{0:2} {1} {0}\n", " "),
        lines("{0}. {1}\n", " "),
        "+---+\n" + lines("|{1}|\n") + "└───┘",
        lines("{0:2}|{1} | a remark\n", " ", " ").replace("| ", "|=", 1),
        lines("{1}\n", ",", "") + ",,,\n",
    ],
    ids=range(18),
)
def test_boards_as_people_write_them(text):
    assert fp.Board.parse(text) == BOARD


def test_small_letters_are_blanks_only_beside_capitals():
    assert fp.Board.parse(lines("{1}\n").lower()).tiles == "windydea"
    blanks = fp.Board().after("8H ?a?t")
    assert (blanks.rows[7], blanks.tiles) == (".......at......", "??")
    assert (
        fp.Board.parse(str(blanks))
        == fp.Board.parse(blanks.to_cgp())
        == fp.Board(blanks.rows)
        == blanks
    )


@pytest.mark.parametrize(
    "tiles, move, row",
    [
        ("spanish", "8A OCHOch", "O[CH]O[ch]"),
        ("catalan", "8A COL·LA", "CO[L·L]A"),
        ("hebrew", "8A של?ום", "של?ומ"),
        ("turkish", "8A İIıi", "İIıi"),
        ("german", "8A MAẞ", "MASS"),
        ("french", "8A E\u0301TÉ", "ETE"),
    ],
)
def test_other_tiles(tiles, move, row):
    board = with_words(move, rules=fp.Rules.named("standard", tile_set=tiles))
    assert board.rows[7].rstrip(".") == row
    assert fp.Board.parse(str(board)) == fp.Board.parse(board.to_cgp()) == board


@pytest.mark.parametrize("name", ["standard", "super", "words-with-friends", "wordfeud"])
def test_bundled_rules_are_named_in_text(name):
    board = fp.Board(rules=name)
    assert fp.Board.parse(str(board)).rules == fp.Board.parse(board.to_cgp()).rules == board.rules
    assert board.rules.premiums == tuple(map("".join, zip(*board.rules.premiums, strict=True)))


@pytest.mark.parametrize(
    "text",
    [
        '"# rules: wordfeud, tile set: french",,\n' + lines("{1}\n", ",", ""),
        f"#\xa0rules:\xa0wordfeud\n# tile_set: french\n{CGP}",
        f"{CGP} ld french; bdn wordfeud;",
    ],
    ids=range(3),
)
def test_rules_are_found_wherever_they_are_named(text):
    rules = fp.Board.parse(text).rules
    assert rules.premiums == fp.Rules.named("wordfeud").premiums
    assert rules.tile_set == fp.TileSet.named("wordfeud-french")


def test_what_a_command_does_not_use_is_named(command, tmp_path):
    cgp = f"{CGP} AB/ 0/0 0 ld french;"
    assert "french" in command("board", "moves", "-", "--rules", "standard", stdin=cgp).out
    (tmp_path / "own.toml").write_text(f"premiums = {['.' * 15] * 15}")
    done = command("board", "moves", "-", "--rules", tmp_path / "own.toml", stdin=cgp)
    assert done.status == 2 and "--tile-set" in done.err
    assert "--seen" in command("board", "replies", "-", stdin=cgp).err
    assert "more blanks" in command("board", "check", "empty", "8D Windy").err


def test_custom_rules_are_never_lost():
    board = fp.Board(["A.."], rules=fp.Rules(["T.."]))
    for text in str(board), board.to_cgp():
        assert fp.Board.parse(text, rules=board.rules) == board
        with pytest.raises(fp.InputError, match="rules="):
            fp.Board.parse(text)
    assert fp.Board.parse("/".join(["21"] * 21)).rules == fp.Rules.named("super")
    assert fp.Board.parse(f"{CGP} / 0/0 0 bb 35;").rules.bingo_bonus == 35


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "no board"),
        ("\n".join(ROWS[1:]), "14 rows"),
        ("\n".join([*ROWS[:2], "..", *ROWS[3:]]), "line 3: the row has 2 squares"),
        (CGP.replace("W", "Ж"), "square D8: 'Ж' is not a tile"),
        (CGP.replace("15", "9" * 5_000, 1), "row 1.*limit"),
        (f"{CGP} / 0/0 0 ld klingon;", "klingon"),
        (str(BOARD).replace(" 9 ", "19 "), "line 11: this is row 9"),
        ("." * 70_000, "limit"),
    ],
    ids=range(8),
)
def test_bad_boards(text, message):
    with pytest.raises(fp.InputError, match=message):
        fp.Board.parse(text)


def test_a_rules_file(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text(
        'premiums = """\nT .\n. d\n"""\nstart = "B1"\nrack_size = 2\n'
        "[tile_set.tiles]\nñ = [3, 1]\n",
        "utf-8",
    )
    tiles = fp.TileSet({"ñ": (3, 1)})
    assert fp.Rules.from_file(path) == fp.Rules(
        ["T.", ".d"], tile_set=tiles, rack_size=2, start="B1"
    )
    for text, message in [
        ('premiums = [".."]', "even side"),
        ('premiums = [".x."]', "'x' in row 1"),
        ('premiums = ["...", ".", "..."]', "Row 2"),
        ('premiums = ["."]\nrack_size = "7"', "rack_size"),
        ('premiums = ["."]\nbonus = 1', "'bonus'"),
        (f'premiums = ["{"." * 27}"]', "limit"),
    ]:
        path.write_text(text)
        with pytest.raises(fp.InputError, match=message):
            fp.Rules.from_file(path)


@pytest.mark.parametrize("text", ["E3 JAVE..N", "E3 JAVE(LI)N", "e3 javelin", " E3  JAVELIN "])
def test_a_move_as_people_type_it(text):
    move = SOLVER.check(GALE, text, rack="aejnosv")
    assert (str(move), move.score, move.tiles, move.leave) == ("E3 JAVE(LI)N", 34, "javen", "os")


def test_a_word_in_small_letters_gets_its_blanks_where_they_lose_least():
    assert SOLVER.check(fp.Board(), "8H pizza", rack="piza?").spelling == "PIzZA"
    for premiums, spelling in ("..t....", "PIZzA"), ("...t...", "PIzZA"):
        board = fp.Board(rules=fp.Rules([premiums]))
        move = SOLVER.check(board, "1A pizza", rack="piza?")
        assert (move.spelling, move.score) == (spelling, 35)
    assert SOLVER.check(fp.Board().after("8D WINDY"), "7C GALE").cross_words == ("aw", "li", "en")


@pytest.mark.parametrize(
    "text, rack, message",
    [
        ("JAVELIN", None, "first square"),
        ("8L JAVELIN", None, "3 squares off the board"),
        ("1A IDEA", None, "not joined"),
        ("8D WINDS", None, "puts S on H8, which has Y"),
        ("8D WINDY", None, "lays no tile"),
        ("E3 JA.ELIN", None, "E5, which is empty"),
        ("9D ZA", None, "'za', 'awz', 'lia'"),
        ("E3 JAVELIN", "aenv?", "lacks 'j'. Write a blank"),
        ("9A ABCDEFGH", None, "lays 8 tiles"),
        ("-QV", "uv", "lacks 'q'"),
    ],
)
def test_an_illegal_move_is_explained(text, rack, message):
    with pytest.raises(fp.InputError, match=message):
        SOLVER.check(GALE, text, rack=rack)


def test_the_first_move_covers_the_start():
    with pytest.raises(fp.InputError, match="must cover H8"):
        SOLVER.check(fp.Board(), "7H IDEA")


def test_an_exchange():
    move = SOLVER.check(GALE, "-v?q", rack="qvs?")
    assert (str(move), move.word, move.square, move.leave) == ("-QV?", None, None, "s")
    assert GALE.after(move) == GALE and move in SOLVER.moves(GALE, "qv?", exchanges=True)


def test_a_title_stays_text():
    texts = list(ElementTree.fromstring(BOARD.to_svg(title="<b>&", move="7C GALE")).itertext())
    assert "<b>&" in texts and texts.count("G") == 2 and "3W" in texts


def test_the_commands(command, tmp_path):
    (tmp_path / "words").write_text("javelin\ngale\n")
    words, cgp = ("-d", tmp_path / "words"), GALE.to_cgp().replace(" / ", " AEJNOSV/ ")
    done = command("board", "moves", "-", *words, "--svg", tmp_path / "b.svg", stdin=cgp)
    assert done.out.startswith(str(GALE)) and "E3 JAVE(LI)N     34" in done.out
    assert "E3 JAVE(LI)N, 34 points" in (tmp_path / "b.svg").read_text("utf-8")
    done = command("board", "check", "-", "E3", "javelin", *words, "--format", "json", stdin=cgp)
    assert json.loads(done.out).items() >= {"square": "E3", "leave": "os", "row": 2}.items()
    assert command("board", "moves", "empty", "zz", *words).status == 1
    assert "Give a rack" in command("board", "moves", "empty").err
    done = command("board", "replies", "empty", "--keep", "javeli", *words, "--rules", "wordfeud")
    assert "Chance of a bingo   8.163%" in done.out


def test_a_terminal_gets_colour(command, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "")
    has_colour = "\x1b[0;38;5;242;48;5;217m3W" in command("board", "moves", "empty", "ox").out
    assert has_colour == (sys.platform != "win32")
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in command("board", "moves", "empty", "ox").out
