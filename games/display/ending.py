"""How a game ended, and where it left each player."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _, ngettext

from games import engine
from games.engine import Event
from games.snapshot import Player, Snapshot

from . import story


class Placing(NamedTuple):
    place: int  # from 1
    name: str
    standing: str
    rating: str


def can_rematch(snapshot: Snapshot, me: Player) -> bool:
    return any(player is not me and not player.gone for player in snapshot.players)


def how_it_ended(snapshot: Snapshot, me: Player | None) -> list[str]:
    """The result, and the reason for it."""
    seat, names = me.number if me else None, [player.name for player in snapshot.players]
    view, last = snapshot.view(seat), snapshot.recent[-1]
    first = Event.from_json(last.events[0])
    if view.winner is None:
        only_bots = all(player.bot or player.number in view.out for player in snapshot.players)
        reason = _("Only bots were left.") if only_bots else _("Everybody kept missing their turns.")
    elif first.kind == "resign":
        reason = next(story.lines(last.number, last.by, [first], names, seat)).text
    else:
        winner = _("You") if view.winner == seat else names[view.winner]
        words = {"name": winner, "points": view.scores[view.winner], "target": view.rules.target}
        if view.rules.target:
            reason = _("%(name)s reached %(points)d points, in a match to %(target)d.") % words
        else:
            reason = _("%(name)s got rid of every card.") % words
    return [story.result(view, names), reason]


def placings(snapshot: Snapshot, places: Sequence[int]) -> list[Placing]:
    """Nothing for a game that was abandoned."""
    if snapshot.view(None).winner is None:
        return []
    rows = [
        Placing(place + 1, player.name, _standing(snapshot.view(player.number)), _rating(player))
        for place, player in zip(places, snapshot.players, strict=True)
    ]
    return sorted(rows, key=lambda row: row.place)


def _standing(view: engine.View) -> str:
    assert view.seat is not None
    if view.seat in view.out:
        return _("resigned")
    if view.rules.target:
        return ngettext("%d point", "%d points", view.scores[view.seat]) % view.scores[view.seat]
    if view.seat == view.winner:
        return _("winner")
    held = engine.points(view.hand)
    return ngettext("%d point left in hand", "%d points left in hand", held) % held


def _rating(player: Player) -> str:
    return "" if player.rating is None else f"{player.rating} ({player.rating_change:+d})"
