"""The bar below the felt: whose turn it is, and what they can do."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from games.engine import View
from games.models import MAX_MISSES
from games.snapshot import Player

from . import story, times
from .cards import color_name


class TurnBar(NamedTuple):
    mood: str  # a class for the styles
    heading: str
    detail: str = ""
    detail_id: str = "detail"


def is_last_chance(view: View, me: Player | None) -> bool:
    return me is not None and view.turn == me.number and me.misses >= MAX_MISSES - 1


def turn_bar(view: View, players: list[Player], me: Player | None) -> TurnBar:
    if view.turn is None:
        won = me is not None and view.winner == me.number
        return TurnBar("won" if won else "over", story.result(view, [player.name for player in players]))
    if is_last_chance(view, me):
        return TurnBar("mine last-chance", _("Your turn: last chance"), _prompt(view), "prompt")
    if view.turn == view.seat:
        return TurnBar("mine", _("Your turn"), _prompt(view), "prompt")
    on_turn = players[view.turn]
    heading = _("Waiting for %(name)s") % {"name": on_turn.name}
    if on_turn.gone:
        return TurnBar("", heading, _("Their account is suspended, so they are passed at each deadline."), "suspended")
    if on_turn.stand_in and on_turn.away:
        return TurnBar("", heading, _("Away until %(until)s: a stand-in moves.") % {"until": times.when(on_turn.away)})
    return TurnBar("", heading, "" if me else _("You are watching. No hand is shown."))


def _prompt(view: View) -> str:
    actions = {move.action for move in view.moves}
    if view.drawn:
        return _("Play the card you drew, or keep it and pass.")
    if "challenge" in actions:
        before = _("The colour before the +4 was %(color)s.") % {"color": color_name(view.color_before)}
        ways = _("Answer, take or challenge.") if "play" in actions else _("Take the cards, or challenge.")
        return f"{before} {ways}"
    if view.pending:
        return _("Answer the penalty, or take the cards.") if "play" in actions else _("You have no answer to this.")
    return _("Play a card, or draw.") if "play" in actions else _("Nothing fits, so you have to draw.")
