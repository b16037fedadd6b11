import pickle

import numpy as np
import plain_racks
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp

SHARES = {"act": 0.25, "café": 0, "cat": 0.75}


def shares_of(lexicon):
    return dict(zip(lexicon, lexicon.frequencies.tolist(), strict=True))


@pytest.fixture
def load(tmp_path):
    def from_text(text, column, **options):
        (tmp_path / "words").write_text(text, "utf-8")
        return fp.Lexicon.from_file(tmp_path / "words", frequency_column=column, **options)

    return from_text


@pytest.mark.filterwarnings("ignore:.*skipped")
@pytest.mark.parametrize(
    "text, column",
    [
        ("cat 2\nact 1\ncafé 0\nCat 1\n", 2),
        ("cat 3\nNew York 9\nact 1\ncafé 0\n", 2),
        ("  3000 cat\n  1e3 act\n     0 café\n  4000 total\n", 1),
        ('Rank,Word,Count\n1,cat,"3,000"\n2,act,"1,000"\n3,café,0\n', "count"),
        ("# mine\nforme;fois\ncat;0,75\nact;0,25\ncafé;0\n", "fois"),
        ("cat%\t75%\nact\t25%\ncafé\t0%\n", 2),
        ('{"cat": 3, "act": 1, "café": 0}', 2),
        ('[{"word": "cat", "n": 3}, {"word": "act", "n": 1}, {"word": "café", "n": 0}]', "n"),
        ('[["cat", 3], ["act", 1], ["café", 0]]', 2),
    ],
    ids=range(9),
)
def test_counts_as_people_save_them(load, text, column):
    assert shares_of(load(text, column)) == SHARES


@pytest.mark.parametrize(
    "text, column, message",
    [
        ("\n# a\ncat 3\n\nact -1\ndog 2\n", 2, "line 5: the count of 'act'"),
        ("cat,3\nact,nan\ndog,2\n", 2, "line 2"),
        ("cat,3\ndog,2\nact,\n", 2, "line 3"),
        ("cat;1,234\nact;0,5\n", 2, "comma"),
        ("cat\nact\n", 2, "no column 2"),
        ("word,n\ncat,1\n", "count", "no column is headed"),
        ('{"cat": "pet"}', 2, "'pet'"),
    ],
)
def test_bad_counts(load, text, column, message):
    with pytest.raises(fp.InputError, match=message):
        load(text, column)


def test_counts_follow_their_entries(load):
    text = "hot tub;1\nhottub;2\nParis;5\nPARIS;1\nshiksa;9\n"
    lexicon = load(text, 2, join_phrases=True, capitalized=False, offensive=False)
    assert shares_of(lexicon) == pytest.approx({"hottub": 0.75, "paris": 0.25})
    assert load(text, None, join_phrases=True).frequencies is None


def test_new_lists_keep_the_frequencies_of_the_left_side():
    lexicon = fp.Lexicon(SHARES).with_frequencies({"CAT": 2, "cat": 1, "act": 1, "dog": 7})
    assert (
        shares_of(pickle.loads(pickle.dumps(lexicon))) == shares_of(fp.Lexicon(lexicon)) == SHARES
    )
    assert shares_of(lexicon | fp.Lexicon.english())["the"] == 0
    assert shares_of(lexicon - ["cat"]) == {"act": 1, "café": 0}
    assert (lexicon & ["café"]).frequencies is None and lexicon == fp.Lexicon(SHARES)
    assert list(lexicon.commonest(2)) == ["act", "cat"] and not lexicon.commonest(0)
    assert list(lexicon.with_frequencies({"cat": 1}).commonest(2)) == ["act", "cat"]
    for count in -1, float("nan"), float("inf"):
        with pytest.raises(fp.InputError, match="'cat'"):
            lexicon.with_frequencies({"cat": count})
    with pytest.raises(fp.InputError, match="frequency_column"):
        fp.Lexicon(SHARES).commonest(1)


def test_the_bundled_lists():
    full, family = fp.Lexicon.english(), fp.Lexicon.english("family")
    assert full.frequencies.sum() == pytest.approx(1) and full.frequencies.min() > 0
    assert np.allclose(
        family.frequencies, fp.Lexicon(list(family)).with_frequencies(full).frequencies
    )
    assert len(family) > 20_000 and not family - fp.Lexicon.english("standard", offensive=False)
    assert not family & ["rapists", "sexier", "zincking", "hes", "realise", "colour"]
    assert not fp.Lexicon(["therapist", "grape", "realize", "color", "woman"]) - family
    assert not fp.Lexicon.english(offensive=False) & ["shiksas", "boche", "nance"]


