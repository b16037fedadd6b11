import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.tiles.notation import Notation

WORDS = ["at", "ate", "eat", "tea", "café", "straße", "οδος", "istanbul", "żółć", "col·la"]


@pytest.fixture(scope="module")
def index():
    return fp.RackIndex(fp.Lexicon(WORDS))


@pytest.mark.parametrize(
    "rack, words",
    [
        ("TEA", ["at", "ate", "eat", "tea"]),
        ("t, a", ["at"]),
        ("t\ta", ["at"]),
        ("t\xa0_", ["at"]),
        ("a*", ["at"]),
        ("CAFE\u0301", ["café"]),
        ("ẞERTSA", ["at", "ate", "eat", "straße", "tea"]),
        ("ΣΟΔΟ", ["οδος"]),
        ("ςοδο", ["οδος"]),
        ("İSTNBUL?", ["at", "istanbul"]),
        ("ŻÓŁ?", ["żółć"]),
        ("coŀla", ["col·la"]),
        ("atя𐐨", ["at"]),
        ("", []),
    ],
)
def test_rack_text(index, rack, words):
    assert index.words(rack) == words
    assert index.search(np.array([rack]))[0] == words
    assert index.search(np.array([rack.encode()]))[0] == words


@pytest.mark.parametrize(
    "rack, message",
    [
        ("retain5", r"'5' in rack 'retain5' is not a tile\. Write a blank as \?, _ or \*\."),
        ("re tain", "blank_chars"),
        ("ret ", "blank_chars"),
        (" r e", "blank_chars"),
        ("re,t", "comma"),
        ("a\0b", "not a tile"),
        ("a\x1b[2J", r"\\x1b"),
        ("a" * 65, "limit of 64"),
        ("a " * 64 + "a", "limit of 64"),
        ("\ud800", "not a tile"),
    ],
)
def test_bad_racks(index, rack, message):
    with pytest.raises(fp.InputError, match=message):
        index.words(rack)
    with pytest.raises(fp.InputError, match=rf"racks\[1\]: .*{message}"):
        index.count(["at", rack, "9"])


@given(st.text("atTéÉ\u0301ΣςİŻ ,\t?_5я", max_size=8), st.sampled_from(["?_*", " ", ",5", ""]))
def test_compiled_parser_agrees_with_the_python_one(text, blank_chars):
    index = fp.RackIndex(fp.Lexicon(WORDS), blank_chars=blank_chars)
    try:
        codes = index._searcher.alphabet.notation.spell_out(text)
    except fp.InputError:
        with pytest.raises(fp.InputError):
            index.words(text)
    else:
        names = dict(enumerate(index._searcher.alphabet.notation.tiles)) | {64: "?", 65: "я"}
        plain = "".join(names[code] for code in codes)
        assert index.words(text) == fp.RackIndex(index.lexicon).words(plain)


def test_a_space_can_be_a_blank():
    index = fp.RackIndex(fp.Lexicon(WORDS), blank_chars=" ")
    assert index.words("a ") == index.words("a, ") == ["at"]
    with pytest.raises(fp.InputError, match="Write a blank as ' '"):
        index.words("a?")
    with pytest.raises(fp.InputError, match="cannot be a blank"):
        fp.RackIndex(index.lexicon, blank_chars="x")


@pytest.mark.parametrize(
    "container",
    [
        tuple,
        iter,
        np.array,
        lambda racks: np.array(racks, "S"),
        lambda racks: np.array(racks, ">U9"),
        lambda racks: np.array(racks, object),
        lambda racks: np.repeat(racks, 2)[::2],
        lambda racks: np.ma.array(["ate", "5", "a?"], mask=[0, 1, 0]),
        lambda racks: np.array(racks, getattr(np.dtypes, "StringDType", str)),
        lambda racks: ["ate", None, np.str_("a?")],
        lambda racks: ["ate", float("nan"), "a?"],
    ],
)
def test_containers(index, container):
    assert index.count(container(["ate", "", "a?"])).tolist() == [4, 0, 1]


@pytest.mark.parametrize("empty", [[], np.array([]), np.array([], "U")])
def test_no_racks(index, empty):
    assert len(index.search(empty, workers=2)) == len(index.count(empty)) == 0


@pytest.mark.parametrize("racks", ["ate", b"ate", 5, [5], [b"at"], np.arange(3), np.array([["a"]])])
def test_wrong_types_of_batch(index, racks):
    with pytest.raises(TypeError):
        index.search(racks, errors="ignore")


