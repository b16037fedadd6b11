import pickle
import unicodedata
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.words import entries, lexicon

CLEAN = ["act", "café", "cat"]


@given(st.lists(st.text("abAB żŻe\u0301𐐀'1\n", max_size=5), max_size=300))
def test_agrees_with_plain_cleaning(given):
    cleaned = (unicodedata.normalize("NFC", entry.strip().lower()) for entry in given)
    with warnings.catch_warnings(action="ignore"):
        assert list(fp.Lexicon(given)) == sorted(set(filter(str.isalpha, cleaned)))


def test_sorts_a_large_list():
    words = list(fp.Lexicon.english("common"))
    assert list(fp.Lexicon(words[::-1] + words[::3])) == sorted(words)


def test_is_a_sequence():
    words = fp.Lexicon(["Cat", " act\n", "CAFÉ"])
    assert (words[-1], words[::2], list(reversed(words))) == ("cat", ["act", "cat"], CLEAN[::-1])
    assert "CAFE\u0301" in words and words.index("CAT") == 2 and words.count("dog") == 0
    assert not any(other in words for other in [5, "", "ca", "act\ncafé", "\ud800"])
    assert pickle.loads(pickle.dumps(words)) == words
    with pytest.raises(IndexError):
        words[3]
    with pytest.raises(ValueError, match="dog"):
        words.index("dog")


def test_awkward_letters():
    words = fp.Lexicon(["Straße", "İSTANBUL", "ΟΔΟΣ", "οδοσ", "οδος", "COL·LA", "coŀla"])
    assert list(words) == ["col·la", "istanbul", "straße", "οδος"]
    assert all(word in words for word in ["οδοσ", "İstanbul", "STRAẞE"])


def test_one_warning_counts_what_is_skipped():
    with pytest.warns(fp.PuzzleWarning, match="4 entries.*cat's") as caught:
        assert list(fp.Lexicon(["cat's", "New York", "a" * 65, "a·b", "", "a" * 64])) == ["a" * 64]
    assert len(caught) == 1


@pytest.mark.parametrize("words", ["cat", b"cat", [b"cat"], [None], 5])
def test_wrong_types(words):
    with pytest.raises(TypeError):
        fp.Lexicon(words)


def test_too_many_words(monkeypatch):
    monkeypatch.setattr(entries, "MAX_ENTRIES", 3)
    with pytest.raises(fp.InputError, match="limit of 3"):
        fp.Lexicon(["a", "b", "c", "d"])


def test_bundled_lists():
    full, standard, common = (set(fp.Lexicon.english(size)) for size in lexicon.VOCABULARIES[:3])
    assert common < standard < full
    assert {"colour", "color", "qi", "as", "us"} <= full
    assert not {"ks", "ps", "kb", "a", "london"} & full
