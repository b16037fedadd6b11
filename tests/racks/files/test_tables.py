import csv
import datetime
import errno
import gzip
import io
import json
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.racks.files import delimited
from fastpuzzle.racks.files.table_writer import TableWriter
from fastpuzzle.text.table_reader import TableReader

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError:
    pa = pq = None

needs_pyarrow = pytest.mark.skipif(pa is None, reason="needs pyarrow")


@pytest.fixture
def racks(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(delimited, "_CHARACTERS_AT_ONCE", 1)
    if pa:
        monkeypatch.setattr("fastpuzzle.racks.files.parquet._RECORDS_AT_ONCE", 2)
    monkeypatch.setattr("fastpuzzle.racks.files.writer.Writer.words_at_once", 1)
    if pa:
        monkeypatch.setattr("fastpuzzle.racks.files.parquet_writer.ParquetWriter.words_at_once", 1)
    (tmp_path / "words.txt").write_text("at\ntea\n")
    return lambda *arguments, **stdin: command("racks", "-d", "words.txt", *arguments, **stdin)


@pytest.mark.parametrize(
    "text",
    [
        "game,rack\n1,tea\n2,\n3,a?\n",
        "\ufeffgame;Rack;\r\n1; tea ;\r\n\r\n2\r\n3;a?;",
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


@pytest.mark.parametrize("title", ["Racks,", "RACKS,", "racks,", "Racks,\n,\nClub,Monday"])
def test_a_title_above_the_header_is_named(racks, title):
    done = racks("-i", "-", "--input-format", "csv", "--count", stdin=f"{title}\nid,rack\n1,at\n")
    assert done.out == "at\t1\n" and repr(title[:5]) in done.err


@pytest.mark.parametrize("text", ["Racks,\nat,1\nrack,2\n", "rack,\nat,\nrack,nice\n"])
def test_a_header_with_empty_headings_is_no_title(racks, text):
    done = racks("-i", "-", "--input-format", "csv", "--count", stdin=text)
    assert done == (0, "at\t1\nrack\t0\n", "")


@pytest.mark.parametrize(
    "text, message",
    [
        ("tea\nat\n", "--input-format text"),
        ("game,rack\n1,at\n2,a,t\n", "line 3: 3 cells under 2 headings"),
        ('game,rack\n"1\n1",at\n2,a5\n', "line 4: '5'"),
        ('game,rack\n1,"at\n', "quotes"),
        ("ox,at\nid,rack\nqi,tea\n", "no column 'rack'"),
        ('rack\tn\nat\t"5\nat\t6"\n', "line 2: the quote may be text"),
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
        row | {"rack": row["rack"] or ""} | result
        for row, result in zip(rows, results, strict=True)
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


@given(
    st.lists(st.lists(st.text('a ,;"\r\n#', max_size=5), min_size=2, max_size=2), max_size=5),
    st.sampled_from(",;\t"),
    st.integers(1, 4),
)
def test_rows_agree_with_the_csv_module_however_they_come_in_chunks(rows, delimiter, size):
    csv.writer(text := io.StringIO(newline=""), delimiter=delimiter).writerows(rows)
    lines = io.StringIO(text.getvalue(), newline="").readlines()
    chunks = ((at + 1, "".join(lines[at : at + size])) for at in range(0, len(lines), size))
    assert [cells for _, cells in TableReader(chunks, "", delimiter, "")] == rows


@pytest.mark.parametrize(
    "name, text, rows",
    [
        ("a.csv", "id,rack\n#1,at\n,\n#2\n,\n,\n", [["#1", "at"], ["", ""], ["#2", ""]]),
        ("a.csv", 'rack\n""\n\nat\n', [[""], ["at"]]),
        ("a.csv", '"A\nB",rack\n  1,at\n"x\r\ny",at\n', [["  1", "at"], ["x\r\ny", "at"]]),
        ("a.csv", "sep=;\nrack\na,t\n", [["a,t"]]),
        ("a.csv", 'rack,a,b\nat, "x,y" , z\n', [["at", "x,y", " z"]]),
        ("a.csv", 'rack,a,b\n"at","a "big" cat","x,y"\n', [["at", '"a "big" cat"', "x,y"]]),
        ("a.csv", 'rack, a, b\nat, "x\ny", "z,"\n', [["at", "x\ny", "z,"]]),
        ("a.csv", "rack,,,\nat,,x,\n", [["at", "", "x"]]),
        (
            "a.tsv",
            'rack\tn\nat\t"Big" game\nat\t"5\nat\t6" tall\n',
            [["at", n] for n in ['"Big" game', '"5', '6" tall']],
        ),
        ("a.tsv", 'id\tn\track\n1\t"two\nlines"\tat\n', [["1", "two\nlines", "at"]]),
        (
            "a.csv",
            "name;rack\nSmith, Ann;at\nLi, Bo;at\n",
            [["Smith, Ann", "at"], ["Li, Bo", "at"]],
        ),
        ("a.csv", "rack,a|b\nat,1|2\n", [["at", "1|2"]]),
        ("a.csv", "id, rack\n1, retain\n", [["1", "retain"]]),
        ("a.csv", "Game,1\nrack,id\nat,1\n", [["at", "1"]]),
        ("a.json", '[\n {"n": 1, "rack": "at"},\n "a"\n]', [["1", "at"], ["", "a"]]),
        ("a.tsv", 'rack\tn\nat\t"one\ntwo"\nat\t"x\n', [["at", "one\ntwo"], ["at", '"x']]),
        (
            "a.csv",
            "rack;n\nat;-1,5\nat;-.5\nat;-5%\nat;-\n",
            [["at", n] for n in ["-1,5", "-.5", "-5%", "-"]],
        ),
        ("a.csv", "rack,n\nat,x;=1;-2\n", [["at", "x;'=1;-2"]]),
        ("a.jsonl", '{"rack": "at"}\n\n{"n": [1], "rack": null}\n', [["at", ""], ["", "[1]"]]),
    ],
)
def test_every_row_comes_out_as_it_went_in(racks, tmp_path, name, text, rows):
    (tmp_path / name).write_bytes(text.encode())
    assert racks("-i", name, "--count", "-o", "out.csv").status == 0
    with open("out.csv", newline="") as file:
        assert [row[:-1] for row in csv.reader(file)][1:] == rows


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


def test_json_lines_carry_their_other_keys(racks):
    flags = "-i", "-", "--input-format", "jsonl", "--format", "jsonl", "--count", "--best"
    done = racks(*flags, stdin='{"id": 1, "rack": "at"}\n{"rack": "q"}')
    assert list(map(json.loads, done.out.splitlines())) == [
        {"id": 1, "rack": "at", "count": 1, "word": "at", "score": 2},
        {"rack": "q", "count": 0, "word": None, "score": 0},
    ]
    assert "line 2: a rack must be" in racks(*flags, stdin='{"rack": "at"}\n{"rack": 5}').err
    assert "nested" in racks(*flags, stdin='{"rack": ' + "[" * 99_999).err


@needs_pyarrow
def test_json_lines_keep_their_types_in_parquet(racks, tmp_path):
    rows = [{"rack": "at", "id": 2**60 + 1, "x": 1, "y": 1}, {"rack": "q", "x": 0.5, "y": "b"}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert racks("-i", "in.jsonl", "--count", "-o", "out.parquet").status == 0
    columns = pq.read_table("out.parquet", columns=["id", "x", "y"]).to_pydict()
    assert columns == {"id": [2**60 + 1, None], "x": [1.0, 0.5], "y": ["1", "b"]}


@needs_pyarrow
def test_a_folder_of_parts_with_far_timestamps(racks, tmp_path):
    far = datetime.datetime(9999, 12, 31)
    for name, rack in ("y=1/part.10", "tea"), ("y=1/part.2", "at"), ("y=2/part.0", "a"):
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        table = pa.table({"rack": [rack], "until": [far]})
        pq.write_table(table, f"in/{name}", use_deprecated_int96_timestamps=True)
    (tmp_path / "in" / "_SUCCESS").touch()
    assert racks("-i", "in", "--count", "-o", "out.parquet").status == 0
    assert pq.read_table("out.parquet").to_pydict() == {
        "rack": ["at", "tea", "a"],
        "until": [far] * 3,
        "y": ["1", "1", "2"],
        "count": [1, 2, 0],
    }
    assert racks("-i", "in", "-o", "in/y=2/part.0").status == 2


@needs_pyarrow
def test_nanoseconds_and_endless_dates(racks):
    times = pa.array([1, 2], pa.timestamp("ns"))
    days = pa.array([2**31 - 1, 0], pa.date32())
    clock = pa.array([1, 10**9], pa.time64("ns"))
    table = pa.table({"rack": ["at", "at"], "time": times, "day": days, "clock": clock})
    pq.write_table(table, "in.parquet", use_deprecated_int96_timestamps=True)
    assert racks("-i", "in.parquet", "-o", "out.parquet").status == 0
    assert pq.read_table("out.parquet")["time"].combine_chunks() == times
    rows = csv.DictReader(io.StringIO(racks("-i", "in.parquet", "--format", "csv").out))
    cells = [(row["day"], row["clock"]) for row in rows]
    assert cells == [("infinity", "00:00:00.000000001"), ("1970-01-01", "00:00:01")]


def test_data_frames_come_back_with_their_types(racks):
    pd, pl = map(pytest.importorskip, ["pandas", "polars"])
    counts = pd.array([2**60 + 1, None], "Int64")
    pd.DataFrame({"tiles": ["at", "a"], "count": counts}, ["x", "y"]).to_parquet("in.parquet")
    assert racks("-i", "in.parquet", "--column", "tiles", "--count", "-o", "out.pq").status == 0
    back = pd.read_parquet("out.pq")
    assert back["count"].to_dict() == {"x": 1, "y": 0} and back["input_count"].array.equals(counts)
    kinds = pl.Series(["b"], dtype=pl.Enum(["a", "b"]))
    pl.DataFrame({"rack": ["at"], "kind": kinds}).write_parquet("in.parquet")
    assert racks("-i", "in.parquet", "-o", "out.pq").status == 0
    assert pl.read_parquet("out.pq")["kind"].dtype == kinds.dtype


def test_a_quoted_cell_may_be_longer_than_the_csv_module_expects(racks):
    cell = '"' + "a," * 100_000 + '"'
    done = racks("-i", "-", "--column", "rack", "--format", "csv", stdin=f"n,rack\n{cell},at\n")
    assert done.out == f"n,rack,words\r\n{cell},at,at\r\n"


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_a_replaced_file_keeps_its_permissions(racks, tmp_path):
    (tmp_path / "out.txt").touch()
    (tmp_path / "out.txt").chmod(0o604)
    assert racks("at", "-o", "out.txt").status == 0
    assert (tmp_path / "out.txt").stat().st_mode & 0o777 == 0o604


@needs_pyarrow
def test_metadata_that_would_hide_the_answers_is_dropped(racks):
    metadata = {"org.apache.spark.sql.parquet.row.metadata": "{}", "avro.schema": "{}", "by": "me"}
    pq.write_table(pa.table({"rack": ["at"]}, metadata=metadata), "in.parquet")
    assert racks("-i", "in.parquet", "--count", "-o", "out.parquet").status == 0
    assert pq.read_schema("out.parquet").metadata == {b"by": b"me"}


def save_parts(folder, parts):
    for name, table in parts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(table), folder / name)


@needs_pyarrow
def test_parts_behind_links_and_in_other_string_types(racks, tmp_path):
    coded = pa.array(["at"]).dictionary_encode()
    save_parts(tmp_path, {"in/a": {"rack": ["tea"]}, "elsewhere/b": {"rack": coded}})
    (tmp_path / "in/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in/0").symlink_to(tmp_path / "in/a")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    assert racks("-i", "in", "--count") == (0, "tea\t2\nat\t1\n", "")
    (tmp_path / "in/gone").symlink_to(tmp_path / "nowhere")
    assert "gone" in racks("-i", "in", "--count").err


@needs_pyarrow
@pytest.mark.parametrize("name, message", [("b", "lacks the column"), ("_delta_log/0", "Delta")])
def test_folders_that_would_give_wrong_records(racks, tmp_path, name, message):
    save_parts(tmp_path / "in", {"a": {"rack": ["tea"]}, name: {"tiles": ["at"]}})
    done = racks("-i", "in", "--count")
    assert (done.status, done.out) == (2, "") and message in done.err


@needs_pyarrow
def test_pandas_reads_a_partition_column_that_it_described_as_numbers(racks, tmp_path):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"rack": ["tea"], "day": pd.array([7], "Int64")})
    save_parts(tmp_path, {"in/day=7/a": pa.Table.from_pandas(frame).drop_columns("day")})
    assert not racks("-i", "in", "--count", "-o", "out.parquet").status
    assert pd.read_parquet("out.parquet").values.tolist() == [["tea", "7", 2]]


def test_json_numbers_that_no_float_holds_are_carried_as_they_are(racks):
    start = '{"rack": "at", "big": 1e999, "more": [0.0, {"tiny": -1E-999}]'
    flags = "-i", "-", "--input-format", "jsonl", "--count", "--format"
    assert racks(*flags, "jsonl", stdin=start + "}").out == start + ', "count": 1}\n'
    assert "at,1e999," in racks(*flags, "csv", stdin=start + "}").out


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


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("output", ["out.csv", "out.tsv", "out.jsonl"])
@pytest.mark.parametrize("note", ["é", "2024-01-05", "-1.5", "-1-1", " =1", "a;@b", "a\t+b", "a,b"])
def test_lines_without_quotes_give_what_quoted_ones_do(racks, delimiter, output, note):
    written = []
    for quoting in csv.QUOTE_MINIMAL, csv.QUOTE_ALL:
        with open("in.csv", "w", newline="", encoding="utf-8") as file:
            rows = [["id", "rack", "note"], [1, "tea", note], [-2, "a?", ""], [3, "", "fine"]]
            csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(rows)
        assert racks("-i", "in.csv", "-o", output).status == 0
        written.append(Path(output).read_bytes())
    assert written[0] == written[1] and b"tea" in written[0]


def test_a_bad_rack_among_plain_lines_is_placed(racks):
    text = "id,rack\n" + "1,tea\n" * 300_000 + "2,t3a\n"
    assert "line 300002" in racks("-i", "-", "--column", "rack", "--count", stdin=text).err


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


@pytest.mark.parametrize(
    "text, column, expected",
    [
        ("tea,1\nat,2\n", 1, ["rack,column2,count", "tea,1,2", "at,2,1"]),
        ("7,tea,a;b\n", 2, ["column1,rack,column3,count", "7,tea,a;b,2"]),
        ("sep=;\n7;tea\n", 2, ["column1,rack,count", "7,tea,2"]),
        ("id,Rack\n7,tea\n", 2, ["id,rack,count", "7,tea,2"]),
        ("0,1\n7,tea\n", 1, ["0,rack,count", "7,tea,2"]),
    ],
)
def test_a_column_by_its_number(racks, text, column, expected):
    done = racks("-i", "-", "--column", column, "--count", "--format", "csv", stdin=text)
    assert done.out.splitlines() == expected


@pytest.mark.parametrize("workers", [1, 2])
def test_json_output_is_one_array_with_every_column(racks, workers):
    Path("in.csv").write_text('id,rack,"a ""b"""\n7,tea,\n8,z,é\n', "utf-8")
    assert racks("-i", "in.csv", "-o", "out.json", "--workers", workers) == (0, "", "")
    assert json.loads(Path("out.json").read_bytes()) == [
        {"id": "7", "rack": "tea", 'a "b"': "", "words": ["at", "tea"]},
        {"id": "8", "rack": "z", 'a "b"': "é", "words": []},
    ]
    assert json.loads(racks("at", "--tally", "--format", "json").out) == [
        {"word": "at", "count": 1}
    ]
    assert json.loads(racks("-i", "-", "--format", "json").out) == []


@needs_pyarrow
def test_parquet_cells_that_json_has_no_type_for_become_text(racks):
    cells = {"day": datetime.date(2024, 1, 5), "x": float("inf"), "more": [{"a": b"b"}], "n": None}
    pq.write_table(pa.Table.from_pylist([{"rack": "at", **cells}]), "in.parquet")
    assert json.loads(racks("-i", "in.parquet", "--count", "--format", "jsonl").out) == {
        "rack": "at",
        "day": "2024-01-05",
        "x": "inf",
        "more": [{"a": "b"}],
        "n": None,
        "count": 1,
    }


@needs_pyarrow
def test_a_column_that_only_a_later_part_has_is_kept(racks, tmp_path):
    save_parts(tmp_path / "in", {"a": {"rack": ["tea"]}, "b": {"note": ["x"], "rack": ["at"]}})
    done = racks("-i", "in", "--count", "--format", "csv")
    assert done.out.splitlines() == ["rack,note,count", "tea,,2", "at,x,1"]


@pytest.mark.parametrize(
    "name, text, line",
    [
        ("in.txt", "# mine\nteaxyzz\ntexyzz \n", 3),
        ("in.csv", "id,rack\n1,teaxyzz\n2,texyzz \n", 3),
        ("in.jsonl", '"teaxyzz"\n"texyzz "\n', 2),
    ],
)
def test_a_space_that_fills_a_rack_of_seven_may_be_a_blank(racks, name, text, line):
    Path(name).write_text(text)
    done = racks("-i", name, "--count")
    assert (done.status, done.out) == (2, "")
    assert f"line {line}" in done.err and "--blank-chars" in done.err
    assert racks("-i", name, "--count", "--blank-chars", " ").out.endswith("texyzz \t2\n")
    assert racks("-i", name, "--count", "--blank-chars", "?").out.endswith("texyzz\t0\n")
    Path(name).write_text(text.replace("teaxyzz", "tea"))
    assert racks("-i", name, "--count").out == "tea\t2\ntexyzz\t0\n"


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


@needs_pyarrow
def test_a_folder_gives_a_column_only_if_its_parts_lack_it(racks, tmp_path):
    save_parts(tmp_path, {"in/n=all/rack=tea/a": {"n": [7]}})
    assert racks("-i", "in", "--count", "--format", "csv").out == "n,rack,count\r\n7,tea,2\r\n"


def test_a_short_row_far_down_a_file_has_no_rack(command):
    text = "game,rack,note\n" + "1,tea,x\n" * 200_000 + "ox\n3,ox,y\n"
    done = command("racks", "-i", "-", "--input-format", "csv", "--count", stdin=text)
    assert [line.split("\t")[0] for line in done.out.splitlines()[-3:]] == ["tea", "", "ox"]
