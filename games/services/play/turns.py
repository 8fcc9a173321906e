"""The only writer of a game's state and log."""

import random
import secrets
from collections.abc import Sequence
from datetime import timedelta
from itertools import zip_longest

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import fixed_sql
from accounts.models import User
from games import bots, engine, hooks
from games.bots.orders import order_for, ordered_move
from games.bots.plans import planned_move
from games.bots.seat import with_uno
from games.engine import Event, Move
from games.models import MAX_EXTENSIONS, MAX_MISSES, By, Game, LoggedMove, Seat, Status, pairs
from games.services.refusals import Illegal, Refused, Stale
from games.snapshot import Entry

from . import clocks, cut_ins, endings, plans, stand_ins
from .lock import NeedsItsOwnLock, Table

# Orders could otherwise run for ever, when nobody can play and nothing is left to draw.
MAX_CHAIN = 50


def deal(table: Table, shuffle_seats: bool = True) -> None:
    if shuffle_seats:
        secrets.SystemRandom().shuffle(table.seats)
    if table.game.rules.teams != "off":
        table.seats = pairs.opposite(table.seats)
    for number, seat in enumerate(table.seats):
        seat.number = number
    Seat.objects.bulk_update(table.seats, ["number"])
    table.state = _lay_out(table.game, len(table.seats), secrets.token_hex(32))
    _settle(table, turn_before=0)


def play_through(game: Game, record: engine.Record, step: int) -> list[LoggedMove]:
    """Bring a game that is not stored yet to that step of a record. It takes time, so it comes before any lock."""
    state, log = _lay_out(game, len(record.players), record.seed), []
    for move, by in zip_longest(record.moves[:step], record.authors[:step]):
        state, _events, entry = _advance(game, state, move, By(by or By.PLAYER))
        log.append(entry)
    game.position = state.as_json()
    return log


def take_up(table: Table, log: Sequence[LoggedMove]) -> None:
    """Store what `play_through` gave, and start the turn that it left."""
    LoggedMove.objects.bulk_create(log, batch_size=500)
    _settle(table, turn_before=0)
    table.save()


def _lay_out(game: Game, players: int, seed: str) -> engine.State:
    game.seed, game.seed_sha256 = seed, engine.commitment(seed)
    state, events = engine.deal(players, seed, game.rules)
    game.opening = [event.as_json() for event in events]
    game.status, game.size, game.ready_at = Status.PLAYING, players, None
    game.started_at = game.moved_at = timezone.now()
    return state


def submit(table: Table, user: User, version: int, move: Move) -> None:
    """Make a person's own move, if the table is still the ``version`` they saw. It refuses before it writes."""
    seat = table.seat_of(user)
    if seat.number is None:
        raise Refused(_("The cards have not been dealt."))
    if move.seat != seat.number:
        raise Refused(_("You can move only for your own seat."))
    if move.action not in engine.PLAYER_ACTIONS:
        raise Refused(_(engine.Refusal.UNKNOWN_ACTION.value))
    if move.action != "resign":
        _need_no_pause(table)
    if version != table.game.version:
        raise cut_ins.lost_race(table, seat, version, move) or Stale(
            _("The table changed before your move arrived, so it was not made. This is how things stand.")
        )
    cut_ins.need_a_race(table, move)
    if table.game.auto_uno and not engine.refusal(table.state, move):
        move = with_uno(engine.view(table.state, seat.number), move)
    turn_before = table.state.turn_number
    if seat is table.on_turn and move.action != "uno":
        seat.forced = _order_to_offer(table, seat, move)
    try:
        _log(table, engine.trimmed(table.state, move), By.PLAYER)
    except engine.IllegalMove as illegal:
        raise Illegal(_(illegal.refusal.value)) from None
    seat.misses, seat.held, seat.last_move = 0, False, version + 1
    fixed_sql.update(seat, ["misses", "held", "last_move", "forced"])
    _settle(table, turn_before)
    table.save()


def _need_no_pause(table: Table) -> None:
    if (number := table.game.paused_by) is not None:
        raise Refused(_("%(name)s has paused the game.") % {"name": table.seats[number]})


def _order_to_offer(table: Table, seat: Seat, move: Move) -> str:
    """The standing order that would have made this move, if the seat lacks it. None is offered at a brisk table."""
    order = "" if table.game.brisk else order_for(engine.view(table.state, seat.number), move)
    return "" if order in seat.standing_orders() else order


