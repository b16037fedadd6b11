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
from fastpuzzle.cipher.cryptogram.engine import model
from fastpuzzle.cipher.cryptogram.engine._beam import Beam
from fastpuzzle.cipher.cryptogram.engine._language import ANY_OTHER
from fastpuzzle.cipher.cryptogram.engine._letter_beam import LetterBeam
from fastpuzzle.cipher.cryptogram.engine._scorer import Splitter
from fastpuzzle.cipher.cryptogram.engine.ciphertext import Ciphertext
from fastpuzzle.cipher.cryptogram.engine.spaced import SpacedSearch
from fastpuzzle.cipher.cryptogram.engine.weights import WEIGHTS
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
            + WEIGHTS.sentence_start * bonus(0, reading[0])
            + WEIGHTS.adjacent * sum(map(bonus, reading, reading[1:]))
            + WEIGHTS.sentence_end * bonus(reading[-1], 0)
            + WEIGHTS.triple * sum(map(bonus, line, line[1:], line[2:]))
        )

    text = " ".join(cipher_words)
    keys = (str.maketrans("abc", "".join(key)) for key in itertools.permutations("abcd", 3))
    readings = [reading.split() for reading in {text.translate(key) for key in keys}]
    expected = [plain_score(list(map(words.index, r))) for r in readings if vocabulary >= set(r)]

    cipher = Ciphertext(text, {}, toy, spaces=True)
    search = SpacedSearch(toy, cipher, [cipher.start], Watch())
    beam = Beam(toy.index, toy.scores, search.plan.steps, [cipher.start], 500, -50, math.inf, 100)
    beam.run(500, Watch())
    found = [search.scorer.score(key) for key, unlisted in beam.best(500) if not unlisted]
    assert sorted(found) == pytest.approx(sorted(expected), abs=1e-3)


TOY_WORDS = st.sets(st.text("abcd", min_size=1, max_size=3), min_size=1, max_size=15)
NEVER = -1e4  # as the price of an unlisted word


def toy_model(vocabulary):
    words = ["", *sorted(vocabulary)]
    scores = -1 - np.arange(len(words), dtype=np.float32) / 3
    text = "".join(word + "\n" for word in words).encode()
    return model.Model(text, "abcd", scores, []), dict(zip(words[1:], scores[1:], strict=True))


def plain_split_score(text, scores):
    """The score of the best way to cut a text into words."""
    ways = (
        scores[w] + plain_split_score(text[len(w) :], scores) for w in scores if text.startswith(w)
    )
    return max(ways, default=-math.inf) if text else 0


def keys_and_scores(symbols, scores):
    for key in map(bytes, itertools.permutations(range(4), 3)):
        yield key, plain_split_score("".join("abcd"[key[symbol]] for symbol in symbols), scores)


@given(TOY_WORDS, st.lists(st.integers(0, 2), min_size=1, max_size=8).map(bytes))
def test_splitting_and_swaps_agree_with_trying_every_way(vocabulary, symbols):
    toy, scores = toy_model(vocabulary)
    splitter = Splitter(toy.trie(), toy.scores, symbols, NEVER, 1, 1, 1)
    for key, expected in keys_and_scores(symbols, scores):
        assert max(splitter.score(key), NEVER / 2) == pytest.approx(
            max(expected, NEVER / 2), abs=1e-3
        )
        assert splitter.split(key)[-1][0] == len(symbols)
    better, score = splitter.improve(b"\0\1\2", b"\0\1\2", Watch())
    for one, other in itertools.combinations(range(4), 2):
        swapped = better.translate(bytes.maketrans(bytes([one, other]), bytes([other, one])))
        assert splitter.score(swapped) <= score == splitter.score(better)


@given(TOY_WORDS, st.lists(st.integers(0, 2), max_size=5).map(lambda more: bytes([0, 1, 2, *more])))
def test_a_wide_letter_beam_keeps_every_key_that_makes_words(vocabulary, symbols):
    toy, scores = toy_model(vocabulary)
    beam = LetterBeam(toy.trie(), toy.scores, toy.trigrams(), 5_000, NEVER, 500)
    beam.run(symbols, [b""], True, Watch())
    readable = {key for key, score in keys_and_scores(symbols, scores) if score > -math.inf}
    assert readable <= {key[:3] for key in beam.best(5_000)}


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
        (" ", None, "no letters"),
        pytest.param("a " * 50_001, None, "limit", id="long"),
        ("abc", {"ab": "t"}, "a letter for each sign"),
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


