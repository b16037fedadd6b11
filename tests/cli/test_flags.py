"""What every command does about a flag that is mistyped, or that has no effect."""

import json
import shlex

import pytest

import fastpuzzle as fp
from fastpuzzle.runtime import progress

CIPHER = "Uifsf jt b mpoh spbe up uif upq pg uijt npvoubjo."


@pytest.mark.parametrize(
    "line, usage, near",
    [
        ("racks qi --min-lenght 3", "racks", "--min-length"),
        ("board moves empty qi --thro=H8", "board moves", "--through"),
        ("make book -o b.html --codeword 3", "make book", "--codewords"),
    ],
)
def test_a_mistyped_flag_gets_its_commands_usage(command, line, usage, near):
    status, _, err = command(*line.split())
    assert status == 2 and err.startswith(f"usage: fastpuzzle {usage} ")
    assert err.endswith(f"Did you mean {near}?\n")


def test_a_rack_apart_from_its_board_is_told_where_to_go(command):
    status, _, err = command("board", "moves", "empty", "--top", 1, "retains", "--by", "score", "x")
    assert status == 2 and err.endswith("before any flag, and quote one that has spaces.\n")


def test_the_word_lists_flags_are_in_the_help_but_not_in_the_usage(command):
    usage, _, rest = command("codeword", "--help").out.partition("\n\n")
    assert "[-d FILE]" in usage and "--word-column" not in usage and "--word-column" in rest


@pytest.mark.parametrize(
    "line, flag",
    [
        ("racks qi --column x", "--column"),
        ("racks qi --input-encoding latin-1", "--input-encoding"),
        ("racks qi --count --unordered", "--unordered"),
        ("racks qi --encoding latin-1", "--encoding"),
        ("racks qi --word-column 2", "--word-column"),
        ("racks qi --no-capitalized", "--no-capitalized"),
        ("codeword --word '1 2 2 3 3 4 4 5 4 6' --limit 3", "--limit"),
        ("make blocks --seed 1 --title May", "--title"),
        ("board play --games 1 --seed 1 --players score,score --leaves english", "--leaves"),
    ],
)
def test_a_flag_without_effect_gets_a_warning(command, line, flag):
    status, _, err = command(*shlex.split(line))
    assert status == 0 and err.count("\n") == 1 and f"warning: {flag} has no effect" in err


def test_one_flag_may_hold_several_hints(command):
    def key(*flags):
        return json.loads(command("cryptogram", *flags, "--format", "json").out)["key"]

    assert key("--hint", "O=T,W=E", "owwo") == {"o": "t", "w": "e"}
    assert key("--hint", "O=T,W=E,", "owwo") == {"o": "t", "w": "e"}
    assert key("--hint", "O=T", "W=E,X=N", "owx") == {"o": "t", "w": "e", "x": "n"}
    assert command("codeword", "--word", "1 2 2 1", "--hint", "1=D,2=E").out == "DEED\n"


def test_a_hint_for_a_sign_that_is_not_there(command):
    assert "no sign 'z'" in command("cryptogram", CIPHER, "--hint", "Z=Q").err
    assert "no sign" not in command("cryptogram", CIPHER, "--hint", "U=T").err


def test_signs_that_lose_their_accents(command):
    assert "takes Ñ for N" in command("cryptogram", CIPHER + " ñb", "--ignore-accents").err
    assert "takes" not in command("cryptogram", CIPHER + " áz", "--ignore-accents").err


def test_leaving_out_words_keeps_the_language_model(command, tmp_path):
    def reading(*flags):
        return json.loads(command("cryptogram", CIPHER, "--format", "json", *flags).out)

    assert reading("--no-offensive") == reading()
    (tmp_path / "out.txt").write_text("mountain\n")
    assert reading("--exclude", tmp_path / "out.txt")["unknown"] == ["mountain"]


def test_contest_input_is_no_codeword(command):
    status, out, err = command("codeword", "-", stdin="3\n2\n1 2 3 0\n2 3 0\nCAT\nAT\nDOG\n")
    assert (status, out) == (2, "") and "fastpuzzle cipher" in err


def test_blocks_answers_the_question_in_its_file(command):
    puzzle = fp.BlockPuzzle.generate(4, seed=0)
    assert puzzle.count() > puzzle.count(rotated=4) > 0
    text = f"{puzzle}\n# Turn exactly 4 blocks.\n"
    assert (
        command("blocks", "solve", "-", "--count", stdin=text).out == f"{puzzle.count(rotated=4)}\n"
    )
    assert "Turn 4 blocks" in command("blocks", "solve", "-", stdin=text).out
    assert (
        command("blocks", "solve", "-", "--count", stdin=str(puzzle)).out == f"{puzzle.count()}\n"
    )


def test_a_small_count_has_no_decimals(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    with progress.Meter(True, "puzzles", 9) as bar:
        bar.advance(1)
    assert " 1/9 " in capsys.readouterr().err


@pytest.mark.parametrize("flag", ["-i", "--pattern", "--tile-set"])
def test_a_second_value_drops_no_first(command, flag):
    status, out, err = command("racks", flag, "one", flag, "two")
    assert (status, out) == (2, "") and f"{flag} takes one value, but is given 'one' and" in err


def test_several_word_lists_are_joined_with_their_frequencies(command, tmp_path):
    (tmp_path / "one").write_text("eat 6\ntea 4\n")
    (tmp_path / "two").write_text("ate 5\ntea 5\n")
    lists = "-d", tmp_path / "one", "-d", tmp_path / "two"
    assert command("racks", "-i", "-", *lists, stdin="eta").out == "eta\tate eat tea\n"
    commonest = "--frequency-column", 2, "--best", "--by", "frequency"
    assert command("racks", "eta", *lists, *commonest).out == "eta\ttea\t3\n"


def test_lines_that_read_well_only_apart_are_solved_apart(command):
    texts = [
        "the old ferry leaves the harbour at seven every morning",
        "nobody could tell us when the last train would leave for the city",
    ]
    for seeds in (1, 2), (1, 1):
        lines = [fp.encipher(text, seed=seed) for text, seed in zip(texts, seeds, strict=True)]
        done = command("cryptogram", "-i", "-", stdin="\n".join(lines))
        assert done.out.splitlines() == texts and ("apart" in done.err) == (seeds == (1, 2))
