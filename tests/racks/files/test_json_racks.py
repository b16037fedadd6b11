"""JSON and JSON Lines of racks, in and out."""

import json
from pathlib import Path

import pytest


def test_json_lines_carry_their_other_keys(racks):
    flags = "-i", "-", "--input-format", "jsonl", "--format", "jsonl", "--count", "--best"
    done = racks(*flags, stdin='{"id": 1, "rack": "at"}\n{"rack": "q"}')
    assert list(map(json.loads, done.out.splitlines())) == [
        {"id": 1, "rack": "at", "count": 1, "word": "at", "score": 2},
        {"rack": "q", "count": 0, "word": None, "score": 0},
    ]
    assert "line 2: a rack must be" in racks(*flags, stdin='{"rack": "at"}\n{"rack": 5}').err
    assert "nested" in racks(*flags, stdin='{"rack": ' + "[" * 99_999).err


def test_json_numbers_that_no_float_holds_are_carried_as_they_are(racks):
    start = '{"rack": "at", "big": 1e999, "more": [0.0, {"tiny": -1E-999}]'
    flags = "-i", "-", "--input-format", "jsonl", "--count", "--format"
    assert racks(*flags, "jsonl", stdin=start + "}").out == start + ', "count": 1}\n'
    assert "at,1e999," in racks(*flags, "csv", stdin=start + "}").out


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