def move_for_machine(table: Table) -> None:
    """Make one move for a bot, so that a watcher can follow, or play a stand-in's whole turn."""
    seat, turn_before = table.on_turn, table.state.turn_number
    assert seat is not None
    if seat.held:
        stand_ins.tell_at_first_turn(table, seat)
    while table.state.turn_number == turn_before:
        log = table.game.events_seen_by(seat.number, table.game.version)
        move = bots.choose(seat.bot or "casual", engine.view(table.state, seat.number), log, random.Random())
        _log(table, move, By.BOT if seat.bot else By.STAND_IN)
        if seat.bot:
            break
    if not seat.held:  # who is away has said so, and who has gone has not
        _end_row_of_misses(seat)
    _settle(table, turn_before)
    table.save()


def end_cut_in_pause(table: Table) -> None:
    """People have had their time to cut in: now a bot or an order may, or else the turn really begins."""
    game, version, turn_before = table.game, table.game.version, table.state.turn_number
    game.cut_in_until = None
    if cut_in := cut_ins.after_pause(table):
        _log(table, *cut_in)
    _follow_plans_and_orders(table, turn_before=0)
    _settle(table, turn_before)
    if table.state.turn_number == turn_before:
        _announce_turn(table, first=False)
    if game.version == version:
        table.reschedule()
    else:
        table.save()


def take_up_again(table: Table) -> None:
    """Follow the orders that apply after a pause or at a new pace, and tell whoever is on turn anew."""
    game, turn_before = table.game, table.state.turn_number
    hooks.news_outdated(game, {"kind__in": ("turn", "again", "reminder", "warning"), "turn_number": turn_before})
    _settle(table, turn_before)
    if table.state.turn_number == turn_before and game.on_turn:
        _announce_turn(table, first=False, anew=True)
        if game.reminders:
            hooks.time_runs_low(game, game.on_turn)


def end_unscored(table: Table) -> None:
    """End a game where it stands, with no winner."""
    state, table.game.unscored = table.state, True
    assert state.turn is not None
    _log(table, Move(state.turn, "abandon"), By.SITE)
    _settle(table, state.turn_number)
    table.save()


def _end_row_of_misses(seat: Seat) -> None:
    if seat.misses:
        seat.misses = 0
        fixed_sql.update(seat, ["misses"])


def time_out(table: Table) -> None:
    """The deadline has passed: pass the player, or at a third miss in a row take them out of the game."""
    seat, state = table.on_turn, table.state
    assert seat is not None
    assert seat.user is not None
    assert state.turn is not None
    seat.misses += 1
    fixed_sql.update(seat, ["misses"])
    others = [other for other in table.seats if other.user and other is not seat and other.number in state.playing]
    if stand_ins.take_over(table, seat) or seat.misses < MAX_MISSES:
        action = "timeout"
    else:
        all_gone = others and all(other.misses >= MAX_MISSES - 1 for other in others)
        action = "abandon" if all_gone and not state.gone_out else "resign"  # who has gone out keeps their place
    if action != "timeout":
        hooks.seats_forfeited(table.game, [seat, *others] if action == "abandon" else [seat])
    _log(table, Move(state.turn, action), By.SITE)
    _settle(table, state.turn_number)
    if not table.state.finished and (action == "resign" or table.game.slow):
        hooks.news(table.game, [seat.user], "resigned" if action == "resign" else "passed")
    table.save()


def withdraw(table: Table, user: User) -> None:
    """Resign for somebody who is leaving the site."""
    number, turn_before = table.seat_of(user).number, table.state.turn_number
    if number is not None and not table.state.finished and number in table.state.playing:
        _log(table, Move(number, "resign"), By.PLAYER)
        _settle(table, turn_before)
    table.save()


def set_orders(table: Table, user: User, orders: list[str] | None) -> None:
    """Set standing orders for this game; ``None`` restores the default. Nobody else's page may show a change."""
    seat = table.seat_of(user)
    seat.orders, seat.forced = orders, ""
    seat.save(update_fields=["orders", "forced"])


def add_order(table: Table, user: User, order: str) -> None:
    set_orders(table, user, list(dict.fromkeys([*table.seat_of(user).standing_orders(), order])))


