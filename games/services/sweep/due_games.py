"""The sweep: acts on whatever has fallen due. Any number may run at once, and running one twice does no harm."""

import logging
import time
from datetime import datetime, timedelta

from django.db import InterfaceError, OperationalError
from django.utils import timezone

from games.models import Game, Status
from games.services.notify import news
from games.services.play import clocks, turns
from games.services.play.lock import Table, locked
from games.services.seating import waiting_room

from . import arrivals, downtime, due_clubs, tidying

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 0.4
_BATCH = 50
_LONGEST_SWEEP_SECONDS = 10
_AFTER_A_FAULT = timedelta(seconds=30)


def sweep() -> None:
    began = timezone.now()
    try:
        _visit_due_games()
    except arrivals.CANNOT_SAVE:
        arrivals.here.failed(since=began)
        raise
    tidying.tidy_if_due()


def _visit_due_games() -> None:
    began = time.monotonic()
    # Between batches the pulse is taken again, so that a long backlog does not look like an outage.
    while (now := downtime.take_pulse()) is not None:
        due = list(Game.objects.filter(due_at__lte=now).order_by("due_at").values_list("pk", flat=True)[:_BATCH])
        for game_id in due:
            _visit(game_id, now)
        if len(due) < _BATCH or time.monotonic() - began > _LONGEST_SWEEP_SECONDS:
            due_clubs.visit(now)
            break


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
    elif seat and (at := clocks.machine_moves_at(game, seat)) and at <= now:
        turns.move_for_machine(table)
    elif seat and game.deadline and game.deadline <= now:
        logger.info("game %s: seat %s missed its deadline", game.pk, seat.number)
        turns.time_out(table)
    else:
        _remind(table, now)
        table.reschedule()


def _remind(table: Table, now: datetime) -> None:
    game, before = table.game, table.game.reminders
    while (at := clocks.reminder_at(game)) and at <= now:
        game.reminders += 1
    if game.reminders > before and game.on_turn:
        news.tell(game, [game.on_turn], news.urgency(game))
