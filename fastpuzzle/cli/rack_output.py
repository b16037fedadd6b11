"""Writes the answers of `fastpuzzle racks`. Only the display for a person loops over words."""

from collections import defaultdict
from json.encoder import encode_basestring
from typing import BinaryIO

from fastpuzzle.cli.common import printable
from fastpuzzle.errors import counted
from fastpuzzle.racks.index import RackIndex
from fastpuzzle.racks.results import Matches


def _joined(matches: Matches, separator: bytes) -> list[bytes]:
    return matches.lexicon._packed.join(matches.ids, matches.offsets, separator)


def write_text(file: BinaryIO, racks: list[str], matches: Matches) -> None:
    rows = zip(racks, _joined(matches, b" "), strict=True)
    file.write(b"".join([b"%b\t%b\n" % (printable(rack).encode(), words) for rack, words in rows]))


def write_jsonl(file: BinaryIO, racks: list[str], matches: Matches) -> None:
    # Words are letters, so they need no escapes.
    lines = [
        (b'{"rack": %b, "words": ["%b"]}\n' if words else b'{"rack": %b, "words": [%b]}\n')
        % (encode_basestring(rack).encode(errors="backslashreplace"), words)
        for rack, words in zip(racks, _joined(matches, b'", "'), strict=True)
    ]
    file.write(b"".join(lines))


def write_for_a_person(
    file: BinaryIO, racks: list[str], matches: Matches, index: RackIndex
) -> None:
    import shutil
    import textwrap

    lengths = index._alphabet.words.lengths[matches.ids].tolist()
    width = max(shutil.get_terminal_size().columns - 1, 30)
    for rack, words, start in zip(racks, matches, matches.offsets.tolist(), strict=False):
        by_length = defaultdict(list)
        for position, word in enumerate(words, start):
            by_length[lengths[position]].append(word)
        lines = [f"{printable(rack)}: {counted(len(words), 'word')}"]
        for length in sorted(by_length, reverse=True):
            lines += textwrap.wrap(
                " ".join(by_length[length]),
                width,
                initial_indent=f"{length:4}  ",
                subsequent_indent=" " * 6,
                break_long_words=False,
            )
        file.write("".join(line + "\n" for line in lines).encode())
