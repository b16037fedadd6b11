"""Rewrites a codeword that is kept as lists in JSON, Python or Lisp, as plain rows and hints."""

import re
from collections.abc import Iterator
from itertools import pairwise

from fastpuzzle.errors import InputError, at_line, quoted, warn
from fastpuzzle.text.literals import MAX_ITEMS, Group, read_groups

_INNERMOST = re.compile(r"[\[({][^\[\](){}]*[\])}]")  # [1, 2, 3]
_NUMBER = re.compile(r"-?\d+(?:\.0+)?")
# "5=F", "F=5" or "Hints: 5=F", without brackets
_PLAIN_DATA = re.compile(r"\s*+(?=.*\d)(?:\d|\w ?= ?\d|(?i:hint|given))[^\[({]*")
_NOTHING = {"", "none", "null", "nil"}
_NOT_THE_PUZZLE = re.compile(r"(?i)solution|answer|solved")  # in a name such as "the_solution"
_HINTS_NAME = re.compile(r"(?i)hint|given|starter|known")
_HINT_PART = re.compile(r"(?i)\b(?:\d+|[^\W\d_]|none|null|nil)\b")  # both ends of "5=F"
_FLAT_GRID = re.compile(r"(?i)(?:grid|board)\W{1,4}\[ *-?\d")  # "grid = [1"
_GRID_NAME = re.compile(r"(?i)grid|rows|board")
_WORDS_NAME = re.compile(r"(?i)(?<![a-z])words")  # "cipher_words", but not "codewords"


def is_bracketed(text: str) -> bool:
    """Whether most of the digits stand in brackets."""
    brackets = sum(map(text.count, "[({"))
    if not brackets:
        return False
    if brackets > MAX_ITEMS // 2:
        return True  # The parser refuses so many sooner than their digits could be counted.
    inside = sum(len(re.sub(r"\D+", "", found)) for found in _INNERMOST.findall(text))
    return inside > len(re.sub(r"(?m)^ *[#;/].*|\D", "", text)) / 2


def as_plain_lines(text: str, source: str) -> tuple[list[tuple[int, str]], str | None]:
    """The rows and hints with their line numbers, and the layout if the rows' name tells it."""
    code, lines = _split_off_plain_lines(text)
    whole = read_groups(code, source)
    lines += _hints_in_strings(whole)
    tables: dict[str, list[tuple[int, str]]] = {}
    for name, is_nested, innermost in _innermost(whole, "", False, source):
        cells = innermost.cells
        if len(cells) == 3:  # perhaps a Lisp pair, such as (5 . f)
            cells = [cell for cell in cells if cell != "."]
        if _NOT_THE_PUZZLE.search(name):
            tables.setdefault(name, [])
        elif _HINTS_NAME.search(name):
            lines += [(innermost.line, hint) for hint in _hints_among(cells)]
        elif innermost.bracket == "{" or (len(cells) == 2 and _is_hint(*cells)):
            lines += [(innermost.line, hint) for hint in _paired_hints(cells)]
        elif any(map(_NUMBER.fullmatch, cells)) or (is_nested and _are_all_black(cells)):
            row = ["0" if cell.strip().lower() in _NOTHING else cell for cell in innermost.cells]
            if not is_nested and row[0].isidentifier() and len(row[0]) > 1:
                del row[0]  # as in (list 1 2 3)
            # A 0 for each #, which at the start of a line could be taken for a comment.
            plain = " ".join("0" if cell == "#" else cell for cell in row)
            tables.setdefault(name if is_nested else "", []).append((innermost.line, plain))
    name = _choose(tables, source)
    if _FLAT_GRID.search(text) and len(tables.get(name, [])) == 1:
        raise InputError(f"{source or 'The text'} has its grid as one list. Give each row its own.")
    return tables.get(name, []) + lines, _layout_named(name)


def _layout_named(name: str) -> str | None:
    if _GRID_NAME.search(name):
        return "grid"
    if _WORDS_NAME.search(name):
        return "words"
    return None


def _choose(tables: dict[str, list[tuple[int, str]]], source: str) -> str:
    """The name of the puzzle's rows. A grid goes before the words that are listed beside it."""
    names = [name for name, rows in tables.items() if rows]
    chosen = [name for name in names if _GRID_NAME.search(name)]
    if not chosen:
        chosen = [name for name in names if name]
    if len(chosen) > 1:
        raise InputError(
            f"{source or 'The text'} has several lists of rows: {quoted(', '.join(chosen))}. "
            "Keep one puzzle in a file."
        )
    name = chosen[0] if chosen else ""
    others = [other or "other lists" for other in tables if other != name]
    if others:
        warn(
            f"{source or 'The text'}: read {quoted(name)}, and skipped {quoted(', '.join(others))}."
        )
    return name


def _hints_among(cells: list[str]) -> list[str]:
    """Each number with the letter beside it, however the two are labelled or joined."""
    parts = []
    for cell in cells:
        if cell:
            parts += _HINT_PART.findall(cell)
        else:
            parts.append("")  # An empty letter still takes its place in a pair.
    return _paired_hints(parts)


def _paired_hints(parts: list[str]) -> list[str]:
    """Take the parts two at a time, and write each pair that is a hint as 5=F."""
    pairs = zip(parts[::2], parts[1::2], strict=False)
    return [f"{first}={second}" for first, second in pairs if _is_hint(first, second)]


def _are_all_black(cells: list[str]) -> bool:
    return bool(cells) and all(cell.strip(" #.-x").lower() in _NOTHING for cell in cells)


def _is_hint(first: str, second: str) -> bool:
    number, letter = sorted([first, second], key=str.isalpha)
    return number.isdecimal() and letter.isalpha() and len(letter) == 1


def _innermost(
    outer: Group, name: str, is_nested: bool, source: str
) -> Iterator[tuple[str, bool, Group]]:
    """Each list that holds no other, with its nearest name and whether it is in a list of rows."""
    for inner in outer.groups:
        is_row = is_nested and not inner.groups
        own = inner.name if inner.name and not is_row else name
        if _NOT_THE_PUZZLE.search(name):
            own = f"{name} {own}"
        is_dict = inner.bracket == "{"
        if not inner.groups:
            yield own, is_nested, inner
        elif is_dict or not any(map(_NUMBER.fullmatch, inner.cells)):
            yield from _innermost(inner, own, not is_dict, source)
        else:
            raise InputError(f"{at_line(source, inner.line)}: a list mixes numbers and lists.")


def _split_off_plain_lines(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The text without the lines outside its lists that have data, such as "5=F"; and those."""
    lines = text.split("\n")
    plain = []
    depth = 0
    for position, line in enumerate(lines):
        if depth <= 0 and _PLAIN_DATA.fullmatch(line):
            plain.append((position + 1, line))
            lines[position] = ""
        depth += sum(map(line.count, "[({")) - sum(map(line.count, "])}"))
    return "\n".join(lines), plain


def _hints_in_strings(group: Group) -> Iterator[tuple[int, str]]:
    """The hints of a field such as `"hints": "5=F, 6=A"`."""
    for name, value in pairwise(group.items):
        is_field = isinstance(name, str) and _HINTS_NAME.search(name)
        if is_field and isinstance(value, str) and "=" in value:
            yield group.line, value
    for inner in group.groups:
        yield from _hints_in_strings(inner)
