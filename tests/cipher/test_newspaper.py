import pickle
import re
import string
from itertools import combinations, pairwise

import pytest

import fastpuzzle as fp
from fastpuzzle.cipher.codeword.setting import generator
from fastpuzzle.cli import main
from fastpuzzle.words.lexicon import unprintable_words

SOLVER, FAMILY = fp.CodewordSolver(), fp.Lexicon.english("family")
THEME = ["Sleigh", "tinsel", "holly", "yulelog", "carol", "candle"]


def test_a_default_fill_with_an_unprintable_word_is_dropped():
    assert "rapist" not in SOLVER.solve(fp.Codeword.generate(seed=31)).words


@pytest.mark.parametrize("size", [9, 13, 15])
def test_the_style(size):
    puzzle = fp.Codeword.generate(size, style="newspaper", seed=size)
    words = SOLVER.solve(puzzle).words
    assert puzzle == fp.Codeword.generate(size, style="newspaper", seed=size)
    assert SOLVER.count(puzzle, limit=2) == 1
    assert len(set(words)) == len(words) and all(word in FAMILY for word in words)
    assert sum(len(word) == 3 for word in words) <= len(words) / 10
    assert not [word for word in words if re.search("[^s]s$", word) and word[:-1] in FAMILY]
    assert size == 9 or set("".join(words)) == set(string.ascii_lowercase)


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
    generate, asked = generator.generate, []

    def failing_once(source, size, hints, _grade, *others):
        asked.append(hints)
        if len(asked) == 1:
            raise generator.NoSuchPuzzle
        return generate(source, size, hints, None, *others)

    monkeypatch.setattr(generator, "generate", failing_once)
    flags = "--codewords", 1, "--grade", "hard", "--seed", 1, "--include", *THEME, "a" * 20
    done = command("make", "book", *flags, "-o", tmp_path / "book.html")
    assert (done.status, asked) == (0, [2, 1]) and "of the 7 theme words" in done.err


def test_a_files_name_is_not_enciphered(command, tmp_path):
    (quotes := tmp_path / "quotes.txt").write_text("Nobody could tell us.\n")
    assert "put -i" in command("make", "cryptogram", quotes).err


def test_leaving_out_a_word_lets_in_no_unprintable_one(command, tmp_path):
    (tmp_path / "out.txt").write_text("qua\n")
    flags = "--exclude", tmp_path / "out.txt", "--seed", 0, "--count", 60
    texts = command("make", "codeword", *flags).out.split("\n\n")
    solver = fp.CodewordSolver(fp.Lexicon.english("common", offensive=False) - ["qua"])
    words = {w for text in texts for w in solver.solve(fp.Codeword.parse(text)).words}
    assert len(texts) == 60 and words.isdisjoint(unprintable_words())
