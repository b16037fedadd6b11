"""`racks --scores` in each format, fast reading of JSON Lines, and `profile`."""

import csv
import io
import json
import subprocess
import sys

import pytest

import fastpuzzle as fp

WORDS = ["at", "chat", "tea", "été"]


@pytest.fixture
def racks(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("\n".join(WORDS), "utf-8")
    return lambda *arguments, **stdin: command("racks", "-d", "words.txt", *arguments, **stdin)


@pytest.mark.parametrize("blank", ["?", '"', "\\", "\x1b"])
@pytest.mark.parametrize(
    "options", [{"by": "length"}, {"by": "length", "top": 1}, {"by": "length", "row": "..t.."}]
)
@pytest.mark.parametrize("tile_set", [None, "french"])
def test_each_format_has_the_plays_of_the_library(racks, blank, options, tile_set):
    index = fp.RackIndex(WORDS, blank_chars=blank, tile_set=tile_set)
    given = [f"tez{blank}{blank}", "vv", "chate"]
    plays = [[play.to_dict() for play in index.plays(rack, **options)] for rack in given]
    flags = [f"--{name}={value}" for name, value in options.items()]
    flags += ["--scores", "--blank-chars", blank, *(["--tile-set", tile_set] if tile_set else [])]

    def output(*more):
        done = racks("-i", "-", *flags, *more, stdin="\n".join(given))
        assert done.status == 0
        return done.out

    lines = output("--format", "jsonl").splitlines()
    assert [json.loads(line)["plays"] for line in lines] == plays
    assert "\x1b" not in "".join(lines) + output()
    rows = [
        [rack, *("" if cell is None else str(cell) for cell in play.values())]
        for rack, found in zip(given, plays, strict=True)
        for play in found or [dict.fromkeys(range(5))]
    ]
    assert list(csv.reader(io.StringIO(output("--format", "csv"))))[1:] == rows
    assert [line.split("\t")[1:3] for line in output().splitlines() if "\t" in line] == [
        [spelling, score] for _, word, score, spelling, _, _ in rows if word
    ]
    parquet = pytest.importorskip("pyarrow.parquet")
    output("-o", "plays.parquet")
    assert parquet.read_table("plays.parquet")["plays"].to_pylist() == plays


def test_a_leave_cannot_run_as_a_formula(racks):
    done = racks("at==", "--blank-chars", "=", "--by=length", "--scores", "--format", "csv")
    assert done.out.splitlines()[-1] == "at==,at,,AT,'==,"


@pytest.mark.parametrize(
    "lines, message",
    [
        (['{"rack": "at"}', '{"rack": "at"}, {"rack": "at"}'], "line 2"),
        (['{"rack": "at", "a": [{}', "{}]}", '{"rack": "at"},{"rack": "at"}'], "line 1"),
        (['{"rack": "at"}', '{"rack": 5}'], "line 2: a rack must be"),
        (['{"rack": "at"}', "true"], "line 2: a rack must be"),
        (['{"rack": "at"}', '{"rack": "5"}'], "line 2: '5'"),
        (['{"rack": "at"}', '{"a": ' + "[" * 60 + "]" * 60 + "}"], "line 2: the JSON is nested"),
    ],
)
def test_faults_in_json_lines_have_their_line(racks, lines, message):
    done = racks("-i", "-", "--input-format", "jsonl", stdin="\n".join(lines) + "\n")
    assert done.status == 2 and message in done.err


@pytest.mark.parametrize(
    "text",
    [
        '```json\n{"rack": "at"}\n{"rack": "tea"}\n```\n',
        '// two racks\n{"rack": "at"}\n  // and\n{"rack": "tea"}\n',
        '```json\n[{"rack": "at"},\n {"rack": "tea"}]\n```\n',
        '# two racks\n["at", "tea"]\n',
        '``` json\n["at", "tea"]\n```\n',
        '```{json-lines}\n"at"\n"tea"\n```\n',
        '```json title="my racks.json"\n["at", "tea"]\n```\n',
    ],
)
def test_remarks_and_fences_in_json_are_skipped(racks, text):
    done = racks("-i", "-", "--input-format", "json", "--count", stdin=text)
    assert done == racks("-i", "-", "--count", stdin="at\ntea\n")


@pytest.mark.parametrize(
    "text", ['```json ["at"] ```\n', '```{"rack": "at"}\n"tea"\n```\n', '```json "at"\n```\n']
)
def test_racks_on_the_line_of_a_fence_are_not_skipped(racks, text):
    done = racks("-i", "-", "--input-format", "json", "--count", stdin=text)
    assert done.status == 2 and "line 1" in done.err


def test_a_null_line_of_json_is_an_empty_rack(racks):
    flags = "-i", "-", "--input-format", "jsonl", "--count"
    assert racks(*flags, stdin='"at"\nnull\n') == racks(*flags, stdin='"at"\n""\n')


@pytest.mark.parametrize("bare", ["null", '"at"'])
@pytest.mark.parametrize("layout", ["{}\n{}\n", "[{}, {}]"])
@pytest.mark.parametrize("form", ["text", "jsonl"])
def test_a_bare_rack_joins_the_column_of_the_objects(racks, bare, layout, form):
    def answer(*items):
        flags = "-i", "-", "--input-format", "json", "--count", "--format", form
        return racks(*flags, stdin=layout.format(*items))

    assert answer(bare, '{"Rack": "tea"}') == answer(f'{{"Rack": {bare}}}', '{"Rack": "tea"}')
    assert "has no column 'rack'" in answer(bare, '{"letters": "tea"}').err


def test_the_rack_key_is_found_however_late_the_first_object_comes(racks):
    flags, bare = ("-i", "-", "--input-format", "jsonl", "--count"), f'"at"{" " * 999}\n' * 3000
    assert racks(*flags, stdin=bare + '{"Rack": "tea"}').out.splitlines()[-1] == "tea\t2"
    assert "has no column 'rack'" in racks(*flags, stdin=bare + '{"letters": "tea"}').err


def profile(folder, *arguments):
    pytest.importorskip("pytest_benchmark")
    command = [sys.executable, "-m", "fastpuzzle", "profile", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


def test_profile_reads_racks_as_the_racks_command_does(tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(WORDS), "utf-8")
    (tmp_path / "racks.txt").write_text("t e a ?\n# a comment\nchat\n")
    (tmp_path / "conftest.py").write_text("raise SystemExit")
    done = profile(tmp_path, "-d", "words.txt", "-i", "racks.txt", "--top", str(2**70))
    assert not (tmp_path / ".benchmarks").exists()
    assert done.returncode == 0 and "Read 2 racks" in done.stdout and "7 passed" in done.stdout
    assert done.stdout.count("racks a second") == 7 and done.stderr == ""
    assert profile(tmp_path, "-d", "words.txt", "--", "--no-such-option").returncode == 2


def test_profile_names_a_bad_rack(command):
    pytest.importorskip("pytest_benchmark")
    done = command("profile", "-i", "-", stdin="tea\n\nt5\n")
    assert done.status == 2 and "line 3" in done.err
