from pathlib import Path

import pytest

import fastpuzzle as fp

EXAMPLES = Path(__file__).parents[2] / "examples"
SAMPLE = (EXAMPLES / "contest.in").read_text()
ANSWER = (EXAMPLES / "contest.out").read_text()


def test_the_sample(command):
    assert command("cipher", EXAMPLES / "contest.in") == (0, ANSWER, "")
    assert command("cipher", stdin=" " + SAMPLE.lower().replace("\n", " \r\n\r\n")).out == ANSWER


def test_the_keyword_is_a_word_and_gives_hints():
    puzzle, lexicon = fp.parse_contest("2\n1\n1 2 1 0\nAna")
    assert (puzzle, list(lexicon)) == (fp.Codeword([[1, 2, 1]], hints={1: "a", 2: "n"}), ["ana"])


def test_none_or_several_solutions(command):
    assert command("cipher", stdin=SAMPLE.replace("\nELMO", ""))[:2] == (1, "")
    done = command("cipher", stdin="3\n2\n1 2 0\n1 3 0\nAB\nAC\nAD\n")
    assert done[:2] == (0, "A\nB\nC\n") and "several" in done.err


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("11\n7", "12\n7", "line 1: .*no word has the number 12"),
        ("11\n7", "10\n7", "line 8: '11' is out of range"),
        ("11\n7", "11\n8", "line 10: .*announces 8 encrypted words, but there are 7"),
        ("11\n7", "11\n6", "line 9: .*there are more"),
        ("11\n7", "11\n1000000000", "line 2: .*limit"),
        ("1 5 1 0", "1 5 1", "line 4: the word does not end in 0"),
        ("1 5 1 0\n", "1 5 1 0 ", "line 4: .*line breaks"),
        ("0\nADORNO", "0\nADORN", "line 10: .*has 6 letters"),
        ("0\nADORNO", "0\nADORNA", "line 10: .*equal numbers"),
        ("\n", "", "line 1: .*line breaks"),
        ("\n", " ", "line 1: .*line breaks"),
        (SAMPLE[SAMPLE.index("ADORNO") :], "", "keyword is missing"),
        (SAMPLE[SAMPLE.index("ADORNO") :], "ADORNO\nANA AMOR\n", "line 11: .*line breaks"),
    ],
)
def test_faults(old, new, message):
    with pytest.raises(fp.InputError, match=message):
        fp.parse_contest(SAMPLE.replace(old, new))
