"""Reads each puzzle back from the printed page, solves it, and compares with the printed answer."""

import errno
import html
import os
import re
from collections import Counter
from itertools import combinations
from xml.etree import ElementTree

import pytest

import fastpuzzle as fp
from fastpuzzle import cli
from fastpuzzle.text import svg

THEME = ["sleigh", "tinsel", "holly", "carol", "candle", "wreath", "mistletoe", "chimney", "yule"]
GRADES = ["easy", "medium", "hard", "easy"]
QUOTATIONS = [
    "Nobody at the station could tell us when the last train would leave.",
    "The garden behind the old house was full of apples & pears in the autumn.",
]
SECTION = re.compile(r"(?s)<section[^>]*>.*?<h2>(.*?)</h2>(.*?)</section>")


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    (folder / "theme.txt").write_text("\n".join(THEME))
    (folder / "quotes.txt").write_text("\n".join(QUOTATIONS))
    flags = ["--codewords", 4, "--include", folder / "theme.txt", "--blocks", 2, "--seed", 3]
    flags += ["--cryptograms", folder / "quotes.txt", "--starters", 2, "-o", folder / "book.html"]
    assert cli.main(["make", "book", *map(str, flags)]) == 0
    return (folder / "book.html").read_text("utf-8")


@pytest.fixture(scope="module")
def sections(book):
    """Each puzzle's heading, with its part of the page and its answer's."""
    puzzles, answers = map(SECTION.findall, book.split("<h1>Answers</h1>"))
    assert [heading.split(" (")[0] for heading, _ in puzzles] == [name for name, _ in answers]
    return {
        name: (shown, answer) for (name, shown), (_, answer) in zip(puzzles, answers, strict=True)
    }


def picture(section):
    return ElementTree.fromstring(re.search(r"(?s)<svg.*</svg>", section)[0])


def texts(section):
    """The place, the size and the content of each text of a picture."""
    found = picture(section).findall("{*}text")
    return [
        (*(float(text.get(key)) for key in ("x", "y", "font-size")), text.text) for text in found
    ]


