import pickle
import random
import re
import string
from collections import Counter
from itertools import combinations, pairwise
from statistics import median

import pytest

import fastpuzzle as fp
from fastpuzzle.books import codewords
from fastpuzzle.cipher.codeword.setting import generator, lattice, sources
from fastpuzzle.cipher.codeword.setting.lattice import make_pattern
from fastpuzzle.cipher.codeword.setting.styles import USUAL
from fastpuzzle.cli import main
from fastpuzzle.words.bundled import sensitive_words, unprintable_words

SOLVER, FAMILY = fp.CodewordSolver(), fp.Lexicon.english("family")
STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)
THEME = ["Sleigh", "tinsel", "holly", "yulelog", "carol", "candle"]


def test_a_default_fill_with_an_unprintable_word_is_dropped():
    assert "rapist" not in SOLVER.solve(fp.Codeword.generate(seed=31)).words


@pytest.mark.parametrize("size", [11, 13, 15])
def test_the_style(size):
    puzzle = fp.Codeword.generate(size, style="newspaper", seed=size)
    words = SOLVER.solve(puzzle).words
    assert puzzle == fp.Codeword.generate(size, style="newspaper", seed=size)
    assert SOLVER.count(puzzle, limit=2) == 1
    assert len(set(words)) == len(words) and all(word in FAMILY for word in words)
    assert sum(len(word) == 3 for word in words) <= len(words) / 10
    assert not [word for word in words if re.search("[^s]s$", word) and word[:-1] in FAMILY]
    assert set("".join(words)) == set(string.ascii_lowercase)


def test_no_word_starts_another():
    for seed in range(15):
        words = sorted(SOLVER.solve(fp.Codeword.generate(style="newspaper", seed=seed)).words)
        assert not [b for a, b in pairwise(words) if len(a) > 4 and b.startswith(a)]
        assert not {"edit", "edited"} <= set(words)


@pytest.mark.parametrize("grade, hints", [("easy", 3), ("medium", 3), ("hard", 2)])
def test_the_grade_is_by_familiar_words(grade, hints):
    puzzle = fp.Codeword.generate(style="newspaper", grade=grade, hints=hints, seed=1)
    assert fp.CodewordSolver(FAMILY).explain(puzzle).grade == grade


@pytest.mark.parametrize("theme", [THEME, ["yulelog"]])
def test_a_theme(theme):
    puzzle = fp.Codeword.generate(include=theme, seed=1)
    solver = fp.CodewordSolver(fp.Lexicon.english() | theme)
    placed = set(solver.solve(puzzle).words) & set(map(str.lower, theme))
    assert solver.count(puzzle, limit=2) == 1 and len(placed) >= min(3, len(theme))


@pytest.mark.parametrize(
    "options, error, message",
    [
        ({"include": "holly"}, TypeError, "list"),
        ({"include": ["ox", "a" * 14, "holly"]}, fp.InputError, "3 to 13 letters: 'ox, a+'"),
        ({"include": ["holly,ivy"]}, fp.InputError, "apart"),
        ({"include": ["café"]}, fp.InputError, "ignore_accents"),
        ({"include": ["holly"] * 1_000 + ["ivy"]}, fp.InputError, "limit"),
        ({"style": "tabloid"}, fp.InputError, "newspaper"),
    ],
)
def test_refusals(options, error, message):
    with pytest.raises(error, match=message):
        fp.Codeword.generate(seed=1, **options)


def test_only_the_usual_letters_are_used_and_shown():
    french = fp.Lexicon([word.replace("ea", "éa") for word in FAMILY] + ["pôrto"])
    puzzle = fp.Codeword.generate(lexicon=french, style="newspaper", seed=1)
    for drawn in puzzle, pickle.loads(pickle.dumps(puzzle)):
        assert ">É<" in drawn.to_svg() and "Ô" not in drawn.to_svg()
    plain = fp.Codeword.generate(lexicon=french, style="newspaper", ignore_accents=True, seed=1)
    assert "É" not in plain.to_svg()


