"""Plays beside plain lists of words, and anagrams beside Debian's `an`."""

import shutil
import subprocess

import pytest
from rack_samples import racks

import fastpuzzle as fp

AN = shutil.which("an") or shutil.which("an", path="/usr/games")
CALLS = {
    "words": ("words", {}),
    "plays": ("plays", {}),
    "plays, top=10": ("plays", {"top": 10}),
    "plays, top=10, in a row": ("plays", {"top": 10, "row": "..a..t....e...."}),
}


@pytest.mark.parametrize("name", CALLS)
def test_plays(measure, name):
    (method, options), some = CALLS[name], racks(1)[:300]
    call = getattr(fp.RackIndex(), method)
    sizes = measure(
        "a rack with one blank", name, 300, lambda: [len(call(r, **options)) for r in some]
    )
    assert all(sizes)


@pytest.mark.parametrize("name", ["fastpuzzle", "an"])
def test_anagrams(measure, tmp_path, name):
    if AN is None:
        pytest.skip("needs Debian's an package")
    index, text = fp.RackIndex(), "margaretthatcher"
    (tmp_path / "words").write_text("\n".join(index.lexicon) + "\n")
    peer = [AN, "-d", tmp_path / "words", "-l", "4", "-m", "3", text]
    jobs = {
        "fastpuzzle": lambda: sum(1 for _ in index.anagrams(text, max_words=4, min_length=3)),
        "an": lambda: subprocess.check_output(peer).count(b"\n"),
    }
    assert measure(f"anagrams of {text}", name, 1, jobs[name], rounds=1) == jobs["fastpuzzle"]()


def test_the_first_anagram_of_35_letters(measure):
    index, text = fp.RackIndex(), "the quick brown fox jumps over the lazy dog"
    words = measure("the first anagram", text[:30], 1, lambda: next(index.anagrams(text)), rounds=1)
    assert sorted("".join(words)) == sorted(text.replace(" ", ""))
