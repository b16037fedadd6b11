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
from fastpuzzle._watch import Watch
from fastpuzzle.cipher import ciphertext, model
from fastpuzzle.cipher._beam import Beam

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
    backoffs = np.array([rng.randint(-3, 0) for _ in words], np.float32)
    pairs = {p: rng.randint(-40, 40) for p in itertools.product(range(len(words)), repeat=2)}
    pairs = {pair: bonus for pair, bonus in pairs.items() if bonus % 2}
    arrays = (
        np.searchsorted([first for first, _ in pairs], range(len(words) + 1)).astype(np.int64),
        np.array([second for _, second in pairs], np.int32),
        np.array(list(pairs.values()), np.int8),
    )
    toy = model.Model("".join(w + "\n" for w in words).encode(), "abcd", alone, backoffs, arrays)

    def plain_score(ids):
        weights = [
            ciphertext.SENTENCE_START,
            *[ciphertext.ADJACENT] * (len(ids) - 1),
            ciphertext.SENTENCE_END,
        ]
        bonuses = (
            pairs[p] / 8 if p in pairs else backoffs[p[0]] for p in itertools.pairwise([0, *ids, 0])
        )
        return sum(alone[ids]) + sum(w * bonus for w, bonus in zip(weights, bonuses, strict=True))

    text = " ".join(cipher_words)
    keys = (str.maketrans("abc", "".join(key)) for key in itertools.permutations("abcd", 3))
    readings = [reading.split() for reading in {text.translate(key) for key in keys}]
    expected = [plain_score(list(map(words.index, r))) for r in readings if vocabulary >= set(r)]

    cipher = ciphertext.Ciphertext(text, {}, toy)
    beam = Beam(toy.index, toy.scores, cipher.plan(), cipher.start, 500, -50, math.inf, 100)
    beam.run(500, Watch())
    found = [score for score, _, unlisted in beam.best(500) if not unlisted]
    assert found == pytest.approx(sorted(expected, reverse=True), abs=1e-3)


@pytest.mark.parametrize(
    "plain",
    [
        PLAIN,
        "I’m sure it isn’t a well-known fact, but we’ve ALL heard that story (twice) since 1999!",
        "Nobody in the village of Brandlethorpe had ever seen the inside of the old mill.",
        "We would have recieved the letter much sooner if the postman had not lost his way.",
        "'Meet me at the café,' she said, 'and bring as much cash as you can.'",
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