WORDS = PLAIN.lower().rstrip(".")
RUN = encrypt(WORDS).replace(" ", "")


def in_signs(signs, within="", between=" "):
    return between.join(within.join(signs[ord(c) - 97] for c in word) for word in WORDS.split())


NUMBERS = [str(7 * n % 26 + 1) for n in range(26)]


@pytest.mark.parametrize(
    "text",
    [
        RUN,
        " ".join(RUN[at : at + 5] for at in range(0, len(RUN), 5)),
        in_signs(NUMBERS, "-"),
        in_signs(NUMBERS, ",", ", "),
        in_signs(NUMBERS, " ", " | "),
        in_signs(NUMBERS, " ", "   "),
        in_signs(NUMBERS, " ", "\n"),
        in_signs(NUMBERS, " ", " "),
        in_signs([number.zfill(2) for number in NUMBERS]),
        in_signs("aAbBcCdDeEfFgGhHiIjJkKlLmM"),
        in_signs("aAbBcCdDeEfFgGhHiIjJkKlLmM", between=""),
        in_signs("qw3rty7i0pa5dfgh1k9zxcv8nm"),
        in_signs("52-†81346,709*‡.$();?¶]^:["),
        in_signs("52-†81346,709*‡.$();?¶]^:[", between=""),
    ],
    ids=lambda text: text[:12],
)
def test_each_form_is_told_from_the_text(solver, text):
    assert solver.solve(text).text.split() == WORDS.split()


@pytest.mark.parametrize(
    "plain",
    [
        "The old man and his son are not far off.",
        "ThE pEoPlE wHo LiVe NeXt DoOr HaVe NeVeR oNcE aSkEd Us AbOuT tHe NoIsE.",
        "Nobody thought day1, step2, part3 or room4 would change everything.",
        "They sang supercalifragilisticexpialidocious until we asked them to go back home.",
    ],
)
def test_a_text_that_only_looks_like_another_form_keeps_its_reading(solver, plain):
    assert solver.solve(encrypt(plain)).text == plain


def test_options_name_the_form(solver):
    assert solver.solve(
        encrypt("WE DO NT KN OW WH AT TH EY WA NT FR OM US"), spaces=False
    ).text == ("WE DON'T KNOW WHAT THEY WANT FROM US")
    numbered = solver.solve(in_signs(NUMBERS, "-"), symbols="numbers", hints={1: "a", "4-24": "th"})
    assert (numbered.text, numbered.key["3"]) == (WORDS, "e")
    with pytest.raises(fp.InputError, match="spaces=False"):
        solver.solve(RUN * 2, spaces=True)


@pytest.mark.parametrize("spaces", [True, False])
def test_cribs_and_runs_of_hints(solver, spaces):
    text = encrypt("my quiet zebra")
    assert (
        solver.solve(text, crib="Quiet Zebra", hints={encrypt("MY"): "my"}, spaces=spaces).text
        == "my quiet zebra"
    )
    assert all(
        "fox" in r.text.replace(" ", "") for r in solver.rank("abc def", crib="fox", spaces=spaces)
    )
    with pytest.raises(fp.InputError, match="fits nowhere"):
        solver.solve(text, crib="noon", spaces=spaces)


def test_simple_keys_and_swaps(solver, command):
    fox = "The quick brown fox jumps over the lazy dog"
    assert solver.solve(encrypt(fox)).text == fox
    assert command("cryptogram", "Phhw ph dw gdzq")[1:] == (
        "Meet me at dawn\n",
        "fastpuzzle: The key is a shift of 3.\n",
    )
    assert "reversed alphabet" in command("cryptogram", "Sldwb, kzigmvi").err


