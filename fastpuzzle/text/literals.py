"""Reads lists as JSON, Python, JavaScript and Lisp write them, and as NumPy prints them.

`ast.literal_eval` takes only Python's own form, and would join the cells of a NumPy array, which
have no commas between them.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from fastpuzzle.errors import InputError, at_line
from fastpuzzle.text.values import MAX_NESTING, parse_json

MAX_ITEMS = 1_000_000
_TOKEN = re.compile(
    r"""
    (?P<newline>\n)
    | (?P<comment>
        /\*(?s:.*?)(?:\*/|\Z)
        | (?://|(?<![\])}"'\w]);|^[ \t]*\#).*
        | \#(?!\\|(?:[ ]+[-\d\#]+)*+[ ]*[,\])](?![ ]+[^\W\d_])).*  # but not a cell, as in (1 # 2)
        | (?<=\w):[ ]*[A-Za-z][\w\[\], |.<>]{0,99}(?==)  # a type, as in "grid: list[int] ="
    )
    | (?P<string>"(?:[^"\\\n]|\\.)*+" | '(?!\()(?:[^'\\\n]|\\.)*+'(?!\w) | `[^`\n]*+`)
    | \#\\(?P<character>\w)  # as Lisp writes a letter
    | (?P<open>[\[({]) | (?P<close>[\])}])
    | (?P<colon>:)
    | (?P<bare>(?:[-\w.\#]|(?<=\de)\+)+)
    """,
    re.VERBOSE | re.MULTILINE,
)
_NUMBER = re.compile(r"-?\d{1,18}(\.\d+)?([eE][-+]?\d{1,3})?")
_AFTER_A_NAME = re.compile(r"(?<=[\w)])[\[(]")
_NOTHING = {"none", "null", "nil", "nan"}
_CONSTANTS = {*_NOTHING, "true", "false"}


class Bare(str):
    """A name or a number that is not in quotes."""

    __slots__ = ()


@dataclass
class Group:
    """What stands between two brackets. `name` is the name or the key just before them."""

    line: int
    name: str
    bracket: str
    follows_a_name: bool = False
    """Whether the brackets are those of a call or an index, as in `print(word)` or `words[0]`."""
    items: list["str | Group"] = field(default_factory=list)
    has_keys: bool = False

    @property
    def cells(self) -> list[str]:
        return [item for item in self.items if isinstance(item, str)]

    @property
    def groups(self) -> list["Group"]:
        return [item for item in self.items if isinstance(item, Group)]


def read_groups(text: str, source: str = "", most_items: int = MAX_ITEMS) -> Group:
    """The whole text as a group without brackets, which holds the text's own groups."""
    stack = [Group(1, "", "")]
    name = ""
    line = 1
    items = 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        inner = stack[-1]
        if kind in ("newline", "comment"):
            line += token[0].count("\n")
            continue
        items += 1
        if items > most_items or len(stack) > MAX_NESTING:
            raise InputError(
                f"{at_line(source, line)}: the lists are past the limit of {most_items:,} items, "
                f"or are nested past that of {MAX_NESTING} levels."
            )
        if kind == "open":
            stack.append(
                Group(line, name, token[0], bool(_AFTER_A_NAME.match(text, token.start())))
            )
            inner.items.append(stack[-1])
            name = ""
        elif kind == "close":
            if len(stack) == 1:
                raise InputError(f"{at_line(source, line)}: {token[0]!r} closes no list.")
            stack.pop()
            name = ""
        elif kind == "colon":
            inner.has_keys = True
        else:
            cell = _unescaped(token[0][1:-1]) if kind == "string" else Bare(token[kind or 0])
            inner.items.append(cell)
            # In `grid = np.array([...])`, the list's name is grid.
            if not _NUMBER.fullmatch(cell) and not cell.endswith(("array", "list", "dict")):
                name = cell if len(cell) > 1 or len(stack) == 1 else ""
    if len(stack) > 1:
        raise InputError(f"{at_line(source, stack[-1].line)}: a list is never closed.")
    return stack[0]


def read_literal(text: str, most_items: int = MAX_ITEMS) -> Any:
    """The value of a text's JSON, or else of the one list, set or dict in its code."""
    with suppress(InputError):
        return parse_json(text)
    found = list(_lists_in(read_groups(text, "", most_items)))
    if len(found) != 1:
        lines = " and ".join(str(group.line) for group in found[:2])
        problem = f"several lists, as in lines {lines}" if found else "no list"
        raise InputError(f"the text has {problem}. Keep one in a file.")
    return _value(found[0])


def _lists_in(code: Group) -> Iterator[Group]:
    """The outermost groups that are data, however deep in a function or a call they stand."""
    for group in code.groups:
        if group.follows_a_name or not _is_data(group):
            yield from _lists_in(group)
        elif len(group.items) > (group.bracket == "("):  # ("cat") is no tuple.
            yield group


def _is_data(group: Group) -> bool:
    """Whether a group holds only strings, numbers, constants and such groups, but no variable."""
    if group.has_keys and group.bracket != "{":
        return False
    for item in group.items[1::2] if group.has_keys else group.items:
        if isinstance(item, Group) and not _is_data(item):
            return False
        if isinstance(item, Bare) and not (_NUMBER.fullmatch(item) or item.lower() in _CONSTANTS):
            return False
    return True


def _value(item: str | Group) -> Any:
    if isinstance(item, Bare):
        if number := _NUMBER.fullmatch(item):
            return float(item) if number[1] or number[2] else int(item)
        return None if item.lower() in _NOTHING else item
    if isinstance(item, str):
        return item
    values = list(map(_value, item.items))
    if not item.has_keys:
        return values
    if len(values) % 2:
        raise InputError(f"line {item.line}: not each key in these brackets has one value.")
    return dict(zip(map(str, values[::2]), values[1::2], strict=True))


def _unescaped(string: str) -> str:
    if "\\" in string:
        with suppress(ValueError):
            return str(json.loads('"' + string.replace("\\'", "'") + '"'))
    return string
