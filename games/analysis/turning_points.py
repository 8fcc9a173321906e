"""The moves that changed the winning chances most, and whether that was luck or a choice."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from games.engine import Event, Move, State, Step, round_end, shuffle, view

from .chances import chances
from .opinion import was_a_choice

Cause = Literal["lucky", "unlucky", "luck", "choice", "clock", "forced"]

HOW_MANY = 3
_SMALLEST = 0.02
_OTHER_PILES = 24


class TurningPoint(NamedTuple):
    step: int
    move: Move
    events: list[Event]
    cause: Cause
    seat: int  # whose chance changed most
    before: float
    after: float


def turning_points(steps: Sequence[Step], along: Sequence[Sequence[float]], first: int = 0) -> list[TurningPoint]:
    """The largest first. ``steps`` follow each other from number ``first``, and ``along`` has the chances at each."""
    swings = []
    for place, (move, _state, _events) in enumerate(steps[1:], 1):
        if move and move.action != "resign":  # it would always be the largest, and tells nothing of the cards
            changes = [round(abs(now - was), 9) for was, now in zip(along[place - 1], along[place], strict=True)]
            size, _own, seat = max((change, seat == move.seat, seat) for seat, change in enumerate(changes))
            swings.append((size, place, seat, move))
    points = []
    for size, place, seat, move in sorted(swings, key=lambda swing: -swing[0])[:HOW_MANY]:
        was, now, events = along[place - 1][seat], along[place][seat], steps[place].events
        if size >= _SMALLEST:
            cause = _cause(steps[place - 1].state, move, events, seat, was, now)
            points.append(TurningPoint(first + place, move, events, cause, seat, was, now))
    return points


def _cause(before: State, move: Move, events: list[Event], seat: int, was: float, now: float) -> Cause:
    """Of the change in this seat's chance."""
    own: Cause = "clock" if move.action == "timeout" else "forced"
    if own == "forced" and was_a_choice(view(before, move.seat), move):
        own = "choice"
    drawer = next((event.seat for event in events if event.kind in ("draw", "penalty") and event.cards), None)
    if drawer is None:
        return own
    usual = was
    if own != "forced":
        # The move itself is worth what it brings on average over other piles. The rest is luck.
        piles = (before._replace(draw=shuffle(before.draw, "", number)) for number in range(_OTHER_PILES))
        usual = fmean(chances(round_end(pile, move))[seat] for pile in piles)
        if abs(usual - was) >= abs(now - usual):
            return own
    if drawer != seat:
        return "luck"
    return "lucky" if now > usual else "unlucky"
