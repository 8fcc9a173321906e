"""The part of a table that everyone sees: who sits where, the piles, the colour and the score."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import ngettext

from games.engine import View
from games.snapshot import Player

from .cards import card_name, color_name

FAN = 7  # more card backs than this are told by the number alone


def felt(view: View, names: Sequence[str], players: Sequence[Player] = ()) -> dict[str, Any]:
    """The viewer sits at the bottom, and direction 1 goes clockwise from there."""
    size, bottom = len(names), view.seat or 0
    seats = [
        {
            "number": number,
            "name": names[number],
            "player": players[number] if players else None,
            "count": (count := view.counts[number]),
            "cards": ngettext("%d card", "%d cards", count) % count,
            "fan": min(count, FAN),
            "on_turn": number == view.turn,
            "won": number == view.winner,
            "out": number in view.out,
            "called": count == 1 and number not in view.exposed and view.turn is not None,
        }
        for number in ((bottom + step) % size for step in range(size))
    ]
    others, side = seats[1:], (size - 1) // 3
    return {
        "sides": [
            (name, sitting)
            for name, sitting in (
                ("left", others[:side]),
                ("top", others[side : len(others) - side]),
                ("right", others[len(others) - side :]),
                ("bottom", [] if players and view.seat is not None else seats[:1]),
            )
            if sitting
        ],
        "top": view.top,
        "top_name": card_name(view.top),
        "color": view.color or "black",
        "color_name": color_name(view.color),
        "clockwise": view.direction == 1,
        "pending": view.pending,
        "draw_count": view.draw_count,
    }


def score_sheet(view: View, names: Sequence[str]) -> dict[str, Any] | None:
    """For a match: each player's points by round."""
    if not view.rules.target:
        return None
    rows = [
        {
            "name": name,
            "total": view.scores[seat],
            "rounds": [sum(done.held) if done.winner == seat else None for done in view.rounds],
        }
        for seat, name in enumerate(names)
    ]
    return {"rows": rows, "rounds": range(1, len(view.rounds) + 1), "round": view.round, "target": view.rules.target}
