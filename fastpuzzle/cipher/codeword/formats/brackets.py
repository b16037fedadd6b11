"""Rewrites a codeword that is kept as lists in JSON, Python or Lisp, as plain rows and hints.

One tokeniser serves them all, as json and ast take no Lisp or JavaScript, and messages need lines.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from fastpuzzle.errors import InputError, at_line, quoted, warn
from fastpuzzle.text.values import MAX_NESTING

MAX_TOKENS = 1_000_000
# A comment, a string, a Lisp character such as #\f, a bracket, or a bare name or number
_TOKEN = re.compile(
    r"""(?P<comment>(?://|;|\#(?=[ \t]*[^\W\d_]{2}))[^\n]*|(?<![^\n])\#[^\n]*)"""
    r"""|"(?P<double>[^"\n]*)"|'(?P<single>[^'\s()\[\]]*)'|\#\\(?P<character>\w)"""
    r"""|(?P<open>[\[({])|(?P<close>[\])}])|(?P<bare>[-\w.#]+)"""
)
_INNERMOST = re.compile(r"[\[({][^\[\](){}]*[\])}]")  # [1, 2, 3]
_NUMBER = re.compile(r"-?\d+(?:\.0+)?")
# "5=F", "F=5" or "Hints: 5=F", without brackets
_PLAIN_DATA = re.compile(r"\s*+(?=.*\d)(?:\d|\w ?= ?\d|(?i:hint|given))[^\[({]*")
_NOTHING = {"", "none", "null", "nil"}
_NOT_THE_PUZZLE = re.compile(r"(?i)solution|answer|solved")  # in a name such as "the_solution"
_HINTS_NAME = re.compile(r"(?i)hint|given|starter|known")
_HINT_PART = re.compile(r"(?i)\b(?:\d+|[^\W\d_]|none|null|nil)\b")  # both ends of "5=F"
_FLAT_GRID = re.compile(r"(?i)(?:grid|board)\W{1,4}\[ *-?\d")  # "grid = [1"
# "/* a comment */", or the type in "grid: list[list[int]] ="
_NO_DATA = re.compile(r"/\*(?s:.)*?(?:\*/|\Z)|(?<=\w): *[A-Za-z][\w\[\], |.]{0,99}(?==)")
_GRID_NAME = re.compile(r"(?i)grid|rows|board")
_WORDS_NAME = re.compile(r"(?i)(?<![a-z])words")  # "cipher_words", but not "codewords"


@dataclass
class _List:
    line: int
    name: str
    is_dict: bool
    cells: list[str] = field(default_factory=list)
    lists: list["_List"] = field(default_factory=list)


def is_bracketed(text: str) -> bool:
    """Whether most of the digits stand in brackets."""
    brackets = sum(map(text.count, "[({"))
    if not brackets:
        return False
    if brackets > MAX_TOKENS // 2:
        return True  # The parser refuses so many sooner than their digits could be counted.
    inside = sum(len(re.sub(r"\D+", "", found)) for found in _INNERMOST.findall(text))
    return inside > len(re.sub(r"(?m)^ *[#;/].*|\D", "", text)) / 2


def as_plain_lines(text: str, source: str) -> tuple[list[tuple[int, str]], str | None]:
    """The rows and hints with their line numbers, and the layout if the rows' name tells it."""
    lines: list[tuple[int, str]] = []
    tables: dict[str, list[tuple[int, str]]] = {}
    for name, is_nested, innermost in _innermost(_parse(text, source, lines), "", False):
        cells = innermost.cells
        if len(cells) == 3:  # perhaps a Lisp pair, such as (5 . f)
            cells = [cell for cell in cells if cell != "."]
        if _NOT_THE_PUZZLE.search(name):
            tables.setdefault(name, [])
        elif _HINTS_NAME.search(name):
            lines += [(innermost.line, hint) for hint in _hints_among(cells)]
        elif innermost.is_dict or (len(cells) == 2 and _is_hint(*cells)):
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


def _innermost(outer: _List, name: str, is_nested: bool) -> Iterator[tuple[str, bool, _List]]:
    """Each list that holds no other, with its nearest name and whether it is in a list of rows."""
    for inner in outer.lists:
        is_row = is_nested and not inner.lists
        own = inner.name if inner.name and not is_row else name
        if _NOT_THE_PUZZLE.search(name):
            own = f"{name} {own}"
        if inner.lists:
            yield from _innermost(inner, own, not inner.is_dict)
        else:
            yield own, is_nested, inner


def _parse(text: str, source: str, hint_lines: list[tuple[int, str]]) -> _List:
    """The lists. Lines outside them that have digits, such as "5=F", go to `hint_lines`."""
    stack = [_List(0, "", False)]
    name = ""
    count = 0
    text = _NO_DATA.sub(lambda found: "\n" * found[0].count("\n"), text)
    for number, line in enumerate(text.split("\n"), 1):
        if len(stack) == 1 and _PLAIN_DATA.fullmatch(line):
            hint_lines.append((number, line))
            continue
        for token in _TOKEN.finditer(line.strip()):
            kind = token.lastgroup or ""
            count += 1
            if count > MAX_TOKENS or len(stack) > MAX_NESTING:
                raise InputError(
                    f"{at_line(source, number)}: the lists are past the limit of {MAX_TOKENS:,} "
                    f"items, or of {MAX_NESTING} levels."
                )
            if kind == "open":
                stack.append(_List(number, name, token[0] == "{"))
                stack[-2].lists.append(stack[-1])
                name = ""
            elif kind == "close":
                if len(stack) == 1:
                    raise InputError(f"{at_line(source, number)}: {token[0]!r} closes no list.")
                if stack[-1].lists and not stack[-1].is_dict and _is_row(stack[-1]):
                    raise InputError(f"{at_line(source, number)}: a list mixes numbers and lists.")
                stack.pop()
                name = ""
            elif kind != "comment":
                value = token[kind]
                stack[-1].cells.append(_unescaped(value))
                if _HINTS_NAME.search(name) and "=" in value and stack[-1].name != name:
                    hint_lines.append((number, value))
                is_type = value.endswith(("array", "list", "dict"))
                if not _NUMBER.fullmatch(value) and not is_type:
                    name = value if len(value) > 1 or len(stack) == 1 else ""
    if len(stack) > 1:
        raise InputError(f"{at_line(source, stack[-1].line)}: a list is never closed.")
    return stack[0]


def _unescaped(string: str) -> str:
    """JSON writes a hint such as é as an escape."""
    if "\\" in string:
        with suppress(ValueError):
            return str(json.loads(f'"{string}"'))
    return string


def _is_row(candidate: _List) -> bool:
    return any(map(_NUMBER.fullmatch, candidate.cells))
