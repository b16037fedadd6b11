"""Parquet files and folders of racks, in and out."""

import csv
import datetime
import io
import json

import pytest

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")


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


def test_no_racks_still_give_a_table(racks):
    assert racks("-i", "-", "-o", "none.parquet", "--count").status == 0
    assert racks("-i", "none.parquet", "--format", "csv").out == "rack,count,words\r\n"


def test_parquet_faults(racks, tmp_path):
    pq.write_table(pa.table({"id": [1, 2, 3], "tiles": ["at", "at", "a5"]}), "in.parquet")
    assert "it has 'id, tiles'" in racks("-i", "in.parquet").err
    assert "strings" in racks("-i", "in.parquet", "--column", "id").err
    assert "in.parquet, row 3" in racks("-i", "in.parquet", "--column", "tiles").err
    (tmp_path / "cut.parquet").write_bytes((tmp_path / "in.parquet").read_bytes()[:-9])
    assert "not a whole Parquet file" in racks("-i", "cut.parquet").err


def test_json_lines_keep_their_types_in_parquet(racks, tmp_path):
    rows = [{"rack": "at", "id": 2**60 + 1, "x": 1, "y": 1}, {"rack": "q", "x": 0.5, "y": "b"}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert racks("-i", "in.jsonl", "--count", "-o", "out.parquet").status == 0
    columns = pq.read_table("out.parquet", columns=["id", "x", "y"]).to_pydict()
    assert columns == {"id": [2**60 + 1, None], "x": [1.0, 0.5], "y": ["1", "b"]}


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


def test_metadata_that_would_hide_the_answers_is_dropped(racks):
    metadata = {"org.apache.spark.sql.parquet.row.metadata": "{}", "avro.schema": "{}", "by": "me"}
    pq.write_table(pa.table({"rack": ["at"]}, metadata=metadata), "in.parquet")
    assert racks("-i", "in.parquet", "--count", "-o", "out.parquet").status == 0
    assert pq.read_schema("out.parquet").metadata == {b"by": b"me"}


def save_parts(folder, parts):
    for name, table in parts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(table), folder / name)


def test_parts_behind_links_and_in_other_string_types(racks, tmp_path):
    coded = pa.array(["at"]).dictionary_encode()
    save_parts(tmp_path, {"in/a": {"rack": ["tea"]}, "elsewhere/b": {"rack": coded}})
    (tmp_path / "in/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in/0").symlink_to(tmp_path / "in/a")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    assert racks("-i", "in", "--count") == (0, "tea\t2\nat\t1\n", "")
    (tmp_path / "in/gone").symlink_to(tmp_path / "nowhere")
    assert "gone" in racks("-i", "in", "--count").err


@pytest.mark.parametrize("name, message", [("b", "lacks the column"), ("_delta_log/0", "Delta")])
def test_folders_that_would_give_wrong_records(racks, tmp_path, name, message):
    save_parts(tmp_path / "in", {"a": {"rack": ["tea"]}, name: {"tiles": ["at"]}})
    done = racks("-i", "in", "--count")
    assert (done.status, done.out) == (2, "") and message in done.err


def test_pandas_reads_a_partition_column_that_it_described_as_numbers(racks, tmp_path):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"rack": ["tea"], "day": pd.array([7], "Int64")})
    save_parts(tmp_path, {"in/day=7/a": pa.Table.from_pandas(frame).drop_columns("day")})
    assert not racks("-i", "in", "--count", "-o", "out.parquet").status
    assert pd.read_parquet("out.parquet").values.tolist() == [["tea", "7", 2]]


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


def test_a_column_that_only_a_later_part_has_is_kept(racks, tmp_path):
    save_parts(tmp_path / "in", {"a": {"rack": ["tea"]}, "b": {"note": ["x"], "rack": ["at"]}})
    done = racks("-i", "in", "--count", "--format", "csv")
    assert done.out.splitlines() == ["rack,note,count", "tea,,2", "at,x,1"]


def test_a_folder_gives_a_column_only_if_its_parts_lack_it(racks, tmp_path):
    save_parts(tmp_path, {"in/n=all/rack=tea/a": {"n": [7]}})
    assert racks("-i", "in", "--count", "--format", "csv").out == "n,rack,count\r\n7,tea,2\r\n"
