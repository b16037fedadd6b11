"""Codewords made here from common words, and quotations from Debian's `fortunes`."""

import random
import re
import string
from functools import cache
from importlib.resources import files
from pathlib import Path

import pytest
from codeword_peers import PEERS

import fastpuzzle as fp

FORTUNES = Path("/usr/share/games/fortunes")
# None of these shelves was used to fit the solver's weights.
SHELVES = ["education", "literature", "people", "platitudes", "science", "wisdom", "work"]


@cache
def codewords():
    """Ten puzzles of 25 words without hints, each with one key."""
    rng, solver, puzzles = random.Random(0), fp.CodewordSolver(), []
    common = [word for word in fp.Lexicon.english("common") if 4 <= len(word) <= 9]
    while len(puzzles) < 10:
        key = dict(zip(string.ascii_lowercase, rng.sample(range(1, 27), 26), strict=True))
        puzzle = [[key[letter] for letter in word] for word in rng.sample(common, 25)]
        if solver.count(fp.Codeword(puzzle), limit=2) == 1:
            puzzles.append(puzzle)
    return puzzles


@pytest.mark.parametrize("name", ["fastpuzzle", *PEERS])
def test_codewords(measure, name):
    solver, puzzles = fp.CodewordSolver(), codewords()

    def count(puzzle):
        return solver.count(fp.Codeword(puzzle), limit=2)

    job = PEERS[name](fp.Lexicon.english()) if name in PEERS else count
    rounds = 1 if name in PEERS else 20
    counts = measure("codewords", name, len(puzzles), lambda: list(map(job, puzzles)), rounds)
    assert counts == [1] * len(puzzles)


def quotations(shortest, longest, count):
    if not FORTUNES.is_dir():
        pytest.skip("needs Debian's fortunes package")
    shelves = ((FORTUNES / shelf).read_text(errors="replace") for shelf in SHELVES)
    texts = []
    for entry in "\n%\n".join(shelves).split("\n%\n"):
        text = " ".join(re.sub(r"(?s)\n\s*--.*", "", entry).lower().split())
        is_prose = not set(text) - set(string.ascii_lowercase + " .,:;!?'\"-")
        if is_prose and shortest <= sum(map(str.isalpha, text)) <= longest:
            texts.append(text)
    return random.Random(0).sample(texts, len(texts))[:count]


def subbreaker():
    from subbreaker.breaker import Breaker

    with (files("subbreaker") / "quadgram" / "EN.json").open() as quadgrams:
        breaker = Breaker(quadgrams)
    # With its default of 10,000 rounds, one short text can take minutes.
    return lambda text: breaker.break_cipher(text, max_rounds=100).plaintext


KINDS = [
    (" ", 60, 150, 400),
    (" ", 30, 59, 400),
    ("", 100, 200, 100),
    ("", 70, 99, 100),
    ("", 40, 69, 100),
]


@pytest.mark.parametrize("gap, shortest, longest, count", KINDS)
@pytest.mark.parametrize("name", ["fastpuzzle", "subbreaker"])
def test_cryptograms(measure, benchmark, name, gap, shortest, longest, count):
    def letters(text):
        return re.sub("[^a-z]", "", text)

    count = 10 if name == "subbreaker" else count
    plain, rng = quotations(shortest, longest, count), random.Random(1)
    plain = plain if gap else list(map(letters, plain))
    keys = ("".join(rng.sample(string.ascii_lowercase, 26)) for _ in plain)
    texts = [text.translate(str.maketrans(string.ascii_lowercase, next(keys))) for text in plain]
    solver = fp.CryptogramSolver()
    solve = subbreaker() if name == "subbreaker" else lambda text: solver.solve(text).text
    solve(texts[0])
    group = f"cryptograms of {shortest} to {longest} letters, with{'' if gap else 'out'} spaces"
    answers = measure(group, name, count, lambda: list(map(solve, texts)), rounds=1)
    answers, plain = list(map(letters, answers)), list(map(letters, plain))
    right = sum(map(str.__eq__, answers, plain))
    benchmark.extra_info["note"] = f"{right} of {count} solved exactly"
    assert list(map(len, answers)) == list(map(len, plain))
    assert name != "fastpuzzle" or right > 0.8 * count


@pytest.mark.parametrize("options", [{}, {"grade": "hard"}, {"style": "newspaper"}], ids=str)
def test_setting(measure, options):
    def make():
        return [fp.Codeword.generate(seed=seed, **options) for seed in range(10)]

    name, solver = " ".join(options.values()) or "any", fp.CodewordSolver()
    puzzles = measure("setting codewords", name, 10, make, 2)
    assert all(solver.count(puzzle) == 1 for puzzle in puzzles)
