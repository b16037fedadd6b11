"""fits, check and explain, beside a plain search through every key."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp

LETTERS = "abcd"
LISTS = st.sets(st.text(LETTERS, min_size=2, max_size=3), min_size=4, max_size=40)
WORDS = st.lists(st.integers(1, 4), min_size=2, max_size=3)


def keys(words, listed):
    numbers = sorted({number for word in words for number in word})
    for letters in itertools.permutations(LETTERS, len(numbers)):
        key = dict(zip(numbers, letters, strict=True))
        if all("".join(map(key.get, word)) in listed for word in words):
            yield key


@given(LISTS, WORDS, st.sampled_from(LETTERS))
def test_fits(listed, word, letter):
    spelt = ("".join(map(key.get, word)) for key in keys([word], listed) if key[word[0]] == letter)
    solver, expected = fp.CodewordSolver(fp.Lexicon(listed)), sorted(spelt)
    assert solver.fits(word, hints={word[0]: letter}) == expected
    assert solver.fits([letter if number == word[0] else number for number in word]) == expected


@given(LISTS, st.lists(WORDS, min_size=1, max_size=3), st.sampled_from(LETTERS))
def test_check_and_explain(listed, words, guess):
    solver, puzzle = fp.CodewordSolver(fp.Lexicon(listed)), fp.Codeword(words)
    every, number = list(keys(words, listed)), words[0][0]
    if not every:
        with pytest.raises(fp.NoSolutionError):
            solver.check(puzzle, {number: guess})
        return
    agree = {key[number] == guess for key in every}
    assert solver.check(puzzle, {number: guess}) == {
        number: agree.pop() if len(agree) == 1 else None
    }
    settled = [pair for step in solver.explain(puzzle).steps for pair in step.letters.items()]
    assert dict(settled) in every and len(settled) == len(every[0])


def test_the_place_of_unlisted_words_does_not_matter():
    words = [*list(fp.Lexicon.english("common"))[::90][:300], "qzxjv", "vvkqj", "zzqxk"]
    puzzle = fp.Codeword([[ord(letter) for letter in word] for word in words])
    assert fp.CodewordSolver().solve(puzzle, max_unknown=3).unknown == (300, 301, 302)


def test_the_command_names_a_doubtful_hint(command):
    puzzle = fp.Codeword.generate(seed=1)
    key = fp.CodewordSolver().solve(puzzle).key
    number = next(number for number, letter in key.items() if letter == "z")
    bare = fp.Codeword.from_grid(puzzle.grid)
    assert f"{number}=Q" in command("codeword", "-", "--hint", f"{number}=Q", stdin=str(bare)).err
