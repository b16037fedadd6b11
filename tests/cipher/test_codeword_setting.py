import json
import re
import string
from html.parser import HTMLParser
from xml.etree import ElementTree

import fuzz_targets
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.cipher.codeword.engine.keys import KeyFinder
from fastpuzzle.cipher.codeword.setting._filler import Filler, WordBank
from fastpuzzle.runtime._watch import Watch

SOLVER = fp.CodewordSolver()
TITLE = "<b>Tom & 'Jerry'</b> é"


@given(st.sets(st.text("abc", min_size=3, max_size=3), min_size=1, max_size=4), st.integers(0, 99))
def test_the_filler_finds_a_fill_just_when_there_is_one(words, seed):
    """With four words at most, it tries every one in each slot."""
    fills = {(a, b, c) for a in words for b in words - {a} for c in words - {a, b}}
    fills = {(top, left, right) for top, left, right in fills if top[::2] == left[0] + right[0]}
    finder = KeyFinder(fp.Lexicon(words))
    filler = Filler(
        WordBank(finder.words, len(finder.letters)), [(0, 1, 3), (0, 3, 3), (2, 3, 3)], seed
    )
    codes = filler.fill(False, 1_000, Watch())
    assert bool(codes) == bool(fills)
    if codes:
        lines = codes[:3], codes[0:9:3], codes[2:9:3]
        assert tuple("".join(finder.letters[code] for code in line) for line in lines) in fills


def test_the_first_long_words_can_be_favoured():
    bank = WordBank(KeyFinder(fp.Lexicon(["aaaaab", "baaaaa"])).words, 2)

    def seconds_chosen(favours_first):
        fillers = (Filler(bank, [(0, 1, 6)], seed, favours_first) for seed in range(1_000))
        return sum(filler.fill(False, 9, Watch())[0] for filler in fillers)

    assert 0 < seconds_chosen(True) < 0.6 * seconds_chosen(False)


@pytest.mark.parametrize("size, grade", [(11, "easy"), (13, "medium"), (13, "hard"), (21, None)])
def test_a_generated_puzzle_keeps_its_promises(size, grade):
    puzzle = fp.Codeword.generate(size, grade=grade, seed=size)
    solution, common = SOLVER.solve(puzzle), fp.Lexicon.english("common", offensive=False)
    assert sorted(solution.key.values()) == list(string.ascii_lowercase)
    assert len(set(solution.words)) == len(solution.words)
    assert all(word in common for word in solution.words)
    assert (SOLVER.count(puzzle), len(puzzle.hints)) == (1, 3)
    assert grade in (None, SOLVER.explain(puzzle).grade)
    white = [bool(number) for row in puzzle.grid for number in row]
    assert white == white[::-1] and len(white) == size**2
    assert fp.Codeword.parse(str(puzzle)) == puzzle


@pytest.mark.parametrize("options", [{"size": 12}, {"size": 23}, {"hints": 26}, {"grade": "vile"}])
def test_a_request_that_cannot_be_met(options):
    with pytest.raises(fp.InputError):
        fp.Codeword.generate(**options)


def test_from_letters():
    puzzle = fp.Codeword.from_letters(["PUZZLE", "#####G", "#####G", "#####S"], hints=6, seed=0)
    assert [solution.words for solution in SOLVER.solutions(puzzle)] == [("puzzle", "eggs")]


@pytest.mark.parametrize("form", ["ipuz", "jpz"])
def test_other_programs_read_what_is_written(tmp_path, form):
    pypuz, puzzle = pytest.importorskip("pypuz"), fp.Codeword.generate(9, seed=1)
    path, key = tmp_path / f"puzzle.{form}", SOLVER.solve(puzzle).key
    text = getattr(SOLVER.solve(puzzle), f"to_{form}")(title=TITLE)
    path.write_text(text, encoding="utf-8")
    assert fp.Codeword.from_file(path) == puzzle
    theirs = getattr(pypuz.Puzzle(), f"from{'IPuz' if form == 'ipuz' else 'JPZ'}")(str(path))
    letters = {(c.y, c.x): c.solution.lower() for c in theirs.grid.cells if not c.isBlock}
    rows = enumerate(puzzle.grid)
    assert letters == {(r, c): key[n] for r, row in rows for c, n in enumerate(row) if n}
    if form == "ipuz":
        assert pytest.importorskip("ipuz").read(text) == json.loads(text)


def test_a_zipped_jpz_and_one_with_entities(tmp_path):
    text, path = fuzz_targets.SOLVED.to_jpz(), tmp_path / "puzzle.jpz"
    path.write_bytes(fuzz_targets.zipped(text, "puzzle.xml"))
    assert fp.Codeword.from_file(path) == fuzz_targets.GRID
    path.write_text(text.replace("?>", '?><!DOCTYPE a [<!ENTITY b "c">]>', 1))
    with pytest.raises(fp.InputError, match="entit"):
        fp.Codeword.from_file(path)


def test_a_title_stays_text(command, tmp_path):
    solved = fuzz_targets.SOLVED
    for text in solved.to_svg(title=TITLE), solved.to_jpz(title=TITLE):
        assert TITLE in ElementTree.fromstring(text).itertext()
    for kind in ["codeword"], ["blocks"], ["cryptogram", "Where there is a <b>will</b>"]:
        assert not command("make", *kind, "--title", TITLE, "-o", tmp_path / "book.html").status
        book, texts, parser = (tmp_path / "book.html").read_text("utf-8"), [], HTMLParser()
        parser.handle_data = texts.append
        parser.feed(book)
        assert TITLE in texts and not re.search("(?i)<b>", book)


def test_make_reports_its_seed_and_its_text_can_be_solved(command):
    made = command("make", "codeword")
    (seed,) = re.findall(r"--seed (\d+)", made.err)
    assert command("make", "codeword", "--seed", seed).out == made.out
    assert "unique" in command("codeword", "-", stdin=made.out).out


def test_an_ipuz_title_is_html():
    assert json.loads(fuzz_targets.SOLVED.to_ipuz(title="<b> & c"))["title"] == "&lt;b&gt; &amp; c"


@pytest.mark.parametrize("style", [{"barred": "R"}, "wall"])
def test_bars_are_refused(style):
    ipuz = json.loads(fuzz_targets.SOLVED.to_ipuz()) | {"styles": {"wall": {"barred": "T"}}}
    ipuz["puzzle"][0][1] = {"cell": 2, "style": style}
    jpz = fuzz_targets.SOLVED.to_jpz().replace('number="2"', 'number="2" right-bar="true"')
    for text in json.dumps(ipuz), jpz:
        with pytest.raises(fp.InputError, match="bars"):
            fp.Codeword.parse(text)


def test_given_letters_as_other_programs_save_them():
    jpz = fuzz_targets.SOLVED.to_jpz().replace('number="2"', 'number="2" type="clue"')
    assert fp.Codeword.parse(jpz).hints == {1: "t", 2: "e"}
    ipuz = json.loads(fuzz_targets.SOLVED.to_ipuz()) | {"saved": [["T", "E", 0], ["#", "#", "T"]]}
    with pytest.warns(fp.PuzzleWarning, match="'2=E'"):
        assert fp.Codeword.parse(json.dumps(ipuz)).hints == {1: "t"}


def test_the_limit_on_tags():
    with pytest.raises(fp.InputError, match="500,000 tags"):
        fp.Codeword.parse("<a>" * 500_001)
