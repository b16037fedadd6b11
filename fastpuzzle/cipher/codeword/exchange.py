"""Codewords in ipuz (JSON) and JPZ (XML), the files that crossword programs exchange."""

import html
import json
import re
import string
from collections.abc import Collection, Mapping
from typing import Any
from xml.etree import ElementTree

from fastpuzzle.cipher.codeword.engine.grid import Rows, word_squares
from fastpuzzle.cipher.hints import add_hint
from fastpuzzle.errors import InputError, quoted, warn
from fastpuzzle.runtime._limits import MAX_SIDE
from fastpuzzle.text.escaping import xml_text
from fastpuzzle.text.values import parse_json

RowsAndHints = tuple[list[list[int]], dict[int, str]]

_KINDS = ["http://ipuz.org/crossword#1", "http://crosswordnexus.com/ipuz/coded#1"]
_NAMESPACE = "http://crossword.info/xml/"
MAX_TAGS = 500_000
_BARRED = "the grid has bars between squares, and only black squares can part words here."
_ORDINARY = "this is an ordinary crossword, with clues, and no codeword."


def read_ipuz(text: str) -> RowsAndHints:
    puzzle = parse_json(re.sub(r"(?s)\Aipuz\((.*)\);?\Z", r"\1", text.strip()))
    cells = puzzle.get("puzzle") if isinstance(puzzle, dict) else None
    if not isinstance(cells, list) or not all(isinstance(row, list) for row in cells):
        raise InputError('the ipuz file has no rows under "puzzle".')
    is_coded = "coded" in str(puzzle.get("kind"))
    if puzzle.get("clues") and not is_coded:
        raise InputError(_ORDINARY)
    hints: dict[int, str] = {}
    styles = puzzle["styles"] if isinstance(puzzle.get("styles"), dict) else {}

    def number_of(cell: Any) -> int:
        style = cell.get("style") if isinstance(cell, dict) else None
        if isinstance(style, str):
            style = styles.get(style)
        if isinstance(style, dict) and style.get("barred"):
            raise InputError(_BARRED)
        label = cell.get("cell") if isinstance(cell, dict) else cell
        if label is None or label == puzzle.get("block", "#"):
            return 0
        number = _number(label)
        if isinstance(cell, dict) and cell.get("value"):
            add_hint(hints, number, str(cell["value"]))
        return number

    rows = [list(map(number_of, row)) for row in cells]
    saved = []
    for row, letters in zip(rows, _as_list(puzzle.get("saved")), strict=False):
        for number, cell in zip(row, _as_list(letters), strict=False):
            letter = _saved_letter(cell)
            if number and number not in hints and letter:
                saved.append(f"{number}={letter}")
    if saved:
        unused = " ".join(dict.fromkeys(saved))
        warn(
            f'The letters under "saved", {quoted(unused)}, may be guesses, and were left out. '
            "If they are given, pass them as hints= (--hint)."
        )
    return rows, hints


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _saved_letter(cell: object) -> str:
    value = cell.get("value") if isinstance(cell, dict) else cell
    return value if isinstance(value, str) and value.isalpha() else ""


def read_jpz(text: str) -> RowsAndHints:
    if re.search("<!(ENTITY|DOCTYPE)", text):
        raise InputError("the XML declares a document type or entities, which JPZ never needs.")
    if text.count("<") > MAX_TAGS:
        raise InputError(f"the XML is past the limit of {MAX_TAGS:,} tags.")
    try:
        root = ElementTree.fromstring(re.sub(r"\A\s*<\?xml[^>]*>", "", text))
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"the XML is malformed: {error}.") from None
    grid = root.find("./{*}rectangular-puzzle/{*}coded/{*}grid")
    if grid is None:
        is_crossword = root.find("./{*}rectangular-puzzle/{*}crossword") is not None
        raise InputError(_ORDINARY if is_crossword else "the XML holds no coded grid, as JPZ does.")
    width = _bounded_attribute(grid, "width", MAX_SIDE)
    height = _bounded_attribute(grid, "height", MAX_SIDE)
    rows = [[0] * width for _ in range(height)]
    hints: dict[int, str] = {}
    for cell in grid.iterfind("{*}cell"):
        if any(name.endswith("-bar") and value in ("true", "1") for name, value in cell.items()):
            raise InputError(_BARRED)
        if cell.get("type") not in ("block", "void"):
            number = _number(cell.get("number"))
            row = _bounded_attribute(cell, "y", height) - 1
            column = _bounded_attribute(cell, "x", width) - 1
            rows[row][column] = number
            if cell.get("hint") == "true" or cell.get("type") == "clue":
                add_hint(hints, number, cell.get("solve-state") or cell.get("solution", ""))
    return rows, hints


def _number(label: object) -> int:
    if label in (None, "", 0, "0"):
        raise InputError(f"a white square has no number, so {_ORDINARY}")
    if not re.fullmatch("0*[1-9][0-9]{0,17}", str(label)):
        raise InputError(f"{quoted(str(label))} is not the number of a square.")
    return int(str(label).lstrip("0"))


def _bounded_attribute(element: ElementTree.Element, name: str, most: int) -> int:
    value = element.get(name, "")
    if not re.fullmatch("[0-9]{1,9}", value) or not 1 <= int(value) <= most:
        raise InputError(f"{name}={quoted(value)} must be from 1 to the limit of {most:,}.")
    return int(value)


def as_ipuz(
    grid: Rows, capitals: Mapping[int, str], hints: Collection[int], title: str | None
) -> str:
    def cell(number: int) -> object:
        if number == 0:
            return "#"
        if number in hints:
            return {"cell": number, "value": capitals[number]}
        return number

    puzzle: dict[str, object] = {"version": "http://ipuz.org/v2", "kind": _KINDS}
    if title is not None:
        puzzle["title"] = html.escape(title, quote=False)
    puzzle |= {
        "dimensions": {"width": len(grid[0]), "height": len(grid)},
        "puzzle": [list(map(cell, row)) for row in grid],
        "solution": [[capitals.get(number, "#") for number in row] for row in grid],
        "clues": {},
    }
    return json.dumps(puzzle) + "\n"


def as_jpz(
    grid: Rows, capitals: Mapping[int, str], hints: Collection[int], title: str | None
) -> str:
    add = ElementTree.SubElement
    root = ElementTree.Element("crossword-compiler", xmlns=f"{_NAMESPACE}crossword-compiler")
    alphabet = "".join(sorted(capitals.values()))
    if alphabet.isascii():
        alphabet = string.ascii_uppercase
    puzzle = add(
        root, "rectangular-puzzle", xmlns=f"{_NAMESPACE}rectangular-puzzle", alphabet=alphabet
    )
    add(add(puzzle, "metadata"), "title").text = xml_text(title or "")
    coded = add(puzzle, "coded")
    cells = add(coded, "grid", width=str(len(grid[0])), height=str(len(grid)))
    add(cells, "grid-look", {"numbering-scheme": "coded"})
    for y, row in enumerate(grid, 1):
        for x, number in enumerate(row, 1):
            if number:
                details = {"number": str(number), "solution": capitals[number]}
            else:
                details = {"type": "block"}
            if number in hints:
                details |= {"solve-state": capitals[number], "hint": "true"}
            add(cells, "cell", {"x": str(x), "y": str(y), **details})
    for number, squares in enumerate(word_squares(grid), 1):
        word = add(coded, "word", id=str(number))
        for row_index, column in squares:
            add(word, "cells", x=str(column + 1), y=str(row_index + 1))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
