"""The part of a table that everyone sees: who sits where, the piles, the colour and the score."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.utils.translation import ngettext

from games.engine import Card, Color, View
from games.snapshot import Player

FAN = 7  # more card backs than this are told by the number alone


class Sitter(NamedTuple):
    number: int
    name: str
    held: int
    on_turn: bool
    won: bool
    out: bool
    called: bool
    online: bool
    away: bool
    avatar: tuple[str, ...]  # empty where the players are only names

    @property
    def fan(self) -> int:
        return min(self.held, FAN)

    @property
    def cards(self) -> str:
        return ngettext("%d card", "%d cards", self.held) % self.held


class Discard(NamedTuple):
    top: Card
    color: Color | None
    pending: int


def felt(view: View, names: Sequence[str], players: Sequence[Player] = ()) -> dict[str, Any]:
    """The viewer sits at the bottom, and direction 1 goes clockwise from there."""
    size, bottom = len(names), view.seat or 0
    seats = [
        Sitter(
            number=number,
            name=names[number],
            held=view.counts[number],
            on_turn=number == view.turn,
            won=number == view.winner,
            out=number in view.out,
            called=view.counts[number] == 1 and number not in view.exposed and view.turn is not None,
            online=bool(players) and players[number].online,
            away=bool(players and players[number].away),
            avatar=tuple(players[number].avatar) if players else (),
        )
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
        "discard": Discard(view.top, view.color, view.pending),
        "color": view.color or "black",
        "clockwise": view.direction == 1,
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