def test_a_mixed_book(tmp_path):
    quotes, words, book = (tmp_path / name for name in ("quotes.txt", "words.txt", "book.html"))
    quotes.write_text("Nobody at the station could tell us when the last train would leave.\n")
    flags = ["--codewords", 4, "--grade", "easy,medium", "--cryptograms", quotes, "--starters", 1]
    flags += ["--blocks", 1, "--title", "<i>", "--seed", 1, "--save-words", words, "-o", book]
    assert main(["make", "book", *map(str, flags)]) == 0
    answers = [set(line.split()) for line in words.read_text().splitlines()]
    assert len(answers) == 4
    assert all(len(word) < 5 for a, b in combinations(answers, 2) for word in a & b)
    html = book.read_text("utf-8")
    assert "<i>" not in html and "medium" in html.lower()


def test_a_theme_brings_codewords_into_a_book_of_other_kinds(command, tmp_path):
    words, book = tmp_path / "words.txt", tmp_path / "book.html"
    flags = "--include", "holly", "--blocks", 1, "--grade", "easy", "--seed", 1
    assert command("make", "book", *flags, "--save-words", words, "-o", book).status == 0
    assert [line.count("holly") for line in words.read_text().splitlines()] == [1] * 6


@pytest.mark.parametrize(
    "flags, message",
    [
        ("--codewords 0 --blocks 1 --include holly", "need codewords"),
        ("--starters 1", "--cryptograms"),
        ("--grade tough --blocks 1", "tough"),
        ("--save-words book.html", "two outputs"),
        ("--save-words quotes.txt --cryptograms quotes.txt", "is an input"),
        ("--save-words no/words.txt", "no/words.txt"),
    ],
)
def test_a_book_that_is_refused_leaves_no_file(command, tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    (quotes := tmp_path / "quotes.txt").write_text("Nobody could tell us.\n")
    done = command("make", "book", *flags.split(), "-o", "book.html")
    assert done.status == 2 and message in done.err
    assert list(tmp_path.iterdir()) == [quotes] and quotes.read_text().startswith("Nobody")


@pytest.mark.parametrize("flags", ["--commonest 9000", "--vocabulary standard"])
def test_a_part_of_the_bundled_list_is_judged_by_the_whole(command, flags):
    line = f"make codeword --style newspaper --hints 0 --size 11 {flags} --seed"
    for seed in range(6):
        puzzle = fp.Codeword.parse(command(*line.split(), seed).out)
        assert SOLVER.count(puzzle, limit=2) == 1 and len(SOLVER.solve(puzzle).key) == 26


def test_a_book_takes_fewer_hints_where_a_grade_needs_that(command, tmp_path, monkeypatch):
    asked = []

    def failing_once(setter, request, *others):
        asked.append(request.hints)
        if len(asked) == 1:
            raise generator.NoSuchPuzzle
        return generator.generate(setter, request._replace(grade=None), *others)

    monkeypatch.setattr(codewords, "generate", failing_once)
    flags = "--codewords", 1, "--grade", "medium", "--seed", 1, "--include", *THEME, "a" * 20
    done = command("make", "book", *flags, "-o", tmp_path / "book.html")
    assert (done.status, asked) == (0, [3, 2]) and "of the 7 theme words: " + "a" * 20 in done.err


def test_a_files_name_is_not_enciphered(command, tmp_path):
    (quotes := tmp_path / "quotes.txt").write_text("Nobody could tell us.\n")
    assert "put -i" in command("make", "cryptogram", quotes).err


def test_leaving_out_a_word_lets_in_no_unprintable_one(command, tmp_path):
    (tmp_path / "out.txt").write_text("qua\n")
    flags = "--exclude", tmp_path / "out.txt", "--seed", 0, "--count", 60
    texts = command("make", "codeword", *flags).out.split("\n\n")
    puzzles = list(map(fp.Codeword.parse, texts))
    words = {word for puzzle in puzzles for word in SOLVER.solve(puzzle).words}
    assert len(texts) == 60 and words.isdisjoint(["qua", *unprintable_words(), *sensitive_words()])
    assert {(SOLVER.count(p, limit=2), len(SOLVER.solve(p).key)) for p in puzzles} == {(1, 26)}


@pytest.fixture(scope="module")
def newspapers():
    return [fp.Codeword.generate(style="newspaper", seed=seed) for seed in range(40)]


def test_an_editor_would_strike_no_word(newspapers):
    struck = {"urinate", "leukemia", "enema", "ghetto", "racist", "gunman", "opium", "murdered"}
    assert struck <= set(sensitive_words())
    words = {word for puzzle in newspapers for word in SOLVER.solve(puzzle).words}
    assert words.isdisjoint(sensitive_words())
    assert not fp.Lexicon.english(offensive=False) & ["mammy", "gipsy", "faggoting"]


def test_a_theme_word_is_never_struck():
    assert "murder" in SOLVER.solve(fp.Codeword.generate(include=["murder"], seed=1)).words


def test_the_commoner_long_words_are_favoured(newspapers):
    shares = dict(zip(FAMILY, FAMILY.frequencies, strict=True))
    long_words = [word for word in FAMILY if len(word) > 5 and not word.endswith("s")]
    used = [w for puzzle in newspapers for w in SOLVER.solve(puzzle).words if len(w) > 5]
    assert median(map(shares.get, used)) > 1.2 * median(map(shares.get, long_words))


def test_a_pattern_is_connected():
    def reached(white):
        seen = {min(white)}
        for _ in white:
            seen |= {(r + a, c + b) for r, c in seen for a, b in STEPS} & white
        return seen

    rng = random.Random(0).random
    patterns = (make_pattern(9, range(3, 6), rng, USUAL.pattern_rules) for _ in range(3_000))
    for pattern in filter(None, patterns):
        white = {(r, c) for r in range(9) for c in range(9) if pattern[r][c]}
        assert reached(white) == white
    parted = [[1, 1, 1, 0, 1, 1, 1] if r % 2 == 0 else [1, 0, 1, 0, 1, 0, 1] for r in range(7)]
    loose = USUAL.pattern_rules._replace(most_short_words=1)
    assert not lattice._is_good(parted, range(3, 8), loose)


@pytest.mark.parametrize("style", [None, "newspaper"])
def test_no_starter_of_a_hard_puzzle_shows_only_once(style):
    for seed in range(3):
        puzzle = fp.Codeword.generate(style=style, grade="hard", hints=2, seed=seed)
        squares = Counter(number for row in puzzle.grid for number in row)
        assert len(puzzle.hints) == 2 and min(map(squares.get, puzzle.hints)) > 1


@pytest.mark.parametrize("style", [None, "newspaper"])
@pytest.mark.parametrize("words", [3, 300])
def test_a_list_that_is_too_small(style, words):
    with pytest.raises(fp.InputError, match="larger word list"):
        fp.Codeword.generate(lexicon=fp.Lexicon(FAMILY[::97][:words]), style=style, seed=1)


@pytest.mark.parametrize(
    "size, theme",
    [
        (13, ["holly", "sleigh", "tinsel", "constellation"]),
        (13, ["christmas", "mistletoe", "snowflake"]),
        (9, ["christmas", "holly", "star"]),
    ],
)
def test_long_theme_words_are_placed(size, theme):
    solver = fp.CodewordSolver(fp.Lexicon.english() | theme)
    puzzles = [fp.Codeword.generate(size, include=theme, seed=seed) for seed in (1, 2)]
    for puzzle in puzzles:
        assert len(set(theme) & set(solver.solve(puzzle).words)) >= 3
    assert len({str([list(map(bool, row)) for row in puzzle.grid]) for puzzle in puzzles}) == 2


@pytest.mark.parametrize("grade", [None, "hard"])
def test_no_grid_from_a_users_list_has_an_offensive_word(monkeypatch, grade):
    lexicon = fp.Lexicon(list(fp.Lexicon.english("common")))
    solver = fp.CodewordSolver(lexicon)

    def words_of(**options):
        puzzle = fp.Codeword.generate(9, lexicon=lexicon, grade=grade, hints=2, **options)
        return solver.solve(puzzle).words

    first, second = words_of(seed=1), words_of(seed=2)
    slur = min(set(first) - set(second))
    monkeypatch.setattr(sources, "offensive_words", lambda: [slur])
    assert slur not in words_of(seed=1) and words_of(seed=2) == second