def give_time(table: Table, user: User, turn_number: int | None) -> None:
    """Add one more turn's time to an opponent's running clock."""
    seat, game = table.seat_of(user), table.game
    _need_no_pause(table)
    if not game.turn_seconds:
        raise Refused(_("This table has no clock."))
    if not game.deadline or turn_number != table.state.turn_number:
        raise Stale(_("That turn is already over."))
    if seat.number not in table.state.playing or table.state.turn in table.state.team(seat.number):
        raise Refused(_("Only an opponent can give more time."))
    # More time could carry the turn past the end of their absence. It would be theirs again, with no notice.
    if table.on_turn and table.on_turn.user and clocks.machine_moves_at(game, table.on_turn):
        raise Refused(_("That player is away, and a stand-in takes this turn."))
    if game.extensions >= MAX_EXTENSIONS:
        raise Refused(_("A turn can be extended at most %(most)d times.") % {"most": MAX_EXTENSIONS})
    game.extensions += 1
    clocks.extend(game, timedelta(seconds=game.turn_seconds))
    table.save()


def _log(table: Table, move: Move, by: By) -> None:
    table.state, events, entry = _advance(table.game, table.state, move, by)
    if table.among_others and (table.state.finished or move.seat in table.state.gone_out):
        raise NeedsItsOwnLock
    fixed_sql.insert(entry)
    if table.recent is not None:
        table.recent.append(Entry(entry.number, by, entry.events))
    plans.keep_up(table, events)
    if move.seat in table.state.gone_out:
        endings.tell_of_place(table, table.seats[move.seat], by)
    if table.state.rules.jump_in:
        table.game.cut_in_until = cut_ins.pause_after(table, move)
        if move.action == "play" and (cut_in := cut_ins.at_once(table, move)):
            _log(table, *cut_in)


def _advance(game: Game, before: engine.State, move: Move, by: By) -> tuple[engine.State, list[Event], LoggedMove]:
    (state, events), now = engine.apply(before, move), timezone.now()
    waited = None
    ended_turn = state.turn_number != before.turn_number and move.seat == before.turn and move.action != "resign"
    if by == By.PLAYER and ended_turn and game.turn_started_at:
        waited = max(0, round((now - game.turn_started_at).total_seconds()))
    game.version, game.moved_at = game.version + 1, now
    if not game.turn_seconds:
        game.reminders = 0
    game.called = engine.callers(game.called, events, state)
    if len(state.rounds) > len(before.rounds) and not state.finished:
        ended = engine.round_end(before, move)
        game.last_round = {"move": game.version, "top": ended.top, "hands": ended.hands}
    entry = LoggedMove(game=game, number=game.version, by=by, at=now, waited=waited, turn_number=before.turn_number)
    entry.move, entry.events = move.as_json(), [event.as_json() for event in events]
    return state, events, entry


def _follow_plans_and_orders(table: Table, turn_before: int) -> None:
    for _link in range(MAX_CHAIN):
        if (seat := table.on_turn) is None or table.game.cut_in_until or table.game.paused_at:
            return
        # A turn that has stopped for its player is theirs to finish, whatever they plan meanwhile.
        plan = seat.plan if table.state.turn_number != turn_before else []
        if not (orders := seat.standing_orders()) and not plan:
            return
        view, turn_before = engine.view(table.state, seat.number), table.state.turn_number
        if plan and (move := planned_move(view, plan)):
            _log(table, move, By.PLAN)
            if not seat.held:
                _end_row_of_misses(seat)
        elif move := ordered_move(view, orders):
            _log(table, move, By.ORDER)
        else:
            return


def _settle(table: Table, turn_before: int) -> None:
    """Do what follows by itself from a move, then start the clock of whoever the game stops for."""
    game = table.game
    # Bots play on for somebody who has gone out, whose place counts only in a game that is finished.
    only_bots = all(seat.bot or seat.number in table.state.out for seat in table.seats)
    if only_bots and table.state.turn is not None:
        _log(table, Move(table.state.turn, "abandon"), By.SITE)
    _follow_plans_and_orders(table, turn_before)
    stand_ins.leave_if_alone(table)
    game.position = table.state.as_json()
    if table.state.turn_number == turn_before:
        return
    clocks.start_turn(game, table.on_turn)
    if table.on_turn is None:
        endings.finish(table)
    elif game.paused_at:
        # Somebody has resigned. The new turn really begins, with its plan and its news, once the game goes on.
        game.cut_in_until = game.paused_at
    else:
        _announce_turn(table, first=turn_before == 0)


def _announce_turn(table: Table, first: bool, anew: bool = False) -> None:
    seat, game = table.on_turn, table.game
    if seat and seat.user and not seat.held and not game.cut_in_until:
        hooks.turn_began(game, seat.user, first, not (first or anew) and seat.last_move == game.version)
