"""How the rows of a table of racks are read."""

import csv
import gzip
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastpuzzle.text.table_reader import TableReader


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


def test_a_quoted_cell_may_be_longer_than_the_csv_module_expects(racks):
    cell = '"' + "a," * 100_000 + '"'
    done = racks("-i", "-", "--column", "rack", "--format", "csv", stdin=f"n,rack\n{cell},at\n")
    assert done.out == f"n,rack,words\r\n{cell},at,at\r\n"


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


def test_a_short_row_far_down_a_file_has_no_rack(command):
    text = "game,rack,note\n" + "1,tea,x\n" * 200_000 + "ox\n3,ox,y\n"
    done = command("racks", "-i", "-", "--input-format", "csv", "--count", stdin=text)
    assert [line.split("\t")[0] for line in done.out.splitlines()[-3:]] == ["tea", "", "ox"]
