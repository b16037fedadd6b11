"""Just enough SVG for grids. Colours are explicit, to stay legible in dark notebook themes."""

import html
from collections.abc import Iterable
from typing import NamedTuple

from fastpuzzle.errors import InputError
from fastpuzzle.text.escaping import xml_text

INK = "#1a1a1a"
ACCENT = "#b3261e"
TINT = "#fde7c8"
SHADE = "#d4d4d4"
PAPER = "#ffffff"

MAX_CELLS = 100_000
_TITLE_HEIGHT = 36
_LETTER_WIDTH = 0.58  # of the font size, on average


class Picture(NamedTuple):
    name: str
    width: float
    height: float
    shapes: list[str]


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"The grid is past the limit of {MAX_CELLS:,} cells for a picture.")


class Drawn:
    """A base for what a notebook shows as a picture, unless that would be too large."""

    __slots__ = ()

    def _draw(self) -> Picture:
        raise NotImplementedError

    def _repr_svg_(self) -> str | None:
        try:
            return document(self._draw())
        except InputError:
            return None


class Titled(Drawn):
    """A base for puzzles and solutions, whose pictures can be saved with a title."""

    __slots__ = ()

    def to_svg(self, *, title: str | None = None) -> str:
        """Draw it, in colours that also print in grey.

        Args:
            title: A heading to put above it.

        Returns:
            An SVG document.

        Raises:
            InputError: The grid has more than 100,000 cells.
        """
        if not isinstance(title, str | None):
            raise TypeError(f"title must be a str, not {type(title).__name__}")
        return document(self._draw(), title)


def document(picture: Picture, title: str | None = None) -> str:
    width, height = picture.width, picture.height
    shapes = picture.shapes
    if title:
        heading = text(width / 2, _TITLE_HEIGHT * 0.6, fitting_size(title, width, 20), title)
        shapes = [heading, moved(0, _TITLE_HEIGHT, shapes)]
        height += _TITLE_HEIGHT
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" '
            f'height="{height:g}" viewBox="0 0 {width:g} {height:g}" '
            'role="img" text-anchor="middle" font-family="Helvetica, Arial, sans-serif">',
            f"<title>{html.escape(xml_text(title or picture.name))}</title>",
            f'<rect width="100%" height="100%" fill="{PAPER}"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def document_of(thing: Drawn) -> str:
    return document(thing._draw())


def moved(x: float, y: float, shapes: Iterable[str]) -> str:
    return "\n".join([f'<g transform="translate({x:g} {y:g})">', *shapes, "</g>"])


def fitting_size(content: str, width: float, largest: float) -> float:
    """A font size at which some text stays within a width."""
    return min(largest, round(width / (_LETTER_WIDTH * len(content) + 1), 1))


def line(x: float, y: float, to_x: float, to_y: float, width: float = 1) -> str:
    return f'<path d="M{x:g},{y:g}L{to_x:g},{to_y:g}" stroke="{INK}" stroke-width="{width:g}"/>'


def rectangle(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{fill}"/>'


def square(x: float, y: float, side: float, fill: str, edge: float = 1) -> str:
    return (
        f'<rect x="{x:g}" y="{y:g}" width="{side:g}" height="{side:g}" fill="{fill}" '
        f'stroke="{INK}" stroke-width="{edge:g}"/>'
    )


def text(
    x: float,
    y: float,
    size: float,
    content: str,
    fill: str = INK,
    anchor: str = "",
    bold: bool = False,
) -> str:
    """Text whose middle is at the point, unless it is anchored there by its "start" or "end"."""
    style = ""
    if anchor:
        style += f' text-anchor="{anchor}"'
    if bold:
        style += ' font-weight="bold"'
    return (
        f'<text x="{x:g}" y="{y + 0.35 * size:g}" font-size="{size:g}" fill="{fill}"{style}>'
        f"{html.escape(xml_text(content))}</text>"
    )
