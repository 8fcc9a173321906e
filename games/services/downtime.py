"""Nobody loses a turn because the site was down: the time is given back to every running clock."""

import logging
from datetime import datetime, timedelta
from functools import lru_cache

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.sleep import Sleep
from games.models import Game, Pulse

from . import clocks

logger = logging.getLogger(__name__)

GAP = timedelta(minutes=1)
# A pulse is written this often, rather than at every sweep, to keep an idle site's disk quiet.
PULSE = timedelta(seconds=3)
# Beside Celery, sweeps act only up to a server's latest pulse, so this adds to the delay of every timer.
SERVER_PULSE_SECONDS = 0.5
_SWEEP, _SERVER = "sweep", "server"


def note_server_alive() -> None:
    pulse = Pulse(name=_SERVER, at=timezone.now())
    Pulse.objects.bulk_create([pulse], update_conflicts=True, unique_fields=["name"], update_fields=["at"])


def sweep_age() -> timedelta | None:
    at = Pulse.objects.filter(name=_SWEEP).values_list("at", flat=True).first()
    return timezone.now() - at if at else None


def take_pulse() -> datetime | None:
    """The moment up to which a sweep may act, with any gap before it credited; ``None`` if it must stand still."""
    now = _last_playable()
    if timezone.now() - now > GAP:
        _warn_of_no_server(now)
        return None
    if (age := sweep_age()) is not None and age < PULSE:
        return now
    with transaction.atomic():
        # Under this lock, one sweep credits a gap and the others find it closed.
        pulse, _ = Pulse.objects.select_for_update().get_or_create(name=_SWEEP, defaults={"at": now})
        now = _last_playable()
        if now - pulse.at > GAP:
            _credit(pulse.at, now)
        pulse.at = _last_playable()  # read again, or a slow credit would itself look like a gap
        pulse.save()
    return now


def _last_playable() -> datetime:
    """A worker may outlive every server, and must not pass people who have no way to move."""
    served = Pulse.objects.filter(name=_SERVER).values_list("at", flat=True).first() if settings.REDIS_URL else None
    return min(timezone.now(), served or timezone.now())


@lru_cache(maxsize=1)  # once for each outage
def _warn_of_no_server(since: datetime) -> None:
    logger.warning("no server since %s: the clocks stand still", since.isoformat(timespec="seconds"))


def _credit(since: datetime, now: datetime) -> None:
    running = Game.objects.select_for_update(no_key=True).filter(due_at__isnull=False, deadline__isnull=False)
    games = list(running.only("deadline", "sleep", "turn_started_at", "revision").order_by("pk"))
    for game in games:
        assert game.turn_started_at is not None
        # A turn that began during the gap lost only the rest of it, and none of the time its player slept.
        clocks.extend(game, Sleep.parse(game.sleep).awake_between(min(max(since, game.turn_started_at), now), now))
        game.revision += 1
    # `due_at` may now be early, which only makes the sweep look and reschedule.
    Game.objects.bulk_update(games, ["deadline", "revision"], batch_size=200)
    logger.warning("no sweep for %d s: credited to %d running clocks", (now - since).total_seconds(), len(games))
