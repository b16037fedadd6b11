"""How answers are written, whatever the racks were read from."""

import csv
import errno
import io
import json
import os
import pickle
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.racks.files.table_writer import TableWriter

needs_pyarrow = pytest.mark.skipif(find_spec("pyarrow") is None, reason="needs pyarrow")


def test_standard_input_is_never_replaced(tmp_path):
    path = tmp_path / "racks.txt"
    path.write_text("tea\n")
    with path.open() as file:
        command = [sys.executable, "-m", "fastpuzzle", "racks", "-i", "-", "-o", path]
        assert subprocess.run(command, stdin=file).returncode == 2
    assert path.read_text() == "tea\n"


def test_no_cell_opens_as_a_formula(racks):
    cells = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "-2.5", "a=b"]
    text = "=cmd,rack\n" + "".join(f'"{cell}",=at\n' for cell in cells)
    done = racks("-i", "-", "--column", "rack", "--format", "csv", "--blank-chars", "=", stdin=text)
    header, *rows = csv.reader(io.StringIO(done.out))
    assert header[0] == "'=cmd" and {row[1] for row in rows} == {"'=at"}
    assert [row[0] for row in rows] == ["'" + cell for cell in cells[:5]] + cells[5:]


def test_a_taken_name_is_kept_under_another(racks):
    done = racks(
        "-i", "-", "--column", "tiles", "--best", "--format", "csv", stdin="tiles,score\nat,9\n"
    )
    assert done.out == "rack,input_score,word,score\r\nat,9,at,2\r\n" and "input_score" in done.err


@pytest.mark.parametrize(
    "failure, status", [(OSError(errno.ENOSPC, "No space left"), 2), (KeyboardInterrupt(), 130)]
)
@pytest.mark.parametrize("name", [pytest.param("out.parquet", marks=needs_pyarrow), "out.csv"])
def test_a_failure_leaves_the_old_file(racks, tmp_path, monkeypatch, name, failure, status):
    def fail(_):
        raise failure

    (tmp_path / name).write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    assert racks("at", "-o", name).status == status
    assert (tmp_path / name).read_text() == "old" and len(list(tmp_path.iterdir())) == 2


def test_many_empty_headings_give_one_short_warning(racks):
    done = racks("-i", "-", "--column", "rack", "--format", "csv", stdin="," * 999 + "rack\n")
    assert done.err.count("\n") == 1 and len(done.out + done.err) < 15_000


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl", "a.json"])
def test_what_is_written_reads_back(command, tmp_path, name):
    flags = "--blank-chars=-", "--vocabulary", "full"
    done = command("racks", *flags, "-o", tmp_path / name, "--", "-" * 15, "", "-at")
    assert done.err.count("32,767") == (".json" not in name)
    back = command("racks", *flags, "-i", tmp_path / name, "--count").out
    assert [line.split("\t")[0] for line in back.splitlines()] == ["-" * 15, "", "-at"]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_a_replaced_file_keeps_its_permissions(racks, tmp_path):
    (tmp_path / "out.txt").touch()
    (tmp_path / "out.txt").chmod(0o604)
    assert racks("at", "-o", "out.txt").status == 0
    assert (tmp_path / "out.txt").stat().st_mode & 0o777 == 0o604


@settings(max_examples=500)
@given(st.text('\t\r; "=-1a', max_size=6))
@example("\t=")
@example("a;\t \t-;=")
def test_the_formula_guard_agrees_with_a_plain_one(cell):
    def is_formula(rest):
        rest = re.sub(r'^[\s"]*', "", rest)
        return rest[:1] in ("=", "-") and not re.match(r"-(1[1 ]*)?([;\t]|\Z)", rest)

    starts = [at for at in range(len(cell)) if not at or cell[at - 1] in ";\t"]
    guarded = {at for at in starts if is_formula(cell[at:]) or (not at and cell[0] in "\t\r")}
    expected = "".join("'" * (at in guarded) + sign for at, sign in enumerate(cell))
    writer = TableWriter(io.BytesIO(), fp.RackIndex(["a"])._searcher, None, ",")
    assert next(csv.reader([writer._escaped(["a", cell, "1"])[1] + ",1"]))[0] == expected


def test_a_tally_in_each_format(racks):
    Path("in.csv").write_text("id,rack\n1,tea\n2,at\n3,xy\n")
    assert racks("-i", "in.csv", "--tally").out == "at\t2\ntea\t1\n"
    assert racks("tea", "--tally", "--format", "csv").out == "word,count\r\nat,1\r\ntea,1\r\n"
    assert racks("at", "--tally", "--format", "jsonl").out == '{"word": "at", "count": 1}\n'
    assert racks("at", "--tally", "--best").status == 2
    parquet = pytest.importorskip("pyarrow.parquet")
    racks("-i", "in.csv", "--tally", "--min-length", 3, "-o", "out.parquet")
    assert parquet.read_table("out.parquet").to_pylist() == [{"word": "tea", "count": 1}]


def test_a_tally_in_tsv_has_tabs_in_every_line(racks):
    assert racks("tea", "at", "--tally", "-o", "out.tsv").status == 0
    assert Path("out.tsv").read_bytes() == b"word\tcount\r\nat\t2\r\ntea\t1\r\n"


@pytest.mark.parametrize("form", ["text", "csv", "jsonl", "json"])
def test_threads_write_the_same_file(racks, form):
    text = "id,rack\n" + "".join(f"{n},{rack}\n" for n, rack in enumerate(["tea", "a?", "z"] * 9))
    flags = "-i", "-", "--column", "rack", "--format", form
    assert racks(*flags, "--workers", 3, stdin=text) == racks(*flags, stdin=text)


def test_without_tile_values_a_score_is_null(racks):
    Path("words.txt").write_text("at\ncafé\n", "utf-8")
    best = "at", "--best", "--by", "length"
    assert racks(*best).out == "at\tat\t\n"
    assert racks(*best, "--format", "csv").out == "rack,word,score\r\nat,at,\r\n"
    row = {"rack": "at", "word": "at", "score": None}
    assert json.loads(racks(*best, "--format", "jsonl").out) == row
    parquet = pytest.importorskip("pyarrow.parquet")
    racks(*best, "-o", "out.parquet")
    assert parquet.read_table("out.parquet").to_pylist() == [row]
    plays = pickle.loads(pickle.dumps(fp.RackIndex(["at", "café"]).best(["at"], by="length")))
    assert (plays.scores.tolist(), plays.to_arrow()["score"].to_pylist()) == ([0], [None])


def test_a_protected_file_is_not_replaced(racks, monkeypatch):
    Path("out.txt").write_text("mine")
    Path("out.txt").chmod(0o444)
    if os.access("out.txt", os.W_OK):  # The superuser may write anything.
        monkeypatch.setattr(os, "access", lambda path, _: bool(os.stat(path).st_mode & 0o200))
    done = racks("at", "-o", "out.txt")
    assert done.status == 2 and "out.txt: Permission denied" in done.err
    assert Path("out.txt").read_text() == "mine"
