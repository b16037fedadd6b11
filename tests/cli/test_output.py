"""Output files and streams are never damaged, and never hold other content than they promise."""

import contextlib
import errno
import functools
import itertools
import os
import signal
import subprocess
import sys
import time

import pytest

import fastpuzzle as fp
from fastpuzzle import cli
from fastpuzzle.text import writing

COMMAND = [sys.executable, "-m", "fastpuzzle"]
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


@needs_posix
@pytest.mark.parametrize("line", ["racks qi -o /dev/stdout", "blocks generate --svg /dev/fd/1"])
def test_a_redirected_stream_is_added_to(tmp_path, line):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as stream:
        subprocess.run([*COMMAND, *line.split()], stdout=stream, check=True)
    assert log.read_text().startswith(("earlier\nqi", "earlier\n<svg"))


@needs_posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_being_killed_leaves_no_draft(tmp_path, name):
    arguments = "racks", "-i", "-", "-o", tmp_path / "out.txt"
    # A signal that is ignored, as under nohup, would stay so in the child.
    heed = functools.partial(signal.signal, getattr(signal, name), signal.SIG_DFL)
    with subprocess.Popen(
        [*COMMAND, *arguments], stdin=subprocess.PIPE, preexec_fn=heed
    ) as process:
        while not list(tmp_path.iterdir()) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(getattr(signal, name))
        assert process.wait() == -getattr(signal, name)
    assert not list(tmp_path.iterdir())


@needs_posix
def test_a_process_that_outlives_its_signal_still_stops(tmp_path):
    # The first process of a container gets no signal that it does not handle.
    code = "import signal; from fastpuzzle import cli; signal.raise_signal = print; cli.main()"
    line = [sys.executable, "-c", code, "racks", "-i", "-", "-o", tmp_path / "out.txt"]
    heed = functools.partial(signal.signal, signal.SIGTERM, signal.SIG_DFL)
    with subprocess.Popen(line, stdin=subprocess.PIPE, preexec_fn=heed) as process:
        while not list(tmp_path.iterdir()) and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM and not list(tmp_path.iterdir())


class Died(BaseException):
    pass


@needs_posix
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=["killed", "ctrl-c"])
def test_a_signal_at_any_moment_leaves_no_draft(command, tmp_path, monkeypatch, number):
    def drafts():
        return [name for name in os.listdir(tmp_path) if name != "out.svg"]

    def die(_number):
        left_behind.extend(drafts())
        raise Died

    def signal_at(countdown, frame, event, _argument):
        # Python runs signal handlers on entering a function, and on coming back from C.
        is_near = frame.f_code.co_filename in (writing.__file__, contextlib.__file__)
        if is_near and event in ("call", "c_return") and drafts() and next(countdown) == 0:
            signal.getsignal(number)(number, frame)

    monkeypatch.setattr(signal, "raise_signal", die)
    left_behind = []
    for moment in itertools.count():
        sys.setprofile(functools.partial(signal_at, itertools.count(moment, -1)))
        try:
            if command("blocks", "generate", "--svg", tmp_path / "out.svg").status == 0:
                break
            left_behind.extend(drafts())
        except Died:
            pass
        finally:
            sys.setprofile(None)
        assert not left_behind
    assert moment > 5


@pytest.mark.parametrize(
    "line",
    [
        "racks qi -o a.csv.zip",
        "racks qi -o a.zst",
        "racks qi -o a.parquet.gz",
        "racks qi -o nodir/",
        "blocks generate --svg a.pdf",
    ],
)
def test_an_ending_that_would_lie_is_refused(command, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    assert command(*line.split()).status == 2 and not list(tmp_path.iterdir())


def test_endings_that_are_allowed(command, tmp_path):
    assert command("racks", "qi", "-o", tmp_path / "a.zst", "--format", "csv") == (0, "", "")
    assert command("racks", "qi", "-o", tmp_path / "a.log") == (0, "", "")


@needs_posix
@pytest.mark.parametrize("line", ["racks -i - <&-", "racks qi >&-", "blocks generate >&-"])
def test_a_closed_stream_gets_a_message(line):
    done = subprocess.run(
        ["sh", "-c", f'"$0" -m fastpuzzle {line}', sys.executable], capture_output=True
    )
    assert done.returncode == 2 and done.stderr.strip().endswith(b"is closed.")


@needs_posix
def test_a_symlink_loop_gets_a_message(command, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    assert command("racks", "qi", "-o", tmp_path / "loop").status == 2


@pytest.mark.parametrize(
    "flags, message",
    [("--pattern q* --pattern *i", "one value"), ("--min-length 3 --max-length 2", "above")],
)
def test_flags_are_not_dropped_silently(command, flags, message):
    assert message in command("racks", "qi", *flags.split()).err


@pytest.mark.parametrize(
    "line, text",
    [
        ("racks --count", "tea"),
        ("anagrams --max-words 1", "silent"),
        ("cryptogram", "Uifsf jt b mpoh spbe."),
        ("make cryptogram --seed 1", "There is a long road."),
    ],
)
def test_a_dash_is_standard_input(command, line, text):
    piped, typed = command(*line.split(), "-", stdin=text + "\n"), command(*line.split(), text)
    assert piped.status == 0 and piped.out.split()[-1] == typed.out.split()[-1]


@pytest.mark.parametrize(
    "line",
    ["racks -", "anagrams -", "codeword -", "cryptogram -i -", "board moves - tea"],
)
def test_standard_input_serves_one_file(command, line):
    done = command(*line.split(), "-d", "-", stdin="tea\n")
    assert done.status == 2 and "both" in done.err


def test_the_version_stands_alone_on_standard_output(command):
    done = command("--version")
    assert (done.status, done.out) == (0, fp.__version__ + "\n")
    assert done.err.split()[-1] in ("portable", "neon", "sse4.1", "avx2", "avx512")


@pytest.mark.parametrize("is_windows, status", [(True, 0), (False, 2)])
def test_a_closed_pipe_as_windows_reports_it(command, monkeypatch, is_windows, status):
    def fail(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(cli, "_IS_WINDOWS", is_windows)
    monkeypatch.setattr(cli, "check_files", fail)
    done = command("racks", "tea")
    assert (done.status, bool(done.err)) == (status, not is_windows)
