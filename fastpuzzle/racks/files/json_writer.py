"""Writes racks and their answers as JSON Lines, or as an array in JSON."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from json.encoder import encode_basestring, encode_basestring_ascii
from typing import Any, BinaryIO, cast

from fastpuzzle.racks.answers import Answers, Question
from fastpuzzle.racks.engine.batch_search import Ranked
from fastpuzzle.racks.files.cells import as_json_values, as_strings, dumped
from fastpuzzle.racks.files.records import ABSENT, RackRecords, carried_names
from fastpuzzle.racks.files.writer import LineStyle, TextWriter
from fastpuzzle.racks.searcher import Searcher


class ObjectWriter(TextWriter):
    """A line with an object for each rack, which has the input's other columns too."""

    def __init__(self, file: BinaryIO, searcher: Searcher, question: Question) -> None:
        # Words are letters, so they need no escapes.
        style = LineStyle(
            before=lambda name: f', "{name}": ',
            end=b"}\n",
            words=(b'["', b'", "', b'"]', b"[]"),
            word=(b'"', b"", b'"', b"null"),
        )
        super().__init__(file, searcher, question, style)
        self._keys: list[str] = []

    def write(self, records: RackRecords, answers: Answers) -> None:
        if len(records.names) > 1:
            opening = "{"
            starts = self._members(records.with_all_columns(), answers)
        else:
            opening = '{"rack": '
            starts = _in_quotes(as_strings(records.racks))
        if answers.plays is None:
            self.write_lines(starts, answers, opening.encode())
        else:
            self._write_plays(records, starts, answers.plays, opening.encode())

    def _write_plays(
        self, records: RackRecords, starts: list[str], plays: Ranked, opening: bytes
    ) -> None:
        columns = self.play_columns(records, plays, _escaped)
        cells = [
            (b'{"word": "', columns.word),
            (b'", "score": ' + _null_if_none(columns.score), columns.score),
            (b', "spelling": "', columns.spelling),
            (b'", "leave": "', columns.leave),
            (b'", "start": ' + _null_if_none(columns.start), columns.start),
        ]
        affixes = opening, b', "plays": [', b"}, ", b"}]}\n", b', "plays": []}\n'
        self.file.write(self.buffer.play_lines(starts, plays.offsets, cells, affixes, False))

    def _members(self, records: RackRecords, answers: Answers) -> list[str]:
        """The keys and values of each record, as they stand between its braces."""
        if not self._keys:
            self._keys = [f"{key}: " for key in _in_quotes(carried_names(records, answers.names))]
        columns = []
        for position, (key, column) in enumerate(zip(self._keys, records.columns, strict=True)):
            is_text = records.schema is None and records.json_types is None
            if is_text or position == records.rack_column:
                columns.append([key + text for text in _in_quotes(as_strings(column))])
            else:
                columns.append(_keyed(key, as_json_values(column)))
        members: Iterable[Iterable[str]] = zip(*columns, strict=True)
        if not all(map(all, columns)):
            members = map(partial(filter, None), members)
        return list(map(", ".join, members))


def _keyed(key: str, values: list[Any]) -> list[str]:
    """Each value after the key, or nothing for a value that is absent."""
    types = set(map(type, values))
    if types == {int}:
        return [f"{key}{value}" for value in values]
    if types == {str}:
        return [key + text for text in _in_quotes(values)]
    return ["" if value is ABSENT else key + dumped(value) for value in values]


def _null_if_none(column: object) -> bytes:
    return b"null" if column is None else b""


def _escaped(texts: list[str]) -> list[str]:
    return [text[1:-1] for text in _in_quotes(texts)]


def _in_quotes(texts: list[str]) -> list[str]:
    if "".join(texts).isprintable():
        return list(map(encode_basestring, texts))
    return [encode_basestring(t) if t.isprintable() else encode_basestring_ascii(t) for t in texts]


class _ArrayFile:
    """Stands for a file, and joins the whole lines that are written to it with commas."""

    def __init__(self, file: BinaryIO) -> None:
        self.isatty = file.isatty
        self.flush = file.flush
        self._file = file
        self._before = b"\n"

    def write(self, lines: Any) -> None:
        if len(lines):
            self._file.write(self._before + bytes(lines[:-1]).replace(b"\n", b",\n"))
            self._before = b",\n"

    def writelines(self, pieces: Iterable[bytes]) -> None:
        for lines in pieces:
            self.write(lines)


@contextmanager
def as_one_array(file: BinaryIO) -> Iterator[BinaryIO]:
    """A file for JSON Lines, which makes them the items of one array."""
    file.write(b"[")
    yield cast(BinaryIO, _ArrayFile(file))
    file.write(b"\n]\n")