@pytest.mark.parametrize("gap", [" ", ""])
def test_a_long_text_with_a_letter_that_comes_only_late(solver, gap):
    plain = f"{WORDS} " * 300 + "just a quiz in the box said blorptang"
    reading = solver.solve(encrypt(plain).replace(" ", gap))
    assert reading.text.startswith(plain[:-10])
    assert not gap or pickle.loads(pickle.dumps(reading)).unknown == ("blorptang",)


def test_many_texts(solver):
    texts = [fp.encipher(PLAIN, seed=1), RUN]
    assert [r.text for r in solver.solve_many(texts, workers=2)] == [PLAIN, WORDS]
    with pytest.warns(fp.PuzzleWarning, match="2 texts"):
        assert len(solver.solve_many(texts, timeout=0)) == 2
    with pytest.raises(fp.InputError, match=r"texts\[1\]"):
        solver.solve_many([PLAIN, ""])


@given(st.text("abZé ñ.1ΣΩ"), st.integers(0, 99))
def test_encipher_is_one_to_one_and_moves_every_letter(text, seed):
    pairs = set(zip(text, fp.encipher(text, seed=seed), strict=True))
    assert len({a for a, _ in pairs}) == len({b for _, b in pairs}) == len(pairs)
    assert all((a != b) == a.isalpha() and a.isupper() == b.isupper() for a, b in pairs)


def test_files_of_puzzles(command):
    other = "We would have got the letter much sooner if the postman had not lost his way."
    two = f"{encrypt(PLAIN)}\n\n{fp.encipher(other, seed=2)}\n"
    clued = f"{encrypt('bat')}\nToday's clue: {encrypt('B')} equals B, {encrypt('AT')}=AT\n{two}"
    assert command("cryptogram", "-i", "-", "--each-line", stdin=clued).out.splitlines() == [
        "bat",
        PLAIN,
        other,
    ]
    assert command("cryptogram", "-i", "-", stdin=two).out.splitlines() == [PLAIN, other]
    assert command("cryptogram", "-i", "-", stdin=encrypt(f"{PLAIN}\n{other}")).err == ""
    assert "lost its spaces" in command("cryptogram", RUN).err
    assert "unlikely to be language" in command("cryptogram", "qqx zzzkp wwwwj vvmmq xkkx jjpz").err


SPREAD = encrypt(WORDS).upper()
GROUPS = [RUN[at : at + 5].upper() for at in range(0, len(RUN), 5)]
T, H = encrypt("TH")


@pytest.mark.parametrize(
    "text",
    [
        " ".join(SPREAD),
        " / ".join(map(" ".join, SPREAD.split())),
        "\n".join(map(" ".join, SPREAD.split())),
        " ".join(RUN),
        "\n".join(" ".join(RUN[at : at + 16]) for at in range(0, len(RUN), 16)),
        f"{SPREAD}\r\nHint - '{T}' = 'T'\r\n\t[{H}=H]\r\n",
        f"{T}=T\n{SPREAD}",
        f"{SPREAD}\n({T} = T, {H} = H)",
        f"{SPREAD}\n\nClues:  {T}:T, {H}:H,",
        f"{SPREAD}\nToday's Cryptoquip Clue: {T} equals T",
        " ".join([*GROUPS[:3], GROUPS[3][:2], GROUPS[3][2:], *GROUPS[4:]]),
        SPREAD.replace(" ", encrypt("Z")),
        SPREAD.translate(str.maketrans(" " + T, T + " ")),
        SPREAD.lower().replace(encrypt("v"), T),
        SPREAD.lower().replace(encrypt("v"), T).replace(encrypt("n"), H),
    ],
    ids=range(15),
)
def test_forms_as_people_type_them(solver, text):
    assert solver.solve(text).text.lower().split() == WORDS.split()


def test_a_title_above_groups_stays_plain(solver):
    reading = solver.solve("Weekly quiz by Max\n" + " ".join(GROUPS))
    assert reading.text == "Weekly quiz by Max\n" + WORDS.upper()


