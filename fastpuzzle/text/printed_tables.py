"""A small table, for a terminal or for a notebook."""

import html
from collections.abc import Container, Mapping, Sequence

from fastpuzzle.text.escaping import printable

Columns = Mapping[str, Sequence[str]]
"""The cells under each heading. A heading that starts with > aligns its column to the right.

Empty columns are left out.
"""


def text_lines(columns: Columns) -> list[str]:
    padded = []
    for heading, cells in columns.items():
        if not any(cells):
            continue
        texts = [heading.lstrip(">"), *map(printable, cells)]
        width = max(map(len, texts))
        pad = str.rjust if heading.startswith(">") else str.ljust
        padded.append([pad(text, width) for text in texts])
    return ["  ".join(line).rstrip() for line in zip(*padded, strict=True)]


def html_table(columns: Columns, note: str = "", stressed: Container[int] = ()) -> str:
    """The rows at the `stressed` positions are bold."""
    elements = []
    for heading, cells in columns.items():
        if not any(cells):
            continue
        side = "right" if heading.startswith(">") else "left"
        top = _element("th", heading.lstrip(">"), side)
        elements.append([top, *(_element("td", cell, side) for cell in cells)])
    lines = ["<table>"]
    for row, parts in enumerate(zip(*elements, strict=True), -1):
        style = ' style="font-weight: bold"' if row in stressed else ""
        lines.append(f"<tr{style}>{''.join(parts)}</tr>")
    lines.append("</table>")
    if note:
        lines.append(_element("p", note, "left"))
    return "\n".join(lines)


def _element(tag: str, text: str, side: str) -> str:
    return f'<{tag} style="text-align: {side}">{html.escape(printable(text))}</{tag}>'
