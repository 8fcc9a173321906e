"""Nobody loses a turn because the site was down: the time is given back to every running clock."""

import logging
from datetime import datetime, timedelta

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
_SERVER_SILENCE = timedelta(seconds=15)
_SWEEP, _SERVER = "sweep", "server"


def note_server_alive() -> None:
    Pulse.objects.update_or_create(name=_SERVER, defaults={"at": timezone.now()})


def sweep_age() -> timedelta | None:
    at = Pulse.objects.filter(name=_SWEEP).values_list("at", flat=True).first()
    return timezone.now() - at if at else None


def take_pulse() -> datetime | None:
    """The moment up to which a sweep may act, with any gap before it credited; ``None`` if it must stand still."""
    now = timezone.now()
    pulses = dict(Pulse.objects.values_list("name", "at"))
    # A worker that outlives every server would pass people who have no way to move. Standing still opens a gap.
    if settings.REDIS_URL and now - pulses.get(_SERVER, now) > _SERVER_SILENCE:
        return None
    if _SWEEP in pulses and now - pulses[_SWEEP] < PULSE:
        return now
    with transaction.atomic():
        # Under this lock, one sweep credits a gap and the others find it closed.
        pulse, _ = Pulse.objects.select_for_update().get_or_create(name=_SWEEP, defaults={"at": now})
        now = timezone.now()
        if now - pulse.at > GAP:
            _credit(pulse.at, now)
        pulse.at = timezone.now()  # later than `now`, or a slow credit would itself look like a gap
        pulse.save()
    return now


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
