"""What the writers of racks and their answers share."""

import copy
from collections.abc import Callable
from typing import BinaryIO, NamedTuple, Self, cast

from fastpuzzle.racks.files._lines import LineBuffer
from fastpuzzle.racks.files.records import Answers, RackRecords
from fastpuzzle.racks.results import Play
from fastpuzzle.racks.searcher import Searcher

_NO_PLAY: list[Play | None] = [None]
Cells = Callable[[Play | None], list[str]]


class Writer:
    words_at_once = 1 << 18
    """About the most that one write is given. These fit the processor's cache."""

    def __init__(self, file: BinaryIO, searcher: Searcher) -> None:
        self.file, self.searcher = file, searcher
        self.to_terminal = file.isatty()

    def write(self, records: RackRecords, answers: Answers) -> None:
        """The answers' arrays are reused after this call."""
        raise NotImplementedError

    def close(self) -> None:
        self.file.flush()


class LineStyle(NamedTuple):
    before: Callable[[str], str]
    """What stands before the part of an answer that has a name."""
    end: bytes = b"\n"
    # The prefix, separator and suffix of the words, and the text for none.
    words: tuple[bytes, bytes, bytes, bytes] = b"", b" ", b"", b""
    word: tuple[bytes, bytes, bytes, bytes] = b"", b"", b"", b""


class _Waiting(list[bytes]):
    """Stands for a file, and holds what is written without copying it."""

    write = list.append


class TextWriter(Writer):
    def __init__(self, file: BinaryIO, searcher: Searcher, style: LineStyle) -> None:
        super().__init__(file, searcher)
        self.buffer, self._style = LineBuffer(searcher.packed), style

    def deputy(self) -> Self:
        """One for another thread, once the header is out. What it writes waits for `take_over`."""
        deputy = copy.copy(self)
        deputy.buffer, deputy.file = LineBuffer(self.searcher.packed), cast(BinaryIO, _Waiting())
        return deputy

    def take_over(self, deputy: Self) -> None:
        waiting = cast(_Waiting, deputy.file)
        self.file.writelines(waiting)
        waiting.clear()

    def write_plays(self, starts: list[str], plays: list[list[Play]], cells: Cells) -> None:
        """A line for each play, and one for a rack that has none."""
        gap, end = self._style.before(""), self._style.end.decode()
        lines = (
            gap.join([start, *cells(play)]) + end
            for start, found in zip(starts, plays, strict=True)
            for play in [*found] or _NO_PLAY
        )
        self.file.write("".join(lines).encode())

    def write_lines(self, starts: list[str], answers: Answers, opening: bytes = b"") -> None:
        """Write each of the `starts`, after an opening, and then its answers."""
        words, counts, best, _ = answers
        before = {name: self._style.before(name).encode() for name in answers.names}
        if words is not None:
            self.buffer.add_words(before["words"], words.ids, words.offsets, self._style.words)
        if counts is not None:
            self.buffer.add_numbers(before["count"], counts)
        if best is not None:
            self.buffer.add_words(before["word"], best.ids, None, self._style.word)
            self.buffer.add_numbers(before["score"], best.scores)
        self.file.write(self.buffer.lines(starts, opening, self._style.end))