def read_codeword(section):
    """The numbers, the letters by square, and the tinted squares."""
    grid = [[0] * 13 for _ in range(13)]
    letters = {}
    for x, y, _, text in texts(section):
        row, column = int((y - 10) // 40), int((x - 10) // 40)
        if row < 13 and text.isdigit():
            grid[row][column] = int(text)
        elif row < 13:
            letters[row, column] = text.lower()
    tinted = [r for r in picture(section).findall("{*}rect") if r.get("fill") == svg.TINT]
    return grid, letters, {(int(r.get("y")) // 40, int(r.get("x")) // 40) for r in tinted}


def printed_codeword(section):
    grid, letters, _ = read_codeword(section)
    hints = {grid[row][column]: letter for (row, column), letter in letters.items()}
    return fp.Codeword.from_grid(grid, hints=hints)


def test_each_kind_counts_from_one_on_numbered_pages(book, sections):
    codewords = [f"Codeword {number} ({grade})" for number, grade in enumerate(GRADES, 1)]
    others = ["Cryptogram 1", "Cryptogram 2", "Block puzzle 1", "Block puzzle 2"]
    assert list(sections) == codewords + others
    assert "content: counter(page)" in book


@pytest.mark.parametrize("number, grade", list(enumerate(GRADES, 1)))
def test_a_codeword_has_its_answer_and_its_grade(sections, number, grade):
    shown, answer = sections[f"Codeword {number} ({grade})"]
    puzzle = printed_codeword(shown)
    [solution] = fp.CodewordSolver(fp.Lexicon.english() | THEME).solutions(puzzle)
    grid, letters, tinted = read_codeword(answer)
    white = {(r, c): n for r, row in enumerate(puzzle.grid) for c, n in enumerate(row) if n}
    assert tuple(map(tuple, grid)) == puzzle.grid
    assert letters == {square: solution.key[n] for square, n in white.items()}
    assert fp.CodewordSolver(fp.Lexicon.english("family") | THEME).explain(puzzle).grade == grade
    assert len(puzzle.hints) == (2 if grade == "hard" else 3)
    if grade == "hard":
        assert min(map(Counter(white.values()).get, puzzle.hints)) >= 3
    placed = sorted(set(solution.words).intersection(THEME))
    assert len(placed) >= 3 and f"Theme words, tinted: {', '.join(placed)}<" in answer
    marked = {letters[square] for square in tinted}
    assert marked == set("".join(placed)) - set(puzzle.hints.values())


def test_the_codewords_differ_and_share_out_the_theme(sections):
    solver = fp.CodewordSolver(fp.Lexicon.english() | THEME)
    puzzles = [printed_codeword(shown) for name, (shown, _) in sections.items() if "(" in name]
    words = [solver.solve(puzzle).words for puzzle in puzzles]
    assert all(len(set(own)) == len(own) for own in words)
    for one, other in combinations(map(set, words), 2):
        assert all(len(word) < 5 or word in THEME for word in one & other)
    assert len({str([list(map(bool, row)) for row in puzzle.grid]) for puzzle in puzzles}) == 4
    uses = Counter(word for own in words for word in own if word in THEME)
    assert set(uses) == set(THEME) and max(uses.values()) <= 2


@pytest.mark.parametrize("number, quotation", list(enumerate(QUOTATIONS, 1)))
def test_a_cryptogram_has_its_answer_its_clues_and_an_alphabet(sections, number, quotation):
    shown, answer = sections[f"Cryptogram {number}"]
    signs = {(int(y // 54), int(x // 20)): t for x, y, size, t in texts(shown) if size == 15}
    rows = range(max(row for row, _ in signs) + 1)
    text = " ".join("".join(signs.get((r, c), " ") for c in range(31)).strip() for r in rows)
    clues = {signs[int(y // 54), int(x // 20)]: t for x, y, size, t in texts(shown) if size == 17}
    assert text != quotation.upper() and len(clues) == 2
    assert all(
        plain == clues.get(sign, plain) for sign, plain in zip(text, quotation.upper(), strict=True)
    )
    assert fp.CryptogramSolver().solve(text, hints=clues).text == quotation.upper()
    assert html.unescape(re.search("<p>(.*)</p>", answer)[1]) == quotation
    strip = [(x, text) for x, _, size, text in texts(shown) if size < 15]
    assert "".join(text for _, text in strip) == "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    written = {dict(strip)[x]: text for x, _, size, text in texts(shown) if 15 < size < 17}
    assert written == clues


def read_blocks(section):
    cells = sorted((y, x, text) for x, y, size, text in texts(section) if size == 20)
    return [[text for _, _, text in cells[start : start + 10]] for start in range(0, 100, 10)]


@pytest.mark.parametrize("number", [1, 2])
def test_a_block_puzzle_has_its_answer(sections, number):
    shown, answer = sections[f"Block puzzle {number}"]
    asked = int(re.search(r"Turn exactly (\d+)", shown)[1])
    [solution] = fp.BlockPuzzle(read_blocks(shown)).solutions(rotated=asked)
    assert list(map(list, solution.grid)) == read_blocks(answer) != read_blocks(shown)


def test_the_grade_of_one_codeword(command):
    for grade in "easy", "medium":
        text = command("make", "codeword", "--grade", grade, "--seed", 1).out
        assert fp.CodewordSolver().explain(fp.Codeword.parse(text)).grade == grade


def test_the_clues_of_a_cryptogram_in_text(command):
    text = command("make", "cryptogram", QUOTATIONS[0], "--starters", 3, "--seed", 1).out
    ciphertext, clues = text.upper().split("\nCLUES: ")
    key = dict(zip(ciphertext, QUOTATIONS[0].upper(), strict=True))
    assert [key[sign] == letter for sign, letter in re.findall("(.)=(.)", clues)] == [True] * 3


def test_a_cryptogram_keeps_the_letters_of_its_language(command, tmp_path):
    def made(text, *flags):
        return command("make", "cryptogram", text, "--seed", 1, *flags)

    assert made("One año").out == fp.encipher("One año", seed=1) + "\n"
    assert made("One café").out == fp.encipher("One cafe", seed=1) + "\n"
    (tmp_path / "es.txt").write_text("el\naño\npasado\nllegamos\ntarde\n", "utf-8")
    spanish = "el año pasado llegamos tarde"
    assert "unfair" in made(spanish).err and not made(spanish, "-d", tmp_path / "es.txt").err


def test_a_book_that_runs_out_of_time(command, tmp_path):
    done = command("make", "book", "--timeout", 0, "--seed", 1, "-o", tmp_path / "book.html")
    assert done.status == 3 and done.err.startswith("fastpuzzle: The search did not finish")


def test_a_missing_folder_or_theme_costs_no_work(command, tmp_path):
    done = command("make", "codeword", "--timeout", 0, "-o", tmp_path / "no" / "book.html")
    assert done.status == 2 and "No such file" in done.err
    done = command("make", "codeword", "--include", "missing.txt")
    assert done.status == 2 and "missing.txt: No such file" in done.err
    done = command("make", "codeword", "--include", "MISSING.TXT")
    assert done.status == 2 and "MISSING.TXT: No such file" in done.err


def test_an_output_never_replaces_the_theme(command, tmp_path):
    theme = tmp_path / "theme.txt"
    theme.write_text("holly\nsleigh\ntinsel\n")
    done = command("make", "codeword", "--include", theme, "--seed", 1, "-o", theme)
    assert done.status == 2 and "is an input" in done.err
    assert theme.read_text() == "holly\nsleigh\ntinsel\n"


def test_a_book_of_cryptograms_names_the_flags_that_it_ignores(command, tmp_path):
    (tmp_path / "quotes.txt").write_text(QUOTATIONS[0])
    flags = ["--cryptograms", tmp_path / "quotes.txt", "--no-offensive", "--ignore-accents"]
    done = command("make", "book", *flags, "--seed", 1, "-o", tmp_path / "book.html")
    assert re.findall(r"(\S+) has no effect", done.err) == ["--ignore-accents", "--no-offensive"]


def test_a_cryptogram_has_as_many_starters_as_are_asked_for(command):
    text = command("make", "cryptogram", "The cat sat on the mat", "--starters", 9, "--seed", 1).out
    assert sorted(re.findall("=(.)", text)) == sorted(set("THECATSATONTHEMAT"))


def test_a_file_of_theme_words_needs_no_dot(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "theme").write_text("holly\nsleigh\ntinsel\n")
    (tmp_path / "holly").mkdir()
    puzzle = command("make", "codeword", "--include", "theme", "holly", "--seed", 1).out
    words = fp.CodewordSolver().solve(fp.Codeword.parse(puzzle)).words
    assert {"holly", "sleigh", "tinsel"} <= set(words)


def test_a_full_disk_leaves_the_book_and_its_words_as_they_were(command, tmp_path, monkeypatch):
    def fsync(descriptor):
        if os.fstat(descriptor).st_size > 1_000:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    book, words = tmp_path / "book.html", tmp_path / "words.txt"
    book.write_text("old"), words.write_text("old")
    done = command("make", "book", "--codewords", 1, "--seed", 1, "-o", book, "--save-words", words)
    assert done.status == 2 and "book.html: No space" in done.err
    assert book.read_text() == words.read_text() == "old"
