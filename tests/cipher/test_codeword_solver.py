import itertools
import pickle
import random
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp

LOOSE = fp.Codeword([[n, n + 1, n + 2, n + 3] for n in range(1, 21, 4)])


def plain_solutions(lexicon, words, hints, max_unknown):
    """Try every choice of unknown words, fewest first, with every key for the others."""
    letters = set("".join(lexicon))
    distinct, numbers = sorted(set(words)), set(hints).union(*words)
    for missing in range(min(max_unknown, len(distinct)) + 1):
        found = []
        for unknown in itertools.combinations(distinct, missing):
            listed = [word for word in distinct if word not in unknown]
            free = sorted(set().union(*listed) - set(hints))
            for chosen in itertools.permutations(letters - set(hints.values()), len(free)):
                key = hints | dict(zip(free, chosen, strict=True))
                if all("".join(map(key.get, word)) in lexicon for word in listed):
                    spare, open_numbers = letters - set(key.values()), numbers - set(key)
                    if len(spare) == len(open_numbers) == 1:
                        key[open_numbers.pop()] = spare.pop()
                    positions = tuple(i for i, word in enumerate(words) if word in unknown)
                    found.append((sorted(key.items()), positions))
        if found:
            return sorted(found)
    return []


@given(
    st.sets(st.text("abcdé", min_size=1, max_size=4), max_size=80),
    st.lists(
        st.lists(st.sampled_from([1, 2, 3, 4, 900]), min_size=1, max_size=4).map(tuple),
        min_size=1,
        max_size=5,
    ),
    st.sampled_from([{}, {}, {1: "a"}, {2: "z"}, {7: "b", 900: "é"}]),
    st.integers(0, 3),
)
def test_agrees_with_plain_search(lexicon, words, hints, max_unknown):
    solver, puzzle = fp.CodewordSolver(fp.Lexicon(lexicon)), fp.Codeword(words, hints=hints)
    expected = plain_solutions(lexicon, words, hints, max_unknown)
    found = list(solver.solutions(puzzle, max_unknown=max_unknown))
    assert sorted((sorted(s.key.items()), s.unknown) for s in found) == expected
    assert len({tuple(s.key.items()) for s in found}) == len(found)
    assert solver.count(puzzle, max_unknown=max_unknown) == len(expected)
    assert solver.count(puzzle, max_unknown=max_unknown, limit=2) == min(len(expected), 2)


@pytest.fixture(scope="module")
def solver():
    return fp.CodewordSolver()


def encrypt(words):
    return fp.Codeword([[ord(letter) for letter in word] for word in words])


def test_groups_of_many_chunks(solver):
    plain = [w for w in fp.Lexicon.english() if len(w) == len(set(w)) == 7]
    assert solver.count(fp.Codeword([range(1, 8)])) == len(plain) > 64 * 64
    puzzle = fp.Codeword([range(1, 8)], hints={3: "k", 9: "e"})
    expected = [word for word in plain if word[2] == "k" and "e" not in word]
    assert [solution.words[0] for solution in solver.solutions(puzzle)] == expected


def test_a_thousand_words(solver):
    words = random.Random(0).sample(list(fp.Lexicon.english("common")), 998) + ["qzxj"] * 2
    solution = solver.solve(encrypt(words), max_unknown=3)
    assert (solution.words, solution.unknown) == (tuple(words), (998, 999))


def test_sixty_four_letters():
    letters = [chr(0x4E00 + n) for n in range(64)]
    words = ["".join(letters), "".join(letters[::-1][:40])]
    assert fp.CodewordSolver(fp.Lexicon(words)).solve(encrypt(words)).words == tuple(words)


def test_more_numbers_than_letters_is_refused_without_a_search(solver):
    assert solver.count(fp.Codeword([[n, n + 1] for n in range(1, 29, 2)]), timeout=30) == 0


@pytest.mark.parametrize("workers", [1, 2])
def test_solve_many(solver, workers):
    puzzles = [encrypt(["bookkeeper"]), encrypt(["aaaa"]), encrypt(["assesses"])] * 30
    found = solver.solve_many(iter(puzzles), workers=workers)
    assert found == [solver.solve(puzzles[0]), None, solver.solve(puzzles[2])] * 30
    with pytest.raises(fp.SearchTimeout):
        solver.solve_many(puzzles, workers=workers, timeout=0)


def test_an_endless_search_ends_by_its_limit_or_timeout(solver):
    assert solver.count(LOOSE, limit=1000) == 1000
    with pytest.raises(fp.SearchTimeout):
        solver.count(LOOSE, timeout=0.05)
    with pytest.raises(fp.SearchTimeout):
        for _ in solver.solutions(LOOSE, timeout=0.05):
            pass


def test_an_iterator_is_not_charged_for_the_callers_time(solver):
    solver.count(LOOSE, limit=1)
    solutions = solver.solutions(LOOSE, timeout=0.5)
    first = next(solutions)
    time.sleep(0.6)
    assert next(solutions) != first


def test_results_are_values(solver):
    puzzle = fp.Codeword.from_grid([[1, 2, 3], [0, 0, 4], [5, 0, 0]], hints={1: "C", 3: "t"})
    solution = pickle.loads(pickle.dumps(solver)).solve(puzzle)
    solution.key.clear()
    assert sorted(solution.key) == [1, 2, 3, 4] and solution.words[0][::2] == "ct"
    assert pickle.loads(pickle.dumps(solution)) == solution == solver.solve(puzzle)


@pytest.mark.parametrize(
    "words, hints, error",
    [
        ([], None, fp.InputError),
        ([[]], None, fp.InputError),
        ([[1, 0]], None, fp.InputError),
        ([[2**64 + 1]], None, fp.InputError),
        ([[1] * 65], None, fp.InputError),
        ([[n] for n in range(1, 66)], None, fp.InputError),
        (itertools.repeat([1]), None, fp.InputError),
        ([[1, 2]], {1: "a", 2: "A"}, fp.InputError),
        ([[1, 2]], {1: "ab"}, fp.InputError),
        ([[1, 2]], {"1": "a"}, TypeError),
        ([[1.0]], None, TypeError),
        (["12"], None, TypeError),
        ("1 2", None, TypeError),
    ],
)
def test_bad_puzzles(words, hints, error):
    with pytest.raises(error):
        fp.Codeword(words, hints=hints)


@pytest.mark.parametrize("typo_at", [0, 150, 299])
def test_a_long_puzzle_with_a_typo(typo_at):
    common = fp.Lexicon.english("common")
    words = common[::130][:300]
    words[typo_at] = "eeetaaa"
    puzzle, solver = fp.Codeword([list(map(ord, w)) for w in words]), fp.CodewordSolver(common)
    (solution,) = solver.solutions(puzzle, max_unknown=1)
    assert (solution.words, solution.unknown) == (tuple(words), (typo_at,))
    assert solver.count(puzzle) == 0
