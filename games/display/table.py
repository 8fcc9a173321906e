"""One person's table: what its template draws, taken from that seat's view alone."""

from functools import lru_cache
from typing import Any, NamedTuple

import segno
from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from accounts.links import site_link
from accounts.models import User
from accounts.once import once_field
from games.engine import Event, Rules, View
from games.models import BOT_NAMES, MAX_EXTENSIONS, MAX_MISSES, SLOW_CLOCK, By, Status
from games.snapshot import SPECTATOR_MOVES, Player, Snapshot, moment

from . import ending, rules, sharing, story
from .felt import felt, score_sheet
from .hand import hand


class About(NamedTuple):
    """What stays the same all through a game."""

    rules: Rules
    turn_seconds: int
    rated: bool
    seed_sha256: str
    profiles: tuple[tuple[str, str], ...]  # each username, and the name at this table

    @property
    def terms(self) -> str:
        return rules.summary(self.rules, self.turn_seconds, self.rated)


def is_turn_of(snapshot: Snapshot, user: User | None) -> bool:
    me = snapshot.player(user)
    return me is not None and snapshot.position is not None and snapshot.position["turn"] == me.number


def render(snapshot: Snapshot, user: User | None, **extra: Any) -> str:
    """The element `#table`, for a page or a push."""
    me = snapshot.player(user)
    # A link from a mail opens nothing but its turn.
    people = [] if "turn_link" in extra else [player for player in snapshot.players if player.username]
    profiles = tuple((player.username, player.name) for player in people)
    over = snapshot.status in (Status.FINISHED, Status.CANCELLED)
    common = {
        "game": _public_facts(snapshot),
        "url": _address(snapshot.id),
        "me": me,
        "new_links": [] if over else [(guest, by, moment(at)) for guest, by, at in snapshot.new_links],
        "about": About(snapshot.rules, snapshot.turn_seconds, snapshot.rated, snapshot.seed_sha256, profiles),
        **extra,
    }
    if snapshot.position is None:
        return render_to_string("table/waiting.html", common | _waiting_room(snapshot, me))
    return render_to_string("table/table.html", common | context(snapshot, me, bool(user and user.confirm_moves)))


@lru_cache(4096)
def _address(game_id: str) -> str:
    return reverse("game", args=[game_id])


def _link(game_id: str) -> str:
    return settings.UNO_SITE_URL + _address(game_id)


def _public_facts(snapshot: Snapshot) -> dict[str, Any]:
    names = ("id", "status", "stamp", "rated", "ready", "rematch_id")
    # As text, since a template would format numbers for the reader's language.
    numbers = ("version", "revision", "turn_number", "last_message")
    return {name: getattr(snapshot, name) for name in names} | {name: str(getattr(snapshot, name)) for name in numbers}


def _waiting_room(snapshot: Snapshot, me: Player | None) -> dict[str, Any]:
    free = snapshot.size - len(snapshot.players)
    absent = [player for player in snapshot.players if player.user_id and not player.online]
    room = {
        "players": snapshot.players,
        "host_id": snapshot.host_id,
        "is_host": me is not None and me.user_id == snapshot.host_id,
        "free": range(free),
        "invited": [name for name, still in snapshot.invited if me and still],
        "declined": [name for name, still in snapshot.invited if me and not still],
        "awaited": [player.name for player in absent],
        "bots": BOT_NAMES.items(),
        "once": once_field,
    }
    if me and snapshot.ready and (others := [player.name for player in absent if player is not me]):
        words = _("%(name)s, our UNO table is ready:") % {"name": story.listing(others)}
        room["reminder"] = sharing.Reminder(words, _link(snapshot.id))
    if me and free and snapshot.status == Status.WAITING:
        link = site_link("join", snapshot.token)
        if me.user_id != snapshot.host_id:
            link += f"?from={me.seat_id}"
        code = segno.make(link, error="l").svg_inline(omitsize=True, light="#fff", border=3, title=_("QR code"))
        room |= {"link": link, "qr": mark_safe(code)}
    return room


