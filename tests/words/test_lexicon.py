import gzip
import pickle
import unicodedata
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.text import decoding
from fastpuzzle.words import lexicon

CLEAN = ["act", "café", "cat"]


@pytest.fixture
def load(tmp_path):
    def from_content(content, **options):
        path = tmp_path / "words.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(fp.Lexicon.from_file(path, **options))

    return from_content


@given(st.lists(st.text("abAB żŻe\u0301𐐀'1\n", max_size=5), max_size=300))
def test_agrees_with_plain_cleaning(entries):
    cleaned = (unicodedata.normalize("NFC", entry.strip().lower()) for entry in entries)
    with warnings.catch_warnings(action="ignore"):
        assert list(fp.Lexicon(entries)) == sorted(set(filter(str.isalpha, cleaned)))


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


@pytest.mark.parametrize("block_bytes", [3, 1 << 19])
@pytest.mark.parametrize(
    "content",
    [
        "\ufeffcat\r\nACT\r\n\r\n café\xa0\r\n\x1a",
        "cat\ract\rcafe\u0301",
        "# my list\ncat\n  # more\nact\ncafé\n",
        "cat\nact\ncafé".encode("utf-16"),
        "\ufeffcat\nact\ncafé".encode("utf-16-be"),
        "cat\nact\ncafé".encode("utf-32"),
        gzip.compress("cat\nact\ncafé".encode(), mtime=0),
        "cat 12\nact 7\ncafé 0.5\n",
        "word,count\ncat,12\nact,7\ncafé,1\n",
        "Word\tLg10WF\ncat\t12\nact\t7\ncafé\t1\n",
        "cat,entry\nact,deed\ncafé,bar\n",
        "Act a deed\ncat a pet\ncafé a place\n",
        '"Word";"Meaning"\n"cat";"a pet, small"\n"act";"do"\n"café";"a place"\n',
        "CAT a pet, small\nACT to do; to play\nCAFÉ\n",
        "cat\tnoun\nact\tverb\ncafé\tnoun\n",
        "cat: a pet\nact: to do\ncafé: a place\n",
        "cat,,\nact,,\n,,\ncafé,,\n",
        '"cat"\n"act"\n"café"\n',
    ],
)
def test_files_as_people_save_them(load, monkeypatch, content, block_bytes):
    monkeypatch.setattr(decoding, "_READ_BYTES", block_bytes)
    assert load(content) == CLEAN


@pytest.mark.parametrize(
    "content",
    [
        "My favourite words\ncat\nact\ncafé\n",
        "New York\t9\ncat\t12\nact\t7\ncafé\t1\n",
        "cat 12\nNew York 9\nact 7\ncafé 1\n",
        "Corpus,Totals\nword,count\ncat,12\nact,7\ncafé,1\n",
        "cat - a pet\nice cream - a dessert\nact - to do\ncafé - a place\n",
        "My word list\ncat a pet\nact to do\ncafé a place\n",
        "Words, with meanings:\ncat\ta pet\nact\tto do\ncafé\ta place\n",
        "Words with meanings\ncat\ta pet\nact\tto do\ncafé\ta place\n",
    ],
)
def test_titles_and_phrases_are_not_cut_to_a_word(load, content):
    with pytest.warns(fp.PuzzleWarning, match="skipped"):
        assert load(content) == CLEAN


def test_a_first_entry_that_could_be_a_heading(load):
    assert load("entry\ta way in\nexit\ta way out\n") == ["entry", "exit"]
    assert load("word,5\nexit,3\n") == ["exit", "word"]


def test_other_encodings(load):
    with pytest.warns(fp.PuzzleWarning, match="encoding="):
        assert load("cat\nact\ncafé\n".encode("cp1252") + "żal\n".encode()) == [*CLEAN, "żal"]
    assert load("żółć\n".encode("iso-8859-2"), encoding="iso-8859-2") == ["żółć"]
    for encoding in ["utf-8", "klingon", "hex"]:
        with pytest.raises(fp.InputError, match=encoding):
            load(b"caf\xe9\n", encoding=encoding)


def test_capitalized(load):
    assert load("Paris\nROME\nÉcole\nSTRAßE\ncat\n", capitalized=False) == ["cat", "rome", "straße"]


@pytest.mark.parametrize(
    "content, reason",
    [
        ("", "no words"),
        ("# nothing\n\n", "no words"),
        ("1\n2\n3\n", "no words"),
        (b"\x7fELF\0\0", "binary"),
        (b"PK\x03\x04abc", "binary"),
        ("cat\nact".encode("utf-16-le"), "encoding="),
        ("2\ncat/SM\nact/ASDGV\n", "Hunspell"),
        ("rank,word,count\n1,cat,5\n2,act,3\n", "first column"),
        ("cat, act, dog", "one line"),
        (gzip.compress(b"cat\n" * 99, mtime=0)[:-9], "damaged"),
        pytest.param("cat\n" + "a" * (2**20 + 1) + "\n", "line 2.*1 MB", id="long line"),
    ],
)
def test_refused_files(load, content, reason):
    with pytest.raises(fp.InputError, match=reason):
        load(content)


def test_too_many_words(monkeypatch):
    monkeypatch.setattr(lexicon, "MAX_WORDS", 3)
    with pytest.raises(fp.InputError, match="limit of 3"):
        fp.Lexicon(["a", "b", "c", "d"])


def test_bundled_lists():
    full, standard, common = (set(fp.Lexicon.english(size)) for size in lexicon.VOCABULARIES)
    assert common < standard < full
    assert {"colour", "color", "qi", "as", "us"} <= full
    assert not {"ks", "ps", "kb", "a", "london"} & full
