"""Just enough SVG for grids. Colours are explicit, to stay legible in dark notebook themes."""

import html
import re
from collections.abc import Iterable

from fastpuzzle.errors import InputError

INK = "#1a1a1a"
ACCENT = "#b3261e"
TINT = "#fde7c8"
PAPER = "#ffffff"

MAX_CELLS = 100_000


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"The grid is past the limit of {MAX_CELLS:,} cells for a picture.")


class Drawn:
    """A base for what a notebook shows as a picture, unless that would be too large."""

    __slots__ = ()

    def _draw(self) -> str:
        raise NotImplementedError

    def _repr_svg_(self) -> str | None:
        try:
            return self._draw()
        except InputError:
            return None


def picture_of(thing: Drawn) -> str:
    return thing._draw()  # noqa: SLF001


def document(width: float, height: float, title: str, shapes: Iterable[str]) -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
            f'viewBox="0 0 {width:g} {height:g}" role="img" text-anchor="middle" '
            'font-family="Helvetica, Arial, sans-serif">',
            f"<title>{_escaped(title)}</title>",
            f'<rect width="100%" height="100%" fill="{PAPER}"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def rectangle(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{fill}"/>'


def square(x: float, y: float, side: float, fill: str, line: float = 1) -> str:
    return (
        f'<rect x="{x:g}" y="{y:g}" width="{side:g}" height="{side:g}" fill="{fill}" '
        f'stroke="{INK}" stroke-width="{line:g}"/>'
    )


def text(x: float, y: float, size: float, content: str, fill: str = INK, anchor: str = "") -> str:
    """Text whose middle is at the point, unless it is anchored there by its "start" or "end"."""
    anchoring = f' text-anchor="{anchor}"' if anchor else ""
    return (
        f'<text x="{x:g}" y="{y + 0.35 * size:g}" font-size="{size:g}" fill="{fill}"{anchoring}>'
        f"{_escaped(content)}</text>"
    )


def _escaped(content: str) -> str:
    # XML has no way to write these characters.
    return html.escape(re.sub("[\0-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", content))
