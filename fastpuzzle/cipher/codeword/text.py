"""Reads a codeword as people type or export it: a grid or words, hints, comments and titles."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fastpuzzle.cipher.codeword.brackets import as_plain_lines, is_bracketed
from fastpuzzle.cipher.codeword.engine.grid import runs
from fastpuzzle.cipher.hints import add_hint
from fastpuzzle.errors import InputError, at_line, counted, placed, quoted, warn
from fastpuzzle.runtime._limits import MAX_SIDE
from fastpuzzle.text.decoding import numbered_lines
from fastpuzzle.text.table_reader import split_grid_row
from fastpuzzle.text.values import without_decimals

_BLACK = {"", "-1", "x", "X", "-", ".", "#"}
_NUMBER = re.compile(r"0*(\d{1,19})")  # "7" or "07"
_LETTER = r"[^\W\d_]"
_MEANS = r"\s*(?:->|(?i:is)\s|[-=:,;\s])\s*"  # the middle of "5=F", "5 -> F" or "5 is F"
# "5=F" or "F=5"
_HINT = rf"(?:([0-9]{{1,19}}){_MEANS}({_LETTER})|\b({_LETTER})\s*[=:]\s*([0-9]{{1,19}}))(?!\w)"
# "Given letters: 5=F, 6=A and 7=T"
_HINT_LINE = re.compile(rf"({_LETTER}[^\d=:]{{2,30}}:?\s*)??(?:{_HINT}(?:[\s,;.]|(?i:and)\s)*)+")
# "Across: 1 2 3" or "level=3", but not the date "25/12/2020"
_DATA_IN_PROSE = re.compile(r"(?<![\d/:-])(?:\d\d?[\s,;]+){2}\d\d?(?!\d)|\d\s*=|=\s*\d")
# "# Monday" or "// Monday", but not a spreadsheet's "#N/A" or "#DIV/0!"
_COMMENT_START = re.compile(r'[\s"]*(//|#(?!N/A|[A-Z/0]+[!?]"?[,;\t]))')
# "Monday", but not what programs write for a missing number, such as "NaN"
_PROSE_WORD = re.compile(rf"(?i)(?<![#\w])(?!(nan|inf|infinity|null)\b){_LETTER}{{3}}")
# The end of "1 2 3 # one across", but not of "1 # 3", in which # is a black square
_REMARK = re.compile(rf"(?<=\s)(?://|#\s*(?:\w+ )?{_LETTER}(?:{_LETTER}|\.{_LETTER})).*")
_BAR = re.compile("[|│┃║]")
_FILLED_BOX = re.compile("[#xX*█■▓]+")
_RULE = re.compile("[-+=|:_\\s\u2500-\u257f]+")
# A part of a rule such as +--+--+ or |---|---|
_CROSSING = re.compile(r"[-=]\+|\|[ :]?(?:--|__)|:-:|[─━═]")
_STATED_LAYOUT = re.compile(r"\s*# layout: (grid|words)\b")
_LONGEST_HINT_LINE = 2_000
_TITLES_NAMED = 10
_SHORTEST_ROW = 3  # a line with fewer numbers may be a hint or a comment
_MOST_TYPOS = 2  # in a line that is still meant as a row
_SAMPLE_ROWS = 9
_TITLE_NUMBER = 100
_YEAR = 1_000
_MAX_LINES = 5 * MAX_SIDE
_MAX_LINE_LENGTH = 21 * MAX_SIDE
_NAME_LAYOUT = 'Say which with layout="grid" or layout="words" (--layout).'


class _Row(NamedTuple):
    line: int
    text: str
    cells: list[str]
    numbers: list[int]


def read_codeword(
    text: str, source: str, layout: str | None, hints: dict[int, str]
) -> tuple[list[list[int]], bool, dict[int, str]]:
    """The rows or the words, whether they are rows, and `hints` with those of the text added."""
    lines = numbered_lines(text)
    named_layout = None
    if is_bracketed(text):
        plain, named_layout = as_plain_lines(text, source)
        lines = iter(plain)
    rows, titles = _sort_lines(lines, source, hints)
    rows = _without_hash_comments(rows, source)
    stated = _STATED_LAYOUT.match(text)
    if stated and rows and not titles and all(map(_is_plain, rows)):
        # As `str(puzzle)` writes it, in which every row is meant.
        is_grid = (layout or stated[1]) == "grid"
        found = _as_grid(rows, source) if is_grid else _as_words(rows)
        return found, is_grid, hints
    if stated:
        named_layout = stated[1]
    rows = _without_titles(rows, titles, source)
    rows = _without_labels(rows, source)
    rows = _without_lookalikes(rows, hints, source)
    if not rows:
        raise InputError(f"{source or 'The text'} has no rows of numbers.")
    is_grid = layout == "grid" if layout else _looks_like_grid(rows, source, named_layout)
    found = _as_grid(rows, source) if is_grid else _as_words(rows)
    for title in titles[:_TITLES_NAMED]:
        warn(f"{title}, which is no row of numbers, and no hint like 5=F.")
    if len(titles) > _TITLES_NAMED:
        warn(f"Skipped {counted(len(titles) - _TITLES_NAMED, 'more line')} without puzzle data.")
    return found, is_grid, hints


def _sort_lines(
    lines: Iterator[tuple[int, str]], source: str, hints: dict[int, str]
) -> tuple[list[_Row], list[str]]:
    """The lines that could be rows, and where titles were skipped. Hints go into `hints`."""
    rows = []
    titles = []
    near_rows = []
    for count, (number, line) in enumerate(lines):
        with placed(at_line(source, number)):
            if count >= _MAX_LINES or len(line) > _MAX_LINE_LENGTH:
                raise InputError(f"the puzzle is past the limit of {MAX_SIDE:,} cells on a side.")
            if _RULE.fullmatch(line) and _CROSSING.search(line):
                continue
            if row := _as_row(number, line):
                rows.append(row)
            elif _COMMENT_START.match(line):
                near_rows.append((number, line))
            elif not _read_hints(_uncommented(line), hints):
                _refuse_puzzle_data(line)
                titles.append(f"{at_line(source, number)}: skipped {quoted(line.strip())}")
    # Where # is a black square, a line that starts with it may be a row with a typo.
    widths = {len(row.cells) for row in rows} if _hash_is_black(rows) else set()
    for number, line in near_rows:
        cells = _cells(line)
        typos = sum(_value(cell) is None for cell in cells)
        if cells[:1] == ["#"] and len(cells) in widths and typos <= _MOST_TYPOS:
            with placed(at_line(source, number)):
                if not _PROSE_WORD.search(line):
                    _refuse_puzzle_data(line)
    return rows, titles


def _is_plain(row: _Row) -> bool:
    return all(map(str.isdecimal, row.cells))


def _hash_is_black(rows: list[_Row]) -> bool:
    return any("#" in row.cells[1:] and any(row.numbers) for row in rows)


def _without_hash_comments(rows: list[_Row], source: str) -> list[_Row]:
    """A line that starts with # is a row only if it is like the other rows."""
    others = [row for row in rows if row.cells[0] != "#" and any(row.numbers)]
    if not others or len(others) == len(rows):
        return rows
    blacks: set[str] = set()
    for row in others:
        blacks.update(cell for cell in row.cells if cell and not _value(cell))
    widths = {len(row.cells) for row in others if len(row.cells) >= _SHORTEST_ROW}
    usual = len(others[len(others) // 2].cells)
    largest = max(max(r.numbers) for r in others)
    hash_is_black = _hash_is_black(rows)

    def is_row(row: _Row) -> bool:
        has_other_blacks = any(c not in {"", "#", *blacks} and not _value(c) for c in row.cells)
        if has_other_blacks or max(row.numbers) >= _TITLE_NUMBER > largest:
            return False
        if hash_is_black:
            return len(row.cells) > usual / 2
        if blacks or widths != {len(row.cells)}:
            return False
        raise InputError(
            f"{at_line(source, row.line)}: this may be a remark, or a row that starts with a black "
            "square. Start a remark with //, or write the square as 0."
        )

    return [row for row in rows if row.cells[0] != "#" or is_row(row)]


def _without_titles(rows: list[_Row], titles: list[str], source: str) -> list[_Row]:
    """Drop a first or last line such as "2026", whose number is far above all the others."""
    for end in 0, -1:
        if len(rows) <= 1:
            break
        row = rows[end]
        others = rows[1:] if end == 0 else rows[:-1]
        largest = max(row.numbers)
        most_cells = _SHORTEST_ROW if largest >= _YEAR else 1
        is_short = len(_filled_cells(row.cells)) <= most_cells
        if is_short and largest >= _TITLE_NUMBER > max(max(other.numbers) for other in others):
            titles.append(f"{at_line(source, row.line)}: skipped {quoted(row.text.strip())}")
            rows = others
    return rows


def _filled_cells(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]


def _uncommented(line: str) -> str:
    return _REMARK.sub("", line).replace('"', "")


def _cells(line: str) -> list[str]:
    line = _uncommented(line)
    if _BAR.search(line):
        # A black square may fill its box, as in |##|.
        cells = [cell.strip() for cell in _BAR.split(line)]
        if not any(len(cell.split()) > 1 for cell in cells):
            return ["#" if _FILLED_BOX.fullmatch(cell) else cell for cell in cells]
        if len(cells) == 3 and not cells[0] and not cells[2]:  # only a frame
            line = cells[1]
    return split_grid_row(line)


def _value(cell: str) -> int | None:
    cell = without_decimals(cell)
    if cell in _BLACK:
        return 0
    number = _NUMBER.fullmatch(cell)
    return int(number[1]) if number else None


def _as_row(number: int, line: str) -> _Row | None:
    cells = _cells(line)
    values = {cell: _value(cell) for cell in set(cells)}
    if not cells or None in values.values():
        return None
    return _Row(number, line, cells, [values[cell] or 0 for cell in cells])


def _read_hints(line: str, hints: dict[int, str]) -> bool:
    text = unicodedata.normalize("NFC", line).strip(" \t,;")
    if len(text) >= _LONGEST_HINT_LINE:
        return False
    match = _HINT_LINE.fullmatch(text)
    # "Puzzle 12 b" is a title.
    if not match or (match[1] and ":" not in match[1] and "=" not in text):
        return False
    for number_first, letter_last, letter_first, number_last in re.findall(_HINT, text):
        if number_first:
            number, letter = int(number_first), letter_last
        else:
            number, letter = int(number_last), letter_first
        if number == 0:
            raise InputError("a hint cannot be for 0, which is a black square.")
        add_hint(hints, number, letter)
    return True


def _refuse_puzzle_data(line: str) -> None:
    """Raise if a line that is about to be skipped seems to be meant as a row or a hint."""
    cells = _filled_cells(_cells(line))
    odd = [cell for cell in cells if _value(cell) is None]
    is_row_like = 2 * len(odd) < len(cells) or (
        len(cells) >= _SHORTEST_ROW and any(map(_value, cells))
    )
    if _DATA_IN_PROSE.search(line) or (is_row_like and not _PROSE_WORD.search(line)):
        culprit = odd[0] if odd else line
        raise InputError(
            f"{quoted(culprit)} is not a number, a black square or a hint like 5=F. "
            "If the line is a remark, start it with #."
        )


def _without_labels(rows: list[_Row], source: str) -> list[_Row]:
    """Drop the header "0,1,2" that pandas writes, and its index column if that is there too."""
    if len(rows) < _SHORTEST_ROW or len(rows[0].cells) < _SHORTEST_ROW:
        return rows
    header, *others = rows
    if _are_labels(header.cells) and _are_labels([row.cells[0] for row in rows]):
        return [row._replace(cells=row.cells[1:], numbers=row.numbers[1:]) for row in others]
    # A grid's first row may be just the same, so this goes by whether the grid is then square.
    body = [row for row in others if len(row.cells) == len(header.cells)]
    is_delimited = any(delimiter in header.text for delimiter in ",;\t")
    while body and not any(body[-1].cells):
        body.pop()
    is_square = len(body) == len(header.cells)
    from_0 = _count_from_0(header.cells)
    from_1 = _count_from_0(["0", *header.cells])
    if from_0 and is_square:
        return others
    has_blacks = any(0 in row.numbers for row in body)
    is_ragged = from_0 and body and len(body) + 1 != len(header.cells)
    is_a_grid = any(cell and not _value(cell) for row in body for cell in row.cells[:-1])
    if is_delimited and is_ragged and is_a_grid:
        raise InputError(
            f"{at_line(source, header.line)}: this may number the columns, or be a row. Remove it, "
            "or write its black square as x."
        )
    if is_delimited and (is_ragged or (from_1 and is_square and has_blacks)):
        warn(f"{at_line(source, header.line)}: skipped a row that only numbers the columns.")
        return others
    return rows


def _are_labels(cells: list[str]) -> bool:
    """Whether they are an empty corner and then 0, 1, 2 and so on."""
    return not cells[0] and _count_from_0(cells[1:])


def _count_from_0(cells: list[str]) -> bool:
    return cells == list(map(str, range(len(cells))))


def _without_lookalikes(rows: list[_Row], hints: dict[int, str], source: str) -> list[_Row]:
    """Take out what only looks like a row: the hint "5 X", or a rule of dashes."""
    solid = [row for row in rows if any(row.numbers)]
    x_count = sum(row.cells.count("x") + row.cells.count("X") for row in solid)
    x_is_black = x_count > 1
    usual_widths = {len(row.cells) for row in solid[:_SAMPLE_ROWS]}
    kept = []
    for row in rows:
        filled = _filled_cells(row.cells)
        if len(filled) == 2 and row.numbers[0] and filled[1] in "xX":
            is_two_wide = all(len(other.cells) == 2 for other in solid)
            if not (x_is_black and is_two_wide):
                with placed(at_line(source, row.line)):
                    add_hint(hints, row.numbers[0], "x")
                continue
        if any(row.numbers) or len(row.cells) in usual_widths:
            kept.append(row)
    while kept and not any(kept[-1].cells):
        kept.pop()
    while kept and not any(kept[0].cells):
        del kept[0]
    return kept if any(any(row.numbers) for row in kept) else []


def _looks_like_grid(rows: list[_Row], source: str, if_in_doubt: str | None) -> bool:
    for row in rows:
        # A number after a black square
        if 0 in row.numbers and any(row.numbers[row.numbers.index(0) :]):
            return True
    if holed := _row_with_a_hole(rows):
        raise InputError(
            f"{at_line(source, holed.line)}: if the gap is a black square, write it as 0. "
            'If each line is a word, pass layout="words" (--layout words).'
        )
    if len(rows) == 1 or len({len(row.cells) for row in rows}) > 1:
        return False
    # Empty cells at the ends of rows may be a spreadsheet's padding.
    for row in rows:
        if any(cell and _value(cell) == 0 for cell in row.cells[:-1]):
            return True
    if if_in_doubt:
        return if_in_doubt == "grid"
    raise InputError(f"{source or 'The text'} could be a grid or a list of words. {_NAME_LAYOUT}")


def _row_with_a_hole(rows: list[_Row]) -> _Row | None:
    """A row that leaves a column out, if the numbers line up on their left or their right."""
    for edge in re.Match.start, re.Match.end:
        edges = [list(map(edge, re.finditer(r"[^ ]+", row.text))) for row in rows]
        columns = max(edges, key=len)
        if all(map(set(columns).issuperset, edges)):
            for row, own in zip(rows, edges, strict=True):
                if own != columns[: len(own)] and "  " in row.text.rstrip():
                    return row
    return None


def _as_grid(rows: list[_Row], source: str) -> list[list[int]]:
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for row in rows:
        if len(row.cells) < width or any(row.cells[width:]):
            raise InputError(
                f"{at_line(source, row.line)}: the row has {counted(len(row.cells), 'cell')}, but "
                f'others have {width}. If this is no grid, pass layout="words" (--layout words).'
            )
    # A spreadsheet may add empty columns on either side.
    used = [column for column in range(width) if any(row.cells[column] for row in rows)]
    return [row.numbers[used[0] : used[-1] + 1] for row in rows]


def _as_words(rows: list[_Row]) -> list[list[int]]:
    words = []
    for row in rows:
        words += [row.numbers[run.start : run.stop] for run in runs(row.numbers)]
    return words