@pytest.mark.parametrize(
    "option, error",
    [
        ({"min_length": "2"}, TypeError),
        ({"min_length": 2.0}, TypeError),
        ({"max_length": -1}, fp.InputError),
        ({"use_all": "no"}, TypeError),
        ({"pattern": "a+c"}, fp.InputError),
        ({"contains": "a?"}, fp.InputError),
        ({"without": ["a"]}, TypeError),
        ({"pattern": "[ab"}, fp.InputError),
        ({"pattern": "[]"}, fp.InputError),
        ({"workers": 0}, fp.InputError),
        ({"errors": "skip"}, fp.InputError),
    ],
)
def test_bad_options(index, option, error):
    with pytest.raises(error):
        index.count(["at"], **option)


def test_huge_options_do_not_wrap(index):
    assert index.words("ate", min_length=2**32 + 1) == []
    assert len(index.words("ate", max_length=2**32)) == 4
    assert len(index.search(["ate"], max_matches=2**64, workers=2**40)[0]) == 4


def test_patterns_are_normalised(index):
    assert index.words("????", pattern="*E\u0301") == ["café"]
    assert index.words("????", pattern="*Σ") == index.words("????", pattern="*ς") == ["οδος"]
    longest = fp.RackIndex(fp.Lexicon(["a" * 64]))
    assert longest.words("?" * 64, pattern="?" * 64) == ["a" * 64]
    assert longest.words("?" * 64, pattern="?" * 65) == []


@pytest.mark.parametrize("workers", [1, 2])
def test_ignored_racks_give_one_warning(index, workers):
    racks = ["at"] * 30_000
    racks[20_000] = racks[9_000] = "a1"
    with pytest.warns(fp.PuzzleWarning, match=r"2 bad racks.*racks\[9000\]") as caught:
        assert len(index.search(racks, errors="ignore", workers=workers).ids) == 29_998
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.raises(fp.InputError, match=r"racks\[9000\]"):
        index.count(racks, workers=workers)


def test_bytes_that_are_not_text(index):
    with pytest.raises(fp.InputError, match="UTF-8"):
        index.count(np.array([b"caf\xe9"]))


def test_matches(index):
    matches = index.search(["at", "", "tea"])
    assert (len(matches), matches[-3], matches[:2]) == (3, ["at"], [["at"], []])
    assert matches.offsets.tolist() == [0, 1, 1, 5] and matches.counts.tolist() == [1, 0, 4]
    assert repr(matches) == "<Matches: 3 racks, 5 words>"
    with pytest.raises(IndexError):
        matches[3]
    copy = pickle.loads(pickle.dumps(matches))
    assert list(copy) == list(matches)
    assert not any(a.flags.writeable for a in [matches.ids, matches.offsets, copy.ids])


def test_the_best_words_are_made_once(index):
    best = index.best(["at", "q"], by="length")
    assert best.words is best.words
    assert best.words == pickle.loads(pickle.dumps(best)).words == ["at", None]


def test_too_many_letters():
    with pytest.raises(fp.InputError, match="70 different letters"):
        fp.RackIndex(fp.Lexicon(chr(0x4E00 + n) for n in range(70)))


@pytest.mark.skipif(not hasattr(np.dtypes, "StringDType"), reason="needs NumPy 2")
def test_a_null_is_not_played_as_the_string_that_stands_for_it(index):
    racks = np.array(["at", None], np.dtypes.StringDType(na_object=None))
    assert index.count(racks.astype(np.dtypes.StringDType(na_object="tea"))).tolist() == [1, 0]


def test_a_letter_that_no_word_has_is_spelt_out_only_once(monkeypatch):
    calls, spell_out = [], Notation.spell_out
    monkeypatch.setattr(Notation, "spell_out", lambda *given: calls.append(1) or spell_out(*given))
    assert fp.RackIndex(fp.Lexicon(["at"])).count(["atя"] * 9).tolist() == [1] * 9
    assert len(calls) == 1


@pytest.mark.parametrize(
    "name", ["contains", "without", "pattern", "min_length", "bingo_bonus", "row"]
)
def test_a_list_as_an_option_is_named(english, name):
    with pytest.raises(TypeError, match=name):
        english.plays("tea", **{name: ["a"]})
