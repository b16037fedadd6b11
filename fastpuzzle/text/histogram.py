"""Draws the histogram of a census."""

from collections.abc import Sequence

from fastpuzzle.text import svg

_LABELS, _BARS, _FIGURES = 120, 340, 70  # the widths of the three columns
_TOP, _PITCH, _THICKNESS, _GAP = 82, 24, 18, 8


def span_of(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


def draw_histogram(bars: Sequence[tuple[int, int, int]], summary: str) -> svg.Picture:
    """Each bar has the fewest and the most words of some draws, and how many those are."""
    draws = [count for _, _, count in bars]
    width = _LABELS + _BARS + _FIGURES
    shapes = [
        svg.text(width / 2, 20, 16, "How many words a rack makes"),
        svg.text(width / 2, 42, 12, summary),
        svg.text(_LABELS - _GAP, _TOP - 14, 12, "Words", anchor="end"),
        svg.text(_LABELS, _TOP - 14, 12, "Share of draws", anchor="start"),
    ]
    for position, (low, high, count) in enumerate(bars):
        top, length = _TOP + position * _PITCH, _BARS * count / max(draws)
        middle, share = top + _THICKNESS / 2, count / sum(draws)
        figure = "under 0.01%" if 0 < share < 0.00005 else f"{share:.2%}"
        shapes += [
            svg.text(_LABELS - _GAP, middle, 12, span_of(low, high), anchor="end"),
            svg.rectangle(_LABELS, top, length, _THICKNESS, svg.ACCENT),
            svg.text(_LABELS + length + _GAP, middle, 12, figure, anchor="start"),
        ]
    return svg.Picture("Census of racks", width, _TOP + len(bars) * _PITCH + _GAP, shapes)
