"""A hand as buttons. Each button's value is a whole move, so one submission plays it, with or without scripts."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _, ngettext

from games.engine import COLOR, FACE, Card, Move, Refusal, View

from .cards import card_name, color_name, picture


class Way(NamedTuple):
    """One way to play a card."""

    value: str
    label: str
    color: str | None


class HandCard(NamedTuple):
    id: str
    card: Card
    name: str
    picture: SafeString
    playable: bool
    attributes: SafeString  # of its button, which either makes the move or opens a choice or a reason


class Choice(NamedTuple):
    id: str
    card: Card | None
    question: str
    ways: list[Way]


class TurnMove(NamedTuple):
    """A move on one's turn that plays no card."""

    action: str
    label: str
    only: bool


class Hand(NamedTuple):
    cards: list[HandCard]
    turn_moves: list[TurnMove]
    choices: list[Choice]
    reasons: dict[str, str]
    can_call_uno: bool


def hand(view: View, names: Sequence[str], confirm: bool) -> Hand:
    plays: dict[Card, list[Move]] = {}
    for move in view.moves:
        if move.card:
            plays.setdefault(move.card, []).append(move)
    cards, choices, reasons = [], {}, {}
    copies: Counter[Card] = Counter()
    for card in view.hand:
        copies[card] += 1
        moves, name = plays.get(card, []), card_name(card)
        if not moves:
            why = view.refusals.get(card, Refusal.FINISHED if view.turn is None else Refusal.NOT_YOUR_TURN)
            reason = f"why-{why.name.lower()}"
            reasons[reason] = _(why.value)
            attributes = _unplayable(name, reason)
        elif len(moves) == 1 and not confirm:
            attributes = _playable(name, _value(moves[0]))
        else:
            choices[card] = _choice(f"choose-{card}", card, moves, names)
            attributes = _with_choice(name, choices[card].id)
        cards.append(HandCard(f"{card}-{copies[card]}", card, name, picture(card), bool(moves), attributes))
    turn_moves = [
        TurnMove(move.action, _label(view, move.action), not plays and move.action == "draw")
        for move in view.moves
        if move.action in ("draw", "pass", "challenge")
    ]
    for action, label, _only in turn_moves if confirm else ():
        choices[action] = Choice(f"confirm-{action}", None, _("Are you sure?"), [Way(f"action={action}", label, None)])
    can_call = any(_left_with(view, move) == 1 for moves in plays.values() for move in moves)
    return Hand(cards, turn_moves, list(choices.values()), reasons, can_call)


# A hand is drawn twice for every move, and there are only so many buttons.
@cache
def _playable(name: str, value: str) -> SafeString:
    return format_html('class="playable" name="move" value="{}" aria-label="{}"', value, name)


@cache
def _with_choice(name: str, choice: str) -> SafeString:
    return format_html('class="playable" type="button" popovertarget="{}" aria-label="{}"', choice, name)


@cache
def _unplayable(name: str, reason: str) -> SafeString:
    return format_html('type="button" popovertarget="{0}" aria-describedby="{0}" aria-label="{1}"', reason, name)


def _label(view: View, action: str) -> str:
    if action != "draw":
        return _("Pass") if action == "pass" else _("Challenge the +4")
    if view.pending:
        return ngettext("Take %d card", "Take %d cards", view.pending) % view.pending
    return _("Draw a card") if view.rules.draw == "one" else _("Draw")


def _value(move: Move) -> str:
    return "&".join(f"{name}={value}" for name, value in move.as_json().items() if name != "seat")


def _choice(name: str, card: Card, moves: list[Move], names: Sequence[str]) -> Choice:
    twins = any(move.count == 2 for move in moves)
    ways = []
    for move in moves:
        label = [_("Both") if move.count == 2 else _("One")] if twins else []
        if move.color:
            label.append(color_name(move.color).capitalize())
        if move.target is not None:
            label.append(_("Swap with %(name)s") % {"name": names[move.target]})
        ways.append(Way(_value(move), " · ".join(label) or _("Play it"), move.color))
    if COLOR[card] is None:
        question = _("Choose a colour")
    elif twins:
        question = _("One or both?")
    elif moves[0].target is not None:
        question = _("Whose hand do you want?")
    else:
        question = _("Play %(card)s?") % {"card": card_name(card)}
    return Choice(name, card, question, ways)


def _left_with(view: View, move: Move) -> int:
    """How many cards the player holds after this play, which is when UNO is due."""
    left = len(view.hand) - move.count
    if not left or not view.rules.seven_zero or move.card is None:
        return left
    if move.target is not None:
        return view.counts[move.target]
    if FACE[move.card] == "0":
        size = len(view.counts)
        behind = ((move.seat - step * view.direction) % size for step in range(1, size))
        return view.counts[next(seat for seat in behind if seat not in view.out)]
    return left
