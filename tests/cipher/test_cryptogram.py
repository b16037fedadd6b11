import itertools
import json
import math
import pickle
import random
import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.cipher.cryptogram import ciphertext, model
from fastpuzzle.cipher.cryptogram._beam import Beam
from fastpuzzle.cipher.cryptogram._scores import ANY_OTHER
from fastpuzzle.runtime._watch import Watch

PLAIN = "The people who live next door have never once asked us about the noise."


def encrypt(text):
    key = "".join(random.Random(3).sample(string.ascii_lowercase, 26))
    return text.translate(str.maketrans(string.ascii_letters, key + key.upper()))


@pytest.fixture(scope="module")
def solver():
    return fp.CryptogramSolver()


@given(
    st.sets(st.text("abcd", min_size=1, max_size=3), min_size=1, max_size=25),
    st.lists(st.text("abc", min_size=1, max_size=3), min_size=1, max_size=3, unique=True),
    st.randoms(use_true_random=True),
)
def test_a_wide_beam_agrees_with_trying_every_key(vocabulary, cipher_words, rng):
    words = ["", *sorted(vocabulary)]
    alone = -np.arange(len(words), dtype=np.float32)
    ids = [*range(len(words))]
    rows = [
        (*start, last)
        for n in (1, 2)
        for start in itertools.product(ids, repeat=n)
        for last in [*ids, ANY_OTHER]
    ]
    bonuses = {row: rng.randint(-20, 20) for row in rows if rng.random() < 0.5}
    phrases = []
    for size in 2, 3:
        chosen = [row for row in bonuses if len(row) == size]
        columns = np.array(chosen, np.uint16).reshape(-1, size).T.copy()
        phrases.append((columns, np.array([bonuses[row] for row in chosen], np.int8)))
    toy = model.Model("".join(word + "\n" for word in words).encode(), "abcd", alone, phrases)

    def bonus(*row):
        return bonuses.get(row, bonuses.get((*row[:-1], ANY_OTHER), 0)) * model.NATS_PER_UNIT

    def plain_score(reading):
        line = [0, *reading, 0]
        return (
            sum(alone[reading])
            + ciphertext.SENTENCE_START * bonus(0, reading[0])
            + ciphertext.ADJACENT * sum(map(bonus, reading, reading[1:]))
            + ciphertext.SENTENCE_END * bonus(reading[-1], 0)
            + sum(map(bonus, line, line[1:], line[2:]))
        )

    text = " ".join(cipher_words)
    keys = (str.maketrans("abc", "".join(key)) for key in itertools.permutations("abcd", 3))
    readings = [reading.split() for reading in {text.translate(key) for key in keys}]
    expected = [plain_score(list(map(words.index, r))) for r in readings if vocabulary >= set(r)]

    cipher = ciphertext.Ciphertext(text, {}, toy)
    plan = cipher.plan()
    beam = Beam(toy.index, toy.scores, plan.steps, cipher.start, 500, -50, math.inf, 100)
    beam.run(500, Watch())
    found = [a + b for a, b, _, unlisted in beam.best(500, plan.triples) if not unlisted]
    assert sorted(found) == pytest.approx(sorted(expected), abs=1e-3)


@pytest.mark.parametrize(
    "plain",
    [
        PLAIN,
        "I’m sure it isn’t a well-known fact, but we’ve ALL heard that story (twice) since 1999!",
        "Nobody in the village of Brandlethorpe had ever opened the door of the mill by himself.",
        "We would have recieved the letter much sooner if the postman had not lost his way.",
        "'Meet me at the café,' she said, 'and bring as much of the cash as you can.'",
    ],
)
def test_reads_english(solver, plain):
    answer = solver.solve(encrypt(plain))
    assert answer.text == plain
    assert answer.key[encrypt("e")] == "e" and len(set(answer.key.values())) == len(answer.key)


def test_rank_and_hints(solver):
    readings = solver.rank("xyz", top=7, hints={"X": "C", "q": "a"})
    assert len({reading.text for reading in readings}) == 7
    assert all(r.text[0] == "c" and "a" not in r.text for r in readings)
    assert [r.score for r in readings] == sorted((r.score for r in readings), reverse=True)
    assert pickle.loads(pickle.dumps(readings)) == readings


def test_a_lexicon_of_ones_own():
    greek = fp.CryptogramSolver(fp.Lexicon(["οδος", "δυο", "ναι"]))
    assert pickle.loads(pickle.dumps(greek)).solve("abac bda").text == "οδος δυο"
    english = fp.CryptogramSolver(fp.Lexicon(["little", "kitten"]))
    assert english.solve(encrypt("I haven't a little kitten")).text == "I haven't a little kitten"


def test_the_timeout_gives_the_best_so_far(solver):
    with pytest.warns(fp.PuzzleWarning, match="time ran out"):
        assert len(solver.solve(encrypt(PLAIN), timeout=0).text) == len(PLAIN)


@pytest.mark.parametrize(
    "text, hints, message",
    [
        ("12 34", None, "no letters"),
        ("a" * 65, None, "needs its spaces"),
        ("a " * 1001, None, "1,000 words"),
        ("абвгдежзийклмнопрстуфхцчшщъыьэ", None, "lexicon"),
        ("abc", {"a": "e", "b": "E"}, "both"),
    ],
)
def test_faults(solver, text, hints, message):
    with pytest.raises(fp.InputError, match=message):
        solver.solve(text, hints=hints)


def test_the_command(command):
    assert command("cryptogram", "-i", "-", stdin=encrypt(PLAIN) + "\r\n") == (0, PLAIN + "\n", "")
    done = command("cryptogram", "xyz", "--hint", "X=C", "--top", 2, "--format", "json")
    assert [r["text"][0] for r in json.loads(done.out)["readings"]] == ["c", "c"]
    assert "under 25 letters" in done.err
    assert "\x1b" not in command("cryptogram", "ab \x1b[2J").out
