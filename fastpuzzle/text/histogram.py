"""A histogram of draws from a bag, as a picture or for a terminal."""

from collections.abc import Sequence

from fastpuzzle.text import svg

Bar = tuple[int, int, int]
"""One bar: the lowest and the highest value that it covers, and its number of draws."""

_CHARACTERS = 40  # in the longest bar on a terminal

# The widths of a picture's three columns
_LABELS = 120
_BARS = 340
_FIGURES = 70

_TOP = 82  # of the first bar
_PITCH = 24  # from one bar to the next
_THICKNESS = 18
_GAP = 8


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


def histogram_lines(bars: Sequence[Bar], unit: str) -> list[str]:
    draws = [count for _, _, count in bars]
    lines = [f"{unit:>13}    Draws"]
    for low, high, count in bars:
        bar = "█" * round(_CHARACTERS * count / max(draws))
        lines.append(f"{_span(low, high):>13}  {count / sum(draws):7.2%}  {bar}".rstrip())
    return lines


def draw_histogram(bars: Sequence[Bar], title: str, unit: str, summary: str) -> svg.Picture:
    draws = [count for _, _, count in bars]
    width = _LABELS + _BARS + _FIGURES
    shapes = [
        svg.text(width / 2, 20, 16, title),
        svg.text(width / 2, 42, 12, summary),
        svg.text(_LABELS - _GAP, _TOP - 14, 12, unit, anchor="end"),
        svg.text(_LABELS, _TOP - 14, 12, "Share of draws", anchor="start"),
    ]
    for position, (low, high, count) in enumerate(bars):
        top = _TOP + position * _PITCH
        middle = top + _THICKNESS / 2
        length = _BARS * count / max(draws)
        share = count / sum(draws)
        figure = "under 0.01%" if 0 < share < 0.00005 else f"{share:.2%}"
        shapes += [
            svg.text(_LABELS - _GAP, middle, 12, _span(low, high), anchor="end"),
            svg.rectangle(_LABELS, top, length, _THICKNESS, svg.ACCENT),
            svg.text(_LABELS + length + _GAP, middle, 12, figure, anchor="start"),
        ]
    return svg.Picture(title, width, _TOP + len(bars) * _PITCH + _GAP, shapes)