@given(
    st.dictionaries(st.text("abz", min_size=1, max_size=4), st.integers(0, 2), min_size=1),
    st.lists(st.text("abz?", max_size=5), max_size=6),
)
def test_the_commonest_word_on_each_route(each_rack_kernel, counts, racks):
    counts = counts | {"zz": 1}
    index = fp.RackIndex(fp.Lexicon(counts).with_frequencies(counts))

    def first(rack):
        plays = sorted(index.plays(rack, min_length=2), key=lambda play: play.word)
        best = max(plays, key=lambda p: (counts[p.word], len(p.word), p.score), default=None)
        return best and (best.word, best.score)

    best = index.best(racks, by="frequency", min_length=2)
    found = zip(best.words, best.scores.tolist(), strict=True)
    assert [word and (word, score) for word, score in found] == list(map(first, racks))


@pytest.mark.parametrize("copies", [1, 500], ids=["scanned", "from tables"])
def test_the_commonest_word_of_a_large_list(copies):
    english = fp.RackIndex()
    racks, shares = plain_racks.draw(200, 1), english.lexicon.frequencies
    best = english.best(racks * copies, by="frequency").ids[:200]
    found = english.search(racks)
    assert np.array_equal(shares[best], np.maximum.reduceat(shares[found.ids], found.offsets[:-1]))


def test_an_unpickled_index_is_not_reused_for_other_frequencies():
    for word in "eat", "tea":
        index = fp.RackIndex(fp.Lexicon(["eat", "tea"]).with_frequencies({word: 1}))
        assert pickle.loads(pickle.dumps(index)).best(["ate"], by="frequency").words == [word]


def test_the_flags(command):
    assert command("racks", "-i", "-", "--commonest", 20, stdin="hate").out == "hate\the the\n"
    assert (
        command("racks", "-i", "-", "--best", "--by", "frequency", stdin="hate").out
        == "hate\tthe\t6\n"
    )


@pytest.mark.filterwarnings("ignore:.*skipped")
def test_punctuation_and_parts_of_words_are_not_counted(load):
    lexicon = load("cat 3\n\" 5\n's 90\nl' 80\nact 1\n", 2)
    assert shares_of(lexicon) == {"act": 0.25, "cat": 0.75}


def test_a_bad_count_on_the_first_line_is_no_title(load):
    with pytest.raises(fp.InputError, match="the count of"):
        load("you NaN\ncat 3\nact 1\n", 2)


def test_points_that_may_part_thousands_are_refused(load):
    for text in "der 900.000\nhund 950\n", "der;900.000\nhund;9,5\n", '{"der": "900.000", "a": 5}':
        with pytest.raises(fp.InputError, match=r"900\.000.*thousands"):
            load(text, 2)
    assert shares_of(load('{"a": 1.125, "b": 3}', 2))["b"] == pytest.approx(3 / 4.125)
    assert shares_of(load("d = {'a': 1e-05, 'b': 3e-05}", 2))["b"] == pytest.approx(0.75)
    assert shares_of(load("a 1.500\nb 4.500\n", 2)) == {"a": 0.25, "b": 0.75}
    assert shares_of(load("a 1.500\nb 0.5\nc 2\n", 2)) == {"a": 0.375, "b": 0.125, "c": 0.5}


@pytest.mark.parametrize(
    "kept, dropped", [("disk", "disc"), ("adviser", "advisor"), ("oar", "peeing")]
)
def test_the_family_list(kept, dropped):
    assert kept in fp.Lexicon.english("family") and dropped not in fp.Lexicon.english("family")


def test_short_i_is_no_accent():
    solver = fp.CryptogramSolver(fp.Lexicon(["мой", "ёж"]), ignore_accents=True)
    assert solver.solve("абв гд").text == "мой еж"


def test_an_empty_file_of_phrases_and_counts_is_refused(tmp_path):
    (tmp_path / "empty.txt").write_text("")
    with pytest.raises(fp.InputError):
        fp.Lexicon.from_file(tmp_path / "empty.txt", join_phrases=True, frequency_column=2)


@pytest.mark.parametrize("header, column", [("word count\n", "count"), ("\n", 2)])
def test_counts_with_spaces_in_a_spaced_table_are_refused(tmp_path, header, column):
    (tmp_path / "counts.txt").write_text(f"{header}the 23 135\ncat 1 200\ndog 950\n")
    with pytest.raises(fp.InputError, match="line 2: '23 135' may be one count or two"):
        fp.Lexicon.from_file(tmp_path / "counts.txt", frequency_column=column)
