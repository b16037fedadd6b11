import json
import subprocess
import sys

import pytest

from fastpuzzle.runtime import progress

COMMAND = [sys.executable, "-m", "fastpuzzle"]


@pytest.fixture
def racks(command, tmp_path):
    (tmp_path / "words.txt").write_text("at\nate\neat\ntea\ncafé\n", encoding="utf-8")
    return lambda *arguments, **stdin: command(
        "racks", "-d", tmp_path / "words.txt", *arguments, **stdin
    )


def test_arguments_print_for_a_person(racks):
    assert racks("TEA", "zz") == (0, "TEA: 4 words\n   3  ate eat tea\n   2  at\nzz: 0 words\n", "")


def test_a_line_for_each_rack(racks, monkeypatch):
    monkeypatch.setattr("fastpuzzle.racks.files.writer.Writer.words_at_once", 1)
    done = racks("-i", "-", stdin="# racks\r\n tea \r\n\r\nzz\r\ncaf?")
    assert done == (0, "tea\tat ate eat tea\nzz\t\ncaf?\tat café\n", "")


def test_jsonl_by_the_ending_of_the_output(racks, tmp_path):
    path = tmp_path / "out.jsonl"
    assert racks("-i", "-", "-o", path, "--blank-chars", '" ', stdin='a"\n z\n').status == 0
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    assert rows == [{"rack": 'a"', "words": ["at"]}, {"rack": " z", "words": []}]


@pytest.mark.parametrize(
    "flags, words",
    [
        (["--min-length", 4], "café"),
        (["--max-length", 2], "at"),
        (["--use-all"], ""),
        (["--no-wildcards"], "at"),
        (["--pattern", "e*", "--workers", 2, "--unordered"], "eat"),
    ],
)
def test_filters(racks, flags, words):
    assert racks("-i", "-", *flags, stdin="cfat?").out == f"cfat?\t{words}\n"


def test_a_bad_rack_is_placed_and_leaves_the_old_output(racks, tmp_path):
    (tmp_path / "out").write_text("old")
    done = racks("-i", "-", "-o", tmp_path / "out", stdin="at\n\n" * 200_000 + "at5\n")
    assert done.status == 2 and "standard input, line 400001: '5' in rack 'at5'" in done.err
    assert (tmp_path / "out").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "words.txt"]


def test_ignored_racks_are_counted_and_cannot_steer_the_terminal(racks):
    done = racks("-i", "-", "--errors", "ignore", stdin="at\n\x1b[2J\n5\n")
    assert done.out == "at\tat\n\\x1b[2J\t\n5\t\n"
    assert done.err.count("\n") == 1 and "2 bad racks" in done.err and "\x1b" not in done.err


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "Give either"),
        (["at", "-i", "x"], "Give either"),
        (["at", "-d", "missing.txt"], "missing.txt: No such file"),
        (["at", "-o", "missing/out.txt"], "missing/out.txt: No such file"),
        (["at", "--bingo-bonus", 50], "--best"),
        (["at", "--tile-set", "elvish"], "'spanish'"),
        (["at", "--workers", 0], "workers"),
    ],
)
def test_bad_usage(command, arguments, message):
    done = command("racks", *arguments)
    assert done.status == 2 and message in done.err and not done.out


def test_progress_shows_on_a_terminal_once_the_work_is_long(racks, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 1e9)
    assert racks("-i", "-", stdin="at\n").err == ""
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    assert "racks/s" in racks("-i", "-", stdin="at\n").err


def test_a_closed_pipe_ends_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "racks", "???????", "???????"], **pipes) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_help_needs_no_numpy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "racks", "--help"],
        capture_output=True,
        encoding="utf-8",
    )
    assert "--pattern" in done.stdout and "argparse" in done.stderr and "numpy" not in done.stderr
