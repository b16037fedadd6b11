from importlib.util import find_spec

import pytest

from fastpuzzle.racks.files import delimited


@pytest.fixture
def racks(command, tmp_path, monkeypatch):
    """The racks command with two words, which reads and writes in the smallest chunks."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(delimited, "_CHARACTERS_AT_ONCE", 1)
    monkeypatch.setattr("fastpuzzle.racks.files.writer.Writer.words_at_once", 1)
    if find_spec("pyarrow"):
        monkeypatch.setattr("fastpuzzle.racks.files.parquet._RECORDS_AT_ONCE", 2)
        monkeypatch.setattr("fastpuzzle.racks.files.parquet_writer.ParquetWriter.words_at_once", 1)
    (tmp_path / "words.txt").write_text("at\ntea\n")
    return lambda *arguments, **stdin: command("racks", "-d", "words.txt", *arguments, **stdin)
