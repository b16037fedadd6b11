import csv
import errno
import gzip
import io
import json
import os
import subprocess
import sys

import pytest

from fastpuzzle.racks.files import readers, stream

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError:
    pa = pq = None

needs_pyarrow = pytest.mark.skipif(pa is None, reason="needs pyarrow")


@pytest.fixture
def racks(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(readers, "_CSV_CHARACTERS_AT_ONCE", 1)
    monkeypatch.setattr(readers, "_PARQUET_ROWS_AT_ONCE", 2)
    monkeypatch.setattr(stream, "_WORDS_AT_ONCE", 1)
    (tmp_path / "words.txt").write_text("at\ntea\n")
    return lambda *arguments, **stdin: command("racks", "-d", "words.txt", *arguments, **stdin)


@pytest.mark.parametrize(
    "text",
    [
        "game,rack\n1,tea\n2,\n3,a?\n",
        "\ufeffgame;Rack;\r\n1; tea ;\r\n;;\r\n2\r\n3;a?;",
        'sep=\t\ngame\track\n"1"\t"tea"\n\n2\t\n3\ta?\n'.encode("utf-16"),
        "game| rack\n1| tea\n2|\n3| a?\n",
    ],
)
def test_csv_as_people_save_it(racks, text):
    done = racks("-i", "-", "--column", "rack", "--format", "csv", stdin=text)
    assert done == (0, "game,rack,words\r\n1,tea,at tea\r\n2,,\r\n3,a?,at\r\n", "")


def test_gzip_in_and_out(racks, tmp_path):
    (tmp_path / "in.csv.gz").write_bytes(gzip.compress(b"rack\ntea\nat\n"))
    assert racks("-i", "in.csv.gz", "--count", "-o", "out.csv.gz").status == 0
    written = gzip.decompress((tmp_path / "out.csv.gz").read_bytes())
    assert written == b"rack,count\r\ntea,2\r\nat,1\r\n"


def test_standard_input_is_never_replaced(tmp_path):
    path = tmp_path / "racks.txt"
    path.write_text("tea\n")
    with path.open() as file:
        command = [sys.executable, "-m", "fastpuzzle", "racks", "-i", "-", "-o", path]
        assert subprocess.run(command, stdin=file).returncode == 2
    assert path.read_text() == "tea\n"


def test_a_title_above_the_header_is_named(racks):
    done = racks(
        "-i", "-", "--input-format", "csv", "--count", stdin="Racks,\nid,rack\n#note\n1,at\n"
    )
    assert done.out == "at\t1\n" and "'Racks,'" in done.err


@pytest.mark.parametrize(
    "text, message",
    [
        ("tea\nat\n", "--input-format text"),
        ("game,rack\n1,at\n2,a,t\n", "line 3: 3 cells under 2 headings"),
        ('game,rack\n"1\n1",at\n2,a5\n', "line 4: '5'"),
        ('game,rack\n1,"at\n', "quotes"),
    ],
)
def test_csv_faults(racks, text, message):
    done = racks("-i", "-", "--input-format", "csv", stdin=text)
    assert done.status == 2 and message in done.err


def test_no_cell_opens_as_a_formula(racks):
    cells = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "-2.5", "a=b"]
    text = "=cmd,rack\n" + "".join(f'"{cell}",=at\n' for cell in cells)
    done = racks("-i", "-", "--column", "rack", "--format", "csv", "--blank-chars", "=", stdin=text)
    header, *rows = csv.reader(io.StringIO(done.out))
    assert header[0] == "'=cmd" and {row[1] for row in rows} == {"'=at"}
    assert [row[0] for row in rows] == ["'" + cell for cell in cells[:5]] + cells[5:]


@pytest.mark.parametrize(
    "flags, results",
    [
        ([], [{"words": ["at", "tea"]}, {"words": []}, {"words": ["at"]}]),
        (["--count"], [{"count": 2}, {"count": 0}, {"count": 1}]),
        (
            ["--best"],
            [{"word": "tea", "score": 3}, {"word": None, "score": 0}, {"word": "at", "score": 1}],
        ),
    ],
)
@needs_pyarrow
def test_parquet_carries_other_columns(racks, flags, results):
    rows = [{"id": 1, "rack": "tea"}, {"id": 2, "rack": None}, {"id": 3, "rack": "a?"}]
    pq.write_table(pa.Table.from_pylist(rows), "in.parquet")
    assert racks("-i", "in.parquet", "-o", "out.parquet", *flags) == (0, "", "")
    assert pq.read_table("out.parquet").to_pylist() == list(map(dict.__or__, rows, results))
    lines = racks("-i", "in.parquet", "--format", "jsonl", *flags).out.splitlines()
    assert list(map(json.loads, lines)) == [
        {"rack": row["rack"] or ""} | result for row, result in zip(rows, results, strict=True)
    ]


def test_a_taken_name_is_kept_under_another(racks):
    done = racks(
        "-i", "-", "--column", "tiles", "--best", "--format", "csv", stdin="tiles,score\nat,9\n"
    )
    assert done.out == "rack,input_score,word,score\r\nat,9,at,2\r\n" and "input_score" in done.err


@needs_pyarrow
def test_no_racks_still_give_a_table(racks):
    assert racks("-i", "-", "-o", "none.parquet", "--count").status == 0
    assert racks("-i", "none.parquet", "--format", "csv").out == "rack,count,words\r\n"


@needs_pyarrow
def test_parquet_faults(racks, tmp_path):
    pq.write_table(pa.table({"id": [1, 2, 3], "tiles": ["at", "at", "a5"]}), "in.parquet")
    assert "it has 'id, tiles'" in racks("-i", "in.parquet").err
    assert "strings" in racks("-i", "in.parquet", "--column", "id").err
    assert "in.parquet, row 3" in racks("-i", "in.parquet", "--column", "tiles").err
    (tmp_path / "cut.parquet").write_bytes((tmp_path / "in.parquet").read_bytes()[:-9])
    assert "not a whole Parquet file" in racks("-i", "cut.parquet").err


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
