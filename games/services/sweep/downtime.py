"""Nobody loses a turn to the site: a move that has arrived is waited for, and lost time goes back on every clock."""

import logging
import secrets
from datetime import datetime, timedelta
from functools import lru_cache

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts.models import User
from accounts.sleep import Sleep
from games.models import By, Game, LoggedMove, Pulse
from games.services.notify import news
from games.services.play import clocks

from . import arrivals

logger = logging.getLogger(__name__)

GAP = timedelta(minutes=1)
# A pulse is written this often, rather than at every sweep, to keep an idle site's disk quiet.
PULSE = timedelta(seconds=3)
# Beside Celery, sweeps act only up to the servers' latest pulses, so this adds to the delay of every timer.
SERVER_PULSE_SECONDS = 0.5
# A server whose pulse is this far behind another's has stopped, and is no longer waited for.
SERVER_GONE = timedelta(seconds=10)
_PROBE_ROWS = 200  # more than fits in the room that is left in a table's last pages

# The rows of `Pulse`. "failing" exists from a failed write until its time is credited.
_SWEEP, _FAILING, _CREDITED, _SERVERS = "sweep", "failing", "credited", "server"
_THIS_SERVER = f"{_SERVERS}.{secrets.token_hex(6)}"


def note_server_alive() -> None:
    _share_failure()
    pulse = Pulse(name=_THIS_SERVER, at=timezone.now(), answered_until=arrivals.here.answered_until())
    changes = ["at", "answered_until"]
    Pulse.objects.bulk_create([pulse], update_conflicts=True, unique_fields=["name"], update_fields=changes)


def forget_stopped_servers() -> None:
    """The latest pulse always stays, since it tells the workers when no server is left."""
    servers = Pulse.objects.filter(name__startswith=_SERVERS)
    if latest := servers.order_by("-at").first():
        servers.filter(at__lt=latest.at - timedelta(hours=1)).delete()


def sweep_age() -> timedelta | None:
    at = Pulse.objects.filter(name=_SWEEP).values_list("at", flat=True).first()
    return timezone.now() - at if at else None


def saving_fails() -> bool:
    return arrivals.here.failing_since is not None or Pulse.objects.filter(name=_FAILING).exists()


def take_pulse() -> datetime | None:
    """The moment up to which a sweep may act, with any time lost before it credited; ``None`` if it must wait."""
    _share_failure()
    now = _last_playable()
    if timezone.now() - now > GAP:
        _warn_of_no_server(now)
        return None
    marks = _marks()
    if _FAILING not in marks and _SWEEP in marks and timezone.now() - marks[_SWEEP] < PULSE:
        return now
    with transaction.atomic():
        # Under this lock, one sweep credits a gap and the others find it closed.
        pulse, _ = Pulse.objects.select_for_update().get_or_create(name=_SWEEP, defaults={"at": now})
        now, marks = _last_playable(), _marks()
        lost_since = [pulse.at] if now - pulse.at > GAP else []
        if _FAILING in marks:
            _prove_that_moves_can_be_saved()
            # A process may report a failure only after another has credited that time.
            lost_since.append(max(marks[_FAILING], marks.get(_CREDITED, marks[_FAILING])))
            Pulse.objects.filter(name=_FAILING).delete()
        if lost_since:
            _credit(min(lost_since), timezone.now())
        pulse.at = _last_playable()  # read again, or a slow credit would itself look like a gap
        pulse.save()
    return now


def _marks() -> dict[str, datetime]:
    return dict(Pulse.objects.filter(name__in=(_SWEEP, _FAILING, _CREDITED)).values_list("name", "at"))


def _last_playable() -> datetime:
    """Every move that arrived before this moment has been answered, and a server was there to take it."""
    moments = [arrivals.here.answered_until()]
    if settings.REDIS_URL and (servers := list(Pulse.objects.filter(name__startswith=_SERVERS))):
        latest = max(server.at for server in servers)
        moments += [server.answered_until or server.at for server in servers if latest - server.at < SERVER_GONE]
    return min(moments)


def _share_failure() -> None:
    if since := arrivals.here.failing_since:
        Pulse.objects.get_or_create(name=_FAILING, defaults={"at": since})
        Pulse.objects.filter(name=_FAILING, at__gt=since).update(at=since)
        arrivals.here.forget_failure(since)


def _prove_that_moves_can_be_saved() -> None:
    """Raises if not. A pulse is no proof, since it reuses its own room and can be written on a full disk."""
    entry = {"game_id": "-", "move": {}, "events": [], "by": By.SITE, "at": timezone.now()}
    with transaction.atomic():
        LoggedMove.objects.bulk_create(LoggedMove(number=number, **entry) for number in range(_PROBE_ROWS))
        transaction.set_rollback(True)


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
    # A turn may now outlast its player's absence, and so be theirs again.
    for user in User.objects.filter(away_until__gt=since, turns__deadline__gte=F("away_until")).distinct():
        news.announce_waiting_turns(user)
    Pulse.objects.update_or_create(name=_CREDITED, defaults={"at": now})
    logger.warning("%d s were lost: credited to %d running clocks", (now - since).total_seconds(), len(games))
