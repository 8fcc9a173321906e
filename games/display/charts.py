"""Line charts, as the coordinates of an SVG."""

from collections.abc import Sequence
from typing import NamedTuple

WIDTH, HEIGHT = 600, 160
_MOST_POINTS = 400


class Chart(NamedTuple):
    lines: list[str]  # each the `points` of a polyline
    low: int
    high: int


def chart(series: Sequence[Sequence[int]], low: int | None = None, high: int | None = None) -> Chart:
    high = max(map(max, series)) if high is None else high
    low = min(map(min, series)) if low is None else low
    last = len(series[0]) - 1
    places = sorted({*range(0, last + 1, last // _MOST_POINTS + 1), last})
    lines = [
        " ".join(
            f"{x(place, last)},{HEIGHT - HEIGHT * (values[place] - low) / (high - low or 1):.1f}" for place in places
        )
        for values in series
    ]
    return Chart(lines, low, high)


def x(place: int, last: int) -> str:
    return f"{WIDTH * place / (last or 1):.1f}"