def context(snapshot: Snapshot, me: Player | None, confirm: bool = False) -> dict[str, Any]:
    """A game that has been dealt. Mail is written from this too."""
    seat = me.number if me else None
    view, names = snapshot.view(seat), [player.name for player in snapshot.players]
    held = hand(view, names, confirm)
    actions = {move.action for move in view.moves}
    on_turn = None if view.turn is None else snapshot.players[view.turn]
    my_turn = seat is not None and view.turn == seat
    playing = seat is not None and seat not in view.out and on_turn is not None
    recap = recap_of(snapshot, me, me.last_move if me else snapshot.version - SPECTATOR_MOVES)
    untold = max(0, snapshot.recent[0].number - me.last_move - 1) if me else 0
    return {
        "felt": felt(view, names, snapshot.players),
        "hand": held.cards,
        "choices": held.choices,
        "reasons": held.reasons.items(),
        "can_call_uno": held.can_call_uno,
        "confirm": confirm,
        "actions": actions,
        "late_uno": "uno" in actions,
        "catchable": [snapshot.players[move.target or 0] for move in view.moves if move.action == "catch"],
        "turn_moves": held.turn_moves,
        "playing": playing,
        "my_turn": my_turn,
        "on_turn": on_turn,
        "prompt": _prompt(view, actions) if my_turn else "",
        "last_chance": my_turn and me is not None and me.misses >= MAX_MISSES - 1,
        "deadline": None if snapshot.practice else moment(snapshot.deadline),
        "can_give_time": playing and not my_turn and _can_be_extended(snapshot, on_turn),
        "reminder": _reminder(snapshot, on_turn) if playing and not my_turn else None,
        "result": "" if on_turn else story.result(view, names),
        "left_out": me is not None and me.user_id in snapshot.left_out,
        "can_rematch": me is not None and ending.can_rematch(snapshot, me),
        "rated_players": [player for player in snapshot.players if player.rating is not None],
        "recap": recap,
        "latest": [line for line in recap if line.move == snapshot.version],
        "scores": score_sheet(view, names),
        "untold": untold,
        # Somebody who has missed more than the recap tells may well have missed a round's end.
        "last_round": _last_round(view, names) if untold or any(line.kind == "round" for line in recap) else None,
    }


def _moves_by_hand(player: Player) -> bool:
    return not (player.bot or player.gone or player.stand_in)


def _can_be_extended(snapshot: Snapshot, on_turn: Player | None) -> bool:
    return on_turn is not None and _moves_by_hand(on_turn) and snapshot.extensions < MAX_EXTENSIONS


def _reminder(snapshot: Snapshot, on_turn: Player | None) -> sharing.Reminder | None:
    # On a short clock, somebody who is here needs none.
    if on_turn is None or not _moves_by_hand(on_turn) or (on_turn.online and snapshot.turn_seconds < SLOW_CLOCK):
        return None
    return sharing.Reminder(_("%(name)s, it is your turn at UNO:") % {"name": on_turn.name}, _link(snapshot.id))


def recap_of(snapshot: Snapshot, me: Player | None, since: int) -> list[story.Line]:
    """The moves from number ``since`` on, as this person may know them."""
    seat, names = me.number if me else None, [player.name for player in snapshot.players]
    lines: list[story.Line] = []
    for entry in snapshot.recent:
        if entry.number >= since:
            events = [Event.from_json(event).seen_by(seat) for event in entry.events]
            # An order tells what its owner could not play, so nobody else learns of it while the game runs.
            secret = entry.by == By.ORDER and events[0].seat != seat and snapshot.status == Status.PLAYING
            lines += story.lines(entry.number, By.PLAYER if secret else entry.by, events, names, seat)
    return lines


def _last_round(view: View, names: list[str]) -> dict[str, Any] | None:
    """The round that has just ended, until the reader has moved in the next."""
    if view.turn is None or not view.rounds:
        return None
    done = view.rounds[-1]
    return {
        "number": len(view.rounds),
        "winner": names[done.winner],
        "points": sum(done.held),
        "held": [(name, points) for seat, (name, points) in enumerate(zip(names, done.held, strict=True))
                 if seat != done.winner and seat not in view.out],
    }  # fmt: skip


def _prompt(view: View, actions: set[str]) -> str:
    if view.drawn:
        return _("Play the card you drew, or keep it and pass.")
    if {"challenge", "play"} <= actions:
        return _("Answer the +4, take the cards, or challenge it.")
    if "challenge" in actions:
        return _("Take the cards, or challenge the +4 if you think it is a bluff.")
    if view.pending:
        return _("Answer the penalty, or take the cards.") if "play" in actions else _("You have no answer to this.")
    return _("Play a card, or draw.") if "play" in actions else _("Nothing fits, so you have to draw.")