def test_flags(solver):
    assert solver.solve("cvpbPGS{abg_gbb_onq_bs_n_ceboyrz}").text.endswith(
        "{not_too_bad_of_a_problem}"
    )
    assert solver.solve("Khoor_Zruog").text == "Hello_World"
    assert solver.solve(RUN + encrypt("{TH3_N01S3_0N}")).text.endswith("noise{TH3_N01S3_0N}")


def test_a_second_hint_may_be_for_any_sign(command):
    text = in_signs("qw3rty7i0pa5dfgh1k9@xcv8nm")
    assert command("cryptogram", text, "--hint", "q=a", "@=t").out == WORDS + "\n"


def test_json_holds_no_control_character(command):
    done = command("cryptogram", "Ju't b mpoh xbz \x9b31", "--format", "json")
    assert done.out.isascii() and "\x9b" in json.loads(done.out)["text"]


def test_past_the_timeout_few_long_readings_are_written_out(solver):
    with pytest.warns(fp.PuzzleWarning, match="time ran out"):
        assert len(solver.rank(encrypt(PLAIN + " ") * 1000, top=1000, timeout=0)) == 1


SPANISH = {"que": 900, "fue": 20, "él": 300, "el": 500, "sol": 50, "sale": 30, "añejo": 0}


@pytest.mark.parametrize("spaces", [True, False])
def test_a_lists_frequencies_choose_the_reading(spaces):
    for counts, first in (SPANISH, "que"), (SPANISH | {"fue": 9_000}, "fue"):
        solver = fp.CryptogramSolver(
            fp.Lexicon(counts).with_frequencies(counts), ignore_accents=True
        )
        text = f"{first} el sol sale anejo"
        reading = pickle.loads(pickle.dumps(solver)).solve(encrypt(text), spaces=spaces)
        assert (reading.text, reading.unknown) == (text, ())


def test_ignored_accents_in_the_text_and_the_hints():
    solver = fp.CryptogramSolver(fp.Lexicon(["straße", "été"]), ignore_accents=True)
    assert solver.solve("ABCDAAÉ ebe", hints={"e": "é"}, crib="straße").text == "STRASSE ete"


def test_doubt(solver, command, tmp_path, monkeypatch):
    counts = {"kiss": 2, "miss": 1, "sister": 1}
    tied = fp.CryptogramSolver(fp.Lexicon(counts).with_frequencies(counts)).solve("abcc cbcdef")
    assert pickle.loads(pickle.dumps(tied)).doubtful == ("a",)
    assert solver.solve(encrypt(PLAIN)).doubtful == ()
    (tmp_path / "words").write_text("kiss 2\nmiss 1\nsister 1\n")
    flags = "cryptogram", "abcc cbcdef", "-d", tmp_path / "words"
    assert "--frequency-column" in command(*flags).err
    monkeypatch.setattr("fastpuzzle.cli.cryptogram.shows_colour", lambda: True)
    done = command(*flags, "--frequency-column", 2)
    assert "kiss, or miss" in done.err and done.out == "\x1b[4mk\x1b[24miss sister\n"


def test_a_reading_with_names_is_not_called_gibberish(command):
    done = command("cryptogram", encrypt("Brandleton and Wintersdell were at the station all day"))
    assert "partly wrong" in done.err


@pytest.mark.parametrize("flags", [[], ["--no-spaces"]])
def test_gibberish_is_named_under_a_list_with_frequencies(command, flags):
    rng = random.Random(0)
    noise = " ".join("".join(rng.choices(string.ascii_lowercase, k=n % 3 + 2)) for n in range(30))
    flags = ["cryptogram", "--vocabulary", "full", *flags]
    assert "unlikely" in command(*flags, noise).err
    assert "unlikely" not in command(*flags, encrypt(PLAIN)).err


def test_a_beam_that_dies_inside_a_long_word_is_passed_over():
    lexicon = fp.Lexicon(["a", "at", "tea", "ocho", "año", "canción", "allá", "aaaaaaaaaa"])
    text = "klmknmolkopqrsrslmuknmlkopquknmolkopqrsrslmuknmlkvopqrspk"
    reading = fp.CryptogramSolver(lexicon).solve(text, spaces=False)
    assert len(reading.text.replace(" ", "")) == len(text)
