"""The sweep: acts on whatever has fallen due. Any number may run at once, and running one twice does no harm."""

import logging
import time
from datetime import datetime, timedelta

from django.db import InterfaceError, OperationalError, connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from games import hooks
from games.models import MAX_MISSES, SLOW_CLOCK, Game, Status
from games.models.game import LONGEST_PAUSE
from games.services.play import clocks, pace, turns
from games.services.play.lock import Table, locked, locked_together
from games.services.seating import waiting_room

from . import arrivals, downtime

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 0.4
_LIVE = Q(turn_seconds__lt=SLOW_CLOCK) | Q(on_turn=None) | Q(cut_in_until__isnull=False)
# A live game, a bot's turn or a race on any clock, or a live table that is ready to be dealt.
_WATCHED = Q(status=Status.PLAYING) & _LIVE | Q(ready_at__isnull=False)
_LIVE_BATCH = 25
_BATCH = 10  # of the rest: all that a live table can have to wait for
_PASSED_TOGETHER = 64  # or these, in a backlog
_BACKLOG = 100
_LONGEST_SWEEP_SECONDS = 10
# SQLite has no queue for its one write lock. Whoever waits only tries again this often, and could miss it for seconds.
_LET_OTHERS_WRITE_SECONDS = 0.1
_AFTER_A_FAULT = timedelta(seconds=30)


def is_behind() -> bool:
    """Whether so many games are due that they will keep the sweep busy for a while."""
    return Game.objects.filter(due_at__lte=timezone.now())[_BACKLOG:].exists()


def sweep() -> None:
    began = timezone.now()
    try:
        _visit_due_games()
    except arrivals.CANNOT_SAVE:
        arrivals.here.failed(since=began)
        raise


def _visit_due_games() -> None:
    ends = time.monotonic() + _LONGEST_SWEEP_SECONDS
    # The pulse is taken for each round, so that a long backlog does not look like an outage.
    while (horizon := downtime.take_pulse()) and _one_round(horizon) and time.monotonic() < ends:
        if connection.vendor == "sqlite":
            time.sleep(_LET_OTHERS_WRITE_SECONDS)


def _one_round(horizon: downtime.Horizon) -> bool:
    """Visit whatever people are watching, and then a little of the rest. Returns whether more may be due."""
    now = horizon.now
    due = Game.objects.filter(due_at__lte=now).exclude(deadline__gt=horizon.reached, deadline__lte=now)
    if _visit_first(_LIVE_BATCH, _earliest(due.filter(_WATCHED), _LIVE_BATCH), now) or any(hooks.due_live(now)):
        return True
    rest = _earliest(due, _PASSED_TOGETHER)
    more_games = (len(rest) >= _BATCH and _pass_together(rest, now)) or _visit_first(_BATCH, rest, now)
    return any(hooks.due(now)) or more_games


def _earliest(games: QuerySet[Game], most: int) -> list[str]:
    return list(games.order_by("due_at").values_list("pk", flat=True)[:most])


def _visit_first(most: int, game_ids: list[str], now: datetime) -> bool:
    for game_id in game_ids[:most]:
        _visit(game_id, now)
    return len(game_ids) >= most


def _pass_together(game_ids: list[str], now: datetime) -> bool:
    """Pass in one transaction those who are merely late, and say whether there were any."""
    try:
        with locked_together(game_ids) as tables:
            late = [table for table in tables if _is_merely_late(table, now)]
            for table in late:
                _attend(table, now)
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        logger.warning("a batch of turns could not be passed, so each game is visited alone", exc_info=True)
        return False
    return bool(late)


def _is_merely_late(table: Table, now: datetime) -> bool:
    """Whether a pass is due that cannot take anybody out of the game, which would need further locks."""
    game, seat = table.game, table.on_turn
    if not (seat and game.deadline and game.deadline <= now) or clocks.machine_moves_at(game, seat):
        return False
    return seat.misses < MAX_MISSES - 1 and not (game.cut_in_until or any(other.plan for other in table.seats))


def _visit(game_id: str, now: datetime) -> None:
    try:
        with locked(game_id) as table:
            # A move, or another sweep, may have got here first.
            if table.game.due_at and table.game.due_at <= now:
                _attend(table, now)
    except (OperationalError, InterfaceError):
        raise  # the database's fault, not this game's
    except Exception:
        logger.exception("game %s could not be swept", game_id)
        Game.objects.filter(pk=game_id, due_at__lte=now).update(due_at=timezone.now() + _AFTER_A_FAULT)


def _attend(table: Table, now: datetime) -> None:
    game, seat = table.game, table.on_turn
    if game.status == Status.WAITING:
        waiting_room.attend(table)
    elif game.paused_at:
        if game.paused_at + LONGEST_PAUSE <= now:
            pace.end_long_pause(table)
        else:
            table.reschedule()
    elif game.cut_in_until:
        if game.cut_in_until <= now:
            turns.end_cut_in_pause(table)
        else:
            table.reschedule()
    elif seat and (at := clocks.machine_moves_at(game, seat)) and at <= now:
        turns.move_for_machine(table)
    elif seat and game.deadline and game.deadline <= now:
        logger.info("game %s: seat %s missed its deadline", game.pk, seat.number)
        if not pace.spare_latecomer(table):
            turns.time_out(table)
    elif seat and (at := clocks.unscored_at(game)) and at <= now:
        turns.end_unscored(table)
    else:
        _remind(table, now)
        table.reschedule()


def _remind(table: Table, now: datetime) -> None:
    game, before = table.game, table.game.reminders
    while (at := clocks.reminder_at(game)) and at <= now:
        game.reminders += 1
    if game.reminders == before or not game.on_turn:
        return
    if game.turn_seconds:
        hooks.time_runs_low(game, game.on_turn)
    else:
        hooks.news_outdated(game, {"kind": "idle"})
        hooks.news(game, table.still_playing, "idle")
